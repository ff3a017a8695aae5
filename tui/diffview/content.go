package diffview

import (
	"strconv"

	"kazma/core/difflayout"
	"kazma/core/patch"
	"kazma/core/terminal"
	"kazma/tui/internal/highlight"
	"kazma/tui/internal/rope"
)

// Change is one file's change.
type Change struct {
	Path          string
	Before, After []byte
	// Hunks are patch.Diff(Before, After).
	Hunks []patch.Hunk
	// Labels follow the path in the file's heading, such as "new file". Notes are lines below the heading.
	Labels, Notes []string
	// FirstHunk is the number shown on Hunks[0]. With 0, hunks are not numbered.
	FirstHunk int
}

// Page is text without line numbers, such as a command's output, below some lines that stand out.
type Page struct {
	Header []string
	Text   string
	// Colours are the styles in which a command printed parts of Text.
	Colours []terminal.Span
}

// Range marks bytes of a line. Line counts from 1; From and To are offsets in the decoded line.
type Range struct{ Line, From, To int }

// Content is something ready to show, in one Model. Making it reads all of its
// files, so do that in the background and not in Update.
type Content struct {
	// sections holds the page, which may be empty, and then one section for each change.
	sections    []*section
	moves       difflayout.Moves
	marks       []Range
	pageColours []terminal.Span
	digits      int // of the highest line number, or 0 if lines have no numbers
}

// version is one side of a file.
type version struct {
	data    []byte
	text    *rope.Text
	colours *highlight.Cache // nil while the file is out of view
}

func newVersion(raw []byte) version {
	var text []byte
	if !patch.IsBinary(raw) {
		text, _ = patch.Decode(raw)
	}
	return version{data: text, text: rope.Share(text)}
}

// lines returns the number of lines, not counting the empty one after a final line ending.
func (v version) lines() int {
	if len(v.data) == 0 || v.data[len(v.data)-1] == '\n' {
		return v.text.Lines() - 1
	}
	return v.text.Lines()
}

// line returns the line with a number from 1, with its ending.
func (v version) line(number int) string {
	return v.text.Slice(v.text.LineStart(number-1), v.text.LineStart(number))
}

// Changes prepares a page, which may be empty, followed by the changes of some files.
func Changes(page Page, changes []Change) *Content {
	hunks := make([][]patch.Hunk, len(changes))
	for i, change := range changes {
		hunks[i] = change.Hunks
	}
	c := ChangesWithoutMoves(page, changes)
	c.moves = difflayout.FindMoves(hunks)
	return c
}

// ChangesWithoutMoves is Changes without the search for moved code, which takes most of its time.
func ChangesWithoutMoves(page Page, changes []Change) *Content {
	text := []byte(page.Text)
	top := &section{file: -1, Change: Change{Notes: page.Header}, versions: [2]version{newVersion(nil), {data: text, text: rope.Share(text)}}}
	c := &Content{sections: []*section{top}, pageColours: page.Colours}
	for i, change := range changes {
		s := &section{file: i, Change: change, versions: [2]version{newVersion(change.Before), newVersion(change.After)}}
		for _, hunk := range change.Hunks {
			added, removed := hunk.Counts()
			s.added += added
			s.removed += removed
		}
		c.add(s)
	}
	return c
}

func (c *Content) add(s *section) {
	c.sections = append(c.sections, s)
	for _, v := range s.versions {
		c.digits = max(c.digits, len(strconv.Itoa(v.text.Lines())), 3)
	}
}

// Text prepares a page on its own.
func Text(text string, header ...string) *Content {
	return Changes(Page{Header: header, Text: text}, nil)
}

// File prepares a file with some ranges marked. It opens at the first of them.
func File(path string, data []byte, marks ...Range) *Content {
	s := &section{file: -1, Change: Change{Path: path}, versions: [2]version{newVersion(nil), newVersion(data)}}
	if patch.IsBinary(data) {
		s.Notes = []string{"binary file"}
	}
	c := &Content{marks: marks}
	c.add(s)
	return c
}

func (c *Content) hasChanges() bool { return len(c.sections) > 1 }
