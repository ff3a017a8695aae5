package editor

import (
	"slices"
	"testing"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/pane"
)

func TestAnEditThroughOneViewMovesTheOther(t *testing.T) {
	d := newDocument("a.txt", []byte("one\ntwo\nthree\n"))
	writer := d.newView()
	reader := d.newView()
	reader.Select(8, 13)
	reader.top.line = 2
	readerIsAt := func(after string, line, column int) {
		t.Helper()
		at := reader.location()
		if reader.Selected() != "three" || at.Line != line || at.Column != column || reader.top.line != line-1 {
			t.Fatalf("after %s, the other view selects %q at %d:%d and starts at line %d", after, reader.Selected(), at.Line, at.Column, reader.top.line+1)
		}
	}

	writer.Insert("zero\n")
	readerIsAt("a line was added above", 4, 6)
	writer.moveTo(d.Text().LineStart(3))
	writer.Type("é")
	readerIsAt("typing before the selection", 4, 7)
	writer.moveTo(d.Text().Len())
	writer.Insert("four\n")
	readerIsAt("a line was added below", 4, 7)
	for range 3 {
		writer.Undo()
	}
	readerIsAt("undoing everything", 3, 6)
	writer.Redo()
	readerIsAt("a redo", 4, 6)
	d.Apply(edit.Change{From: 0, To: len("zero\none\n")})
	readerIsAt("a change that no view made", 2, 6)
}

func TestViewsShareOneHistory(t *testing.T) {
	d := newDocument("a.txt", []byte("-"))
	left := d.newView()
	right := d.newView()
	right.moveTo(1)
	left.Type("a")
	right.Type("b")
	right.Type("c")
	if got := d.Text().String(); got != "a-bc" {
		t.Fatalf("the text is %q", got)
	}
	left.Undo()
	if got := d.Text().String(); got != "a-" || right.cursor() != 2 {
		t.Errorf("one undo should take back only the second view's typing: the text is %q, and its cursor is at %d", got, right.cursor())
	}
}

func TestADocumentStaysOpenUntilItsLastTabCloses(t *testing.T) {
	bubble(t, func(t *testing.T) {
		p := open(t, "f", "a\nb\n").keys("down")
		p.show(p.addTab(p.view.doc))
		p.keys("x ctrl+w")
		if len(p.tabs) != 1 || slices.Contains(p.sent, tea.Msg(pane.FileClosedMsg{Path: "f"})) {
			t.Fatalf("%d tabs are open, and the editor sent %v", len(p.tabs), p.sent)
		}
		p.keys("y ctrl+w").sees("unsaved changes").keys("s").fileIs("f", "xa\nyb\n").sees("No file open")
	})
}
