package terminal

import (
	"image/color"
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// Color is a colour of text. The zero value is the terminal's default.
type Color uint32

// A Color has one of these bits, and below it an index of the terminal's palette or 24 bits of RGB.
const (
	Paletted Color = 1 << 24
	Direct   Color = 2 << 24
)

// Span styles the bytes of a text from From up to To.
type Span struct {
	From      int   `json:"from,omitempty"`
	To        int   `json:"to,omitempty"`
	Fg        Color `json:"fg,omitempty"`
	Bg        Color `json:"bg,omitempty"`
	Bold      bool  `json:"bold,omitempty"`
	Faint     bool  `json:"faint,omitempty"`
	Italic    bool  `json:"italic,omitempty"`
	Underline bool  `json:"underline,omitempty"`
	Reverse   bool  `json:"reverse,omitempty"`
}

// SplitColours takes the sequences that set colours out of a program's output, and returns the
// remaining text with its styles. All other control characters stay in the text. The styles that
// would hide text are dropped.
func SplitColours(output string) (text string, spans []Span) {
	if !strings.Contains(output, "\x1b[") {
		return output, nil
	}
	var plain strings.Builder
	var pen uv.Style
	parser := ansi.GetParser()
	defer ansi.PutParser(parser)
	for output != "" {
		if n := styleLength(output); n > 0 {
			if output[n-1] == 'm' {
				ansi.DecodeSequence(output[:n], ansi.NormalState, parser)
				uv.ReadStyle(parser.Params(), &pen)
			}
			output = output[n:]
			continue
		}
		n := len(output)
		if next := strings.IndexByte(output[1:], ansi.ESC); next >= 0 {
			n = next + 1
		}
		if !pen.IsZero() {
			spans = append(spans, spanOf(pen, plain.Len(), plain.Len()+n))
		}
		plain.WriteString(output[:n])
		output = output[n:]
	}
	return plain.String(), spans
}

// styleLength returns the length of the sequence at the start of s that sets a style, or 0. It
// also counts the sequence that erases the rest of a line, which grep and gcc send with each colour.
func styleLength[Text string | []byte](s Text) int {
	const longest, mostParameters = 64, 24
	if len(s) < 3 || s[0] != ansi.ESC || s[1] != '[' {
		return 0
	}
	parameters := 1
	for i := 2; i < min(len(s), longest) && parameters <= mostParameters; i++ {
		switch c := s[i]; {
		case c == 'm', c == 'K' && (i == 2 || i == 3 && s[2] == '0'):
			return i + 1
		case c == ';' || c == ':':
			parameters++
		case c < '0' || c > '9':
			return 0
		}
	}
	return 0
}

func spanOf(pen uv.Style, from, to int) Span {
	span := Span{
		From: from, To: to, Fg: colorOf(pen.Fg), Bg: colorOf(pen.Bg),
		Bold: pen.Attrs&uv.AttrBold != 0, Faint: pen.Attrs&uv.AttrFaint != 0, Italic: pen.Attrs&uv.AttrItalic != 0,
		Underline: pen.Underline != uv.UnderlineNone, Reverse: pen.Attrs&uv.AttrReverse != 0,
	}
	if span.Fg == span.Bg {
		span.Fg = 0
		span.Bg = 0
	}
	return span
}

func colorOf(c color.Color) Color {
	switch c := c.(type) {
	case nil:
		return 0
	case ansi.BasicColor:
		return Paletted | Color(c)
	case ansi.IndexedColor:
		return Paletted | Color(c)
	}
	r, g, b, _ := c.RGBA()
	return Direct | Color(r>>8<<16|g>>8<<8|b>>8)
}

// Plain returns a program's output without any escape sequence.
func Plain(output string) string {
	if !strings.Contains(output, "\x1b") {
		return output
	}
	return ansi.Strip(output)
}

// Shift returns spans for their text after it has moved by some bytes.
func Shift(spans []Span, by int) []Span {
	spans = slices.Clone(spans)
	for i := range spans {
		spans[i].From += by
		spans[i].To += by
	}
	return spans
}
