package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"kazma/tui/internal/pane"
	"kazma/tui/theme"
)

func (r *root) View() tea.View {
	var v tea.View
	if !r.firstFrame.pending {
		v.Content = theme.ComposeHangul(strings.Join(r.rows(), "\n"))
	}
	v.AltScreen = true
	v.KeyboardEnhancements.ReportAlternateKeys = true
	if r.options.Service.Config().Screen.Mouse {
		v.MouseMode = tea.MouseModeCellMotion
	}
	active, at := r.active()
	if typist, ok := active.(pane.CursorOwner); ok {
		if x, y, ok := typist.Cursor(); ok && x >= 0 && y >= 0 && x < at.w-2 && y < at.h-2 {
			v.Cursor = tea.NewCursor(at.x+1+x, at.y+1+y)
		}
	}
	return v
}

func (r *root) rows() []string {
	t := r.env.Theme
	if r.width < 12 || r.height < 5 {
		return t.Block([]string{"Too small"}, r.width, r.height)
	}
	rows := make([]string, r.height)
	// An overlay that covers all panes is drawn in their place.
	covering := slices.IndexFunc(r.overlays, func(o *overlaySlot) bool { return o.w == r.width && o.h == r.height-2 })
	if covering < 0 {
		r.drawPanes(rows)
	}
	for i, o := range r.overlays {
		if i < covering {
			continue
		}
		frame := t.Frame(o.Title(), o.View(), o.w, o.h, i == len(r.overlays)-1)
		if i == covering {
			copy(rows[o.y:], frame)
			continue
		}
		if o.h > r.height/2 { // dim the panes behind a large overlay
			for y, row := range rows {
				rows[y] = t.Border.Render(ansi.Strip(row))
			}
		}
		t.Overlay(rows, frame, o.x, o.y)
	}
	rows[0] = r.header()
	status := r.statusLines()
	copy(rows[r.height-len(status):], status)
	return rows
}

// drawPanes fills rows with the frames of the panes.
func (r *root) drawPanes(rows []string) {
	slots := slices.SortedStableFunc(slices.Values(r.slots), func(a, b *slot) int { return cmp.Compare(a.x, b.x) })
	frames := make([]theme.Frame, len(slots))
	for i, s := range slots {
		frames[i] = r.frame(s)
	}
	row := make([]byte, 0, 2048)
	for y := range rows {
		row = row[:0]
		for i, s := range slots {
			row = frames[i].AppendRow(row, y-s.y)
		}
		// Keeping the string of a row that has not changed saves most of a keystroke's garbage.
		if y < len(r.paneRows) && r.paneRows[y] == string(row) {
			rows[y] = r.paneRows[y]
		} else {
			rows[y] = string(row)
		}
	}
	r.paneRows = append(r.paneRows[:0], rows...)
}

func (r *root) frame(s *slot) theme.Frame {
	t := r.env.Theme
	switch {
	case s.w <= 2 || s.h <= 2:
		return theme.BlankFrame(s.w, s.h)
	case s == r.middle && r.preview != nil:
		return t.NewFrame(r.preview.Title(), r.preview.View(), s.w, s.h, r.preview.HasWholeScreen && len(r.overlays) == 0)
	}
	return t.NewFrame(s.Title(), s.View(), s.w, s.h, s == r.focused && len(r.overlays) == 0)
}
