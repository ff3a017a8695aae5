package editor

import (
	"bytes"
	"context"
	"sort"

	"kazma/core/conflict"
	"kazma/core/ide"
	"kazma/core/patch"
	"kazma/tui/internal/pane"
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
	// staged has no data if the file is untracked, in conflict or too large to compare.
	staged ide.StagedFile
	// hasConflicts says that the staged version has conflict markers too, as a file of examples may.
	hasConflicts bool
	marks        []gitMark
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

// fetchStaged reads the staged versions of all open files in the background, and updates the marks of those
// that have changed. One read serves them all, so the number of git processes does not grow with the tabs.
func (m *Model) fetchStaged() {
	m.readingStaged.Go(m.Env, func() pane.Work {
		known := map[string]ide.StagedFile{}
		for _, d := range m.files() {
			if d.Text().Len() <= maxDiff {
				known[d.path] = d.git.staged
			}
		}
		return func(ctx context.Context) func() {
			files, _ := m.service.Git.StagedFiles(ctx, known, maxDiff) // the git pane reports git's errors
			return func() {
				for _, d := range m.files() {
					if _, asked := known[d.path]; asked && files[d.path].ID != d.git.staged.ID {
						m.setStaged(d, files[d.path])
					}
				}
			}
		}
	})
}

func (m *Model) setStaged(d *Document, staged ide.StagedFile) {
	d.git.staged = staged
	d.git.hasConflicts = len(conflict.Find(staged.Data)) > 0
	m.refreshMarks(d)
}

// refreshMarks compares a document with its staged version in the background.
func (m *Model) refreshMarks(d *Document) {
	content := d.snapshot()
	if d.git.staged.Data == nil || content.text.Len() > maxDiff {
		d.git.marks = nil
		return
	}
	staged := d.git.staged
	m.Go(func(context.Context) func() {
		marks := marksBetween(staged.Data, content.encoded())
		return func() {
			if d.Text() == content.text && d.git.staged.ID == staged.ID {
				d.git.marks = marks
			}
		}
	})
}

// marksBetween ignores line endings, because git may hold LF where the working tree has CRLF.
func marksBetween(staged, current []byte) (marks []gitMark) {
	for _, r := range patch.DifferingLines(withoutCR(staged), withoutCR(current)) {
		mark := gitMark{r.NewFrom, r.NewTo - 1, modified}
		if r.OldFrom == r.OldTo {
			mark.kind = added
		} else if r.NewFrom == r.NewTo {
			mark = gitMark{max(mark.last, 0), max(mark.last, 0), removed}
		}
		marks = append(marks, mark)
	}
	return marks
}

func withoutCR(raw []byte) []byte {
	text, _ := patch.Decode(raw)
	if bytes.IndexByte(text, '\r') < 0 {
		return text // ReplaceAll would copy it
	}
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
