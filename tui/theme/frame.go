package theme

import (
	"strings"

	"charm.land/lipgloss/v2"
)

// TitleInset is the column of a frame at which its title starts. A title has
// the frame's width less twice this.
const TitleInset = 2

// Frame is a body with a border around it. Its rows are put together only when they are asked for.
type Frame struct {
	top, side, bottom string
	body              []string
	// blank stands for the rows that the body lacks.
	blank  string
	height int
}

// NewFrame puts a border with a styled title around body, giving height rows of
// width cells. The rows of body must be width-2 wide and are not measured;
// missing ones are blank. Where there is no colour to show focus, the focused
// frame is drawn with heavy lines.
func (t *Theme) NewFrame(title string, body []string, width, height int, focused bool) Frame {
	if width < 2 || height < 2 {
		return BlankFrame(width, height)
	}
	b := lipgloss.RoundedBorder()
	style := t.Border
	if focused {
		style = t.BorderFocused
		if style.Fg == 0 {
			b = lipgloss.ThickBorder()
		}
	}
	inner := width - 2
	label := ""
	if title != "" && inner > 2 {
		label = " " + t.Shorten(title, inner-2) + " "
	}
	return Frame{
		top:    style.Render(b.TopLeft) + label + style.Render(strings.Repeat(b.Top, max(inner-t.Width(label), 0))+b.TopRight),
		side:   style.Render(b.Left),
		bottom: style.Render(b.BottomLeft + strings.Repeat(b.Bottom, inner) + b.BottomRight),
		body:   body, blank: Spaces(inner), height: height,
	}
}

// BlankFrame returns a frame of nothing but spaces.
func BlankFrame(width, height int) Frame {
	blank := Spaces(width)
	return Frame{top: blank, bottom: blank, blank: blank, height: max(height, 0)}
}

// AppendRow appends row y of the frame. It appends nothing if there is no such row.
func (f *Frame) AppendRow(text []byte, y int) []byte {
	switch {
	case y < 0 || y >= f.height:
		return text
	case y == 0:
		return append(text, f.top...)
	case y == f.height-1:
		return append(text, f.bottom...)
	}
	inside := f.blank
	if y <= len(f.body) {
		inside = f.body[y-1]
	}
	text = append(text, f.side...)
	text = append(text, inside...)
	return append(text, f.side...)
}

// Frame returns all rows of the frame that NewFrame makes.
func (t *Theme) Frame(title string, body []string, width, height int, focused bool) []string {
	f := t.NewFrame(title, body, width, height, focused)
	rows := make([]string, f.height)
	var row []byte
	for y := range rows {
		row = f.AppendRow(row[:0], y)
		rows[y] = string(row)
	}
	return rows
}
