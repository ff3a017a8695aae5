package terminal

import (
	"slices"
	"testing"
)

func TestPiecesKeepColoursAndTheLastStateOfAProgressBar(t *testing.T) {
	got := Pieces(SplitColours("a \x1b[31mred\x1b[0m\r\n10%\r50%\r\x1b[Kédone\r\x1b[?25h\nend\r"))
	want := []Piece{{Text: "a "}, {"red", Span{Fg: Paletted | 1}}, {Text: "\n"}, {Text: "édone"}, {Text: "\nend"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
