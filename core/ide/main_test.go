package ide_test

import (
	"fmt"
	"strings"
	"testing"

	"kazma/core/ide/idetest"
	"kazma/core/shell"
)

func TestMain(m *testing.M) {
	shell.ChildMain()
	m.Run()
}

const gone = idetest.Gone

// lines returns "1\n" to "n\n", with some replaced: pairs of number and text.
func lines(n int, replaced ...any) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		line := fmt.Sprint(i)
		for k := 0; k < len(replaced); k += 2 {
			if replaced[k] == i {
				line = replaced[k+1].(string)
			}
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}

func sameTree(b *idetest.Fixture, want map[string]string) {
	b.T.Helper()
	if difference := idetest.Differ(idetest.Tree(b.T, b.Path), want); difference != "" {
		b.T.Fatal(difference)
	}
}

func noCards(b *idetest.Fixture) {
	b.T.Helper()
	if cards, err := b.W.Cards.Proposals(b.Ctx); err != nil || len(cards) > 0 {
		b.T.Fatalf("cards: %v, %v; want none", cards, err)
	}
}

func fails(b *idetest.Fixture, err error, texts ...string) {
	b.T.Helper()
	if err == nil {
		b.T.Fatalf("no error, want %q", texts)
	}
	b.Says(err.Error(), texts...)
}
