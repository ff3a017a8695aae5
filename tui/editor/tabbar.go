package editor

import (
	"slices"
	"strings"

	"kazma/core/visible"
	"kazma/tui/theme"
)

// tabLabel is a label in the title, and the columns of the pane that it covers.
type tabLabel struct {
	view     *View // nil for the arrow that stands for hidden tabs
	text     string
	from, to int
}

const tabGap = " │ "

// Title implements pane.Pane. It draws the tabs.
func (m *Model) Title() string {
	if m.view == nil {
		return m.Theme.Title("Editor", m.Focused)
	}
	var texts []string
	for _, label := range m.tabLabels() {
		texts = append(texts, label.text)
	}
	return strings.Join(texts, m.Theme.Border.Render(tabGap))
}

// tabLabels lays out the labels. It hides tabs on the left until the current one fits.
func (m *Model) tabLabels() (labels []tabLabel) {
	t := m.Theme
	room := m.split.width + 2 - 2*theme.TitleInset
	for _, v := range m.tabs {
		if !m.isSecondView(v) {
			labels = append(labels, tabLabel{view: v, text: m.tabText(v, room)})
		}
	}
	for {
		x := theme.TitleInset - 1
		currentEnd := 0
		for i := range labels {
			labels[i].from = x
			labels[i].to = x + t.Width(labels[i].text)
			x = labels[i].to + t.Width(tabGap)
			if labels[i].view == m.view {
				currentEnd = labels[i].to
			}
		}
		first := slices.IndexFunc(labels, func(l tabLabel) bool { return l.view != nil })
		if currentEnd <= room || labels[first].view == m.view {
			return labels
		}
		labels = labels[first:]
		labels[0] = tabLabel{text: t.Muted.Render("‹")}
	}
}

// tabText returns a tab's styled label. It has the whole path if another open file has the same name.
func (m *Model) tabText(v *View, room int) string {
	t, d := m.Theme, v.doc
	name := d.name()
	if slices.ContainsFunc(m.tabs, func(other *View) bool { return other.doc != d && other.doc.name() == name }) {
		name = d.path
	}
	name = t.Tail(visible.Line(name), max(room-10, 12))
	if d.disk.deleted {
		name += " (deleted)"
	}
	var text string
	switch {
	case v != m.view:
		text = t.Muted.Render(name)
	case m.Focused:
		text = t.Title(name, true)
	default:
		text = t.Strong.Render(name)
	}
	if d.dirty() {
		text += t.Warning.Render(" ●")
	}
	return text
}
