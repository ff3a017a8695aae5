package editor

import (
	"slices"
	"sort"

	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/highlight"
	"kazma/tui/internal/pane"
)

// maxFoldBytes is the size of the largest text in which blocks can be folded.
const maxFoldBytes = 8 << 20

// folds are the folded blocks of a view, sorted and apart from each other. Of each, only the header is shown.
type folds []edit.Block

// at returns the index of the fold that a line is the header of or is hidden by, if there is one.
func (f folds) at(line int) (int, bool) {
	i := sort.Search(len(f), func(i int) bool { return f[i].Last >= line })
	return i, i < len(f) && f[i].Header <= line
}

// shown returns a line, or the header of the fold that hides it.
func (f folds) shown(line int) int {
	if i, ok := f.at(line); ok {
		return f[i].Header
	}
	return line
}

// below returns the first shown line after a line. It may be past the end of the text.
func (f folds) below(line int) int {
	if i, ok := f.at(line); ok {
		return f[i].Last + 1
	}
	return line + 1
}

// step moves from a shown line by n shown lines, and reports whether there are that many between the first line and last.
func (f folds) step(line, n, last int) (int, bool) {
	for ; n > 0 && f.below(line) <= last; n-- {
		line = f.below(line)
	}
	for ; n < 0 && line > 0; n++ {
		line = f.shown(line - 1)
	}
	return line, n == 0
}

// uncover unfolds the block that hides a line, if one does.
func (f *folds) uncover(line int) {
	if i, ok := f.at(line); ok && (*f)[i].Header != line {
		*f = slices.Delete(*f, i, i+1)
	}
}

// track moves the folds with their lines, after a change to the text from start to oldEnd.
// A change to hidden lines unfolds them, so that no edit goes unseen.
func (f *folds) track(start, oldEnd highlight.Place, shift lineShift) {
	added := shift.newEnd - shift.oldEnd
	kept := (*f)[:0]
	for _, block := range *f {
		switch {
		case block.Last < start.Line:
		case oldEnd.Line < block.Header, oldEnd.Line == block.Header && (oldEnd.Col == 0 || added == 0):
			block.Header += added
			block.Last += added
		default:
			continue
		}
		kept = append(kept, block)
	}
	*f = kept
}

// outsideFolds returns an offset unless it is hidden. Then it returns
// the start of the line after its fold if forward is set, and otherwise the end of the header.
func (v *View) outsideFolds(offset int, forward bool) int {
	if len(v.folds) == 0 {
		return offset
	}
	line := v.Text().LineOf(offset)
	header, below := v.folds.shown(line), v.folds.below(line)
	switch {
	case header == line:
		return offset
	case forward && below < v.Text().Lines():
		return v.Text().LineStart(below)
	}
	return v.Text().Line(header).End
}

// uncoverCursors unfolds the blocks that hide a cursor.
func (v *View) uncoverCursors() {
	if len(v.folds) == 0 {
		return
	}
	for _, s := range v.All() {
		v.folds.uncover(v.Text().LineOf(s.Head))
	}
}

// outliner returns what finds a view's blocks. If the text is too large, it says so and reports false.
func (m *Model) outliner(v *View) (edit.Outliner, bool) {
	if v.Text().Len() > maxFoldBytes {
		m.Notify("Only files of up to %d MiB can be folded", maxFoldBytes>>20)
		return edit.Outliner{}, false
	}
	return edit.Outliner{Text: v.Text(), Markdown: v.doc.syntax.language.Name == "Markdown", Quoted: v.doc.quoted}, true
}

// toggleFold unfolds the block on the cursor's line, or else folds the block that the line starts or is in.
func (m *Model) toggleFold(v *View) {
	line := v.Text().LineOf(v.cursor())
	if i, folded := v.folds.at(line); folded {
		v.folds = slices.Delete(v.folds, i, i+1)
		return
	}
	outliner, ok := m.outliner(v)
	if !ok {
		return
	}
	block, ok := outliner.Around(line)
	if !ok {
		m.Notify("There is no block to fold here")
		return
	}
	v.folds = slices.DeleteFunc(v.folds, func(f edit.Block) bool { return f.Header <= block.Last && f.Last >= block.Header })
	i, _ := v.folds.at(block.Header)
	v.folds = slices.Insert(v.folds, i, block)
	m.leaveFolds(v)
}

func (m *Model) toggleAllFolds(v *View) {
	if len(v.folds) > 0 {
		v.folds = nil
		m.reveal(true)
		return
	}
	outliner, ok := m.outliner(v)
	if !ok {
		return
	}
	v.folds = outliner.Outermost()
	if len(v.folds) == 0 {
		m.Notify("There is no block to fold in this file")
	}
	m.leaveFolds(v)
}

// leaveFolds moves the cursor out of a block that has just been folded, and fills the rows that this has emptied.
func (m *Model) leaveFolds(v *View) {
	v.moveTo(v.outsideFolds(v.cursor(), false))
	v.goal = noGoal
	if bottom, full := m.step(v, v.top, m.textHeight()-1); !full {
		v.top, _ = m.step(v, bottom, 1-m.textHeight())
	}
	m.reveal(true)
}

// withFoldLabel adds to the last row of a folded header the number of lines that it hides, if there is room.
func (m *Model) withFoldLabel(v *View, p rowPos, row string) string {
	i, folded := v.folds.at(p.line)
	if !folded {
		return row
	}
	end, column := m.locate(v, v.Text().Line(p.line).End)
	x := m.gutterWidth(v) + max(column-v.left, 0) + 1
	if end != p || x >= m.Width {
		return row
	}
	label := " ⋯ " + pane.Plural(v.folds[i].Last-p.line, "line") + " "
	rows := []string{row}
	m.Theme.Overlay(rows, []string{m.Theme.Muted.Over(m.Theme.Popup).Render(m.Theme.Fit(label, min(m.Theme.Width(label), m.Width-x)))}, x, 0)
	return rows[0]
}
