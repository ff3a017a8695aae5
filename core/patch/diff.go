package patch

import (
	"bytes"
	"fmt"
	"strings"
)

// Kind says what a hunk does with a line. Its value is the line's prefix in a unified diff.
type Kind byte

// The kinds of line.
const (
	Context Kind = ' '
	Removed Kind = '-'
	Added   Kind = '+'
)

// Line is one line of a hunk.
type Line struct {
	Kind Kind
	Text string // decoded, with its line ending if it has one
}

// Hunk is a group of nearby changes with the lines around them. Each Start
// counts from 1 and is the first line the hunk covers, or would if it had any.
type Hunk struct {
	OldStart, OldLines int
	NewStart, NewLines int
	Lines              []Line
}

// Counts returns how many lines the hunk adds and removes.
func (h Hunk) Counts() (added, removed int) {
	for _, l := range h.Lines {
		switch l.Kind {
		case Added:
			added++
		case Removed:
			removed++
		}
	}
	return added, removed
}

// FirstChange returns the number, on each side, of the first line after the leading context.
func (h Hunk) FirstChange() (oldLine, newLine int) {
	n := leadingContext(h.Lines)
	return h.OldStart + n, h.NewStart + n
}

func leadingContext(body []Line) (n int) {
	for n < len(body) && body[n].Kind == Context {
		n++
	}
	return n
}

const contextLines = 3

// Diff returns the hunks between two files, with three lines of context, or nil
// if either is binary. Equal input always gives equal hunks. Where a byte order
// mark comes or goes it is part of the first line, and a change to or from
// UTF-16 is one hunk of every line.
func Diff(before, after []byte) []Hunk { return compare(before, after).hunks() }

// AppendUnified adds the body of a unified diff between two files to out. Unlike Diff it
// decodes nothing, so that the patch applies to their very bytes.
func AppendUnified(out, before, after []byte) []byte {
	return append(out, Unified(compareTexts(before, after).hunks())...)
}

func (c comparison) hunks() []Hunk {
	var hunks []Hunk
	for _, group := range c.groups() {
		first, last := group[0], group[len(group)-1]
		lead := min(contextLines, first.a0)
		trail := min(contextLines, c.a.len()-last.a1)
		h := Hunk{
			OldStart: c.skipped + first.a0 - lead + 1, OldLines: lead + last.a1 - first.a0 + trail,
			NewStart: c.skipped + first.b0 - lead + 1, NewLines: lead + last.b1 - first.b0 + trail,
		}
		h.Lines = make([]Line, 0, (h.OldLines+h.NewLines+cost(group...))/2)
		add := func(kind Kind, l lines, from, to int) {
			for text := range strings.Lines(string(l.span(from, to))) {
				h.Lines = append(h.Lines, Line{kind, text})
			}
		}
		at := first.a0 - lead
		for _, e := range group {
			add(Context, c.a, at, e.a0)
			add(Removed, c.a, e.a0, e.a1)
			add(Added, c.b, e.b0, e.b1)
			at = e.a1
		}
		add(Context, c.a, at, at+trail)
		hunks = append(hunks, h)
	}
	return hunks
}

