package diffview

import (
	"cmp"
	"slices"

	"kazma/core/changeset"
	"kazma/core/difflayout"
	"kazma/core/patch"
)

func (m *Model) toggleSelection() {
	if m.anchor != nil || m.Cursor().File < 0 {
		m.anchor = nil
		return
	}
	m.forgetJump()
	anchor := m.cursor.start()
	m.anchor = &anchor
}

// Selecting reports whether a range of lines is selected.
func (m *Model) Selecting() bool { return m.anchor != nil }

// Deselect drops the selection.
func (m *Model) Deselect() { m.anchor = nil }

// selectedItems returns the first and the last item that is selected. With no selection, both are the cursor's.
func (m *Model) selectedItems() (first, last int) {
	if m.anchor == nil {
		return m.cursor.item, m.cursor.item
	}
	return min(m.anchor.item, m.cursor.item), max(m.anchor.item, m.cursor.item)
}

func (m *Model) isSelected(p position) bool {
	first, last := m.selectedItems()
	return m.anchor != nil && p.section == m.cursor.section && p.item >= first && p.item <= last
}

// selectedRows yields the rows of the selection, or the one under the cursor.
func (m *Model) selectedRows(yield func(difflayout.Row) bool) {
	if m.Cursor().File < 0 {
		return
	}
	first, last := m.selectedItems()
	for at := first; at <= last; at++ {
		if row, isRow := m.rowAt(position{section: m.cursor.section, item: at}); isRow && !yield(row) {
			return
		}
	}
}

// changedRowsOfHunk yields the changed rows of the cursor's hunk.
func (m *Model) changedRowsOfHunk(yield func(difflayout.Row) bool) {
	hunk := m.Cursor().Hunk
	for _, row := range m.content.sections[m.cursor.section].rows {
		if row.Hunk == hunk && row.Kind == difflayout.Changed && !yield(row) {
			return
		}
	}
}

// SelectedChanges returns the changed lines of the selection, which may be none. With no selection it returns the
// line under the cursor, together with the line that this one is an edited version of, or that it was edited into.
func (m *Model) SelectedChanges() changeset.Selection {
	s := m.content.sections[m.cursor.section]
	selection := changeset.Selection{}
	for row := range m.selectedRows {
		if row.Kind != difflayout.Changed && row.Kind != difflayout.Respaced {
			continue
		}
		pair := m.anchor == nil && isEdit(s.text(row, difflayout.Old), s.text(row, difflayout.New), s.isOneForOne(row))
		for side, index := range row.Index {
			if index >= 0 && (row.Has[side] || pair) {
				selection[row.Hunk+1] = append(selection[row.Hunk+1], index)
			}
		}
	}
	for _, lines := range selection {
		slices.Sort(lines)
	}
	return selection
}

// isEdit reports whether an added line reads as a new version of the removed line that it is paired with.
func isEdit(removed, added string, oneForOne bool) bool {
	return oneForOne || patch.Similarity(removed, added) > 0
}

// isOneForOne reports whether a row belongs to a run of removed lines that as many added lines replace.
func (s *section) isOneForOne(row difflayout.Row) bool {
	if row.Index[difflayout.Old] < 0 || row.Index[difflayout.New] < 0 {
		return false
	}
	lines := s.Hunks[row.Hunk].Lines
	var lengths [2]int
	for side, at := range row.Index {
		first, end := at, at
		for first > 0 && lines[first-1].Kind == lines[at].Kind {
			first--
		}
		for end < len(lines) && lines[end].Kind == lines[at].Kind {
			end++
		}
		lengths[side] = end - first
	}
	return lengths[difflayout.Old] == lengths[difflayout.New]
}

// SelectedLines returns the lines of the selection, the line under the cursor, or on a hunk's heading
// the lines that it changes. They are on the new side, unless only removed lines are selected or the
// cursor is in the old half. The range is zero if there is no line.
func (m *Model) SelectedLines() (difflayout.Side, difflayout.Range) {
	rows := m.selectedRows
	if m.anchor == nil && m.Cursor().On == OnHunk {
		rows = m.changedRowsOfHunk
	}
	var lines [2]difflayout.Range
	side := difflayout.Old
	for row := range rows {
		for i, has := range row.Has {
			if has {
				lines[i] = difflayout.Range{First: cmp.Or(lines[i].First, row.Number[i]), Last: row.Number[i]}
			}
		}
		if row.Has[difflayout.New] && m.sideOf(row) == difflayout.New {
			side = difflayout.New
		}
	}
	return side, lines[side]
}
