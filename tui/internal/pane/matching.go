package pane

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"
)

// matching returns the items that hold the text: at the start of a word, the
// sooner the better; then word by word in any order; then inside a word. If
// there are none, it returns those that hold its letters.
func matching(items []Item, text string) []Item {
	const wordStart = `(?:^|[^\pL\pN])`
	pattern := func(lead, text string) *regexp.Regexp {
		return regexp.MustCompile("(?i)" + lead + "(" + regexp.QuoteMeta(strings.ToValidUTF8(text, "")) + ")")
	}
	var words []*regexp.Regexp
	for word := range strings.FieldsSeq(text) {
		words = append(words, pattern(wordStart, word))
	}
	ways := [][]*regexp.Regexp{{pattern(wordStart, text)}, words, {pattern("", text)}}
	found := make([][]Item, len(ways))
	labels := make([]string, len(items))
	for i, item := range items {
		labels[i] = item.Label
		for way, patterns := range ways {
			if item.holds(patterns) {
				found[way] = append(found[way], item)
				break
			}
		}
	}
	slices.SortStableFunc(found[0], func(a, b Item) int { return slices.Compare(a.matched, b.matched) })
	shown := slices.Concat(found...)
	if len(shown) == 0 {
		for _, match := range fuzzy.Find(text, labels) {
			item := items[match.Index]
			item.matched = match.MatchedIndexes
			shown = append(shown, item)
		}
	}
	return shown
}

// holds reports whether each pattern matches, and notes where their groups do.
// The keywords count from beyond any label, so a match in them ranks last.
func (item *Item) holds(patterns []*regexp.Regexp) bool {
	const beyond = 1 << 20
	item.matched = nil
	for _, p := range patterns {
		at := p.FindStringSubmatchIndex(item.Label)
		if at == nil && p.MatchString(item.Keywords) {
			item.matched = append(item.matched, beyond)
			continue
		}
		if at == nil {
			return false
		}
		for i := at[2]; i < at[3]; i++ {
			item.matched = append(item.matched, i)
		}
	}
	return true
}