// Unified writes hunks as the body of a unified diff, with no file header.
func Unified(hunks []Hunk) string {
	var b strings.Builder
	for _, h := range hunks {
		fmt.Fprintf(&b, "@@ -%s +%s @@\n", formatRange(h.OldStart, h.OldLines), formatRange(h.NewStart, h.NewLines))
		for _, l := range h.Lines {
			b.WriteByte(byte(l.Kind))
			b.WriteString(l.Text)
			if !strings.HasSuffix(l.Text, lf) {
				b.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	return b.String()
}

func formatRange(start, count int) string {
	switch count {
	case 0:
		return fmt.Sprintf("%d,0", start-1)
	case 1:
		return fmt.Sprint(start)
	}
	return fmt.Sprintf("%d,%d", start, count)
}

// A comparison holds the edits between the differing middles of two texts.
type comparison struct {
	head, tail  []byte // the text that both share before and after a and b
	skipped     int    // lines in head
	a, b        lines
	edits       []edit
	enc         Encoding
	indivisible bool // the change can only be taken whole
}

func compare(before, after []byte) comparison {
	a, encA := decodeUnchecked(before)
	b, encB := decodeUnchecked(after)
	switch {
	case binaryText(a) || binaryText(b):
		return comparison{indivisible: true}
	case encA == encB:
		c := compareTexts(a, b)
		c.enc = encA
		return c
	case !encA.isUTF16() && !encB.isUTF16():
		return compareTexts(before, after)
	}
	marked := func(text []byte, enc Encoding) lines {
		if enc.mark != "" {
			text = append([]byte(bom), text...)
		}
		return splitLines(text)
	}
	c := comparison{a: marked(a, encA), b: marked(b, encB), indivisible: true}
	c.edits = []edit{{0, c.a.len(), 0, c.b.len()}}
	return c
}

func compareTexts(a, b []byte) comparison {
	head, tail := commonEnds(a, b)
	// Keep lines at each end for context, and for edits to slide into.
	from, rest := head, tail
	for n := 0; n < maxSlide+contextLines; n++ {
		from = lineStart(a, max(from-1, 0))
		rest = len(a) - lineEnd(a, len(a)-rest)
	}
	c := comparison{
		head: a[:from], tail: a[len(a)-rest:], skipped: countLF(a[:from]),
		a: splitLines(a[from : len(a)-rest]), b: splitLines(b[from : len(b)-rest]),
	}
	// Where text was cut off, the outermost lines serve as context only.
	top, bottom := 0, 0
	if from > 0 {
		top = contextLines
	}
	if rest > 0 {
		bottom = contextLines
	}
	inner := func(l lines) lines { return lines{l.text, l.starts[top : len(l.starts)-bottom]} }
	for _, e := range diffLines(inner(c.a), inner(c.b)) {
		c.edits = append(c.edits, edit{e.a0 + top, e.a1 + top, e.b0 + top, e.b1 + top})
	}
	return c
}

// TrimCommon returns two texts without the whole lines that they share at their start and at their end.
func TrimCommon(a, b []byte) (restOfA, restOfB []byte) {
	head, tail := commonEnds(a, b)
	return a[head : len(a)-tail], b[head : len(b)-tail]
}

// commonEnds returns the length in bytes of the whole lines that a and b share
// at their start, and after those at their end.
func commonEnds(a, b []byte) (head, tail int) {
	blocks := [...]int{4096, 64} // bytes.Equal is many times quicker than a loop
	n := min(len(a), len(b))
	for _, block := range blocks {
		for head+block <= n && bytes.Equal(a[head:head+block], b[head:head+block]) {
			head += block
		}
	}
	for head < n && a[head] == b[head] {
		head++
	}
	head = lineStart(a, head)
	n -= head
	for _, block := range blocks {
		for tail+block <= n && bytes.Equal(a[len(a)-tail-block:len(a)-tail], b[len(b)-tail-block:len(b)-tail]) {
			tail += block
		}
	}
	for tail < n && a[len(a)-tail-1] == b[len(b)-tail-1] {
		tail++
	}
	if unterminated(a[:len(a)-tail]) || unterminated(b[:len(b)-tail]) {
		tail = len(a) - lineEnd(a, len(a)-tail)
	}
	return head, tail
}

// groups cuts the edits into hunks: two share one if their contexts would meet.
func (c comparison) groups() (groups [][]edit) {
	start := 0
	for i, e := range c.edits {
		if i+1 == len(c.edits) || c.edits[i+1].a0-e.a1 > 2*contextLines {
			groups = append(groups, c.edits[start:i+1])
			start = i + 1
		}
	}
	return groups
}
