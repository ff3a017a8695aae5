package diffview

import (
	"sort"
	"strings"

	"kazma/core/patch"
	"kazma/tui/internal/cells"
)

// half is one side of an entry: a line of the old file, or of the new one.
type half struct {
	present     bool
	kind        patch.Kind
	line        int    // from 0
	text        string // with its ending
	counterpart string // the line that it replaces, or that replaces it
}

// entry is a line of the view before wrapping: a header, a hunk's heading, or old and new lines.
type entry struct {
	header  bool
	heading bool
	hunk    int // -1 outside hunks
	halves  [2]half
}

// block is a run of entries that are built only when they are needed.
type block struct {
	start int
	at    func(i int) entry
}

func (m *Model) add(count int, at func(i int) entry) {
	if count > 0 {
		m.blocks = append(m.blocks, block{m.lines, at})
		m.lines += count
	}
}

func (m *Model) entry(n int) entry {
	b := m.blocks[sort.Search(len(m.blocks), func(i int) bool { return m.blocks[i].start > n })-1]
	return b.at(n - b.start)
}

func unchanged(hunk, oldLine, newLine int, text string) entry {
	return entry{hunk: hunk, halves: [2]half{{true, patch.Context, oldLine, text, ""}, {true, patch.Context, newLine, text, ""}}}
}

func (m *Model) sideBySide() bool {
	c := m.content
	return m.split && len(c.hunks) > 0 && c.old.text.Len() > 0 && c.new.text.Len() > 0 && m.width >= 40
}

// arrange lists the blocks of the content.
func (m *Model) arrange() {
	c, text := m.content, m.content.new.text
	m.blocks = nil
	m.lines = 0
	m.hunkStarts = nil
	m.layouts = map[layoutKey]*cells.Layout{}
	m.paired = m.sideBySide()
	m.add(len(c.header), func(i int) entry {
		return entry{header: true, hunk: -1, halves: [2]half{1: {text: c.header[i]}}}
	})
	gap := func(oldLine, from, to int) {
		m.add(to-from, func(i int) entry {
			return unchanged(-1, oldLine+i, from+i, text.Slice(text.LineStart(from+i), text.LineStart(from+i+1)))
		})
	}
	oldLine, newLine := 0, 0
	for n, h := range c.hunks {
		gap(oldLine, newLine, h.NewStart-1)
		m.hunkStarts = append(m.hunkStarts, m.lines)
		m.add(1, func(int) entry { return entry{heading: true, hunk: n} })
		oldLine = h.OldStart - 1
		newLine = h.NewStart - 1
		for rest := h.Lines; len(rest) > 0; {
			take := func(kind patch.Kind) (run []patch.Line) {
				i := 0
				for i < len(rest) && rest[i].Kind == kind {
					i++
				}
				run = rest[:i]
				rest = rest[i:]
				return run
			}
			same := take(patch.Context)
			removed := take(patch.Removed)
			added := take(patch.Added)
			o, w := oldLine, newLine
			m.add(len(same), func(i int) entry { return unchanged(n, o+i, w+i, same[i].Text) })
			m.addChange(n, [2]int{o + len(same), w + len(same)}, [2][]patch.Line{removed, added})
			oldLine = o + len(same) + len(removed)
			newLine = w + len(same) + len(added)
		}
	}
	end := text.Lines()
	if text.LineStart(end-1) == text.Len() {
		end--
	}
	gap(oldLine, newLine, end)
}

// addChange adds removed lines and the added ones that take their place.
func (m *Model) addChange(hunk int, first [2]int, runs [2][]patch.Line) {
	of := func(s, i int) (h half) {
		if i < len(runs[s]) {
			h = half{present: true, kind: runs[s][i].Kind, line: first[s] + i, text: runs[s][i].Text}
			if i < len(runs[1-s]) {
				h.counterpart = runs[1-s][i].Text
			}
		}
		return h
	}
	if m.paired {
		m.add(max(len(runs[0]), len(runs[1])), func(i int) entry { return entry{hunk: hunk, halves: [2]half{of(0, i), of(1, i)}} })
		return
	}
	m.add(len(runs[0]), func(i int) entry { return entry{hunk: hunk, halves: [2]half{0: of(0, i)}} })
	m.add(len(runs[1]), func(i int) entry { return entry{hunk: hunk, halves: [2]half{1: of(1, i)}} })
}

// setSplit changes the arrangement, and keeps the same part of the file in view.
func (m *Model) setSplit(split bool) {
	m.split = split
	if m.paired == m.sideBySide() {
		return
	}
	hunk := sort.SearchInts(m.hunkStarts, m.top.line+1) - 1
	from := func() int {
		if hunk < 0 {
			return 0
		}
		return m.hunkStarts[hunk]
	}
	distance := m.top.line - from()
	m.arrange()
	m.top = rowPos{line: from() + distance}
}

func splitEnding(text string) (content, ending string) {
	content, ended := strings.CutSuffix(text, "\n")
	if ended {
		content = strings.TrimSuffix(content, "\r")
	}
	return content, text[len(content):]
}

// endingNote returns the note to show after a changed line whose line ending changed or is missing.
func (h half) endingNote() string {
	_, ending := splitEnding(h.text)
	_, other := splitEnding(h.counterpart)
	switch {
	case h.kind != patch.Added && h.kind != patch.Removed:
	case ending == "":
		return " [no newline at end]"
	case ending == "\r\n" && other == "\n":
		return " [CRLF]"
	case ending == "\n" && other == "\r\n":
		return " [LF]"
	}
	return ""
}
