package terminal

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// Piece is some output in one style. The style's From and To are 0.
type Piece struct {
	Text  string `json:"text"`
	Style Span   `json:"style,omitzero"`
}

// overwritten matches what a terminal does not go on showing of a line: all that comes before a carriage
// return that more text follows, the returns at its end, and the sequences that move the cursor or erase.
var overwritten = regexp.MustCompile(`(?m)^([^\n]*\r)(?:\x1b\[[0-9;?]*[A-Za-z])*[^\r\n\x1b]|(\r+|\x1b\[[0-9;?]*[A-Za-z])`)

// Pieces cuts output, as SplitColours returns it, where its style changes. Of a line that was
// written again and again, such as a progress bar, it keeps the last version.
func Pieces(text string, spans []Span) (pieces []Piece) {
	add := func(from, to int) {
		for from < to {
			for len(spans) > 0 && spans[0].To <= from {
				spans = spans[1:]
			}
			end, style := to, Span{}
			if len(spans) > 0 && spans[0].From > from {
				end = min(to, spans[0].From)
			} else if len(spans) > 0 {
				end = min(to, spans[0].To)
				style = spans[0]
				style.From, style.To = 0, 0
			}
			pieces = append(pieces, Piece{text[from:end], style})
			from = end
		}
	}
	at := 0
	for _, found := range overwritten.FindAllStringSubmatchIndex(text, -1) {
		add(at, found[0])
		at = found[1]
		if isRedraw := found[2] >= 0; isRedraw {
			_, size := utf8.DecodeLastRuneInString(text[:at])
			at -= size // the character after the return is the first that stays
		}
	}
	add(at, len(text))
	return pieces
}

// Pieces returns the last lines, at most count, cut where their style changes. It marks a cut.
func (s *Snapshot) Pieces(count int) (pieces []Piece) {
	end := s.End()
	for ; end > s.First; end-- {
		if text, _ := s.Line(end - 1); strings.TrimSpace(text) != "" {
			break
		}
	}
	start := max(s.First, end-count)
	if start > 0 {
		pieces = append(pieces, Piece{Text: earlierOutputNote})
	}
	for number := start; number < end; number++ {
		text, spans := s.Line(number)
		pieces = append(pieces, Pieces(text+"\n", spans)...)
	}
	return pieces
}
