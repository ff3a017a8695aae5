package theme

import "strconv"

// Color is a terminal colour. The zero value is the terminal's default.
type Color uint32

const (
	paletted Color = 1 << 24
	direct   Color = 2 << 24
)

// Attr is a set of text attributes.
type Attr uint8

// The attributes. They are used even with NO_COLOR.
const (
	Bold Attr = 1 << iota
	Faint
	Italic
	Underline
	Reverse
)

// Reset ends a styled run of text.
const Reset = "\x1b[m"

// Style is how a run of text looks. Unlike a Lip Gloss style it does no
// layout and never measures, so it is cheap enough for every token of every frame.
type Style struct {
	Fg, Bg Color
	Attr   Attr
}

// With returns s with attributes added.
func (s Style) With(a Attr) Style {
	s.Attr |= a
	return s
}

// Over returns s laid over base: base shows where s has no colour of its own.
func (s Style) Over(base Style) Style {
	if s.Fg == 0 {
		s.Fg = base.Fg
	}
	if s.Bg == 0 {
		s.Bg = base.Bg
	}
	return s.With(base.Attr)
}

// Render returns text in the style. The text must hold no styles of its own.
func (s Style) Render(text string) string {
	if s == (Style{}) || text == "" {
		return text
	}
	var buf [64]byte
	return string(s.Append(buf[:0])) + text + Reset
}

// Append appends the escape sequence that replaces the current style by s.
func (s Style) Append(b []byte) []byte {
	b = append(b, "\x1b[0"...)
	for i, code := range []byte("12347") {
		if s.Attr&(1<<i) != 0 {
			b = append(b, ';', code)
		}
	}
	return append(s.Bg.append(s.Fg.append(b, 30), 40), 'm')
}

func (c Color) append(b []byte, base Color) []byte {
	var params []Color
	switch n := c & 0xff; {
	case c == 0:
	case c&direct != 0:
		params = []Color{base + 8, 2, c >> 16 & 0xff, c >> 8 & 0xff, n}
	case n < 8:
		params = []Color{base + n}
	case n < 16:
		params = []Color{base + 60 + n - 8}
	default:
		params = []Color{base + 8, 5, n}
	}
	for _, p := range params {
		b = strconv.AppendUint(append(b, ';'), uint64(p), 10)
	}
	return b
}
