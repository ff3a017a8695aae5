package ide_test

import (
	"slices"
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/lsp"
	"kazma/gitread/waittest"
	"kazma/index"
)

// shop has wide characters before its names, so that every way of counting columns differs.
func shop(t *testing.T) *idetest.Fixture {
	return idetest.New(t,
		"go.mod", "module shop\n\ngo 1.22\n",
		"tax/tax.go", "package tax\n\n// Rate is the share of the state.\nfunc Rate() int { return 20 }\n",
		"aaa/other.go", "package aaa\n\nfunc Rate() string { return \"Rated\" }\n",
		"cart.go", "\ufeffpackage shop\r\n\r\nimport \"shop/tax\"\r\n\r\nfunc Total() (string, int) { return \"é😀\", tax.Rate() }\r\n",
		"notes.md", "# Rate\n")
}

const rateLine, rateColumn = 5, 47

func ask(b *idetest.Fixture, op string) ide.Result {
	return b.Call("lsp", "op", op, "path", "cart.go", "line", rateLine, "column", rateColumn)
}

func TestLanguageWithNothingInstalled(t *testing.T) {
	b := shop(t)
	b.Is(ask(b, "hover"), ide.OK, "func Rate() int", "Rate is the share of the state.", "tax/tax.go:4")
	if got := ask(b, "definition").Output; got != "tax/tax.go:4:6: func Rate() int\naaa/other.go:3:6: func Rate() string" {
		t.Errorf("definitions:\n%s", got)
	}
	if got := b.Is(ask(b, "references"), ide.OK, "cart.go:5:47:", "tax/tax.go:4:6:", "by name alone").Output; strings.Contains(got, "notes.md") {
		t.Errorf("references:\n%s", got)
	}
	b.Is(b.Call("lsp", "op", "completion", "path", "cart.go", "line", rateLine, "column", rateColumn+2), ide.OK, "Rate\tfunc Rate()")
	b.Is(b.Call("lsp", "op", "hover", "path", "cart.go", "line", 99), ide.Error, "count from 1")
	b.Is(ask(b, "fix"), ide.Error, "must be hover")
	b.Is(b.Call("lsp", "op", "hover", "path", "../x.go", "line", 1), ide.Error, "request_path_access")
	b.Is(b.W.Language.ProposeRename(b.Ctx, lsp.Question{Path: "cart.go", Line: 1, Column: 1}, "x"), ide.Error, "servers enable gopls")

	formatted, err := b.W.Language.Format(b.Ctx, "a.go", []byte("package a\r\nvar  x=1\r\n"), lsp.Style{})
	if err != nil || string(formatted.Value) != "package a\r\n\r\nvar x = 1\r\n" {
		t.Errorf("formatted %q, %v", formatted.Value, err)
	}

	b.Reopen("KAZMA_IDE_LSP=0").Is(ask(b, "hover"), ide.Error, "KAZMA_IDE_LSP=0")
}

func TestSyntaxErrorsWithNothingInstalled(t *testing.T) {
	b := idetest.New(t, "bad.go", "package a\n\nvar é = )\n", "bad.json", "\ufeff{\r\n  \"a\": ,\r\n}", "bad.py", "x = 1\ndef f(:\n", "ok.json", "{}", "a.zig", "(")
	check := func(path string) ide.Result { return b.Call("lsp", "op", "diagnostics", "path", path) }
	b.Is(check("bad.go"), ide.OK, "bad.go:3:9: error")
	b.Is(check("bad.json"), ide.OK, "bad.json:2:8: error")
	b.Is(check("ok.json"), ide.OK, "No problems")
	if said := b.Is(check("a.zig"), ide.OK, "not checked").Output; strings.Contains(said, "No problems") {
		t.Error(said)
	}
	if _, cgo := index.SyntaxErrors("a.py", nil); cgo {
		b.Is(check("bad.py"), ide.OK, "bad.py:2:")
	} else {
		b.Is(check("bad.py"), ide.OK, "not checked", "cgo")
	}
}

func TestABrokenServerLeavesKazmasOwnAnswer(t *testing.T) {
	for says, script := range map[string]string{
		"no answer within 1 s": "touch started; exec sleep 600",
		"gopls: it":            "touch started; exit 3",
	} {
		b := shop(t)
		b.Write("../server", "#!/bin/sh\n"+script+"\n")
		b.Configure("[lsp]\ntimeout_seconds = 1\n[lsp.servers.gopls]\ncommand = ['" + b.Abs("../server") + "']\n")
		b.Is(ask(b, "hover"), ide.OK)
		b.Holds("started", gone)

		b.Check(b.W.Language.EnableServer(b.Ctx, "gopls", true))
		b.Is(ask(b, "hover"), ide.OK, "func Rate() int", "Kazma's own")
		waittest.Until(t, "the server's start", func() bool { return idetest.Tree(t, b.Path)["started"] == "" && len(idetest.Tree(t, b.Path)) == 8 })
		b.Is(ask(b, "hover"), ide.OK, says)

		pending := b.Call("file_append", "path", "cart.go", "content", "// more\n")
		b.Is(b.Accept(pending.Card), ide.OK)
		b.Is(b.W.Tools.Wait(b.Ctx, ide.Caller{}, pending), ide.OK, "Applied 1 of 1", "has not checked every file")
	}
}

func TestADefinitionIsFoundInEachWayToQualifyIt(t *testing.T) {
	b := idetest.New(t, "till.js", "class Till {\n  #recount() {}\n}\n")
	for _, typed := range []string{"#recount", "Till#recount", "Till.#recount", "Till::recount", "Till->recount"} {
		var found []string
		_, err := b.W.Search.Matches(b.Ctx, index.Query{Pattern: typed}, ide.Definitions, func(m ide.Match) { found = append(found, m.Name) })
		if err != nil || !slices.Equal(found, []string{"recount"}) {
			t.Errorf("%s: got %q, %v", typed, found, err)
		}
	}
}

func TestAnInstalledServerIsOfferedOnce(t *testing.T) {
	b := idetest.New(t).Configure("[lsp.servers.mine]\ncommand = ['git']\nlanguages = { x = 'x' }\n[lsp.servers.absent]\ncommand = ['no-such-server']\nlanguages = { y = 'y' }")
	for _, c := range [][2]string{{"a.y", ""}, {"a.txt", ""}, {"a.x", "mine"}, {"b.x", ""}} {
		b.Reopen()
		if got, err := b.W.Language.Offer(b.Ctx, c[0]); got != c[1] || err != nil {
			t.Errorf("%s: got %q, %v", c[0], got, err)
		}
	}
}
