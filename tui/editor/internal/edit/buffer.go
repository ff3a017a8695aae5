// Package edit is the editor's core: a text, a selection, and commands that
// change them through invertible transactions. It knows no files or screens.
package edit

import (
	"slices"
	"strings"

	"kazma/tui/internal/rope"
)

// Selection is the text between two offsets. Head is the cursor.
type Selection struct{ Anchor, Head int }

// Range returns the selection's ends in order.
func (s Selection) Range() (from, to int) { return min(s.Anchor, s.Head), max(s.Anchor, s.Head) }

// Empty reports whether the selection is only a cursor.
func (s Selection) Empty() bool { return s.Anchor == s.Head }

// Change replaces the bytes from From up to To.
type Change struct {
	From, To int
	Text     string
}

// Map returns where an offset lies after changes, which are in order and apart.
// An offset within replaced text keeps its distance from the start if it can.
func Map(offset int, changes ...Change) int {
	shift := 0
	for _, c := range changes {
		if offset < c.To {
			return shift + min(offset, c.From+len(c.Text))
		}
		shift += len(c.Text) - (c.To - c.From)
	}
	return offset + shift
}

// splice is a change that remembers enough to be inverted.
type splice struct {
	at       int
	old, new string
}

// step is what one undo takes back.
type step struct {
	splices       []splice
	before, after Selection
	state         int
}

// run names a kind of keystroke of which several in a row make one step.
type run int

const (
	noRun run = iota
	typing
	erasing
)

// Buffer is a text being edited.
type Buffer struct {
	Style Style
	// Observe, if set, is told of each change to the text, undoing included.
	Observe func(before *rope.Text, c Change)

	text         *rope.Text
	sel          Selection
	done, undone []step
	run          run
	states       int
}

// New returns a buffer with the cursor at the start and a style that suits the text.
func New(text *rope.Text) *Buffer { return &Buffer{text: text, Style: guessStyle(text)} }

// Text returns the current text, which later edits leave as it is.
func (b *Buffer) Text() *rope.Text { return b.text }

// Share swaps the text for an equal one, so that the memory of the old can go.
func (b *Buffer) Share(equal *rope.Text) { b.text = equal }

// Selection returns the selection.
func (b *Buffer) Selection() Selection { return b.sel }

// Selected returns the selected text.
func (b *Buffer) Selected() string { return b.text.Slice(b.sel.Range()) }

// Select sets the selection, moving each end back to the start of a character.
func (b *Buffer) Select(anchor, head int) {
	b.sel = Selection{snap(b.text, anchor), snap(b.text, head)}
	b.run = noRun
}

// State identifies the text's place in its history: undoing back to it gives the same number.
func (b *Buffer) State() int {
	if len(b.done) == 0 {
		return 0
	}
	return b.done[len(b.done)-1].state
}

// Seal ends a run of typing, so that undo can come back to the present state.
func (b *Buffer) Seal() { b.run = noRun }

// Apply makes changes, which are in order and apart, as one step. The selection follows its text.
func (b *Buffer) Apply(changes ...Change) {
	b.commit(noRun, Selection{Map(b.sel.Anchor, changes...), Map(b.sel.Head, changes...)}, changes...)
}

func (b *Buffer) commit(kind run, after Selection, changes ...Change) {
	var splices []splice
	for _, c := range slices.Backward(Compact(b.text, changes)) {
		if old := b.text.Slice(c.From, c.To); old != c.Text {
			// A slice would keep the whole piece that it came from alive.
			splices = append(splices, splice{c.From, strings.Clone(old), c.Text})
			b.replace(c)
		}
	}
	if len(splices) > 0 && (kind == noRun || kind != b.run) {
		b.done = append(b.done, step{before: b.sel})
	}
	b.Select(after.Anchor, after.Head)
	if len(splices) > 0 {
		b.states++
		last := &b.done[len(b.done)-1]
		last.splices = append(last.splices, splices...)
		last.after = b.sel
		last.state = b.states
		b.undone, b.run = nil, kind
	}
}

// Compact joins a long list of changes into one, since each costs a copy of a piece of the text.
func Compact(t *rope.Text, changes []Change) []Change {
	if len(changes) <= 64 {
		return changes
	}
	var out strings.Builder
	at := changes[0].From
	for _, c := range changes {
		out.WriteString(t.Slice(at, c.From))
		out.WriteString(c.Text)
		at = c.To
	}
	return []Change{{changes[0].From, at, out.String()}}
}

func (b *Buffer) replace(c Change) {
	before := b.text
	b.text = before.Replace(c.From, c.To, c.Text)
	if b.Observe != nil {
		b.Observe(before, c)
	}
}

// Undo takes back the last step, and reports whether there was one.
func (b *Buffer) Undo() bool {
	if len(b.done) == 0 {
		return false
	}
	s := b.done[len(b.done)-1]
	b.done, b.undone = b.done[:len(b.done)-1], append(b.undone, s)
	for _, sp := range slices.Backward(s.splices) {
		b.replace(Change{sp.at, sp.at + len(sp.new), sp.old})
	}
	b.sel, b.run = s.before, noRun
	return true
}

// Redo makes the last undone step again, and reports whether there was one.
func (b *Buffer) Redo() bool {
	if len(b.undone) == 0 {
		return false
	}
	s := b.undone[len(b.undone)-1]
	b.done, b.undone = append(b.done, s), b.undone[:len(b.undone)-1]
	for _, sp := range s.splices {
		b.replace(Change{sp.at, sp.at + len(sp.old), sp.new})
	}
	b.sel, b.run = s.after, noRun
	return true
}
