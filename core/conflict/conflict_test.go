package conflict_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"kazma/core/conflict"
	"kazma/gitread/gittest"
)

func resolve(text string, keep ...conflict.Side) string {
	lines := slices.Collect(strings.Lines(text))
	for _, c := range slices.Backward(conflict.Find([]byte(text))) {
		for _, removal := range slices.Backward(c.Removals(keep...)) {
			lines = slices.Delete(lines, removal.First, removal.End)
		}
	}
	return strings.Join(lines, "")
}

func TestSidesAreThoseThatGitWouldKeep(t *testing.T) {
	gap := "1\n2\n3\n4\n5\n"
	example := "<<<<<<< example\nx\n=======\ny\n>>>>>>> example\n"
	for name, c := range map[string]struct{ options, ending, lead string }{
		"merge": {"", "\n", ""}, "diff3": {"--diff3", "\n", ""}, "CRLF": {"--diff3", "\r\n", ""},
		"long markers": {"--marker-size=32", "\n", example},
	} {
		t.Run(name, func(t *testing.T) {
			d := gittest.Folder(t, "")
			version := func(first, second string) string {
				return strings.ReplaceAll(c.lead+gap+first+gap+second+gap, "\n", c.ending)
			}
			merged := func(options string) string {
				d.Write("ours", version("our first\n", ""), "base", version("first\n", "second\n"), "theirs", version("their first\n", "their second\n"))
				_ = d.Command(strings.Fields("merge-file " + options + " ours base theirs")...).Run() // it exits with the number of conflicts
				data, err := os.ReadFile(d.Abs("ours"))
				d.Check(err)
				return string(data)
			}
			text := merged(c.options)
			if found := conflict.Find([]byte(text)); len(found) != 2 || found[0].Labels[conflict.Theirs] != "theirs" || found[0].HasBase() != (c.options == "--diff3") {
				t.Fatalf("found %+v in\n%s", found, text)
			}
			for option, keep := range map[string][]conflict.Side{"--ours": {conflict.Ours}, "--theirs": {conflict.Theirs}, "--union": {conflict.Ours, conflict.Theirs}} {
				if got, want := resolve(text, keep...), merged(option); got != want {
					t.Errorf("%s: got %q, want %q", option, got, want)
				}
			}
		})
	}
}

func TestIncompleteAndAmbiguousMarkers(t *testing.T) {
	for text, want := range map[string]int{
		"Title\n=======\n":                       0,
		"<<<<<<< a\nx\n>>>>>>> b\n":              0,
		"<<<<<<< a\nx\n=======\ny\n":             0,
		" <<<<<<< a\n=======\n>>>>>>> b\n":       0,
		"<<<<<<< a\n<<<<<<< a\n=======\n>>>>>>>": 1,
		"<<<<<<< a\n||||||| b\n<<<<<<<<< c\n=========\n>>>>>>>>> d\n=======\n>>>>>>> e\n": 1,
	} {
		found := conflict.Find([]byte(text))
		if len(found) != want || want > 0 && found[0].Ambiguous {
			t.Errorf("%q: found %+v", text, found)
		}
	}
	if found := conflict.Find([]byte("<<<<<<< a\nHeading\n=======\n=======\n>>>>>>> b\n")); !found[0].Ambiguous {
		t.Error("a conflict with two dividers is not ambiguous")
	}
}

func TestFirstMarker(t *testing.T) {
	for _, c := range []struct {
		text, committed string
		want            int
	}{
		{"a\n=======\nb\n>>>>>>> topic\n", "", 4},
		{"a\r\n" + strings.Repeat("<", 32) + " HEAD\r\n", "", 2},
		{"Title\n=======\n", "", 0},
		{"<<<<<<< example\r\n", "<<<<<<< example\n", 0},
	} {
		if got := conflict.FirstMarker([]byte(c.text), []byte(c.committed)); got != c.want {
			t.Errorf("%q: got line %d, want %d", c.text, got, c.want)
		}
	}
}
