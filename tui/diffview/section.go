package diffview

import (
	"bytes"
	"slices"
	"strings"

	"kazma/core/changeset"
	"kazma/core/difflayout"
	"kazma/core/visible"
)

// Inset is a block of rows that the owner draws between the lines of a file, such as a comment.
type Inset struct {
	// ID identifies it to the owner, and is not 0.
	ID int64
	// Lines are those that it is about, on one Side. It goes below the last of them, or below the file's heading if that is 0.
	Side  difflayout.Side
	Lines difflayout.Range
	// Draw returns at least one row of exactly the given width.
	Draw func(width int) []string
}

// Annotations are what the owner adds to a file.
type Annotations struct {
	// Status, if set, returns styled text for the file's heading.
	Status func() string
	// Collapsed shows only the heading, unless the user opens the file.
	Collapsed bool
	// Chosen gives each hunk a tick box, ticked where it is true.
	Chosen []bool
	// Cancelled lists single lines that are left out or taken back.
	Cancelled changeset.Selection
	Insets    []Inset
}

// section is one file's change, or the page above the changes.
type section struct {
	Change
	Annotations
	file           int // an index into the changes, or -1 for the page
	versions       [2]version
	added, removed int
	// toggled says that the user has opened a collapsed file, or collapsed an open one.
	toggled bool
	// unfolded lists the lines of the old side that the user has unfolded.
	unfolded []difflayout.Range
	// These are built when they are first needed, so that a view of many files opens at once.
	rows      []difflayout.Row
	header    []string
	items     []item
	enclosing map[int]string // by hunk
}

type itemKind uint8

const (
	fileHeading itemKind = iota
	headerLine           // section.header[index]
	pageLine             // the line index+1 of a page or a plain file
	diffRow              // section.rows[index]
	inset                // section.Insets[index]
)

// item is what the cursor stands on. It takes several rows of the screen if it wraps.
type item struct {
	kind  itemKind
	index int32
}

func (s *section) collapsed() bool { return s.Collapsed != s.toggled }

func (s *section) sameText(other *section) bool {
	return bytes.Equal(s.Before, other.Before) && bytes.Equal(s.After, other.After)
}

// invalidate has the section laid out again when it is next needed.
func (s *section) invalidate() {
	s.rows = nil
	s.items = nil
}

func (m *Model) sideBySide(s *section) bool {
	return m.split && m.width >= 40 && len(s.versions[difflayout.Old].data) > 0 && len(s.versions[difflayout.New].data) > 0
}

// count returns the number of a section's items.
func (m *Model) count(section int) int {
	s := m.content.sections[section]
	if s.file < 0 {
		return len(s.Notes) + s.versions[difflayout.New].lines()
	}
	if s.items == nil {
		m.arrange(s)
	}
	return len(s.items)
}

// itemAt returns an item and its section. A page has no list of items, because it may be a very long file.
func (m *Model) itemAt(p position) (*section, item) {
	s := m.content.sections[p.section]
	switch {
	case s.file >= 0:
		m.count(p.section)
		return s, s.items[p.item]
	case p.item < len(s.Notes):
		s.header = s.Notes
		return s, item{headerLine, int32(p.item)}
	}
	return s, item{pageLine, int32(p.item - len(s.Notes))}
}

// rowAt returns the row of the diff at a position, if that is what the position holds.
func (m *Model) rowAt(p position) (difflayout.Row, bool) {
	if s, it := m.itemAt(p); it.kind == diffRow {
		return s.rows[it.index], true
	}
	return difflayout.Row{Hunk: -1}, false
}

// arrange lists the items of a file.
func (m *Model) arrange(s *section) {
	s.items = []item{{kind: fileHeading}}
	if s.collapsed() {
		return
	}
	s.header = s.Notes
	// A path and labels that the heading cuts short are repeated below it, where they can wrap.
	full := strings.Join(append([]string{s.Path}, s.Labels...), " · ")
	if m.theme.Width(" ▼ "+visible.Line(full)+" "+m.headingFigures(s)) > m.width {
		s.header = append([]string{full}, s.Notes...)
	}
	for i := range s.header {
		s.items = append(s.items, item{headerLine, int32(i)})
	}
	if s.rows == nil && len(s.Hunks)+len(s.Insets) > 0 {
		s.rows = difflayout.Rows(s.Hunks, s.versions[difflayout.Old].lines(), m.options(s))
	}
	type anchor struct {
		side difflayout.Side
		line int
	}
	below := map[anchor][]item{}
	for i, in := range s.Insets {
		if last := in.Lines.Last; last < 1 || last > s.versions[in.Side].lines() {
			s.items = append(s.items, item{inset, int32(i)})
		} else {
			below[anchor{in.Side, last}] = append(below[anchor{in.Side, last}], item{inset, int32(i)})
		}
	}
	s.items = slices.Grow(s.items, len(s.rows)+len(s.Insets))
	for i, row := range s.rows {
		s.items = append(s.items, item{diffRow, int32(i)})
		for side, has := range row.Has {
			if has && len(below) > 0 {
				key := anchor{difflayout.Side(side), row.Number[side]}
				s.items = append(s.items, below[key]...)
				delete(below, key)
			}
		}
	}
}

// options returns the layout of a file. The lines that insets are about are never folded.
func (m *Model) options(s *section) difflayout.Options {
	options := difflayout.Options{SideBySide: m.sideBySide(s), HideWhitespace: m.hideWhitespace}
	options.Unfolded[difflayout.Old] = slices.Clone(s.unfolded)
	for _, in := range s.Insets {
		if in.Lines.Last > 0 {
			options.Unfolded[in.Side] = append(options.Unfolded[in.Side], difflayout.Range{First: in.Lines.First - 1, Last: in.Lines.Last + 1})
		}
	}
	return options
}

// text returns one side of a row, with its line ending.
func (s *section) text(row difflayout.Row, side difflayout.Side) string {
	switch {
	case row.Index[side] >= 0:
		return s.Hunks[row.Hunk].Lines[row.Index[side]].Text
	case row.Has[side]:
		return s.versions[side].line(row.Number[side])
	}
	return ""
}

// mainSide returns the side that stands for a row: the new one, unless the row only has an old line.
func mainSide(row difflayout.Row) difflayout.Side {
	if row.Has[difflayout.Old] && !row.Has[difflayout.New] {
		return difflayout.Old
	}
	return difflayout.New
}
