package review

import (
	"fmt"
	"slices"
	"strings"
)

// Forecast is what accepting a card would meet in the workspace as it is now.
type Forecast struct {
	// Merged are the files that changed while the card waited, and take it all the same.
	Merged []string `json:"merged,omitempty"`
	// Conflicts say, a file each, why the card would be refused.
	Conflicts []string `json:"conflicts,omitempty"`
	// Problems are the syntax errors that the chosen hunks would bring.
	Problems []string `json:"problems,omitempty"`
}

// Finding is one line of a forecast.
type Finding struct {
	// Blocks says that accepting the card would be refused. Other findings are warnings.
	Blocks bool   `json:"blocks,omitempty"`
	Text   string `json:"text"`
}

// Findings words the forecast, the worst first. With a limit above 0, each of its lists is cut to that many items.
func (f Forecast) Findings(limit int) []Finding {
	var findings []Finding
	for _, conflict := range shorten(f.Conflicts, limit, "conflicts") {
		findings = append(findings, Finding{Blocks: true, Text: "Would be refused: " + conflict})
	}
	for _, problem := range shorten(f.Problems, limit, "files get a syntax error") {
		findings = append(findings, Finding{Text: problem})
	}
	if len(f.Merged) > 0 {
		findings = append(findings, Finding{Text: "Will be merged with later edits to " + strings.Join(shorten(f.Merged, limit, "files"), ", ")})
	}
	return findings
}

// shorten cuts a list to limit items, the last of which counts the rest.
func shorten(items []string, limit int, what string) []string {
	if limit <= 0 || len(items) <= limit {
		return items
	}
	return append(slices.Clone(items[:limit-1]), fmt.Sprintf("%d more %s", len(items)-limit+1, what))
}
