package web

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"kazma/core/difflayout"
	"kazma/core/ide"
	"kazma/core/patch"
)

// row is one row of a file in a review.
type row struct {
	// Kind is "context", "added", "removed", "heading" or "fold".
	Kind string `json:"kind"`
	// Old and New are the line's numbers. For a heading or a fold they are those of the first folded line.
	Old int `json:"old,omitempty"`
	New int `json:"new,omitempty"`
	// Hunk counts from 1 in the file, and Index is that of a changed line in its hunk.
	Hunk   int `json:"hunk,omitempty"`
	Index  int `json:"index,omitempty"`
	Folded int `json:"folded,omitempty"`
	// Text is the line in pieces, of which every second one is a changed word. For a heading, it is the definition that the hunk is in.
	Text []string `json:"text,omitempty"`
	// Remark says what the text cannot show, such as a changed line ending.
	Remark string `json:"remark,omitempty"`
	// Moved is the place of the same line at the other end of a move.
	Moved *movedTo `json:"moved,omitempty"`
	// Out says that the user has taken the line back, or left it out of a card.
	Out bool `json:"out,omitempty"`
}

type movedTo struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	// First marks the line that starts the block, and Edited one that was changed on the way.
	First  bool `json:"first,omitempty"`
	Edited bool `json:"edited,omitempty"`
}

func (c *call) reviewRows() (*reply, error) {
	hideWhitespace, badFlag := c.flag("hide_whitespace", false)
	unfolded, badRanges := parseRanges(c.query("unfold"))
	if err := errors.Join(badFlag, badRanges); err != nil {
		return nil, err
	}
	review, at, err := c.reviewFile(fileRef{c.query("path"), c.query("version")})
	if err != nil {
		return staleReply(err)
	}
	options := difflayout.Options{HideWhitespace: hideWhitespace}
	options.Unfolded[difflayout.New] = unfolded
	return okReply(fields{"rows": layOut(review, at, options), "version": review.versions[at]}, nil)
}

// parseRanges reads ranges of lines, such as "1-20,41-60".
func parseRanges(text string) (ranges []difflayout.Range, err error) {
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		var lines difflayout.Range
		if _, err := fmt.Sscanf(part, "%d-%d", &lines.First, &lines.Last); err != nil {
			return nil, fmt.Errorf("unfold has %q; write ranges of lines, such as 1-20,41-60", part)
		}
		ranges = append(ranges, lines)
	}
	return ranges, nil
}

// rowMaker turns the layout of one file into rows.
type rowMaker struct {
	review *openedReview
	at     int
	diff   ide.Diff
	// before is the old text, and starts holds the offset of each of its lines and then its length.
	before []byte
	starts []int
}

func layOut(review *openedReview, at int, options difflayout.Options) []row {
	m := rowMaker{review: review, at: at, diff: drawnDiff(review.shown[at]), starts: []int{0}}
	rows := []row{}
	if len(m.diff.Hunks) == 0 {
		return rows
	}
	m.before, _ = patch.Decode(m.diff.Before)
	for line := range bytes.Lines(m.before) {
		m.starts = append(m.starts, m.starts[len(m.starts)-1]+len(line))
	}
	for _, laid := range difflayout.Rows(m.diff.Hunks, len(m.starts)-1, options) {
		rows = append(rows, m.row(laid))
	}
	return rows
}

func (m rowMaker) row(laid difflayout.Row) row {
	r := row{Kind: "context", Old: laid.Number[difflayout.Old], New: laid.Number[difflayout.New], Hunk: laid.Hunk + 1, Folded: laid.Folded}
	switch {
	case laid.Kind == difflayout.Fold:
		r.Kind = "fold"
	case laid.Kind == difflayout.Heading:
		hunk := m.diff.Hunks[laid.Hunk]
		r.Kind = "heading"
		r.Text = []string{ide.Portable(difflayout.Enclosing(m.before[:m.starts[hunk.OldStart-1]], hunk))}
	case laid.Kind == difflayout.Changed:
		return m.changedRow(laid)
	case laid.Hunk >= 0:
		r.Text = pieces(m.diff.Hunks[laid.Hunk].Lines[laid.Index[difflayout.New]].Text, "")
	default:
		r.Text = pieces(string(m.before[m.starts[r.Old-1]:m.starts[r.Old]]), "")
	}
	return r
}

func (m rowMaker) changedRow(laid difflayout.Row) row {
	side, r := difflayout.Old, row{Kind: "removed", Old: laid.Number[difflayout.Old]}
	if laid.Has[difflayout.New] {
		side, r = difflayout.New, row{Kind: "added", New: laid.Number[difflayout.New]}
	}
	r.Hunk = laid.Hunk + 1
	r.Index = laid.Index[side]
	file, lines := m.review.shown[m.at], m.diff.Hunks[laid.Hunk].Lines
	_, takenBack := slices.BinarySearch(file.TakenBack[r.Hunk], r.Index)
	r.Out = takenBack || file.Edit == nil && file.IsLineDropped(file.First+laid.Hunk, r.Index)
	text, other := lines[r.Index].Text, ""
	if partner := laid.Index[1-side]; partner >= 0 {
		other = lines[partner].Text
	}
	r.Remark = endingRemark(text, other)
	if moved, found := m.review.moves().At(m.at, side, laid.Number[side]); found {
		other = moved.Other
		r.Moved = &movedTo{Path: m.review.shown[moved.File[1-side]].Path, Line: moved.OtherLine, First: moved.Line[side] == laid.Number[side], Edited: moved.Edited}
	}
	r.Text = pieces(text, other)
	return r
}

// endingRemark names the ending of a line if that is missing, or differs from that of the line that it replaces.
func endingRemark(line, other string) string {
	switch crlf := strings.HasSuffix(line, "\r\n"); {
	case !strings.HasSuffix(line, "\n"):
		return "no newline at the end"
	case !strings.HasSuffix(other, "\n") || crlf == strings.HasSuffix(other, "\r\n"):
		return ""
	case crlf:
		return "CRLF"
	}
	return "LF"
}

// pieces cuts a line, without its ending, around the words that another line lacks.
func pieces(line, other string) (all []string) {
	withoutEnding := func(text string) string {
		if rest, found := strings.CutSuffix(text, "\r\n"); found {
			return ide.Portable(rest)
		}
		return ide.Portable(strings.TrimSuffix(text, "\n"))
	}
	line = withoutEnding(line)
	at := 0
	if other != "" {
		for _, span := range difflayout.ChangedWords(line, withoutEnding(other)) {
			// The span of a very long line may start or end inside a character.
			from, to := startOfCharacter(line, span.From), startOfCharacter(line, span.To)
			all = append(all, line[at:from], line[from:to])
			at = to
		}
	}
	return append(all, line[at:])
}

func startOfCharacter(text string, at int) int {
	for at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
