package highlight

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/internal/cells"
	"kazma/tui/theme"
)

const (
	maxFile = 2 << 20
	// margin is how many lines above and below the view are lexed with it, to give the lexer context.
	margin = 120
	// After an edit, the view is coloured when typing pauses for viewDelay, and the whole file after fileDelay.
	viewDelay = 120 * time.Millisecond
	fileDelay = 600 * time.Millisecond
	// initialFileDelay lets the view of a file that was just opened be coloured before the rest.
	initialFileDelay = 30 * time.Millisecond
)

// Source is text that does not change, since it is read in the background.
type Source interface {
	Len() int
	Lines() int
	// LineStart returns Len for a line past the last.
	LineStart(line int) int
	Slice(from, to int) string
}

// Cache holds the colours of one text. After an edit it shifts the old colours to fit
// the new text until fresh ones arrive, so typing never runs the lexer.
type Cache struct {
	grammar string
	lines   []line
	// exact is the number of leading lines whose colours come from lexing the whole file and are still valid.
	exact int
	// from and to bound the lines that were last lexed separately, because they were in view.
	from, to int
	edited   bool
	view     context.CancelFunc
	file     context.CancelFunc
}

// NewCache returns an empty cache for a text in a language.
func NewCache(l Language) *Cache { return &Cache{grammar: l.grammar} }

// Result is the message with which background work ends.
type Result struct{ apply func() }

// Apply stores the result in its cache, unless it is out of date. Only the first call counts.
func (r Result) Apply() { r.apply() }

// Request returns the commands that colour the lines in [top, bottom) and
// then the whole file. It returns nil if no work is needed.
func (c *Cache) Request(src Source, top, bottom int) tea.Cmd {
	if c.grammar == "" || src.Len() > maxFile {
		c.lines = nil
		return nil
	}
	count := src.Lines()
	if len(c.lines) != count {
		c.Stop()
		c.lines = make([]line, count)
		c.exact = 0
	}
	top = max(top, c.exact)
	bottom = min(bottom, count)
	var cmds []tea.Cmd
	if top < bottom && (top < c.from || bottom > c.to) {
		c.from = top
		c.to = bottom
		var delay time.Duration
		if c.edited {
			delay = viewDelay
		}
		cmds = append(cmds, c.start(&c.view, delay, src, c.lexStart(src, top), top, bottom))
	}
	if c.exact < count && c.file == nil {
		delay := initialFileDelay
		if c.edited {
			delay = fileDelay
		}
		cmds = append(cmds, c.start(&c.file, delay, src, 0, 0, count))
	}
	return tea.Batch(cmds...)
}

// lexStart returns a line at or above top that is probably outside any
// string or comment, so lexing can start there.
func (c *Cache) lexStart(src Source, top int) int {
	for i := top; i > max(top-margin, 0); i-- {
		if at := src.LineStart(i); !c.lines[i].inside && at < src.Len() && src.Slice(at, at+1) > " " {
			return i
		}
	}
	i := max(top-margin, 0)
	for i > 0 && c.lines[i].inside {
		i--
	}
	return i
}

// start cancels the work in slot and starts lexing at line anchor. It
// keeps the colours of the lines in [from, to).
func (c *Cache) start(slot *context.CancelFunc, delay time.Duration, src Source, anchor, from, to int) tea.Cmd {
	if *slot != nil {
		(*slot)()
	}
	ctx, cancel := context.WithCancel(context.Background())
	*slot = cancel
	return func() tea.Msg {
		// Under synctest, Go's race detector can crash on timers that are already due, so none is made.
		if delay > 0 {
			select {
			case <-ctx.Done():
			case <-time.After(delay):
			}
		}
		if ctx.Err() != nil {
			return nil
		}
		lines := lex(ctx, c.grammar, src.Slice(src.LineStart(anchor), src.LineStart(to+margin)))
		if lines == nil {
			return nil
		}
		return Result{func() {
			if ctx.Err() != nil {
				return
			}
			cancel()
			copy(c.lines[from:to], lines[from-anchor:])
			if slot == &c.file {
				c.Stop()
				c.exact = to
			}
		}}
	}
}

// Stop abandons work under way.
func (c *Cache) Stop() {
	for _, cancel := range []context.CancelFunc{c.view, c.file} {
		if cancel != nil {
			cancel()
		}
	}
	c.view = nil
	c.file = nil
	c.from = 0
	c.to = 0
}

// Drop is Stop, and frees the colours of a text that has gone out of view.
func (c *Cache) Drop() {
	c.Stop()
	c.lines = nil
	c.exact = 0
}

// Place is a line and a byte within it, both from 0.
type Place struct{ Line, Col int }

// Edit records that the text from start to oldEnd was replaced by text that ends at newEnd.
func (c *Cache) Edit(start, oldEnd, newEnd Place) {
	c.Stop()
	c.edited = true
	if oldEnd.Line >= len(c.lines) {
		c.lines = nil
		return
	}
	// A comment or string that reaches the edit may end elsewhere now.
	first := start.Line
	for first > 0 && c.lines[first].inside {
		first--
	}
	c.exact = min(c.exact, first)

	fresh := make([]line, newEnd.Line-start.Line+1)
	fresh[0].inside = c.lines[start.Line].inside
	head, tail := &fresh[0], &fresh[len(fresh)-1]
	at := int32(start.Col)
	shift := int32(newEnd.Col - oldEnd.Col)
	for _, t := range c.lines[start.Line].tokens {
		if t.from < at {
			t.to = min(t.to, at)
			if t.to == at && head == tail && (t.class == comment || t.class == literal) {
				t.to = int32(newEnd.Col)
			}
			head.tokens = append(head.tokens, t)
		}
	}
	for _, t := range c.lines[oldEnd.Line].tokens {
		if end := int32(oldEnd.Col); t.to > end {
			tail.tokens = append(tail.tokens, token{max(t.from, end) + shift, t.to + shift, t.class})
		}
	}
	c.lines = slices.Replace(c.lines, start.Line, oldEnd.Line+1, fresh...)
}

// AppendSpans appends the colours of a line whose first byte counts as offset.
func (c *Cache) AppendSpans(spans []cells.Span, p *theme.Palette, line, offset int) []cells.Span {
	if line >= 0 && line < len(c.lines) {
		for _, t := range c.lines[line].tokens {
			spans = append(spans, cells.Span{From: offset + int(t.from), To: offset + int(t.to), Style: t.class.style(p)})
		}
	}
	return spans
}

// Quoted reports whether a byte is known to be in a string or comment.
func (c *Cache) Quoted(at Place) bool {
	return at.Line < len(c.lines) && slices.ContainsFunc(c.lines[at.Line].tokens, func(t token) bool {
		return (t.class == literal || t.class == comment) && int(t.from) <= at.Col && at.Col < int(t.to)
	})
}
