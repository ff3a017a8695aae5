package lsp

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// In wideFile, Rate starts at column 13 of line 2. Its protocol character, which counts from 0, is also 13.
const wideFile = "package a\nvar _ = \"😀\"+Rate\n"

func TestHoverTakesEveryFormOfText(t *testing.T) {
	forms := [][2]string{
		{`null`, ""},
		{`{"contents":" text "}`, "text"},
		{`{"contents":{"kind":"plaintext","value":"a"}}`, "a"},
		{"{\"contents\":{\"kind\":\"markdown\",\"value\":\"```go\\nfunc F()\\n```\"}}", "func F()"},
		{`{"contents":["a",{"language":"go","value":"b"}]}`, "a\n\nb"},
	}
	var replies []string
	for _, form := range forms {
		replies = append(replies, form[0])
	}
	f := newFixture(t, "a.go", wideFile).withServer(replying("textDocument/hover", replies...))
	for _, form := range forms {
		equal(t, served(f.Hover(t.Context(), f.at("a.go", 2, 13)))(t), form[1])
	}
	equal(t, f.received("textDocument/hover")[0].Get("params.position").Raw, `{"line":1,"character":13}`)
	equal(t, f.received("initialize")[0].Get("params.initializationOptions").Raw, `{"strict":true}`)
}

func TestDefinitionTakesEveryFormOfLocation(t *testing.T) {
	at := span(1, 13, 1, 17)
	replies := []string{
		`{"uri":"ROOT/b.go","range":` + at + `}`,
		`[{"uri":"ROOT/b.go","range":` + at + `}]`,
		`[{"targetUri":"ROOT/b.go","targetRange":` + span(0, 0, 2, 0) + `,"targetSelectionRange":` + at + `}]`,
	}
	outside := `[{"uri":"ROOT/../lib.go","range":` + at + `}]`
	f := newFixture(t, "a.go", "package a\n", "b.go", wideFile, "../lib.go", wideFile).withServer(replying("textDocument/definition", append(replies, outside)...))
	for range replies {
		equal(t, served(f.Definition(t.Context(), f.at("a.go", 1, 1)))(t), []Place{{"b.go", 2, 13, `var _ = "😀"+Rate`}})
	}
	// A file that may not be read gives no text.
	place := served(f.Definition(t.Context(), f.at("a.go", 1, 1)))(t)[0]
	equal(t, Place{filepath.Clean(place.Path), place.Line, place.Column, place.Text}, Place{f.Abs("../lib.go"), 2, 14, ""})
}

func TestReferencesUseUnsavedText(t *testing.T) {
	f := newFixture(t, "a.go", "package a\n").withServer(replying("textDocument/references", `[{"uri":"ROOT/a.go","range":`+span(1, 13, 1, 17)+`}]`))
	got := served(f.References(t.Context(), Question{"a.go", []byte(wideFile), 2, 13}))(t)
	equal(t, got, []Place{{"a.go", 2, 13, `var _ = "😀"+Rate`}})
}

func TestCompletionsAreFilteredSortedAndCut(t *testing.T) {
	var many []string
	for i := range maxCompletions + 5 {
		many = append(many, fmt.Sprintf(`{"label":"Ra%d"}`, i))
	}
	f := newFixture(t, "a.go", "Ra").withServer(replying("textDocument/completion",
		`{"isIncomplete":false,"items":[{"label":"extra","sortText":"0"},{"label":"Other"},{"label":"Range","sortText":"2","insertText":"Range()"},`+
			`{"label":"Rate","sortText":"1","detail":"int","textEdit":{"range":`+span(0, 0, 0, 2)+`,"newText":"Rate()"}}]}`,
		"["+strings.Join(many, ",")+"]"))
	equal(t, served(f.Complete(t.Context(), f.at("a.go", 1, 3)))(t), []Completion{{"Rate", "int", "Rate()"}, {"Range", "", "Range()"}, {"extra", "", ""}})
	long, err := f.Complete(t.Context(), f.at("a.go", 1, 3))
	equal(t, len(served(long, err)(t)), maxCompletions)
	equal(t, long.Cut, true)
	contains(t, long.Note, "only the first 100 completions")
}

func TestFormatAppliesTheServersEdits(t *testing.T) {
	f := newFixture(t).withServer(replying("textDocument/formatting", `[{"range":`+span(0, 1, 0, 3)+`,"newText":"\n"}]`))
	equal(t, string(served(f.Format(t.Context(), "a.go", []byte("a  b\r\n"), Style{Width: 2, Spaces: true}))(t)), "a\r\nb\r\n")
	options := f.received("textDocument/formatting")[0].Get("params.options")
	equal(t, options.Get("tabSize").Raw+" "+options.Get("insertSpaces").Raw, "2 true")
}

func TestDiagnosticsByEachMethod(t *testing.T) {
	tsserver := func(line int, category string) string {
		return fmt.Sprintf(`{"success":true,"body":[{"start":{"line":%d,"offset":1},"end":{"line":%[1]d,"offset":4},"text":"t","category":%q}]}`, line, category)
	}
	problem := func(severity int) string {
		return fmt.Sprintf(`{"range":%s,"severity":%d,"message":"m"}`, span(1, 0, 1, 3), severity)
	}
	for name, c := range map[string]struct {
		script script
		want   []Diagnostic
	}{
		"published": {script{Publish: true}, []Diagnostic{{2, 1, 2, 3, "error", "😀bad"}}},
		"pulled": {script{Replies: map[string][]string{
			"initialize":              {`{"capabilities":{"diagnosticProvider":{"interFileDependencies":true,"workspaceDiagnostics":false}}}`},
			"textDocument/diagnostic": {`{"kind":"full","items":[` + problem(2) + `,` + problem(4) + `]}`},
		}}, []Diagnostic{{2, 1, 2, 3, "warning", "m"}, {2, 1, 2, 3, "info", "m"}}},
		"from tsserver": {script{Replies: map[string][]string{
			"initialize":               {`{"capabilities":{"executeCommandProvider":{"commands":["` + tsserverRequest + `"]}}}`},
			"workspace/executeCommand": {tsserver(1, "error"), tsserver(2, "suggestion")},
		}}, []Diagnostic{{1, 1, 1, 4, "error", "t"}, {2, 1, 2, 3, "warning", "t"}}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t).withServer(c.script)
			equal(t, served(f.Diagnostics(t.Context(), "a.go", []byte("good\n😀bad\n")))(t), c.want)
		})
	}
}

func TestIntroducedReportsOnlyNewErrors(t *testing.T) {
	f := newFixture(t)
	found, err := f.Introduced(t.Context(), "a.go", nil, []byte("bad"))
	equal(t, err, nil)
	equal(t, found, nil)
	equal(t, f.Serves(t.Context(), []string{"a.go"}), false)

	f.withServer(script{Publish: true})
	equal(t, f.Serves(t.Context(), []string{"a.md", "a.go"}), true)
	equal(t, f.Serves(t.Context(), []string{"a.md"}), false)
	for _, c := range []struct {
		before      []byte
		after, want string
	}{
		{nil, "bad 1\n", "bad 1;"},
		{[]byte("bad 1\n"), "moved\nbad 1\n", ""},
		{[]byte("bad 1\n"), "bad 1\nbad 1\nbad 2\n", "bad 1;bad 2;"},
		{[]byte("bad 1\n"), "fixed\n", ""},
	} {
		found, err := f.Introduced(t.Context(), "a.go", c.before, []byte(c.after))
		f.Check(err)
		got := ""
		for _, d := range found {
			got += d.Message + ";"
		}
		equal(t, got, c.want)
	}
}
