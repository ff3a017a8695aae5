package cells

import "sort"

// Source is the text of one line, without its ending. It is read a piece at a
// time, so a very long line need not be contiguous.
type Source interface {
	Len() int
	Slice(from, to int) string
}

// String is a Source in one piece.
type String string

// Len implements Source.
func (s String) Len() int { return len(s) }

// Slice implements Source.
func (s String) Slice(from, to int) string { return string(s[from:to]) }

const (
	// maxPieceBytes is the length at which a line is cut into another piece, at the next character boundary.
	maxPieceBytes = 2048
	// maxCharBytes is an upper bound on the length of one character, including its combining marks.
	maxCharBytes = 256
)

// pieceStart is where a piece of a line starts.
type pieceStart struct{ offset, col int }

// Layout maps between the bytes of one line and its cells. It cuts the line
// into pieces, which are its rows when wrapping, and remembers the cuts. It
// reads only as far as it is asked about, so no keystroke in a line of
// megabytes measures the whole of it again.
type Layout struct {
	metrics Metrics
	wrap    int
	starts  []pieceStart // the pieces after the first
	done    bool
}

// NewLayout returns a layout that wraps at wrap cells, or not at all if that is 0.
func NewLayout(m Metrics, wrap int) *Layout { return &Layout{metrics: m, wrap: wrap} }

// Matches reports whether the layout was made with these settings.
func (l *Layout) Matches(m Metrics, wrap int) bool { return l.metrics == m && l.wrap == wrap }

// Invalidate drops the cuts that an edit at offset may have moved.
func (l *Layout) Invalidate(offset int) {
	keep := sort.Search(len(l.starts), func(i int) bool { return l.starts[i].offset > offset-maxPieceBytes-maxCharBytes })
	l.starts = l.starts[:keep]
	l.done = false
}

func (l *Layout) startOf(i int) pieceStart {
	if i == 0 {
		return pieceStart{}
	}
	return l.starts[i-1]
}

// extend computes more cuts, until enough returns true for the last one or the line ends.
func (l *Layout) extend(src Source, enough func(pieceStart) bool) {
	for !l.done && !enough(l.startOf(len(l.starts))) {
		at := l.startOf(len(l.starts))
		text := src.Slice(at.offset, min(src.Len(), at.offset+maxPieceBytes+maxCharBytes))
		i, col, blank := 0, at.col, 0
		for i < len(text) && i < maxPieceBytes {
			g := l.metrics.next(text[i:], col)
			if l.wrap > 0 && col+g.width > l.wrap && i > 0 {
				if blank > 0 {
					i = blank
				}
				break
			}
			i += g.size
			col += g.width
			if g.text == " " && col > l.wrap/2 {
				blank = i
			}
		}
		l.done = at.offset+i == src.Len()
		if !l.done {
			if l.wrap > 0 {
				col = 0
			}
			l.starts = append(l.starts, pieceStart{at.offset + i, col})
		}
	}
}

// HasRow reports whether the line has a row of that number, counting from 0.
func (l *Layout) HasRow(src Source, row int) bool {
	if l.wrap == 0 || row == 0 {
		return row == 0
	}
	l.extend(src, func(pieceStart) bool { return len(l.starts) >= row })
	return row <= len(l.starts)
}

// LastRow returns the number of the line's last row.
func (l *Layout) LastRow(src Source) int {
	if l.wrap == 0 {
		return 0
	}
	row, _ := l.Locate(src, src.Len())
	return row
}

// Locate returns the row and column at which the byte at offset is drawn.
func (l *Layout) Locate(src Source, offset int) (row, col int) {
	l.extend(src, func(s pieceStart) bool { return s.offset > offset })
	piece := sort.Search(len(l.starts), func(i int) bool { return l.starts[i].offset > offset })
	at := l.startOf(piece)
	col = at.col
	for text := src.Slice(at.offset, offset); text != ""; {
		g := l.metrics.next(text, col)
		text = text[g.size:]
		col += g.width
	}
	if l.wrap == 0 {
		return 0, col
	}
	return piece, col
}

// Row returns what to paint for a row, of which width cells from column left
// are in view. The text starts with the first character in view.
func (l *Layout) Row(src Source, row, left, width int) Row {
	var first, end int
	if l.wrap > 0 {
		l.extend(src, func(pieceStart) bool { return len(l.starts) > row })
		first = min(row, len(l.starts))
		end = first
	} else {
		l.extend(src, func(s pieceStart) bool { return s.col > left+width })
		first = sort.Search(len(l.starts), func(i int) bool { return l.starts[i].col > left })
		end = sort.Search(len(l.starts), func(i int) bool { return l.starts[i].col > left+width })
	}
	at := l.startOf(first)
	to := src.Len()
	if end < len(l.starts) {
		to = l.starts[end].offset
	}
	r := Row{Text: src.Slice(at.offset, to), Offset: at.offset, Col: at.col, Left: left, Width: width, End: to == src.Len()}
	for r.Text != "" {
		g := l.metrics.next(r.Text, r.Col)
		// The place after a row's last character belongs to the next row.
		if r.Col+g.width > left || g.size == len(r.Text) && !r.End {
			break
		}
		r.Text = r.Text[g.size:]
		r.Offset += g.size
		r.Col += g.width
	}
	return r
}

// Offset returns the start of the character drawn at a row and column, or the nearest place on that row.
func (l *Layout) Offset(src Source, row, col int) int { return l.Row(src, row, max(col, 0), 0).Offset }
