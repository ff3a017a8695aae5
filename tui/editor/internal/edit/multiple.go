package edit

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"kazma/tui/internal/rope"
)

// MaxSelections is the most selections that a cursor can have.
const MaxSelections = 1000

// selections is all that a cursor selects.
type selections struct {
	primary Selection
	extra   []Selection
}

// plannedEdit is what a command would do at one selection, if that were the only one.
type plannedEdit struct {
	kind    editKind
	after   Selection
	changes []Change
}

func (s Selection) shifted(by int) Selection { return Selection{s.Anchor + by, s.Head + by} }

func (s Selection) start() int { return min(s.Anchor, s.Head) }

func byStart(a, b Selection) int { return cmp.Compare(a.start(), b.start()) }

func mapAll(all []Selection, changes []Change) (mapped []Selection) {
	for _, s := range all {
		mapped = append(mapped, s.mapped(changes...))
	}
	return mapped
}

func (cur *Cursor) selections() selections { return selections{cur.sel, cur.extra} }

// Extra returns the selections other than the primary one, in the order of the text. The caller must not change them.
func (cur *Cursor) Extra() []Selection { return cur.extra }

// All returns every selection, in the order of the text.
func (cur *Cursor) All() []Selection {
	at, _ := slices.BinarySearchFunc(cur.extra, cur.sel, byStart)
	return slices.Concat(cur.extra[:at], []Selection{cur.sel}, cur.extra[at:])
}

// SelectMany sets the primary selection and the extra ones. Selections that overlap are joined.
func (cur *Cursor) SelectMany(primary Selection, extra []Selection) {
	cur.Select(primary.Anchor, primary.Head)
	cur.setSelections(selections{primary, extra})
}

func (cur *Cursor) setSelections(s selections) {
	cur.setSelection(s.primary)
	cur.extra = nil
	if len(s.extra) == 0 {
		return
	}
	all := []Selection{cur.sel}
	for _, sel := range s.extra {
		all = append(all, Selection{snap(cur.text, sel.Anchor), snap(cur.text, sel.Head)})
	}
	slices.SortFunc(all, byStart)
	all = joinOverlapping(all)
	at, found := slices.BinarySearchFunc(all, cur.sel, byStart)
	if !found {
		at--
	}
	cur.sel = all[at]
	cur.extra = slices.Delete(all, at, at+1)
}

// joinOverlapping joins the sorted selections that overlap. An empty one also joins one that it touches.
func joinOverlapping(sorted []Selection) []Selection {
	joined := sorted[:1]
	for _, next := range sorted[1:] {
		last := &joined[len(joined)-1]
		from, to := last.Range()
		nextFrom, nextTo := next.Range()
		switch {
		case nextFrom > to, nextFrom == to && !next.Empty() && !last.Empty():
			joined = append(joined, next)
		case last.Head < last.Anchor || last.Empty() && next.Head < next.Anchor:
			*last = Selection{max(to, nextTo), from}
		default:
			*last = Selection{from, max(to, nextTo)}
		}
	}
	return joined
}

// plan runs a command as if sel were the only selection, and returns its edit without making it.
func (cur *Cursor) plan(sel Selection, command func()) plannedEdit {
	saved := cur.selections()
	planned := plannedEdit{after: Selection{-1, -1}}
	cur.sel = sel
	cur.extra = nil
	cur.planned = &planned
	command()
	if planned.after.Head < 0 { // the command made no edit, but may have moved the selection
		planned.after = cur.sel
	}
	cur.planned = nil
	cur.sel = saved.primary
	cur.extra = saved.extra
	return planned
}

// Each runs a command once for each selection, in the order of the text. The command sees only that
// selection and the unchanged text, and may move the selection or make one edit. The edits are then made
// as one undo step. An edit that repeats or overlaps the one before is left out, so two cursors on one line comment it once.
func (cur *Cursor) Each(command func()) {
	if len(cur.extra) == 0 {
		command()
		return
	}
	all := cur.All()
	primary := slices.Index(all, cur.sel)
	kind := standalone
	var changes []Change
	var unedited []int // the selections that only move with the edits of others
	shift, lastStart := 0, -1
	for i, sel := range all {
		planned := cur.plan(sel, command)
		if len(planned.changes) == 0 {
			all[i] = planned.after
			unedited = append(unedited, i)
			continue
		}
		start := planned.changes[0].From
		if start == lastStart || len(changes) > 0 && start < changes[len(changes)-1].To {
			unedited = append(unedited, i)
			continue
		}
		all[i] = planned.after.shifted(shift)
		for _, c := range planned.changes {
			shift += len(c.Text) - (c.To - c.From)
		}
		changes = append(changes, planned.changes...)
		lastStart = start
		kind = planned.kind
	}
	for _, i := range unedited {
		all[i] = all[i].mapped(changes...)
	}
	cur.finish(kind, selections{all[primary], all}, cur.makeChanges(changes), changes)
}

// MoveAllLines is MoveLines for every selection. Selections on neighbouring lines move as one block.
func (cur *Cursor) MoveAllLines(by int) {
	all := cur.All()
	primary := slices.Index(all, cur.sel)
	var changes []Change
	for rest := all; len(rest) > 0; {
		block := Selection{rest[0].start(), 0}
		count := 0
		for count == 0 || count < len(rest) && cur.text.LineOf(rest[count].start()) <= cur.text.LineOf(block.Head-1)+1 {
			from, to := rest[count].Range()
			block.Head = cur.text.LineAt(max(to-1, from)).Next
			count++
		}
		planned := cur.plan(block, func() { cur.MoveLines(by) })
		for i := range count {
			rest[i] = rest[i].shifted(planned.after.Anchor - block.Anchor)
		}
		changes = append(changes, planned.changes...)
		rest = rest[count:]
	}
	cur.finish(standalone, selections{all[primary], all}, cur.makeChanges(changes), changes)
}

// Occurrences returns where the selected text occurs and is not selected yet, going on from the primary
// selection and wrapping around. It returns at most limit, and only whole words if wholeWord is set.
func (cur *Cursor) Occurrences(wholeWord bool, limit int) (found []Selection) {
	needle := cur.Selected()
	from, to := cur.sel.Range()
	for _, part := range [][2]int{{to, cur.text.Len()}, {0, from}} {
		for at := part[0]; at < part[1] && len(found) < limit; {
			window := cur.text.Slice(at, min(at+searchWindow+len(needle), part[1]))
			i := strings.Index(window, needle)
			if i < 0 {
				at += searchWindow
				continue
			}
			match := Selection{at + i, at + i + len(needle)}
			if cur.isFree(match) && (!wholeWord || isWholeWord(cur.text, match)) {
				found = append(found, match)
			}
			at = match.Head
		}
	}
	return found
}

// searchWindow is how much text Occurrences reads at a time.
const searchWindow = 4 << 10

// isFree reports whether no extra selection overlaps a match.
func (cur *Cursor) isFree(match Selection) bool {
	next, _ := slices.BinarySearchFunc(cur.extra, emptyAt(match.Head), byStart)
	if next == 0 {
		return true
	}
	_, end := cur.extra[next-1].Range()
	return end <= match.Anchor
}

func isWholeWord(t *rope.Text, match Selection) bool {
	before, _ := utf8.DecodeLastRuneInString(t.Slice(max(match.Anchor-utf8.UTFMax, 0), match.Anchor))
	after, _ := utf8.DecodeRuneInString(t.Slice(match.Head, match.Head+utf8.UTFMax))
	return !IsWord(before) && !IsWord(after)
}
