package ide_test

import (
	"encoding/hex"
	"encoding/json"
	"maps"
	"os"
	"runtime"
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/gitread/gittest"
)

// content is a string, or {"hex": …} for raw bytes.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var raw struct{ Hex string }
	if json.Unmarshal(data, &raw) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	decoded, err := hex.DecodeString(raw.Hex)
	*c = content(decoded)
	return err
}

func TestEditCasesThroughTheRegistryAndBack(t *testing.T) {
	data, err := os.ReadFile("../patch/testdata/edits.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Name, Tool, Error string
		Files             map[string]content
		Want              map[string]*content
		Args              json.RawMessage
		Hunks             []int
	}
	if err := json.Unmarshal(data, &cases); err != nil || len(cases) == 0 {
		t.Fatal(len(cases), err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			b := idetest.In(gittest.Folder(t, ""))
			for name, data := range c.Files {
				b.Write(name, string(data))
			}
			before := idetest.Tree(t, b.Path)
			result := b.W.Tools.Call(b.Ctx, b.Agent, c.Tool, c.Args)
			sameTree(b, before)
			if c.Error != "" {
				b.Is(result, ide.Error)
				noCards(b)
				return
			}
			b.Is(b.Accept(b.Is(result, ide.Pending).Card, c.Hunks...), ide.OK)
			for name, want := range c.Want {
				if want == nil {
					b.Holds(name, gone)
				} else {
					got, err := os.ReadFile(b.Abs(name))
					if err != nil || string(got) != string(*want) {
						t.Fatalf("%s: %q, %v; want %q", name, got, err, *want)
					}
				}
			}
			b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
			sameTree(b, before)
		})
	}
}

func TestAnEditKeepsModeLinksAndOtherNames(t *testing.T) {
	b := idetest.New(t, "real.sh", "#!/bin/sh\none\n", "shared.txt", "one\n")
	b.Check(os.Chmod(b.Abs("real.sh"), 0o750))
	b.Check(os.Symlink("real.sh", b.Abs("link.sh")))
	b.Check(os.Link(b.Abs("shared.txt"), b.Abs("twin.txt")))

	b.Apply("file_apply_patch", "path", "link.sh", "old_string", "one", "new_string", "two")
	b.Apply("file_write", "path", "shared.txt", "content", "two\n")

	b.Holds("real.sh", "#!/bin/sh\ntwo\n", "twin.txt", "two\n")
	if info, _ := os.Stat(b.Abs("real.sh")); info.Mode().Perm() != 0o750 {
		t.Errorf("mode %v, want 750", info.Mode())
	}
	if target, _ := os.Readlink(b.Abs("link.sh")); target != "real.sh" {
		t.Errorf("the link leads to %q", target)
	}
}

func TestACardNamesAFileOneWay(t *testing.T) {
	b := idetest.New(t, "notes.txt", "one\ntwo\n")
	// Where the disk itself ignores case, the second name is there already.
	if err := os.Link(b.Abs("notes.txt"), b.Abs("NOTES.txt")); !os.IsExist(err) {
		b.Check(err)
	}
	edit := func(path, old string) map[string]string {
		return map[string]string{"path": path, "old_string": old, "new_string": "x"}
	}
	b.Is(b.Call("file_move", "from", "notes.txt", "to", "NOTES.txt"), ide.Error, "are one file", "third name")
	if runtime.GOOS != "windows" { // where an edit's path is respelled, and both edits are made
		b.Is(b.Call("file_apply_patch_set", "patches", []any{edit("notes.txt", "one"), edit("NOTES.txt", "two")}), ide.Error, "are one file")
	}
	noCards(b)
}

func TestDeleteAndMoveActOnALinkItself(t *testing.T) {
	b := idetest.New(t, "real.txt", "x\n")
	b.Check(os.Symlink("real.txt", b.Abs("a")))
	before := idetest.Tree(t, b.Path)
	b.Apply("file_move", "from", "a", "to", "b")
	sameTree(b, map[string]string{"real.txt": "x\n", "b": "(link) real.txt"})
	b.Apply("file_delete", "path", "b")
	sameTree(b, map[string]string{"real.txt": "x\n"})
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	sameTree(b, before)
}

func TestFoldersMoveAndGoWhole(t *testing.T) {
	b := idetest.New(t, "src/a é.txt", "a\n", "src/deep/b.sh", "#!/bin/sh\n")
	b.Sub("src/empty")
	before := idetest.Tree(t, b.Path)
	b.Apply("file_move", "from", "src", "to", "lib/new")
	moved := map[string]string{"lib": "(folder)"}
	for name, data := range before {
		moved[strings.Replace(name, "src", "lib/new", 1)] = data
	}
	sameTree(b, moved)
	b.Apply("file_delete", "path", "lib")
	sameTree(b, nil)
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	sameTree(b, moved)
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	sameTree(b, before)
}

