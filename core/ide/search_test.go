package ide_test

import (
	"fmt"
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/index"
)

func TestSearchAndReplaceAgreeOnWords(t *testing.T) {
	const text = "un café\ndeux cafés\nécafé, Café\n"
	for _, query := range []index.Query{
		{Pattern: `\bcafé\b`, Regex: true, IgnoreCase: true},
		{Pattern: "café", Word: true, IgnoreCase: true},
		{Pattern: `[cC]\w{3}`, Regex: true, Word: true},
	} {
		b := idetest.New(t, "a.txt", text)
		var places []string
		_, err := b.W.Search.Matches(b.Ctx, query, ide.Lines, func(m ide.Match) { places = append(places, fmt.Sprint(m.Line, ":", m.Column)) })
		if got := strings.Join(places, " "); err != nil || got != "1:4 3:8" {
			t.Errorf("%+v finds %s, %v", query, got, err)
		}
		b.Is(b.Accept(b.W.Search.Replace(b.Ctx, query, "thé").Card), ide.OK)
		b.Holds("a.txt", "un thé\ndeux cafés\nécafé, thé\n")
	}
}

func TestAListThatIsCutSaysSo(t *testing.T) {
	var definitions strings.Builder
	for i := range 101 {
		fmt.Fprintf(&definitions, "def total%d(): pass\n", i)
	}
	b := idetest.New(t, "r.py", "def rate(): pass\n", "uses.py", strings.Repeat("rate()\n", 999), "totals.py", definitions.String())
	references := func() ide.Result { return b.Call("lsp", "op", "references", "path", "r.py", "line", 1, "column", 5) }
	if whole := b.Is(references(), ide.OK, "uses.py:999:").Output; strings.Contains(whole, "first") {
		t.Error("a list of exactly 1,000 is said to be cut")
	}
	b.Write("uses.py", strings.Repeat("rate()\n", 1000))
	b.Is(references(), ide.OK, "only the first 1000 references")
	b.Is(b.Call("lsp", "op", "completion", "path", "totals.py", "line", 1, "column", 7), ide.OK, "only the first 100 completions")
	b.Is(b.Call("codebase_search", "query", "total"), ide.OK, "There are more definitions", "There are more hits")
	for limit, want := range map[int]bool{0: false, 2: true, 3: false} {
		if _, more, err := b.W.Search.Files(b.Ctx, "py", limit); err != nil || more != want {
			t.Errorf("with a limit of %d, more is %v, %v", limit, more, err)
		}
	}
}
