package finder

import (
	"cmp"
	"slices"
	"strings"

	"kazma/index"
	"kazma/index/regex"
	"kazma/tui/internal/pane"
)

// sortedByFile orders places as a search orders its hits.
func sortedByFile(found []pane.Place) []pane.Place {
	return slices.SortedStableFunc(slices.Values(found), func(a, b pane.Place) int {
		return cmp.Or(cmp.Compare(index.TextRank(a.Path), index.TextRank(b.Path)), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
}

// placeHits makes a hit of each place. If name is not empty, it is highlighted wherever it is a whole word.
func placeHits(found []pane.Place, name string) []hit {
	word, err := regex.Compile(name, regex.Options{Literal: true, Word: true})
	hits := make([]hit, len(found))
	for i, place := range found {
		hits[i] = hit{Location: place.Location, name: name, text: place.Text, source: place.Source, grouped: true}
		if name == "" || err != nil {
			continue
		}
		for _, match := range word.FindAll([]byte(place.Text), -1) {
			hits[i].ranges = append(hits[i].ranges, [2]int(match))
		}
	}
	return hits
}

// narrow returns the hits that have each typed word in their text or path, ignoring case.
func narrow(hits []hit, typed string) []hit {
	words := strings.Fields(strings.ToLower(typed))
	return slices.DeleteFunc(slices.Clone(hits), func(h hit) bool {
		text := strings.ToLower(h.Path + " " + h.text)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
}
