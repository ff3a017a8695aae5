package edit

import (
	"context"
	"iter"
	"strings"

	"kazma/core/patch"
	"kazma/index/regex"
	"kazma/tui/internal/rope"
)

// blockSize is roughly how much of a text is read at a time.
const blockSize = 64 << 10

// lines yields the offset and content of each line that starts in the
// range [from, to). From must be the start of a line.
func lines(t *rope.Text, from, to int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := from; at < min(to, t.Len()); {
			for line := range strings.Lines(t.Slice(at, t.LineAt(min(at+blockSize, to-1, t.Len())).Next)) {
				content, ended := strings.CutSuffix(line, "\n")
				if ended {
					content = strings.TrimSuffix(content, "\r")
				}
				if !yield(at, content) {
					return
				}
				at += len(line)
			}
		}
	}
}

// Pattern is something to search for. It matches within a line, never across
// an ending, so $ and . behave the same whatever the endings are.
type Pattern struct {
	re    *regex.Regexp
	regex bool
	// folded is the lower-case form of a literal that ignores case. Most lines
	// can be ruled out by it much faster than the regexp package would.
	folded string
}

// Compile returns the pattern for a literal or a regular expression.
func Compile(query string, options regex.Options) (*Pattern, error) {
	re, err := regex.Compile(query, options)
	if err != nil {
		return nil, err
	}
	p := &Pattern{re: re, regex: !options.Literal}
	if options.Literal && options.IgnoreCase {
		p.folded = strings.ToLower(strings.ToUpper(query))
	}
	return p, nil
}

// In returns the matches in one line, each as the offsets of its groups.
func (p *Pattern) In(line string) [][]int {
	if p.folded != "" && isASCII(line) && !strings.Contains(strings.ToLower(line), p.folded) {
		return nil
	}
	return p.re.FindAllGroups([]byte(line))
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= 0x80 })
}

// Changes yields, for each match in the lines from offset from up to to, the
// change that replaces it. For a regular expression, $1, \n and \t in the replacement are expanded.
func (p *Pattern) Changes(ctx context.Context, t *rope.Text, from, to int, replacement, ending string) iter.Seq[Change] {
	template := []byte(patch.Template(replacement, ending))
	return func(yield func(Change) bool) {
		for start, line := range lines(t, t.LineAt(from).Start, to) {
			if ctx.Err() != nil {
				return
			}
			matches := p.In(line)
			var source []byte
			if p.regex && len(matches) > 0 {
				source = []byte(line)
			}
			for _, m := range matches {
				c := Change{start + m[0], start + m[1], replacement}
				if p.regex {
					c.Text = string(p.re.Expand(nil, template, source, m))
				}
				if !yield(c) {
					return
				}
			}
		}
	}
}

// Next returns the first match that starts at or after an offset. It wraps around at the end of the text.
func (p *Pattern) Next(ctx context.Context, t *rope.Text, at int) (Selection, bool) {
	for c := range p.Changes(ctx, t, min(at, t.Len()), t.Len(), "", "") {
		if c.From >= at {
			return Selection{c.From, c.To}, true
		}
	}
	for c := range p.Changes(ctx, t, 0, at, "", "") {
		return Selection{c.From, c.To}, true
	}
	return Selection{}, false
}

// Previous returns the last match that starts before an offset. It wraps around at the start of the text.
func (p *Pattern) Previous(ctx context.Context, t *rope.Text, at int) (last Selection, found bool) {
	for _, limit := range []int{at, t.Len() + 1} {
		for to := limit; to > 0 && !found; {
			from := t.LineAt(max(to-blockSize, 0)).Start
			for c := range p.Changes(ctx, t, from, to, "", "") {
				if c.From < limit {
					last = Selection{c.From, c.To}
					found = true
				}
			}
			to = from
		}
	}
	return last, found
}
