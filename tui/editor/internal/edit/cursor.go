package edit

import (
	"slices"
	"strings"
)

// Cursor is a selection in a buffer, and any extra selections that Each edits together with it. When
// the buffer is edited through another cursor, this one moves with the text around it.
type Cursor struct {
	*Buffer
	sel Selection
	// extra holds the other selections, sorted. It is replaced and never changed, because the history shares it.
	extra []Selection
	// planned is set while Each runs a command. An edit is then stored there, and not made.
	planned *plannedEdit
}

// NewCursor returns a cursor at the start of the text. Call Detach when it is no longer needed.
func (b *Buffer) NewCursor() *Cursor {
	cur := &Cursor{Buffer: b}
	b.cursors = append(b.cursors, cur)
	return cur
}

// Detach stops the cursor from following the edits of other cursors.
func (cur *Cursor) Detach() {
	cur.cursors = slices.DeleteFunc(cur.cursors, func(other *Cursor) bool { return other == cur })
}

// Selection returns the selection.
func (cur *Cursor) Selection() Selection { return cur.sel }

// Selected returns the selected text.
func (cur *Cursor) Selected() string { return cur.text.Slice(cur.sel.Range()) }

// Select sets the selection, moving each end back to the start of a character, and drops the extra ones.
// If this cursor was typing, its next edit starts a new undo step.
func (cur *Cursor) Select(anchor, head int) {
	cur.setSelection(Selection{anchor, head})
	cur.extra = nil
	if cur.history.openBy == cur {
		cur.EndUndoStep()
	}
}

func (cur *Cursor) setSelection(sel Selection) {
	cur.sel = Selection{snap(cur.text, sel.Anchor), snap(cur.text, sel.Head)}
}

// Apply is Buffer.Apply, with this cursor's selection recorded in the undo step.
func (cur *Cursor) Apply(changes ...Change) {
	cur.commit(standalone, cur.sel.mapped(changes...), changes...)
}

// commit makes changes, sets the selection to after, and records both in the history.
func (cur *Cursor) commit(kind editKind, after Selection, changes ...Change) {
	if cur.planned != nil {
		*cur.planned = plannedEdit{kind, after, slices.DeleteFunc(slices.Clone(changes), Change.isEmpty)}
		return
	}
	splices := cur.makeChanges(Compact(cur.text, changes))
	cur.finish(kind, selections{after, mapAll(cur.extra, changes)}, splices, changes)
}

// makeChanges changes the text, and returns what undo needs to take that back.
func (cur *Cursor) makeChanges(changes []Change) (splices []splice) {
	for _, c := range slices.Backward(changes) {
		if old := cur.text.Slice(c.From, c.To); old != c.Text {
			// Without the clone, the history would keep a whole piece of the rope in memory.
			splices = append(splices, splice{c.From, strings.Clone(old), c.Text})
			cur.replace(c)
		}
	}
	return splices
}

// finish sets the selections after changes have been made, and records the step.
func (cur *Cursor) finish(kind editKind, after selections, splices []splice, changes []Change) {
	before := cur.selections()
	cur.setSelections(after)
	if len(splices) > 0 {
		cur.mapOtherCursors(cur, changes...)
		cur.history.record(cur, kind, splices, before, cur.selections())
	} else if cur.history.openBy == cur {
		cur.EndUndoStep()
	}
}

// Undo takes back the buffer's last step, whichever cursor made it, and moves
// this cursor to where that step was made. It reports whether there was a step.
func (cur *Cursor) Undo() bool {
	s, ok := moveStep(&cur.history.done, &cur.history.undone)
	if !ok {
		return false
	}
	for _, sp := range slices.Backward(s.splices) {
		cur.replace(sp.inverse())
		cur.mapOtherCursors(cur, sp.inverse())
	}
	cur.sel = s.before.primary
	cur.extra = s.before.extra
	cur.EndUndoStep()
	return true
}

// Redo makes the last undone step again, and reports whether there was one.
func (cur *Cursor) Redo() bool {
	s, ok := moveStep(&cur.history.undone, &cur.history.done)
	if !ok {
		return false
	}
	for _, sp := range s.splices {
		cur.replace(sp.forward())
		cur.mapOtherCursors(cur, sp.forward())
	}
	cur.sel = s.after.primary
	cur.extra = s.after.extra
	cur.EndUndoStep()
	return true
}
