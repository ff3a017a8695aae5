package highlight

import (
	"slices"
	"strings"
	"testing"

	"kazma/tui/internal/panetest"
	"kazma/tui/internal/rope"

	tea "charm.land/bubbletea/v2"
)

func TestEveryGrammarRuns(t *testing.T) {
	const sample = "# a\nx = \"s\" // 1\n<script>let a</script><style>a{}</style>\n```go\nf()\n```\nRUN ls\nCMD [\"a\"]\nall:\n\techo $x\n"
	for _, l := range languages() {
		if lex(t.Context(), l.grammar, sample) == nil {
			_, err := lexers()[l.grammar]()
			t.Errorf("%s: %v", l.Name, err)
		}
	}
}

func TestColumnsSurviveOddBytes(t *testing.T) {
	lines := lex(t.Context(), "go", "x := \"\xe9é\" + 12\r\n"+strings.Repeat("1+", maxLine)+"\r\nvar y")
	if want := []token{{5, 10, literal}, {13, 15, number}}; !slices.Equal(lines[0].tokens, want) {
		t.Errorf("got %v, want %v", lines[0].tokens, want)
	}
	if len(lines[1].tokens) != 0 || len(lines[2].tokens) != 1 {
		t.Errorf("around an overlong line: %v", lines[1:])
	}
}

func TestLongCommentOpensAndCloses(t *testing.T) {
	text := rope.New("/*\n" + strings.Repeat("var x\n", 1000) + "*/\n")
	c := NewCache(Detect("a/b.GO"))
	settle := func() {
		panetest.Run(c.Request(text, 500, 520), func(msg tea.Msg) tea.Cmd {
			msg.(Result).Apply()
			return nil
		})
	}
	settle()
	if !c.Quoted(Place{510, 1}) || c.Request(text, 0, 20) != nil {
		t.Fatal("the middle of the comment should be a comment, and no work left")
	}
	text = text.Replace(0, 3, "")
	c.Edit(Place{0, 0}, Place{1, 0}, Place{0, 0})
	settle()
	if c.Quoted(Place{510, 1}) || c.Quoted(Place{900, 1}) {
		t.Error("still a comment after its start was deleted")
	}
}
