package editor

import (
	"bytes"
	"context"
	"sort"

	tea "charm.land/bubbletea/v2"

	"kazma/core/patch"
)

type markKind int

const (
	added markKind = iota
	modified
	removed // below the line
)

// gitMark is a run of lines that differ from the staged file.
type gitMark struct {
	first, last int
	kind        markKind
}

// GitChanged says that the staged files may have changed, and so the marks in the gutter.
func (m *Model) GitChanged() tea.Cmd {
	for _, d := range m.under() {
		m.fetchStaged(d)
	}
	return m.flush()
}

func (m *Model) fetchStaged(d *document) {
	if d.Text().Len() > maxDiff {
		return
	}
	d.fetches++
	path, fetch := d.path, d.fetches
	m.background(func(ctx context.Context) func() {
		staged, err := m.service.Git.StagedContent(ctx, path)
		return func() {
			if d.fetches != fetch {
				return
			}
			d.staged = staged
			d.tracked = err == nil && len(staged) <= maxDiff
			if !d.tracked {
				d.staged = nil
			}
			m.refreshMarks(d)
		}
	})
}

func (m *Model) refreshMarks(d *document) {
	text := d.Text()
	staged := d.staged
	encoding := d.encoding
	fetch := d.fetches
	if !d.tracked || text.Len() > maxDiff {
		d.marks = nil
		return
	}
	m.background(func(context.Context) func() {
		var marks []gitMark
		current := encoding.Encode(text.Bytes())
		// Git may hold LF where the working tree has CRLF, so endings do not count.
		for _, r := range differingLines(withoutCR(staged), withoutCR(current)) {
			mark := gitMark{r.newFrom, r.newTo - 1, modified}
			if r.oldFrom == r.oldTo {
				mark.kind = added
			} else if r.newFrom == r.newTo {
				mark = gitMark{max(mark.last, 0), max(mark.last, 0), removed}
			}
			marks = append(marks, mark)
		}
		return func() {
			if d.Text() == text && d.fetches == fetch {
				d.marks = marks
			}
		}
	})
}

func withoutCR(raw []byte) []byte {
	text, _ := patch.Decode(raw)
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

// markFrom returns the index of the first mark that does not end above a line.
func (d *document) markFrom(line int) int {
	return sort.Search(len(d.marks), func(i int) bool { return d.marks[i].last >= line })
}

func (m *Model) nextChange(d *document) {
	if len(d.marks) == 0 {
		m.notify("No changes since staging")
		return
	}
	line := d.Text().LineOf(d.cursor())
	i := sort.Search(len(d.marks), func(i int) bool { return d.marks[i].first > line })
	m.leap(d.Text().LineStart(d.marks[i%len(d.marks)].first))
}
