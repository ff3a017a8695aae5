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

func TestTheLastPiecesOfASnapshotSayThatThereWasMore(t *testing.T) {
	snapshot := Snapshot{history: []string{"one", "two"}, screen: []string{"three", ""}}
	if got, want := snapshot.Pieces(2), []Piece{{Text: earlierOutputNote}, {Text: "two\n"}, {Text: "three\n"}}; !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
