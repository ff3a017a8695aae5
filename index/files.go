package index

import (
	"context"
	"path"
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

// FindFiles ranks the files whose paths hold the query's letters in order,
// ignoring case, accents and spaces. A match in the name beats one in the folders.
func (x *Index) FindFiles(ctx context.Context, query string, limit int) ([]FileMatch, error) {
	files, err := x.refresh(ctx)
	if err != nil {
		return nil, err
	}
	query = strings.TrimPrefix(strings.TrimSpace(query), "./")
	matcher := fuzzy.New(query, " ")
	letters := fuzzy.Letters(query)
	best := newTopCandidates(limit)
	for i, f := range files {
		if f.letters&letters != letters {
			continue
		}
		consider := func(tier, cost, from int) {
			best.add(candidate{rankOf(tier, cost, int(f.role), len(f.path)), int32(i), int32(from)})
		}
		if query == "" {
			consider(strings.Count(f.path, "/"), 0, 0)
			continue
		}
		from := strings.LastIndexByte(f.path, '/') + 1
		name := f.path[from:]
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
			whole, wholeCost := matcher.Match(f.path)
			switch behind := 2 * int(f.role); {
			case grade == fuzzy.Scattered && (whole == fuzzy.Scattered || cost <= wholeCost):
				consider(3, cost+behind, from)
			case whole < fuzzy.Scattered:
				consider(3, wholeCost+int(whole)+behind, 0)
			case whole == fuzzy.Scattered:
				consider(4, wholeCost, 0)
			}
		}
	}
	var matches []FileMatch
	for _, c := range best.best() {
		m := FileMatch{Path: files[c.file].path}
		matcher.Match(m.Path[c.at:])
		m.Matched = matcher.Offsets()
		for i := range m.Matched {
			m.Matched[i] += int(c.at)
		}
		matches = append(matches, m)
	}
	return matches, nil
}
