// Package diffview draws the changes of any number of files in one scroll, with a line
// cursor. It also draws a plain file with marked ranges, or plain text. Long lines wrap,
// so scrolling down reaches every byte. Only the rows in view are ever drawn.
//
// It knows nothing of the service: package viewer gives it the files, and acts on its cursor.
package diffview

import (
	"bytes"
	"slices"

	tea "charm.land/bubbletea/v2"

	"kazma/core/difflayout"
	"kazma/tui/internal/cells"
	"kazma/tui/internal/highlight"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// splitWidth is the width from which a change is side by side unless the user says otherwise.
const splitWidth = 130

// Model is a view of some Content. After any call that may have scrolled it, call Colour.
type Model struct {
	theme              *theme.Theme
	content            *Content
	width, height      int
	split, splitChosen bool // whether side by side is wanted, and whether the user chose that
	hideWhitespace     bool

	top, cursor position
	// side is the half that the cursor is in, on a row that has both.
	side difflayout.Side
	// anchor is the other end of the selected lines, or nil. It is in the cursor's section.
	anchor    *position
	lastJump  func() // repeats the last jump after a resize, until the user moves
	following bool   // lastJump goes to the end, and is repeated as the content grows
	query     query

	coloured []*section // the sections that hold colours
	layouts  map[layoutKey]*cells.Layout
	painter  cells.Painter
}

// New returns an empty view.
func New(t *theme.Theme) *Model {
	return &Model{theme: t, content: Text(""), side: difflayout.New, layouts: map[layoutKey]*cells.Layout{}}
}

// Show replaces the content, and goes to its start or its first mark.
func (m *Model) Show(c *Content) {
	m.content = c
	m.anchor = nil
	clear(m.layouts)
	m.jump(func() {
		m.top = m.first()
		m.cursor = m.top
		if len(c.marks) > 0 {
			m.top = m.step(position{item: max(len(c.sections[0].Notes)+c.marks[0].Line-1, 0)}, -m.height/3)
		}
	})
}

// Refresh replaces the content by a newer version of it. The cursor stays on its line, and
// what was unfolded stays so. Lines stay selected only if their file has not changed.
func (m *Model) Refresh(c *Content) {
	earlier := map[string]*section{}
	for _, s := range m.content.sections[1:] {
		earlier[s.Path] = s
	}
	for _, s := range c.sections[1:] {
		was := earlier[s.Path]
		if was == nil {
			continue
		}
		if bytes.Equal(was.Before, s.Before) {
			s.unfolded = was.unfolded
		}
		if was.sameText(s) {
			s.Annotations = was.Annotations
			s.toggled = was.toggled
			s.versions = was.versions
			if at := slices.Index(m.coloured, was); at >= 0 {
				m.coloured[at] = s
			}
		}
	}
	if !m.following {
		m.lastJump = nil
	}
	m.keepingPlace(func() { m.content = c })
}

// Annotate sets what the owner adds to each file.
func (m *Model) Annotate(annotations func(file int) Annotations) {
	m.keepingPlace(func() {
		for _, s := range m.content.sections[1:] {
			next := annotations(s.file)
			if next.Collapsed != s.Collapsed {
				m.forgetJump() // repeating a jump into the file would open it again
				s.toggled = false
				s.items = nil
			}
			if !slices.EqualFunc(next.Insets, s.Insets, func(a, b Inset) bool { return a.Side == b.Side && a.Lines == b.Lines }) {
				s.invalidate()
			}
			s.Annotations = next
		}
	})
}

// SetSize sets the size of the view.
func (m *Model) SetSize(width, height int) {
	width = max(width, 0)
	height = max(height, 0)
	if width == m.width && height == m.height {
		return
	}
	m.height = height
	if width != m.width {
		m.relayout(func() {
			m.width = width
			if !m.splitChosen {
				m.split = width >= splitWidth
			}
		})
	}
	m.reveal()
	m.settle()
}

// relayout changes a setting on which the rows of every file depend.
func (m *Model) relayout(change func()) {
	m.keepingPlace(func() {
		change()
		for _, s := range m.content.sections {
			s.invalidate()
		}
	})
}

// HidesWhitespace reports whether changes of whitespace are hidden.
func (m *Model) HidesWhitespace() bool { return m.hideWhitespace }

// Do performs an action that only changes what is shown, and reports whether it was one.
// After DiffBottom, the view follows content that grows.
func (m *Model) Do(action keymap.Action) bool {
	page := max(m.height-2, 1)
	switch action {
	case keymap.DiffDown:
		m.move(1)
	case keymap.DiffUp:
		m.move(-1)
	case keymap.DiffPageDown:
		m.page(page)
	case keymap.DiffPageUp:
		m.page(-page)
	case keymap.DiffTop:
		m.goTo(m.first())
	case keymap.DiffBottom:
		m.follow(m.last)
	case keymap.DiffSplit:
		m.forgetJump()
		m.relayout(func() {
			m.splitChosen = true
			m.split = !m.split
		})
	case keymap.OtherSide:
		m.side = 1 - m.side
	case keymap.HideWhitespace:
		m.forgetJump()
		m.relayout(func() { m.hideWhitespace = !m.hideWhitespace })
	case keymap.SelectLines:
		m.toggleSelection()
	case keymap.Unfold:
		m.unfold()
	case keymap.UnfoldFile:
		m.toggleWholeFile()
	default:
		return false
	}
	return true
}

// Update handles the mouse, whose position counts from the view's top left cell.
func (m *Model) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		switch msg.Button {
		case tea.MouseWheelDown:
			m.scroll(3)
		case tea.MouseWheelUp:
			m.scroll(-3)
		}
	case tea.MouseClickMsg:
		if msg.Button == tea.MouseLeft {
			m.click(msg.X, msg.Y)
		}
	case tea.MouseMotionMsg:
		if msg.Button == tea.MouseLeft {
			m.drag(msg.Y)
		}
	}
}

// Colour returns the command that colours the lines in view, or nil. It frees the colours of files that have
// left the view. The command ends with a highlight.Result, which must be applied.
func (m *Model) Colour() tea.Cmd {
	type key struct {
		section *section
		side    difflayout.Side
	}
	inView := map[key]difflayout.Range{}
	include := func(k key, line int) {
		lines, found := inView[k]
		if !found {
			lines.First = line
		}
		lines.Last = line
		inView[k] = lines
	}
	for p := range m.itemsInView() {
		switch s, it := m.itemAt(p); {
		case it.kind == pageLine && s.Path != "":
			include(key{s, difflayout.New}, int(it.index)+1)
		case it.kind == diffRow:
			row := s.rows[it.index]
			if row.Has[difflayout.New] {
				include(key{s, difflayout.New}, row.Number[difflayout.New])
			}
			if row.Has[difflayout.Old] && row.Kind != difflayout.Unchanged {
				include(key{s, difflayout.Old}, row.Number[difflayout.Old])
			}
		}
	}
	var cmds []tea.Cmd
	var coloured []*section
	for k, lines := range inView {
		v := &k.section.versions[k.side]
		if v.colours == nil {
			v.colours = highlight.NewCache(highlight.Detect(k.section.Path))
		}
		cmds = append(cmds, v.colours.Request(v.text, lines.First-1, lines.Last))
		if !slices.Contains(coloured, k.section) {
			coloured = append(coloured, k.section)
		}
	}
	for _, s := range m.coloured {
		for side, v := range s.versions {
			if v.colours != nil && !slices.Contains(coloured, s) {
				v.colours.Drop()
				s.versions[side].colours = nil
			}
		}
	}
	m.coloured = coloured
	return tea.Batch(cmds...)
}
