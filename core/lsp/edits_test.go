package lsp

import "testing"

func TestRename(t *testing.T) {
	edit := `{"range":` + span(0, 0, 0, 3) + `,"newText":"new"}`
	changes := func(name string) string { return `{"changes":{"ROOT/` + name + `":[` + edit + `]}}` }
	document := func(name, edits string) string {
		return `{"textDocument":{"uri":"ROOT/` + name + `","version":null},"edits":[` + edits + `]}`
	}
	a := Edit{Path: "a.go", Before: []byte("old\n"), After: []byte("new\n")}
	b := Edit{Path: "b.go", Before: []byte("\ufeffold()\r\n"), After: []byte("\ufeffnew()\r\n")}
	for name, c := range map[string]struct {
		replies []string
		text    string
		want    []Edit
		failure string
	}{
		"a map of changes":    {[]string{changes("b.go")}, "old\n", []Edit{b}, ""},
		"a list of documents": {[]string{`{"documentChanges":[` + document("b.go", edit) + `,` + document("a.go", edit) + `]}`}, "old\n", []Edit{b, a}, ""},
		"nothing to rename":   {[]string{`null`}, "old\n", nil, "nothing to rename"},
		"unsaved edits":       {[]string{changes("a.go")}, "old // edited\n", nil, "a.go: it has unsaved edits"},
		"a file outside":      {[]string{changes("../x.go")}, "old\n", nil, "outside the workspace"},
		"an edit after a move": {
			[]string{`{"documentChanges":[{"kind":"rename","oldUri":"ROOT/a.go","newUri":"ROOT/z.go"},` + document("z.go", edit) + `]}`}, "old\n",
			[]Edit{{Path: "a.go", MoveTo: "z.go"}, {Path: "z.go", Before: a.Before, After: a.After}}, "",
		},
		"a new file and a deleted one": {
			[]string{`{"documentChanges":[{"kind":"create","uri":"ROOT/n.go"},` + document("n.go", edit) + `,{"kind":"delete","uri":"ROOT/c.go"}]}`}, "old\n",
			[]Edit{{Path: "n.go", After: []byte{}}, {Path: "n.go", Before: []byte{}, After: []byte("new")}, {Path: "c.go", Remove: true}}, "",
		},
		"a new file that exists": {[]string{`{"documentChanges":[{"kind":"create","uri":"ROOT/c.go"}]}`}, "old\n", nil, "c.go, which exists"},
		"overlapping edits":      {[]string{`{"documentChanges":[` + document("a.go", edit+","+edit) + `]}`}, "old\n", nil, "a.go: its edits overlap"},
		"a new file each time":   {[]string{changes("a.go"), changes("b.go"), changes("c.go"), changes("d.go")}, "old\n", nil, "keeps changing"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "a.go", string(a.Before), "b.go", string(b.Before), "c.go", "old", "d.go", "old").withServer(replying("textDocument/rename", c.replies...))
			got, err := f.Rename(t.Context(), Question{"a.go", []byte(c.text), 1, 1}, "new")
			equal(t, got, c.want)
			equal(t, err != nil, c.failure != "")
			contains(t, err, c.failure)
			equal(t, string(f.at("a.go", 1, 1).Text), "old\n")
		})
	}
}

func TestActionsAreOnlyThoseThatEdit(t *testing.T) {
	edit := `{"changes":{"ROOT/a.go":[{"range":` + span(0, 0, 0, 3) + `,"newText":"good"}]}}`
	s := replying("textDocument/codeAction", `[{"title":"Later","data":1},{"title":"Now","isPreferred":true,"edit":`+edit+`},`+
		`{"title":"Asked for","command":{"title":"","command":"_typescript.applyRefactoring"}},{"title":"Off","disabled":{"reason":"no"}},`+
		`{"title":"Writes","command":{"title":"","command":"gopls.tidy"}},{"title":"Bare","command":"run"}]`)
	s.Replies["codeAction/resolve"] = []string{`{"title":"Later","edit":` + edit + `}`}
	f := newFixture(t, "a.go", "bad\nfine\nbad too\n").withServer(s)
	at := Selection{f.at("a.go", 1, 1), 1, 4}
	titles, err := f.Actions(t.Context(), at)
	f.Check(err)
	equal(t, titles, []string{"Now", "Later", "Asked for"})
	equal(t, f.received("textDocument/codeAction")[0].Get("params.context.diagnostics.#.message").Raw, `["bad"]`)
	for _, title := range titles[:2] {
		steps, err := f.Action(t.Context(), at, title)
		f.Check(err)
		equal(t, steps, []Edit{{Path: "a.go", Before: at.Text, After: []byte("good\nfine\nbad too\n")}})
	}
	_, err = f.Action(t.Context(), at, "Writes")
	contains(t, err, "no longer offers")
	equal(t, len(f.received("workspace/executeCommand")), 0)
}

func TestAnImportIsAddedAboveLaterTyping(t *testing.T) {
	s := replying("textDocument/completion", `[{"label":"Sum","data":1,"labelDetails":{"description":"math"}},{"label":"Sum"}]`)
	s.Replies["completionItem/resolve"] = []string{`{"label":"Sum","additionalTextEdits":[{"range":` + span(1, 0, 1, 0) + `,"newText":"import math\n"},` +
		`{"range":` + span(1, 2, 1, 2) + `,"newText":" "}]}`}
	f := newFixture(t, "a.go", "package a\r\nSu\r\n").withServer(s)
	q := f.at("a.go", 2, 3)
	needed, err := f.Import(t.Context(), q, served(f.Complete(t.Context(), q))(t)[0])
	f.Check(err)
	equal(t, f.received("completionItem/resolve")[0].Get("params.labelDetails.description").Str, "math")
	text, err := needed.ApplyTo([]byte("package a\r\nSum(1)\r\n"))
	f.Check(err)
	equal(t, string(text), "package a\r\nimport math\r\nSum(1)\r\n")
	_, err = needed.ApplyTo([]byte("// new\r\npackage a\r\nSum\r\n"))
	contains(t, err, "was not added")
}
