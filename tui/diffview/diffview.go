// Package diffview shows one file's change inside the whole file, or a plain
// file with marked ranges, or plain text. Long lines wrap, so scrolling down
// reaches every byte. Only the rows in view are ever drawn.
//
// The pane that owns a Model looks keys up in keymap.Diff and calls Do. The
// root sends Update mouse events over it and every message that is not input.
package diffview

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"kazma/core/patch"
	"kazma/tui/internal/cells"
	"kazma/tui/internal/highlight"
	"kazma/tui/internal/rope"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// splitWidth is the width from which a change is side by side unless the user says otherwise.
const splitWidth = 130

// Change is one file's change.
type Change struct {
	Path          string
	Before, After []byte
	// Hunks are patch.Diff(Before, After).
	Hunks []patch.Hunk
	// Header lines go above the file: "new file", "renamed from a.go", a note.
	Header []string
	// FirstHunk is the number shown on Hunks[0]. With 0, hunks are not numbered.
	FirstHunk int
}

// Range marks bytes of a line. Line counts from 1; From and To are offsets in the decoded line.
type Range struct{ Line, From, To int }

// side is one version of the file.
type side struct {
	text    *rope.Text
	colours *highlight.Cache
}

// Content is something ready to show, in one Model. Making it reads all of the
// file, so do that in the command that fetched the file, not in Update.
type Content struct {
	old, new  side
	hunks     []patch.Hunk
	header    []string
	firstHunk int
	marks     []Range
	numbered  bool
}

func newSide(path string, raw []byte) side {
	var text []byte
	if !patch.IsBinary(raw) {
		text, _ = patch.Decode(raw)
	}
	return side{rope.Share(text), highlight.NewCache(highlight.Detect(path))}
}

// Diff prepares a change. It opens at its first hunk.
func Diff(c Change) *Content {
	if patch.IsBinary(c.Before) || patch.IsBinary(c.After) {
		c.Before = nil
		c.After = nil
	}
	return &Content{old: newSide(c.Path, c.Before), new: newSide(c.Path, c.After), hunks: c.Hunks, header: c.Header, firstHunk: c.FirstHunk, numbered: true}
}

// File prepares a file with some ranges marked. It opens at the first of them.
func File(path string, data []byte, marks ...Range) *Content {
	c := &Content{old: newSide("", nil), new: newSide(path, data), marks: marks, numbered: true}
	if patch.IsBinary(data) {
		c.header = []string{"binary file"}
	}
	return c
}

// Text prepares text without line numbers or colours, such as a command's output, below some header lines.
func Text(text string, header ...string) *Content {
	return &Content{old: newSide("", nil), new: side{rope.New(text), highlight.NewCache(highlight.Language{})}, header: header}
}

// Model is a view of some Content. Its methods return the commands that colour what came into view.
type Model struct {
	theme              *theme.Theme
	content            *Content
	width, height      int
	split, splitChosen bool // whether side by side is wanted, and whether the user chose that
	paired             bool // the blocks are arranged side by side
	blocks             []block
	lines              int
	hunkStarts         []int
	top                rowPos
	lastJump           func() // repeats the last jump after a resize, until the user scrolls
	following          bool   // lastJump goes to the end, and is repeated as the content grows
	current            int
	chosen             []bool
	layouts            map[layoutKey]*cells.Layout
	painter            cells.Painter
}

// New returns an empty view.
func New(t *theme.Theme) *Model {
	m := &Model{theme: t}
	m.Show(Text(""))
	return m
}

// Show replaces the content, with no hunk current or chosen.
func (m *Model) Show(c *Content) tea.Cmd {
	m.current = -1
	m.chosen = nil
	m.top = rowPos{}
	m.following = false
	m.lastJump = func() {
		if len(c.hunks) > 0 {
			m.jumpToHunk(0)
		} else if len(c.marks) > 0 {
			m.top = m.step(rowPos{line: max(min(len(c.header)+c.marks[0].Line, m.lines)-1, 0)}, -m.height/3)
		}
	}
	return m.Refresh(c)
}

// Refresh replaces the content by a newer version of it, and stays at the same place.
func (m *Model) Refresh(c *Content) tea.Cmd {
	if m.content != nil && m.content != c {
		m.content.old.colours.Drop()
		m.content.new.colours.Drop()
		if m.top != (rowPos{}) && !m.following {
			m.lastJump = nil
		}
	}
	m.content = c
	m.arrange()
	return m.adjustView()
}

// SetSize sets the size of the view.
func (m *Model) SetSize(width, height int) tea.Cmd {
	width = max(width, 0)
	height = max(height, 0)
	if width == m.width && height == m.height {
		return nil
	}
	m.width = width
	m.height = height
	if !m.splitChosen {
		m.split = width >= splitWidth
	}
	m.setSplit(m.split)
	return m.adjustView()
}

// SetChosen gives each hunk a tick box, ticked where chosen is true. Nil takes them away.
func (m *Model) SetChosen(chosen []bool) { m.chosen = slices.Clone(chosen) }

// GoToHunk makes Hunks[i] the current one and scrolls to it.
func (m *Model) GoToHunk(i int) tea.Cmd {
	m.current = i
	m.following = false
	m.lastJump = func() { m.jumpToHunk(i) }
	return m.adjustView()
}

// Do performs an action of the keymap.Diff scope. After DiffBottom, the view follows content that grows.
func (m *Model) Do(action keymap.Action) tea.Cmd {
	page := max(m.height-2, 1)
	switch action {
	case keymap.DiffDown:
		m.scroll(1)
	case keymap.DiffUp:
		m.scroll(-1)
	case keymap.DiffPageDown:
		m.scroll(page)
	case keymap.DiffPageUp:
		m.scroll(-page)
	case keymap.DiffTop:
		m.top = rowPos{}
		m.lastJump = nil
		m.following = false
	case keymap.DiffBottom:
		m.following = true
		m.lastJump = func() { m.top = m.lastRow() }
	case keymap.DiffSplit:
		m.splitChosen = true
		m.setSplit(!m.split)
	}
	return m.adjustView()
}

// Update handles the mouse wheel, and the results of background highlighting.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case highlight.Result:
		msg.Apply()
	case tea.MouseWheelMsg:
		switch msg.Button {
		case tea.MouseWheelDown:
			m.scroll(3)
		case tea.MouseWheelUp:
			m.scroll(-3)
		}
		return m.adjustView()
	}
	return nil
}

// adjustView keeps the scroll position within the content, and requests the colours of the lines in view.
func (m *Model) adjustView() tea.Cmd {
	if m.width == 0 || m.height == 0 || m.lines == 0 {
		return nil
	}
	if m.lastJump != nil {
		m.lastJump()
	}
	m.top = m.step(m.step(m.top, m.height-1), 1-m.height)
	var cmds []tea.Cmd
	for i, s := range []side{m.content.old, m.content.new} {
		for n := m.top.line; n < min(m.top.line+m.height, m.lines); n++ {
			if h := m.entry(n).halves[i]; h.present && (i == 1 || h.kind == patch.Removed) {
				cmds = append(cmds, s.colours.Request(s.text, h.line, h.line+m.height))
				break
			}
		}
	}
	return tea.Batch(cmds...)
}
