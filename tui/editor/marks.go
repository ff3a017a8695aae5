package editor

import (
	"bytes"
	"context"
	"sort"

	"kazma/core/patch"
)

type markKind int

const (
	added markKind = iota
	modified
	removed // lines were removed below the marked one
)

// gitMark is a run of lines that differ from the staged file.
type gitMark struct {
	first, last int
	kind        markKind
}

// gitBase is the staged version of a document's file, and the lines that differ from it.
type gitBase struct {
	staged []byte
	// usable is false if the file is untracked or too large to compare.
	usable bool
	// requests counts the reads of the staged version. Only the latest one's answer is used.
	requests int
	marks    []gitMark
}

// track moves the marks with their lines, until refreshMarks compares the texts again.
func (g *gitBase) track(shift lineShift) {
	for i, mark := range g.marks {
		g.marks[i].first = shift.apply(mark.first)
		g.marks[i].last = shift.apply(mark.last)
	}
}

// markAt returns the kind of mark that a line has, if it has one.
func (g *gitBase) markAt(line int) (markKind, bool) {
	i := sort.Search(len(g.marks), func(i int) bool { return g.marks[i].last >= line })
	if i == len(g.marks) || g.marks[i].first > line {
		return 0, false
	}
	return g.marks[i].kind, true
}

// fetchStaged reads the staged version of a file in the background, and then updates its marks.
func (m *Model) fetchStaged(d *Document) {
	if d.Text().Len() > maxDiff {
		return
	}
	d.git.requests++
	path, request := d.path, d.git.requests
	m.Go(func(ctx context.Context) func() {
		staged, err := m.service.Git.StagedContent(ctx, path)
		return func() {
			if d.git.requests != request {
				return
			}
			d.git.staged = staged
			d.git.usable = err == nil && len(staged) <= maxDiff
			if !d.git.usable {
				d.git.staged = nil
			}
			m.refreshMarks(d)
		}
	})
}

// refreshMarks compares a document with its staged version in the background.
func (m *Model) refreshMarks(d *Document) {
	content := d.snapshot()
	if !d.git.usable || content.text.Len() > maxDiff {
		d.git.marks = nil
		return
	}
	staged, request := d.git.staged, d.git.requests
	m.Go(func(context.Context) func() {
		marks := marksBetween(staged, content.encoded())
		return func() {
			if d.Text() == content.text && d.git.requests == request {
				d.git.marks = marks
			}
		}
	})
}

// marksBetween ignores line endings, because git may hold LF where the working tree has CRLF.
func marksBetween(staged, current []byte) (marks []gitMark) {
	for _, r := range differingLines(withoutCR(staged), withoutCR(current)) {
		mark := gitMark{r.newFrom, r.newTo - 1, modified}
		if r.oldFrom == r.oldTo {
			mark.kind = added
		} else if r.newFrom == r.newTo {
			mark = gitMark{max(mark.last, 0), max(mark.last, 0), removed}
		}
		marks = append(marks, mark)
	}
	return marks
}

func withoutCR(raw []byte) []byte {
	text, _ := patch.Decode(raw)
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

// nextChange jumps to the next marked line, wrapping around at the end of the file.
func (m *Model) nextChange(v *View) {
	marks := v.doc.git.marks
	if len(marks) == 0 {
		m.Notify("No changes since staging")
		return
	}
	line := v.Text().LineOf(v.cursor())
	i := sort.Search(len(marks), func(i int) bool { return marks[i].first > line })
	m.jumpTo(v.Text().LineStart(marks[i%len(marks)].first))
}
