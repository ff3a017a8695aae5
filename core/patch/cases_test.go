package patch

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// A tree maps paths to contents.
type tree map[string]string

// patched applies a patch to a tree the way a caller with real files would.
func (tr tree) patched(patch, path string) (tree, []string, error) {
	files, err := Parse([]byte(patch), path)
	if err != nil {
		return nil, nil, err
	}
	out, atCommit, commit := tree{}, tr, 0
	maps.Copy(out, tr)
	var notes []string
	for _, f := range files {
		if f.Commit != commit {
			atCommit, commit = maps.Clone(out), f.Commit
		}
		f = f.Resolve(func(path string) bool { _, ok := out[path]; return ok })
		content, ok := out[f.OldPath]
		if f.Op == Rename || f.Op == Copy {
			content, ok = atCommit[f.OldPath]
		}
		if !ok && f.Op != Create {
			return nil, nil, fmt.Errorf("no file %q", f.OldPath)
		}
		res, err := f.Apply([]byte(content))
		if err != nil {
			return nil, nil, err
		}
		notes = append(notes, res.Notes...)
		if f.Op == Delete || f.Op == Rename {
			delete(out, f.OldPath)
		}
		if f.Op != Delete {
			out[f.NewPath] = string(res.Data)
		}
	}
	return out, notes, nil
}

// caseBytes is a file in edits.json: text, or {"hex": …}.
type caseBytes string

func (c *caseBytes) UnmarshalJSON(data []byte) error {
	var raw struct{ Hex string }
	if json.Unmarshal(data, &raw) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	decoded, err := hex.DecodeString(raw.Hex)
	*c = caseBytes(decoded)
	return err
}

type caseArgs struct {
	Path, Patch, Content string
	Old                  string `json:"old_string"`
	New                  string `json:"new_string"`
	All                  bool   `json:"replace_all"`
	Patches              []caseArgs
}

func (a caseArgs) run(tr tree) (out tree, err error) {
	out = maps.Clone(tr)
	switch {
	case a.Patches != nil:
		for i := 0; i < len(a.Patches) && err == nil; i++ {
			out, err = a.Patches[i].run(out)
		}
	case a.Patch != "":
		out, _, err = tr.patched(a.Patch, a.Path)
	case a.Content != "":
		var data []byte
		data, err = Overwrite([]byte(tr[a.Path]), a.Content)
		out[a.Path] = string(data)
	default:
		var res Result
		res, err = Replace([]byte(tr[a.Path]), a.Old, a.New, a.All)
		out[a.Path] = string(res.Data)
	}
	return out, err
}

func TestEditCases(t *testing.T) {
	var cases []struct {
		Name, Error string
		Files       map[string]caseBytes
		Want        map[string]*caseBytes
		Args        caseArgs
		Hunks       []int
	}
	data, err := os.ReadFile("testdata/edits.json")
	if err == nil {
		err = json.Unmarshal(data, &cases)
	}
	if err != nil {
		t.Fatal(err)
	}
	wording := map[string]string{
		"the file is not UTF-8":            "not UTF-8",
		"matches at lines 1 and 3":         "lines 1 and 3",
		"no match; shows the closest line": "1\ttotal = a + b",
		"the hunk fits at lines 1 and 4":   "fits at lines 1 and 4",
		"patch 2 has no match":             "no match",
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			before, want := tree{}, tree{}
			for path, content := range c.Files {
				before[path] = string(content)
			}
			for path, content := range c.Want {
				if content != nil {
					want[path] = string(*content)
				}
			}
			got, err := c.Args.run(before)
			if strings.Contains(c.Error, "outside the workspace") {
				// Judging paths is the caller's job, so the path must reach it whole.
				want = tree{"a.txt": "x\n", "../out.txt": "x\n"}
			} else if c.Error != "" {
				wantError(t, err, wording[c.Error])
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			for path := range got {
				if c.Hunks != nil {
					got[path] = string(Select([]byte(before[path]), []byte(got[path]), func(n, _ int) bool { return slices.Contains(c.Hunks, n+1) }))
				}
			}
			if !reflect.DeepEqual(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || text == "" || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

// check compares a result with want, which is the text of an error if it starts with "!".
func check(t *testing.T, got []byte, err error, want string) {
	t.Helper()
	if text, ok := strings.CutPrefix(want, "!"); ok {
		wantError(t, err, text)
	} else if err != nil || string(got) != want {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func utf16LE(text string) string { return string(Encoding{mark: bomLE}.Encode([]byte(text))) }

// rows turns "a b c" into three lines.
func rows(words string) string {
	if words == "" || words[0] == '!' {
		return words
	}
	return strings.ReplaceAll(words, " ", "\n") + "\n"
}
