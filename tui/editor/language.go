package editor

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kazma/index/fuzzy"

	"kazma/core/visible"
	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/rope"
	"kazma/tui/theme"
)

// Severity ranks a diagnostic, the worst first.
type Severity int

// The severities.
const (
	Error Severity = iota
	Warning
	Info
)

func (s Severity) look(t *theme.Theme) (style theme.Style, sign string) {
	switch s {
	case Error:
		return t.Error, "●"
	case Warning:
		return t.Warning, "▲"
	}
	return t.Accent, "·"
}

// Diagnostic is a problem in a file. Without an end, it covers the word at its start.
type Diagnostic struct {
	Line, Column       int
	EndLine, EndColumn int
	Severity           Severity
	Message            string
}

type diagnostic struct {
	from, to int
	severity Severity
	message  string
}

// SetDiagnostics replaces the diagnostics of an open file. They move with the text as it is edited.
func (m *Model) SetDiagnostics(path string, diagnostics []Diagnostic) {
	d := m.file(path)
	if d == nil {
		return
	}
	d.diagnostics = d.diagnostics[:0]
	for _, diag := range diagnostics {
		from := edit.Offset(d.Text(), diag.Line-1, diag.Column-1)
		to := edit.Offset(d.Text(), diag.EndLine-1, diag.EndColumn-1)
		if to <= from {
			_, to = edit.WordAt(d.Text(), from)
		}
		d.diagnostics = append(d.diagnostics, diagnostic{from, to, diag.Severity, visible.Line(strings.Join(strings.Fields(diag.Message), " "))})
	}
}

// worstOn returns the worst diagnostic that starts on a line.
func (d *document) worstOn(line rope.Line) (worst diagnostic, found bool) {
	for _, diag := range d.diagnostics {
		if diag.from >= line.Start && diag.from <= line.End && (!found || diag.severity < worst.severity) {
			worst, found = diag, true
		}
	}
	return worst, found
}

// SetAnnotations shows a note, such as blame, beside each line of an open file
// as it stands in the editor. Nil removes them, and so does adding or removing a line.
func (m *Model) SetAnnotations(path string, notes []string) {
	if d := m.file(path); d != nil {
		d.annotations = notes
		m.reveal(false)
	}
}

// Annotated reports whether a file's annotations are on show.
func (m *Model) Annotated(path string) bool {
	d := m.file(path)
	return d != nil && d.annotations != nil
}

