// Package cells turns a line of a file into terminal cells: it measures tabs,
// wide characters and the marks for hidden ones, breaks long lines into rows,
// and paints them. The editor and the diff view share it, so they agree on
// where every byte is drawn.
package cells

import (
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"kazma/core/visible"
	"kazma/tui/theme"
)

// Metrics is what the width of text depends on.
type Metrics struct {
	Tab    int // distance between tab stops, at least 1
	Method ansi.Method
}

// DefaultMetrics returns the metrics for text that has no tab width of its own.
func DefaultMetrics(t *theme.Theme) Metrics { return Metrics{Tab: 4, Method: t.Method} }

// glyph is one character as drawn.
type glyph struct {
	size, width int
	text        string
	mark        bool
}

// next returns the first character of s, drawn at column col.
func (m Metrics) next(s string, col int) glyph {
	switch {
	case startsPlain(s):
		return glyph{size: 1, width: 1, text: s[:1]}
	case s[0] == '\t':
		w := m.Tab - col%m.Tab
		return glyph{size: 1, width: w, text: theme.Spaces(w)}
	}
	n, mark := visible.Next(s)
	if mark != "" {
		return glyph{size: n, width: utf8.RuneCountInString(mark), text: mark, mark: true}
	}
	text := theme.ComposeHangul(s[:n])
	if w := m.Method.StringWidth(text); w > 0 {
		return glyph{size: n, width: w, text: text}
	}
	text = "◌" + text // a combining accent with no base letter
	return glyph{size: n, width: m.Method.StringWidth(text), text: text, mark: true}
}

// Span styles the bytes from From up to To.
type Span struct {
	From, To int
	Style    theme.Style
}

// Row is a stretch of a line to paint.
type Row struct {
	Text string
	// Offset is where Text starts, counted as the spans count.
	Offset int
	// Col is the column at which Text starts, and Left the first one in view.
	Col, Left int
	// Width is how many cells to fill.
	Width int
	// Base is the style of the whole row, including its padding.
	Base theme.Style
	// Spans are applied over Base in order. If End is set, a span that extends past Text
	// also styles the next cell, which is how a selected line break is shown.
	Spans []Span
	End   bool
	// Blanks lists ranges in which spaces and tabs are drawn as dots and arrows.
	Blanks []Span
}

// Painter paints rows. It reuses its memory from one to the next.
type Painter struct {
	Metrics
	Mark theme.Style // for hidden characters

	styles []theme.Style
	out    []byte
}

// Paint returns exactly r.Width cells.
func (p *Painter) Paint(r Row) string {
	if r.Width <= 0 {
		return ""
	}
	p.layStyles(r)
	p.out = p.out[:0]
	var current theme.Style
	put := func(style theme.Style, text string) {
		if style != current {
			p.out = style.Append(p.out)
			current = style
		}
		p.out = append(p.out, text...)
	}
	col, right, i := r.Col, r.Left+r.Width, 0
	for i < len(r.Text) && col < right {
		if n := p.plainRun(r, i, col); n > 0 {
			put(p.styles[i], r.Text[i:i+n])
			col += n
			i += n
			continue
		}
		g := p.next(r.Text[i:], col)
		style := p.styles[i]
		if g.mark {
			style = p.Mark.Over(style)
		} else if len(r.Blanks) > 0 {
			g.text = showBlank(r, i, g)
		}
		if col >= r.Left && col+g.width <= right {
			put(style, g.text)
		} else if part := min(col+g.width, right) - max(col, r.Left); part > 0 {
			put(style, theme.Spaces(part))
		}
		col += g.width
		i += g.size
	}
	if r.End && col >= r.Left && col < right {
		put(p.styles[len(r.Text)], " ")
		col++
	}
	if col < right {
		put(r.Base, theme.Spaces(right-max(col, r.Left)))
	}
	if current != (theme.Style{}) {
		p.out = append(p.out, theme.Reset...)
	}
	return string(p.out)
}

// plainRun returns how many bytes from offset i, which is at column col, are in view, have one style and take one cell each.
func (p *Painter) plainRun(r Row, i, col int) int {
	if col < r.Left || len(r.Blanks) > 0 {
		return 0
	}
	end, limit := i, min(len(r.Text), i+r.Left+r.Width-col)
	for end < limit && startsPlain(r.Text[end:]) && p.styles[end] == p.styles[i] {
		end++
	}
	return end - i
}

// startsPlain reports whether s starts with a printable ASCII character that nothing combines with.
func startsPlain(s string) bool {
	return s[0] >= ' ' && s[0] < 0x7f && (len(s) == 1 || s[1] < utf8.RuneSelf)
}

// layStyles works out the style of each byte, and of the cell after the last.
func (p *Painter) layStyles(r Row) {
	p.styles = p.styles[:0]
	for range len(r.Text) + 1 {
		p.styles = append(p.styles, r.Base)
	}
	for _, s := range r.Spans {
		for i := max(s.From-r.Offset, 0); i < min(s.To-r.Offset, len(p.styles)); i++ {
			p.styles[i] = s.Style.Over(p.styles[i])
		}
	}
}

func showBlank(r Row, i int, g glyph) string {
	for _, s := range r.Blanks {
		if at := r.Offset + i; at >= s.From && at < s.To {
			if r.Text[i] == '\t' {
				return "→" + g.text[1:]
			} else if g.text == " " {
				return "·"
			}
		}
	}
	return g.text
}
