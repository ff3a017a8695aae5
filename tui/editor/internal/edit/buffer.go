// Package edit is the editor's core. A Buffer is a text with its undo history,
// and a Cursor is a selection in a Buffer with the commands that edit there.
// The package knows nothing of files or screens.
package edit

import (
	"kazma/tui/internal/rope"
)

// Buffer is a text being edited. Any number of cursors can share one.
type Buffer struct {
	Style Style
	// OnChange, if set, is called after each change to the text, including those made by undo and redo.
	OnChange func(before *rope.Text, c Change)

	text    *rope.Text
	history history
	cursors []*Cursor
}

// New returns a buffer whose style is guessed from the text.
func New(text *rope.Text) *Buffer { return &Buffer{text: text, Style: guessStyle(text)} }

// Text returns the current text. Later edits do not change the returned value.
func (b *Buffer) Text() *rope.Text { return b.text }

// Share replaces the text by an equal one, so that the memory of the old one can be freed.
func (b *Buffer) Share(equal *rope.Text) { b.text = equal }

// State identifies the text's place in its history. Undoing back to a place gives the same number again.
func (b *Buffer) State() int {
	done := b.history.done
	if len(done) == 0 {
		return 0
	}
	return done[len(done)-1].state
}

// EndUndoStep makes the next edit start a new undo step, so that undo can return to the present state.
func (b *Buffer) EndUndoStep() { b.history.openBy = nil }

// Apply makes changes as one undo step. They must be sorted and must not
// overlap. Every cursor moves with the text around it.
func (b *Buffer) Apply(changes ...Change) { b.firstCursor().Apply(changes...) }

// firstCursor returns the cursor whose selection is recorded in the history for an edit that no cursor made.
func (b *Buffer) firstCursor() *Cursor {
	if len(b.cursors) == 0 {
		return &Cursor{Buffer: b}
	}
	return b.cursors[0]
}

func (b *Buffer) replace(c Change) {
	before := b.text
	b.text = before.Replace(c.From, c.To, c.Text)
	if b.OnChange != nil {
		b.OnChange(before, c)
	}
}

// mapOtherCursors moves every cursor but the author's over changes that have just been made.
func (b *Buffer) mapOtherCursors(author *Cursor, changes ...Change) {
	for _, other := range b.cursors {
		if other != author {
			other.setSelections(selections{other.sel.mapped(changes...), mapAll(other.extra, changes)})
		}
	}
}