func TestCallsThatCannotWorkMakeNoCard(t *testing.T) {
	b := idetest.New(t, "a.txt", "one\ntwo\none\n", "dir/b.txt", "b\n", "logo.png", "\x89PNG\x00\x00", "locked.txt", "x\n")
	b.Check(os.Chmod(b.Abs("locked.txt"), 0o444))
	before := idetest.Tree(t, b.Path)
	for _, c := range []struct{ tool, args, says string }{
		{"file_wrote", `{}`, "unknown tool"},
		{"file_write", `{"path": "a`, "not valid JSON"},
		{"file_write", `[]`, "must be a JSON object"},
		{"file_write", `{"path": "a.txt"}`, `"content" is missing`},
		{"file_write", `{"path": "a.txt", "content": 3}`, "JSON string is needed"},
		{"file_write", `{"path": "n.txt", "content": "", "source": "user"}`, `unknown argument "source"`},
		{"file_write", `{"path": "dir", "content": "x"}`, "is a folder"},
		{"file_write", `{"path": "a.txt/x", "content": "x"}`, "a.txt"},
		{"file_write", `{"path": "", "content": "x"}`, "path is empty"},
		{"file_write", `{"path": "locked.txt", "content": "y"}`, "read-only"},
		{"file_write", `{"path": "dir/b.txt", "content": "b\n"}`, "change nothing"},
		{"file_write", `{"path": ".git/hooks/pre-commit", "content": "x"}`, "inside .git"},
		{"file_apply_patch", `{"path": "a.txt", "old_string": "one", "new_string": "1"}`, "1 and 3"},
		{"file_apply_patch", `{"path": "no.txt", "old_string": "one", "new_string": "1"}`, "file_write"},
		{"file_apply_patch", `{"patch": "this is no diff"}`, "diff"},
		{"file_apply_patch_set", `{"patches": [{"path": "dir/b.txt", "old_string": "b", "new_string": "c"}, {"path": "a.txt", "old_string": "zzz", "new_string": ""}]}`, "patch 2"},
		{"file_delete", `{"path": "no.txt"}`, "does not exist"},
		{"file_delete", `{"path": "."}`, "top of the workspace"},
		{"file_move", `{"from": "a.txt", "to": "dir/b.txt"}`, "already exists"},
		{"file_move", `{"from": "dir", "to": "dir/in"}`, "into itself"},
		{"file_read", `{"path": "logo.png"}`, "binary"},
		{"file_read", `{"path": "a.txt", "offset": 9}`, "has 3 lines"},
		{"file_list", `{"path": "a.txt"}`, "is a file"},
		{"shell_exec", `{"command": "echo 'open"}`, "quote"},
		{"shell_exec", `{"command": "true", "timeout": -1}`, "timeout"},
		{"git_read", `{"args": ["commit", "-m", "x"]}`, "git_commit"},
	} {
		t.Log(c.tool, c.args)
		b.Is(b.W.Tools.Call(b.Ctx, b.Agent, c.tool, []byte(c.args)), ide.Error, c.says)
	}
	noCards(b)
	sameTree(b, before)
}

func TestLimitsAreNamed(t *testing.T) {
	b := idetest.New(t, "big.txt", lines(1000), "d/1", "", "d/2", "", "d/3", "")
	b.Configure("[limits]\nfile_bytes = 2000\npatch_bytes = 1000\ncard_files = 2\npending_cards = 1\noutput_bytes = 600\n")
	b.Is(b.Call("file_read", "path", "big.txt"), ide.Error, "limits.file_bytes")
	b.Is(b.W.Tools.Propose(b.Ctx, b.Agent, []byte(lines(500))), ide.Error, "limits.patch_bytes")
	b.Is(b.Call("file_delete", "path", "d"), ide.Error, "limits.card_files")
	b.Card("file_delete", "path", "d/1")
	b.Is(b.Call("file_delete", "path", "d/2"), ide.Error, "limits.pending_cards")

	b.Write("long.txt", lines(400))
	if out := b.Is(b.Call("file_read", "path", "long.txt"), ide.OK, "1\n2\n", "cut", "399\n400\n").Output; len(out) > 600 {
		t.Errorf("%d bytes of output, past the limit", len(out))
	}
}

func TestReadingTools(t *testing.T) {
	b := idetest.New(t, "cart.go", "package cart\n\n// Total sums.\nfunc (c *Cart) Total() int { return sum(c) }\n", "notes/ü.txt", "\xff\xfeh\x00i\x00\n\x00")
	b.Is(b.Call("file_read", "path", "notes/ü.txt"), ide.OK, "hi\n")
	if got := b.Call("file_read", "path", "cart.go", "offset", 3, "limit", 1).Output; got != "// Total sums.\n" {
		t.Errorf("line 3 is %q", got)
	}
	if got := b.Call("file_list").Output; got != "notes/\ncart.go\n" {
		t.Errorf("listed %q", got)
	}
	b.Is(b.Call("file_search", "pattern", `Tot\w+ sums`, "glob", "*.go"), ide.OK, "cart.go:3:// Total sums.")
	b.Is(b.Call("file_search", "pattern", `sum(c`), ide.OK, "plain text", "cart.go:4:")
	b.Is(b.Call("codebase_search", "query", "Total"), ide.OK, "Definitions:\ncart.go:4: method Cart.Total", "Text:\ncart.go:3:")
	b.Is(b.Call("codebase_search", "query", "ttl"), ide.OK, "cart.go:4: method Cart.Total")
	b.Is(b.Call("git_read", "args", []string{"ls-files", "*.go"}), ide.OK, "cart.go")

	b.Reopen("KAZMA_CODE_INDEX=0")
	if out := b.Is(b.Call("codebase_search", "query", "Total"), ide.OK, "cart.go:3:").Output; strings.Contains(out, "Definitions") {
		t.Errorf("definitions with the index off:\n%s", out)
	}
}

func TestEveryToolIsDescribed(t *testing.T) {
	for _, tool := range ide.Catalog() {
		schema, err := tool.Schema()
		if err != nil || schema.Type != "object" || len(tool.Description()) < 20 {
			t.Errorf("%s: schema %v, %v; description %q", tool.Name, schema, err, tool.Description())
			continue
		}
		for name := range maps.Keys(schema.Properties) {
			if schema.Properties[name].Type == "" {
				t.Errorf("%s: %s has no single type", tool.Name, name)
			}
		}
	}
}