// ShowHover shows text beside the cursor until the next key, if the cursor is still at the place it is about.
func (m *Model) ShowHover(at Location, text string) {
	if m.doc != nil && m.doc.location() == at {
		m.hover = visible.Text(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")))
	}
}

// CompleteMsg asks for completions, to be given to ShowCompletions.
type CompleteMsg struct{ At Location }

// Completion is one entry of the completion menu.
type Completion struct {
	Label, Detail string
	// Insert replaces the word before the cursor. If it is empty, Label does.
	Insert string
}

// menu is the completion menu.
type menu struct {
	start int // of the word being completed
	items []Completion
	shown []int
	list  theme.List
}

const menuRows = 8

// ShowCompletions opens the menu, if the cursor is still in the word that it
// was in at the place asked about. Typing filters it; Enter or Tab takes an entry.
func (m *Model) ShowCompletions(at Location, items []Completion) {
	if d := m.doc; d != nil && d.path == at.Path && !m.find.open {
		m.menu = &menu{start: edit.WordStart(d.Text(), edit.Offset(d.Text(), at.Line-1, at.Column-1)), items: items}
		m.filterMenu(d)
	}
}

func (m *Model) closePopups() { m.menu, m.hover = nil, "" }

func (m *Model) filterMenu(d *document) {
	u := m.menu
	if u == nil {
		return
	}
	u.shown = u.shown[:0]
	labels := make([]string, len(u.items))
	for i, item := range u.items {
		labels[i] = item.Label
	}
	if edit.WordStart(d.Text(), d.cursor()) == u.start {
		for _, match := range fuzzy.Rank(d.Text().Slice(u.start, d.cursor()), labels) {
			u.shown = append(u.shown, match.Index)
		}
	}
	u.list.Resize(len(u.shown), menuRows)
	u.list.Select(0)
	if len(u.shown) == 0 {
		m.menu = nil
	}
}

// menuKey gives a key to the menu if that is open, and reports whether it was taken.
func (m *Model) menuKey(d *document, key tea.KeyPressMsg) bool {
	u := m.menu
	if u == nil || key.Mod != 0 || edit.WordStart(d.Text(), d.cursor()) != u.start {
		return false
	}
	switch key.Code {
	case tea.KeyUp:
		u.list.Select((u.list.Index() + len(u.shown) - 1) % len(u.shown))
	case tea.KeyDown:
		u.list.Select((u.list.Index() + 1) % len(u.shown))
	case tea.KeyEscape:
		m.menu = nil
	case tea.KeyEnter, tea.KeyTab:
		item := u.items[u.shown[u.list.Index()]]
		if text := cmp.Or(item.Insert, item.Label); m.accepts(d, text) {
			d.Select(u.start, d.cursor())
			m.paste(d, text, false)
		}
	default:
		return false
	}
	return true
}

// drawPopups draws the menu, the hover, or the problem on the cursor's line, over the rows of text.
func (m *Model) drawPopups(d *document, rows []string) {
	diag, troubled := d.worstOn(d.Text().LineAt(d.cursor()))
	if m.menu == nil && m.hover == "" && !troubled {
		return
	}
	t := m.theme
	x, y, ok := m.screenPos(d, d.cursor())
	if !ok {
		return
	}
	var box []string
	switch room := max(y, len(rows)-y-1); {
	case m.menu != nil:
		box = m.menuRows(room)
		x -= t.Width(d.Text().Slice(m.menu.start, d.cursor())) + 1
	case m.hover != "":
		lines, width := t.Wrap(m.hover, min(m.width-4, 76)), 0
		lines = lines[:max(min(len(lines), room-2), 0)]
		for i, line := range lines {
			lines[i] = " " + line
			width = max(width, t.Width(line)+2)
		}
		box = t.Frame("", t.Block(lines, width, len(lines)), width+2, len(lines)+2, false)
	default:
		style, sign := diag.severity.look(t)
		for _, line := range t.Wrap(sign+" "+diag.message, m.width-2) {
			box = append(box, theme.Fill(t.Fit(" "+style.Render(line), m.width), t.Popup))
		}
		box = box[:min(len(box), 3, room)]
		if y+len(box) < len(rows) {
			y = len(rows) - len(box) - 1 // at the foot of the pane, out of the way
		}
	}
	if len(box) == 0 {
		return
	}
	y++
	if y+len(box) > len(rows) {
		y -= len(box) + 1
	}
	t.Overlay(rows, box, min(x, m.width-t.Width(box[0])), y)
}

func (m *Model) menuRows(room int) (rows []string) {
	t, u := m.theme, m.menu
	u.list.Resize(len(u.shown), min(menuRows, room))
	first, end := u.list.Visible()
	labels, details := 12, 0
	for _, i := range u.shown[first:end] {
		labels = max(labels, t.Width(u.items[i].Label))
		details = max(details, t.Width(u.items[i].Detail))
	}
	for n := first; n < end; n++ {
		item, style := u.items[u.shown[n]], t.Popup
		if n == u.list.Index() {
			style = t.Selected
		}
		row := " " + t.Fit(visible.Line(item.Label), labels) + "  " + t.Muted.Render(visible.Line(item.Detail))
		rows = append(rows, theme.Fill(t.Fit(row, min(labels+details+4, 64, m.width)), style))
	}
	return rows
}
