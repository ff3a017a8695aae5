package edit

// splice is a change together with the text that it replaced, so it can be inverted.
type splice struct {
	at       int
	old, new string
}

func (s splice) forward() Change { return Change{s.at, s.at + len(s.old), s.new} }
func (s splice) inverse() Change { return Change{s.at, s.at + len(s.new), s.old} }

// step is what one undo takes back.
type step struct {
	splices []splice
	// before and after are the selections of the cursor that made the step.
	before, after selections
	state         int
}

// editKind classifies an edit. Consecutive typing edits by one cursor are
// merged into one step, and so are consecutive erasing edits.
type editKind int

const (
	standalone editKind = iota
	typing
	erasing
)

// history is a text's undo and redo stacks.
type history struct {
	done, undone []step
	lastState    int
	// The last step can still be extended by an edit of openKind from openBy.
	// OpenBy is nil if it cannot be extended.
	openKind editKind
	openBy   *Cursor
}

// record adds an edit that moved its cursor's selection from before to after.
func (h *history) record(by *Cursor, kind editKind, splices []splice, before, after selections) {
	if kind == standalone || kind != h.openKind || by != h.openBy {
		h.done = append(h.done, step{before: before})
	}
	h.lastState++
	last := &h.done[len(h.done)-1]
	last.splices = append(last.splices, splices...)
	last.after = after
	last.state = h.lastState
	h.undone = nil
	h.openKind = kind
	h.openBy = by
}

// moveStep moves the top step of one stack onto the other and returns it. It reports false if there is none.
func moveStep(from, to *[]step) (step, bool) {
	if len(*from) == 0 {
		return step{}, false
	}
	top := (*from)[len(*from)-1]
	*from = (*from)[:len(*from)-1]
	*to = append(*to, top)
	return top, true
}
