package index

import (
	"context"
	"path"
	"slices"
	"strings"

	"kazma/index/fuzzy"
)

// Files lists the regular files that a search would open, binary ones too, in order.
func (x *Index) Files(ctx context.Context) ([]string, error) {
	files, err := x.refresh(ctx)
	return pathsOf(files), err
}

// FileMatch is a file whose path matches what was typed.
type FileMatch struct {
	Path string
	// Matched has the byte offset in Path of each matched character.
	Matched []int
}

// FindFiles ranks the files whose paths hold the query's letters in order, or each of its words in any
// order. It ignores case, accents and spaces. A match in the name beats one in the folders.
func (x *Index) FindFiles(ctx context.Context, query string, limit int) ([]FileMatch, error) {
	files, err := x.refresh(ctx)
	if err != nil {
		return nil, err
	}
	query = strings.TrimPrefix(strings.TrimSpace(query), "./")
	matcher := fuzzy.New(query, " ")
	words := newPathWords(query)
	letters := fuzzy.Letters(query)
	best := newTopCandidates(limit)
	for i, f := range files {
		if f.letters != 0 && f.letters&letters != letters {
			continue
		}
		consider := func(tier, cost, from int) {
			best.add(candidate{rankOf(tier, cost, int(f.role()), len(f.Path)), int32(i), int32(from)})
		}
		if query == "" {
			consider(strings.Count(f.Path, "/"), 0, 0)
			continue
		}
		from := strings.LastIndexByte(f.Path, '/') + 1
		name := f.Path[from:]
		grade, cost := matcher.Match(name)
		switch {
		case grade == fuzzy.Words && (strings.EqualFold(name, query) || strings.EqualFold(strings.TrimSuffix(name, path.Ext(name)), query)):
			consider(0, 0, from)
		case grade < fuzzy.Scattered:
			consider(1+int(grade), cost, from)
		case rankOf(3, 0, 0, 0) < best.cutoff:
			// A long path has words that start with almost any letters. So a match on the path
			// competes by cost with a scattered match on the name, and test files get a
			// penalty.
			whole, wholeCost := matcher.Match(f.Path)
			byWords, wordsCost := words.match(f.Path, nil)
			switch behind := 2 * int(f.role()); {
			case byWords < fuzzy.Scattered && whole >= fuzzy.Scattered:
				consider(3, wordsCost+behind, matchedByWords)
			case grade == fuzzy.Scattered && (whole == fuzzy.Scattered || cost <= wholeCost):
				consider(3, cost+behind, from)
			case whole < fuzzy.Scattered:
				consider(3, wholeCost+int(whole)+behind, 0)
			case whole == fuzzy.Scattered:
				consider(4, wholeCost, 0)
			case byWords == fuzzy.Scattered:
				consider(5, wordsCost, matchedByWords)
			}
		}
	}
	var matches []FileMatch
	for _, c := range best.best() {
		m := FileMatch{Path: files[c.file].Path}
		if c.at == matchedByWords {
			words.match(m.Path, &m.Matched)
			slices.Sort(m.Matched)
			m.Matched = slices.Compact(m.Matched)
		} else {
			matcher.Match(m.Path[c.at:])
			m.Matched = appendOffsets(nil, matcher, int(c.at))
		}
		matches = append(matches, m)
	}
	return matches, nil
}

// matchedByWords takes the place of a candidate's offset if its path matched word by word.
const matchedByWords = -1

// pathWords matches each word of a query on its own. It is empty for a query of one word.
type pathWords []*fuzzy.Matcher

func newPathWords(query string) (words pathWords) {
	if fields := strings.Fields(query); len(fields) > 1 {
		for _, word := range fields {
			words = append(words, fuzzy.New(word, ""))
		}
	}
	return words
}

// match returns the worst grade that a word has in a path, and the sum of the costs.
// If offsets is not nil, it appends the offsets of the matched letters to it.
func (words pathWords) match(name string, offsets *[]int) (worst fuzzy.Grade, total int) {
	if len(words) == 0 {
		return fuzzy.None, 0
	}
	base := strings.LastIndexByte(name, '/') + 1
	for _, word := range words {
		from := base
		grade, cost := word.Match(name[from:])
		if grade >= fuzzy.Scattered {
			from = 0
			grade, cost = word.Match(name)
			cost++
		}
		if grade == fuzzy.None {
			return fuzzy.None, 0
		}
		if offsets != nil {
			*offsets = appendOffsets(*offsets, word, from)
		}
		worst = max(worst, grade)
		total += cost + int(grade)
	}
	return worst, total
}

// appendOffsets appends the offsets of a matcher's last match, in a text that it read from an offset on.
func appendOffsets(offsets []int, matcher *fuzzy.Matcher, from int) []int {
	for _, at := range matcher.Offsets() {
		offsets = append(offsets, from+at)
	}
	return offsets
}
