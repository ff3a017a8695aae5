package markdown_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kazma/tui/chat/internal/markdown"
	"kazma/tui/internal/panetest"
	"kazma/tui/theme"
)

const sample = "# Tax\r\n\r\nThe **total** is in `cart.go`, *not* ~~tax.go~~; see [the docs](https://example.com/a) &amp; <https://example.com>.\nVec<T> a\\_b\n\n" +
	"1. one\n\n2. two, which is long enough to need a second row here\n   - nested 日本語 👩‍👩‍👧\n\n> quoted\n> twice\n\n" +
	"```go\nfunc main() {\n\treturn \"x\"\n\n}\n```\n\n    indented\n\n| Name | What it does |\n|---|---|\n| `a\\|b` | wraps when the table is wider than the pane |\n\n---\n\n" +
	"Title\n=====\n\n<!-- hidden -->\n\n[ref]: https://example.com/secret\n\nbad \x1b[2J \u202e &#x202e; &#27;\n\nend"

func draw(t *testing.T, source string, width int) (*theme.Theme, []string) {
	th, err := theme.New("dark", nil)
	if err != nil {
		t.Fatal(err)
	}
	var text markdown.Text
	text.Append(source)
	return th, markdown.New(th).Rows(&text, width)
}

func TestSample(t *testing.T) {
	th, rows := draw(t, sample, 44)
	panetest.Golden(t, "sample", theme.Plain(rows))
	all := strings.Join(rows, "\n")
	if keyword := string(th.Keyword.Append(nil)) + "func"; !strings.Contains(all, keyword) {
		t.Error("the code is not coloured")
	}
	if strings.Contains(all, "\x1b[2J") || strings.Contains(all, "\u202e") || !strings.Contains(all, "example.com/secret") {
		t.Errorf("something is hidden, or raw: %q", all)
	}
}

func TestAStreamedTextEndsUpAsAWholeOne(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		width := random.IntN(70)
		th, want := draw(t, sample, width)
		renderer := markdown.New(th)
		var text markdown.Text
		var got []string
		for piece := range slices.Chunk([]byte(sample), 1+random.IntN(12)) {
			text.Append(string(piece))
			got = renderer.Rows(&text, width)
			panetest.Exact(t, th, got, width, len(got))
		}
		if !slices.Equal(got, want) {
			t.Fatalf("at width %d, streamed:\n%s\nwhole:\n%s", width, theme.Plain(got), theme.Plain(want))
		}
	}
}
