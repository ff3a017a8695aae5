package viewer

import (
	"strings"

	"kazma/core/ide"
	"kazma/core/review"
	"kazma/tui/diffview"
)

// Card prepares a card for drawing. Its sections of text make one page, with the warnings on top, and its diffs follow.
func Card(card ide.Detail) Changes {
	var paragraphs []string
	if card.Plan.HasHunks() {
		paragraphs = append(paragraphs, card.Summary)
	}
	var diffs []ide.Diff
	for _, section := range card.Sections() {
		diffs = append(diffs, section.Diffs...)
		text := strings.TrimSuffix(section.Text, "\n")
		switch {
		case text == "" || section.Kind == review.Warning:
		case section.Kind == review.Command:
			paragraphs = append(paragraphs, "$ "+text)
		default:
			paragraphs = append(paragraphs, text)
		}
	}
	if card.Title() == "" {
		return Prepare("", nil, diffs)
	}
	return Prepare(card.Title(), diffview.Text(strings.Join(paragraphs, "\n\n"), card.Warnings...), diffs)
}
