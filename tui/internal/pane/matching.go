package pane

import (
	"slices"
	"strings"

	"kazma/index/fuzzy"
)

// keywordOffset is recorded for a match in an item's keywords. It lies past the
// end of any label, so such a match highlights nothing and sorts last.
const keywordOffset = 1 << 20

// filterItems returns the items that match the typed text, in three groups:
//
//  1. those that have the whole text at the start of a word, earliest match first
//  2. those that have each typed word at the start of a word, in any order
//  3. those that have the whole text inside a word
//
// If all three are empty, it returns the items whose labels the text abbreviates.
func filterItems(items []Item, text string) []Item {
	whole := []*fuzzy.Matcher{fuzzy.New(text, "")}
	var words []*fuzzy.Matcher
	for word := range strings.FieldsSeq(text) {
		words = append(words, fuzzy.New(word, ""))
	}
	var atWordStart, byWords, insideWord []Item
	for _, item := range items {
		switch {
		case item.match(whole, fuzzy.Words):
			atWordStart = append(atWordStart, item)
		case item.match(words, fuzzy.Words):
			byWords = append(byWords, item)
		case item.match(whole, fuzzy.Substring):
			insideWord = append(insideWord, item)
		}
	}
	slices.SortStableFunc(atWordStart, func(a, b Item) int { return slices.Compare(a.matched, b.matched) })
	if shown := slices.Concat(atWordStart, byWords, insideWord); len(shown) > 0 {
		return shown
	}
	return rankByLetters(items, text)
}

func rankByLetters(items []Item, text string) (ranked []Item) {
	labels := make([]string, len(items))
	for i, item := range items {
		labels[i] = item.Label
	}
	for _, result := range fuzzy.Rank(text, labels) {
		item := items[result.Index]
		item.matched = result.Offsets
		if abbreviates(item.Label, result) {
			ranked = append(ranked, item)
		}
	}
	return ranked
}

// abbreviates reports whether matched letters lie within one word of a label, or start words that
// follow each other with at most one left out. A long label has the letters of almost any
// word somewhere, so a looser match would offer something that the user did not ask for.
func abbreviates(label string, result fuzzy.Result) bool {
	skipped := 0
	for i := 1; i < len(result.Offsets); i++ {
		spaces := strings.Count(label[result.Offsets[i-1]:result.Offsets[i]], " ")
		if spaces > 0 && result.Grade != fuzzy.Words {
			return false
		}
		skipped += max(spaces-1, 0)
	}
	return skipped <= 1
}

// match reports whether every matcher finds its text in the item's label or
// keywords, with the given grade or a better one. It records where in item.matched.
func (item *Item) match(matchers []*fuzzy.Matcher, worst fuzzy.Grade) bool {
	item.matched = nil
	for _, matcher := range matchers {
		switch {
		case matcher.MatchRun(item.Label) <= worst:
			item.matched = append(item.matched, matcher.Offsets()...)
		case matcher.MatchRun(item.Keywords) <= worst:
			item.matched = append(item.matched, keywordOffset)
		default:
			return false
		}
	}
	return true
}
