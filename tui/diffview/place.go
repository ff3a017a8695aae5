package diffview

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"kazma/core/difflayout"
)

// place describes an item in a way that still finds it, or its nearest neighbour, after the content has changed.
type place struct {
	position
	of    *section
	kind  itemKind
	shown difflayout.Row
	text  string
	inset int64
}

func (m *Model) placeOf(p position) place {
	s, it := m.itemAt(p)
	pl := place{position: p, of: s, kind: it.kind}
	if it.kind == inset {
		pl.inset = s.Insets[it.index].ID
	}
	for it.kind == inset { // if the inset goes, the cursor goes to the line above it
		p.item--
		it = s.items[p.item]
		pl.kind = it.kind
	}
	if it.kind == diffRow {
		pl.shown = s.rows[it.index]
		pl.text = s.text(pl.shown, mainSide(pl.shown))
	}
	return pl
}

// keepingPlace makes a change to the content or its layout. The cursor stays on its line, at the same height.
func (m *Model) keepingPlace(change func()) {
	defer m.settle()
	if !m.content.hasChanges() {
		change()
		clear(m.layouts)
		if m.count(0) == 0 {
			m.top = m.first()
		}
		m.top = m.step(m.top, 0)
		m.cursor = m.top
		return
	}
	y, _ := m.screenRow(m.cursor)
	cursor := m.placeOf(m.cursor)
	var anchor *place
	if m.anchor != nil {
		pl := m.placeOf(*m.anchor)
		anchor = &pl
	}
	change()
	clear(m.layouts)
	m.cursor = m.locate(cursor)
	m.anchor = nil
	if now := m.content.sections[m.cursor.section]; anchor != nil && now.Path == anchor.of.Path && now.sameText(anchor.of) {
		p := m.locate(*anchor)
		m.anchor = &p
	}
	m.top = m.step(m.cursor, -y)
	if m.top.section == m.cursor.section && y == 0 {
		m.top = m.step(m.cursor, -min(m.margin(), m.cursor.item))
	}
}

// locate returns where a place is now. If its file has gone, it returns the heading of the file that follows.
func (m *Model) locate(pl place) position {
	sections := m.content.sections
	if pl.section == 0 || !m.content.hasChanges() {
		if m.count(0) == 0 {
			return m.first()
		}
		return m.step(position{item: pl.item, row: pl.row}, 0)
	}
	p := position{section: min(pl.section, len(sections)-1)}
	if sections[p.section].Path != pl.of.Path {
		at := slices.IndexFunc(sections[1:], func(s *section) bool { return s.Path == pl.of.Path })
		if at < 0 {
			return p
		}
		p.section = at + 1
	}
	s := sections[p.section]
	m.count(p.section)
	if at := slices.IndexFunc(s.items, func(it item) bool { return it.kind == inset && s.Insets[it.index].ID == pl.inset }); at >= 0 {
		p.item = at
		return p
	}
	if pl.kind != diffRow {
		return p
	}
	p.item = s.nearest(pl)
	p.row = m.lastRowOf(p, pl.row)
	return p
}

// maxDrift is how far from its earlier place a line is looked for, in lines.
const maxDrift = 200

// nearest returns the item that shows the line of a place, or else the one that is closest to where it was.
func (s *section) nearest(pl place) (best int) {
	side := mainSide(pl.shown)
	distance := func(row difflayout.Row, side difflayout.Side) int {
		number, wanted := row.Number[side], pl.shown.Number[side]
		return max(number-wanted, wanted-number-max(row.Folded-1, 0), 0)
	}
	// Distances are measured on a side that has not changed. In a live review that is usually the old one.
	stable := difflayout.Old
	if bytes.Equal(pl.of.After, s.After) && (side == difflayout.New || !bytes.Equal(pl.of.Before, s.Before)) {
		stable = difflayout.New
	}
	bestScore := [3]int{math.MaxInt}
	for i, it := range s.items {
		if it.kind != diffRow {
			continue
		}
		row := s.rows[it.index]
		score := [3]int{1, distance(row, stable), distance(row, 1-stable)}
		switch {
		case row.Has[side] != pl.shown.Has[side] || score[1] > maxDrift:
		case !row.Has[side] && row.Kind == pl.shown.Kind && score[1] == 0:
			score[0] = 0
		case row.Has[side] && s.text(row, side) == pl.text && (score[1] == 0 || row.Kind == pl.shown.Kind && strings.TrimSpace(pl.text) != ""):
			score[0] = 0
		}
		if slices.Compare(score[:], bestScore[:]) < 0 {
			best = i
			bestScore = score
		}
	}
	return best
}
