package editor

import (
	"slices"
	"sort"

	"kazma/core/conflict"
	"kazma/core/visible"
	"kazma/gitread"
	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/rope"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// conflictCache holds the merge conflicts of one version of a document's text.
type conflictCache struct {
	// possible is false while the text has nothing like an opening marker. It is then never searched.
	possible bool
	text     *rope.Text
	found    []conflict.Conflict
	// markerSize is the longest that the document's markers have been. Once those are
	// resolved, shorter lines of the same kind are still the file's own text.
	markerSize int
}

// track notices a change that may have brought in a marker.
func (c *conflictCache) track(text *rope.Text, change edit.Change) {
	if !c.possible {
		from := max(change.From-conflict.DefaultMarkerSize, 0)
		to := min(change.From+len(change.Text)+conflict.DefaultMarkerSize, text.Len())
		c.possible = conflict.MayHave([]byte(text.Slice(from, to)))
	}
}

// markedConflicts returns the conflicts that the text's markers describe, in order.
func (d *Document) markedConflicts() []conflict.Conflict {
	c := &d.conflictCache
	if !c.possible || c.text == d.Text() {
		return c.found
	}
	c.text = d.Text()
	text := c.text.Bytes()
	c.possible = conflict.MayHave(text)
	c.found = conflict.Find(text)
	if len(c.found) > 0 && c.found[0].MarkerSize < c.markerSize {
		c.found = nil
	}
	if len(c.found) > 0 {
		c.markerSize = c.found[0].MarkerSize
	}
	return c.found
}

// conflicts returns the conflicts to show. There are none if the staged version has markers too, since those are the file's own text.
func (d *Document) conflicts() []conflict.Conflict {
	if d.git.hasConflicts || d.scratch != nil {
		return nil
	}
	return d.markedConflicts()
}

// conflictAt returns the index of the first conflict that ends on or after a line, and whether the line is in it.
func conflictAt(conflicts []conflict.Conflict, line int) (int, bool) {
	i := sort.Search(len(conflicts), func(i int) bool { return conflicts[i].End >= line })
	return i, i < len(conflicts) && conflicts[i].Contains(line)
}

// ConflictLines returns the line, counted from 1, at which each merge conflict of an open file starts.
func (m *Model) ConflictLines(path string) (lines []int) {
	if d := m.file(path); d != nil {
		for _, c := range d.conflicts() {
			lines = append(lines, c.Start+1)
		}
	}
	return lines
}

// isUnmerged reports whether git lists a file as having a conflict.
func (m *Model) isUnmerged(path string) bool {
	return slices.ContainsFunc(m.repository.Entries, func(e gitread.Entry) bool { return e.Conflicted && e.Path == path })
}

// goToFirstConflict moves the cursor to the first conflict, or else to the first marker that is left from one.
func (m *Model) goToFirstConflict(v *View) {
	line := conflict.FirstMarker(v.Text().Bytes(), nil) - 1
	if conflicts := v.doc.markedConflicts(); len(conflicts) > 0 {
		line = conflicts[0].Start
		m.revealConflict(v, conflicts[0])
	}
	if line >= 0 {
		v.moveTo(v.Text().LineStart(line))
		v.goal = noGoal
	}
}

// revealConflict scrolls a conflict's end into view, so that as much of it as fits is shown once the cursor is at its start.
func (m *Model) revealConflict(v *View, c conflict.Conflict) {
	v.moveTo(v.Text().LineStart(c.End))
	m.revealIn(v, false)
	v.moveTo(v.Text().LineStart(c.Start))
	m.revealIn(v, false)
}

// stepConflict jumps to the next conflict, or with -1 to the previous one, and wraps around at the ends.
func (m *Model) stepConflict(v *View, by int) {
	conflicts := v.doc.markedConflicts()
	if len(conflicts) == 0 {
		m.Notify("%s has no merge conflicts", v.doc.name())
		return
	}
	i, inside := conflictAt(conflicts, v.Text().LineOf(v.cursor()))
	if inside || by < 0 {
		i += by
	}
	m.rememberJump()
	v.goal = noGoal
	m.revealConflict(v, conflicts[(i+len(conflicts))%len(conflicts)])
}

// resolveConflict replaces the conflict at the cursor by some of its sides, as one undo step.
func (m *Model) resolveConflict(v *View, kept string, sides ...conflict.Side) {
	conflicts := v.doc.markedConflicts()
	i, inside := conflictAt(conflicts, v.Text().LineOf(v.cursor()))
	switch {
	case len(conflicts) == 0:
		m.Notify("%s has no merge conflicts", v.doc.name())
		return
	case !inside:
		m.Notify("Move to a conflict first: %s goes to the next one", m.keyOr(keymap.NextConflict, "the palette"))
		return
	case conflicts[i].Ambiguous:
		m.ShowError("The text of this conflict has lines like its markers, so its sides cannot be told apart; edit it by hand")
		return
	case sides[0] == conflict.Base && !conflicts[i].HasBase():
		m.ShowError("This conflict has no base; git writes one if merge.conflictStyle is diff3 or zdiff3")
		return
	}
	var changes []edit.Change
	for _, lines := range conflicts[i].Removals(sides...) {
		changes = append(changes, edit.Change{From: v.Text().LineStart(lines.First), To: v.Text().LineStart(lines.End)})
	}
	v.Apply(changes...)
	v.moveTo(changes[0].From)
	v.goal = noGoal
	m.reveal(false)
	if left := len(conflicts) - 1; left > 0 {
		m.Notify("Kept %s; %s left", kept, pane.Plural(left, "conflict"))
	} else {
		m.Notify("Kept %s. No conflicts are left: save the file, then stage it", kept)
	}
}

// conflictRow is how one line of a conflict is drawn.
type conflictRow struct {
	background, colour theme.Style
	isMarker           bool
	// label names the side that starts below the line, or is "".
	label string
}

// conflictRowAt returns how a line is drawn, if it is in a conflict.
func (m *Model) conflictRowAt(v *View, line int) (conflictRow, bool) {
	conflicts := v.doc.conflicts()
	i, inside := conflictAt(conflicts, line)
	if !inside {
		return conflictRow{}, false
	}
	t, c := m.Theme, conflicts[i]
	side, isMarker := c.SideAt(line)
	row := conflictRow{
		background: [...]theme.Style{conflict.Ours: t.Ours, conflict.Base: t.Base, conflict.Theirs: t.Theirs}[side],
		colour:     [...]theme.Style{conflict.Ours: t.Success, conflict.Base: t.Warning, conflict.Theirs: t.Accent}[side],
		isMarker:   isMarker,
	}
	if isMarker && line != c.End {
		row.label = side.String() + ": " + c.Whose(side, m.repository.Operation)
	}
	return row, true
}

// withConflictLabel adds the name of a side to the row of its marker. If there is no room after the marker's own label, it covers that.
func (m *Model) withConflictLabel(v *View, p rowPos, c conflictRow, row string) string {
	if c.label == "" || p.row > 0 {
		return row
	}
	t := m.Theme
	_, textEnd := m.locate(v, v.Text().Line(p.line).End)
	earliest := m.gutterWidth(v) + conflict.DefaultMarkerSize + 1
	label := t.Shorten(" "+visible.Line(c.label)+" ", m.Width-earliest)
	x := max(min(m.gutterWidth(v)+textEnd-v.left+1, m.Width-t.Width(label)), earliest)
	rows := []string{row}
	if x < m.Width {
		t.Overlay(rows, []string{c.colour.With(theme.Reverse).Render(label)}, x, 0)
	}
	return rows[0]
}

// conflictBar returns the rows that offer the keys for conflicts.
func (m *Model) conflictBar() []string {
	hints := []keymap.Hint{
		{Key: m.Keys.Key(keymap.KeepOurs), Text: "ours"},
		{Key: m.Keys.Key(keymap.KeepTheirs), Text: "theirs"},
		{Key: m.Keys.Key(keymap.KeepBoth), Text: "both"},
	}
	return m.hintRows(slices.DeleteFunc(hints, func(h keymap.Hint) bool { return h.Key == "" }))
}
