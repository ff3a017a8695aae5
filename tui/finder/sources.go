package finder

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"kazma/core/ide"
	"kazma/core/place"
	"kazma/index"
	"kazma/index/fuzzy"
	"kazma/index/regex"
	"kazma/tui/internal/pane"
)

// findFiles puts the open files first while no path is typed, so that ":12" goes to a line of the first of them.
func findFiles(ctx context.Context, w *ide.Workspace, typed string, open []string) (hits []hit, err error) {
	found, err := w.Search.Locate(ctx, typed, maxFiles)
	add := func(path string, matched []int) {
		hits = append(hits, hit{Location: pane.Location{Path: path, Line: found.Line, Column: found.Column}, text: path, ranges: letters(matched)})
	}
	if place.Typed(typed)[0].Path != "" {
		open = nil
	}
	for _, name := range open {
		add(name, nil)
	}
	for _, match := range found.Files {
		if !slices.Contains(open, match.Path) {
			add(match.Path, match.Matched)
		}
	}
	return hits, err
}

func letters(offsets []int) (ranges [][2]int) {
	for _, at := range offsets {
		ranges = append(ranges, [2]int{at, at + 1})
	}
	return ranges
}

func definition(s index.Symbol, typed string) hit {
	h := hit{Location: pane.Location{Path: s.Path, Line: s.Line, Column: s.Column}, kind: s.Kind, name: s.Name, text: s.Name}
	if s.Container != "" {
		h.text = s.Container + "." + s.Name
	}
	if at := strings.LastIndex(strings.ToLower(h.text), strings.ToLower(typed)); at >= 0 {
		h.ranges = [][2]int{{at, at + len(typed)}}
	} else if matches := fuzzy.Rank(typed, []string{h.text}); len(matches) > 0 {
		h.ranges = letters(matches[0].Offsets)
	}
	return h
}

func outline(file source, typed string) (hits []hit) {
	symbols := index.Outline(file.path, file.text)
	names := make([]string, len(symbols))
	for i := range symbols {
		symbols[i].Path = file.path
		hits = append(hits, definition(symbols[i], typed))
		names[i] = hits[i].text
	}
	var ranked []hit
	for _, match := range fuzzy.Rank(typed, names) {
		ranked = append(ranked, hits[match.Index])
	}
	return ranked
}

// findCode sends the definitions and then the lines as they are found, and returns the last of them.
func findCode(ctx context.Context, w *ide.Workspace, q index.Query, definitions bool, deliver func(batch)) (hits []hit, err error) {
	if q.Pattern == "" {
		return nil, nil
	}
	if definitions {
		named := q
		named.Fuzzy = q.IgnoreCase && !q.Regex && !q.Word
		named.Partial = true
		named.Limit = maxDefinitions
		symbols, err := w.Search.Symbols(ctx, named)
		if err != nil && !errors.Is(err, ide.ErrIndexOff) {
			return nil, err
		}
		for _, s := range withUnsavedDefinitions(symbols, q) {
			hits = append(hits, definition(s, q.Pattern))
		}
		// If a name matches exactly, drop the names that match only as scattered
		// letters. They would push its uses down the list.
		if typed := strings.ToLower(q.Pattern); slices.ContainsFunc(hits, func(h hit) bool { return strings.ToLower(h.name) == typed }) {
			hits = slices.DeleteFunc(hits, func(h hit) bool { return !strings.Contains(strings.ToLower(h.text), typed) })
		}
	}
	var sent time.Time
	send := func() {
		if len(hits) > 0 && time.Since(sent) > batchTime {
			deliver(batch{hits: hits})
			hits = nil
			sent = time.Now()
		}
	}
	send()
	q.Limit = maxLines
	err = w.Search.Text(ctx, q, func(h index.Hit) bool {
		hits = append(hits, hit{Location: pane.Location{Path: h.Path, Line: h.Line, Column: h.Column}, text: h.Text, ranges: h.Ranges, line: true, grouped: true})
		send()
		return true
	})
	return hits, err
}

// withUnsavedDefinitions corrects the definitions that the index found, by those in unsaved text. One that
// has moved gets its new place, and one that is gone is dropped. A new one is added if its
// name contains the query and the search covers the whole workspace.
func withUnsavedDefinitions(symbols []index.Symbol, q index.Query) []index.Symbol {
	pattern, err := regex.Compile(q.Pattern, q.Options())
	if err != nil {
		return symbols
	}
	for _, path := range slices.Sorted(maps.Keys(q.Unsaved)) {
		if len(q.Unsaved[path]) > maxRelocateBytes {
			continue
		}
		current := index.Outline(path, q.Unsaved[path])
		for i := range current {
			current[i].Path = path
		}
		var corrected []index.Symbol
		for _, s := range symbols {
			at := slices.IndexFunc(current, func(c index.Symbol) bool { return c.Name == s.Name && c.Container == s.Container })
			if s.Path != path {
				corrected = append(corrected, s)
			} else if at >= 0 {
				corrected = append(corrected, current[at])
				current = slices.Delete(current, at, at+1)
			}
		}
		added := slices.DeleteFunc(current, func(s index.Symbol) bool {
			return q.Path != "" || q.Glob != "" || pattern.FindAll([]byte(s.Name), 1) == nil
		})
		symbols = append(corrected, added...)
	}
	return symbols[:min(len(symbols), maxDefinitions)]
}
