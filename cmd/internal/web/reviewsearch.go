package web

import (
	"slices"
	"strings"

	"kazma/core/difflayout"
	"kazma/core/ide"
	"kazma/core/patch"
)

// foundLine is a line of a review that holds the text of a search.
type foundLine struct {
	Path string `json:"path"`
	Old  int    `json:"old,omitempty"`
	New  int    `json:"new,omitempty"`
	Text string `json:"text"`
}

func (c *call) searchReview() (*reply, error) {
	limit, err := c.limit()
	if err != nil {
		return nil, err
	}
	if c.query("q") == "" {
		return nil, missingField("q")
	}
	review, err := c.currentReview()
	if err != nil {
		return nil, err
	}
	lines, more, err := firstOf(limit, func(limit int) ([]foundLine, error) { return review.search(c.query("q"), limit), nil })
	return okReply(fields{"lines": nonNil(lines), "more": more}, err)
}

// search returns the lines of the hunks that hold a text in any case. A limit of 0 returns all of them.
func (r *openedReview) search(text string, limit int) (found []foundLine) {
	text = strings.ToLower(text)
	holdsText := func(line string) bool { return strings.Contains(strings.ToLower(line), text) }
	hasMatch := func(hunk patch.Hunk) bool {
		return slices.ContainsFunc(hunk.Lines, func(line patch.Line) bool { return holdsText(ide.Portable(line.Text)) })
	}
	for at, file := range r.shown {
		if !slices.ContainsFunc(drawnDiff(file).Hunks, hasMatch) {
			continue
		}
		for _, row := range layOut(r, at, difflayout.Options{}) {
			line := strings.Join(row.Text, "")
			if row.Kind == "heading" || !holdsText(line) {
				continue
			}
			found = append(found, foundLine{Path: file.Path, Old: row.Old, New: row.New, Text: line})
			if len(found) == limit {
				return found
			}
		}
	}
	return found
}
