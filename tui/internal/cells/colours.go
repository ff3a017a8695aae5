package cells

import (
	"sort"

	"kazma/core/terminal"
	"kazma/tui/theme"
)

// ProgramSpans returns the styles that a program gave to the bytes of its output from one offset up
// to another, counted from the first. Under a theme without colours, only the attributes stay.
func ProgramSpans(t *theme.Theme, printed []terminal.Span, from, to int) (spans []Span) {
	first := sort.Search(len(printed), func(i int) bool { return printed[i].To > from })
	for _, p := range printed[first:] {
		if p.From >= to {
			break
		}
		var style theme.Style
		if t.Error.Fg != 0 {
			style = theme.Style{Fg: theme.Color(p.Fg), Bg: theme.Color(p.Bg)} // the two types have one encoding
		}
		for i, set := range []bool{p.Bold, p.Faint, p.Italic, p.Underline, p.Reverse} {
			if set {
				style.Attr |= theme.Bold << i
			}
		}
		spans = append(spans, Span{From: p.From - from, To: p.To - from, Style: style})
	}
	return spans
}
