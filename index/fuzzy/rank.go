package fuzzy

import (
	"cmp"
	"slices"
)

// Result is a text that matches a query.
type Result struct {
	// Index is the text's position in the list that was ranked.
	Index int
	// Offsets are the byte offsets of the matched letters in the text.
	Offsets []int

	// Grade is the kind of match.
	Grade Grade
	cost  int
}

// Rank returns the texts that match query, the best first. Among equally good
// matches the shorter text comes first, and then the earlier one. Spaces in the
// query are ignored. An empty query matches every text and keeps their order.
func Rank(query string, texts []string) []Result {
	matcher := New(query, " ")
	var results []Result
	for i, text := range texts {
		if grade, cost := matcher.Match(text); grade != None {
			results = append(results, Result{Index: i, Offsets: matcher.Offsets(), Grade: grade, cost: cost})
		}
	}
	if len(matcher.query) == 0 {
		return results
	}
	slices.SortStableFunc(results, func(a, b Result) int {
		return cmp.Or(cmp.Compare(a.Grade, b.Grade), cmp.Compare(a.cost, b.cost), cmp.Compare(len(texts[a.Index]), len(texts[b.Index])))
	})
	return results
}
