package editor

import (
	"context"
	"time"
	"unicode/utf8"

	"kazma/core/patch"
	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/cells"
	"kazma/tui/internal/highlight"
	"kazma/tui/internal/rope"
)

// maxDiff is the largest text that is compared line by line as it changes.
const maxDiff = 4 << 20

// neverSaved is a state that no history reaches.
const neverSaved = -1

// document is one tab.
type document struct {
	*edit.Buffer
	path    string // a scratch tab's title
	scratch string // a scratch tab's id
	purpose string // what saving a scratch tab does
	kept    bool   // a scratch tab's owner stores its text
	opened  time.Time
	// store is a scratch tab's Store.
	store func(context.Context, []byte) error

	// base is the file as last read or written, nil if there is none.
	base       []byte
	encoding   patch.Encoding
	savedState int
	conflict   bool   // the disk has a change that cannot be merged
	deleted    bool   // the file has gone; base stays, to merge with if it comes back
	merges     int    // counts the times that base was read again
	draftPath  string // where a draft is stored, if one is
	draftErr   error
	stale      bool // its draft and marks are out of date
	putOff     int  // rounds of upkeep that it has let pass

	language highlight.Language
	colours  *highlight.Cache
	layouts  map[int]*cells.Layout // of long lines, by their offset
	counted  struct{ start, upTo, runes int }

	top        rowPos
	left       int
	goal       int // the column that vertical moves aim for, or -1
	wrap       bool
	centerNext bool // a jump is waiting for the pane to have a size
	question   *question

	staged      []byte
	tracked     bool
	fetches     int // counts requests for staged, so that only the last is believed
	marks       []gitMark
	diagnostics []diagnostic
	annotations []string
}

// decode returns a file's text. It shares the bytes, which nobody changes, rather than hold a large file twice.
func decode(raw []byte) (*rope.Text, patch.Encoding) {
	text, encoding := patch.Decode(raw)
	return rope.Share(text), encoding
}

func newDocument(path string, raw []byte) *document {
	text, encoding := decode(raw)
	d := &document{Buffer: edit.New(text), opened: time.Now(), base: raw, encoding: encoding, goal: -1, stale: true, layouts: map[int]*cells.Layout{}}
	d.Observe = d.follow
	d.setPath(path)
	d.wrap = d.language.Name == "Markdown"
	return d
}

func (d *document) setPath(path string) {
	d.path = path
	d.language = highlight.Detect(path)
	d.colours = highlight.NewCache(d.language)
}

func (d *document) dirty() bool { return d.State() != d.savedState }

func (d *document) cursor() int { return d.Selection().Head }

func (d *document) moveTo(offset int) { d.Select(offset, offset) }

func place(t *rope.Text, offset int) highlight.Place {
	line := t.LineOf(offset)
	return highlight.Place{Line: line, Col: offset - t.LineStart(line)}
}

// follow keeps what refers to the text in step with a change to it.
func (d *document) follow(before *rope.Text, c edit.Change) {
	d.stale = true
	start := place(before, c.From)
	oldEnd := place(before, c.To)
	newEnd := place(d.Text(), c.From+len(c.Text))
	d.colours.Edit(start, oldEnd, newEnd)
	for offset, layout := range d.layouts {
		if offset > c.From {
			delete(d.layouts, offset)
		} else {
			layout.Invalidate(c.From - offset)
		}
	}
	if c.From < d.counted.upTo {
		d.counted.start = -1
	}
	moved := func(line int) int {
		if line > oldEnd.Line {
			return line + newEnd.Line - oldEnd.Line
		}
		return min(line, newEnd.Line)
	}
	d.top.line = moved(d.top.line)
	for i, mark := range d.marks {
		d.marks[i].first, d.marks[i].last = moved(mark.first), moved(mark.last)
	}
	for i, diag := range d.diagnostics {
		d.diagnostics[i].from = edit.Map(diag.from, c)
		d.diagnostics[i].to = edit.Map(diag.to, c)
	}
	if newEnd.Line != oldEnd.Line {
		d.annotations = nil
	}
}

// location returns where the cursor is. On a long line it remembers a count
// from a little way back, since the status line asks at every keystroke.
func (d *document) location() Location {
	const near = 8 << 10
	t := d.Text()
	at := d.cursor()
	c := &d.counted
	p := place(t, at)
	if c.start != at-p.Col || c.upTo > at {
		c.start = at - p.Col
		c.upTo = at - p.Col
		c.runes = 0
	}
	for at-c.upTo > 2*near {
		s, n := t.Slice(c.upTo, c.upTo+near+utf8.UTFMax), near
		for n < len(s)-1 && !utf8.RuneStart(s[n]) {
			n++
		}
		c.upTo, c.runes = c.upTo+n, c.runes+utf8.RuneCountInString(s[:n])
	}
	return Location{d.path, p.Line + 1, c.runes + utf8.RuneCountInString(t.Slice(c.upTo, at)) + 1}
}

// quoted reports whether an offset is in a string or comment.
func (d *document) quoted(offset int) bool { return d.colours.Quoted(place(d.Text(), offset)) }

// lineRun is a run of lines that differ between two texts, counted from 0.
type lineRun struct{ oldFrom, oldTo, newFrom, newTo int }

func differingLines(before, after []byte) (runs []lineRun) {
	for _, h := range patch.Diff(before, after) {
		oldLine := h.OldStart - 1
		newLine := h.NewStart - 1
		inRun := false
		for _, l := range h.Lines {
			if l.Kind != patch.Context && !inRun {
				runs = append(runs, lineRun{oldFrom: oldLine, newFrom: newLine})
			}
			if l.Kind != patch.Added {
				oldLine++
			}
			if l.Kind != patch.Removed {
				newLine++
			}
			inRun = l.Kind != patch.Context
			if inRun {
				runs[len(runs)-1].oldTo = oldLine
				runs[len(runs)-1].newTo = newLine
			}
		}
	}
	return runs
}

// changesBetween returns small changes that turn one text into another, so that the cursor and view keep their place.
func changesBetween(from, to *rope.Text) []edit.Change {
	if max(from.Len(), to.Len()) <= maxDiff {
		var changes []edit.Change
		size := from.Len()
		// The added line keeps Diff from reading the start of a text as a byte order mark.
		for _, r := range differingLines(from.Replace(0, 0, "\n").Bytes(), to.Replace(0, 0, "\n").Bytes()) {
			c := edit.Change{From: from.LineStart(r.oldFrom - 1), To: from.LineStart(r.oldTo - 1), Text: to.Slice(to.LineStart(r.newFrom-1), to.LineStart(r.newTo-1))}
			changes = append(changes, c)
			size = size + len(c.Text) - (c.To - c.From)
		}
		if len(changes) > 0 && size == to.Len() {
			return changes
		}
	}
	const step = 1 << 10
	head := 0
	tail := 0
	limit := min(from.Len(), to.Len())
	for head+step <= limit && from.Slice(head, head+step) == to.Slice(head, head+step) {
		head += step
	}
	ending := func(t *rope.Text) string { return t.Slice(t.Len()-tail-step, t.Len()-tail) }
	for head+tail+step <= limit && ending(from) == ending(to) {
		tail += step
	}
	return []edit.Change{{From: head, To: from.Len() - tail, Text: to.Slice(head, to.Len()-tail)}}
}
