package finder

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"kazma/core/ide"
	"kazma/index"
	"kazma/index/fuzzy"
	"kazma/tui/internal/pane"
)

// findFiles puts the open files first while nothing is typed.
func findFiles(ctx context.Context, w *ide.Workspace, typed string, open []string) (hits []hit, err error) {
	line := 0
	if name, number, ok := strings.Cut(typed, ":"); ok {
		if n, err := strconv.Atoi(number); err == nil || number == "" {
			typed = name
			line = max(n, 0)
		}
	}
	if typed != "" {
		open = nil
	}
	for _, name := range open {
		hits = append(hits, hit{Location: pane.Location{Path: name, Line: line}, text: name})
	}
	matches, _, err := w.Search.Files(ctx, typed, maxFiles)
	for _, match := range matches {
		if !slices.Contains(open, match.Path) {
			hits = append(hits, hit{Location: pane.Location{Path: match.Path, Line: line}, text: match.Path, ranges: letters(match.Matched)})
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
func findCode(ctx context.Context, w *ide.Workspace, q index.Query, definitions bool, batches chan<- batch) (hits []hit, err error) {
	if q.Pattern == "" {
		return nil, nil
	}
	if definitions {
		named := q
		named.Fuzzy = q.IgnoreCase && !q.Regex
		named.Partial = true
		named.Limit = maxDefinitions
		symbols, err := w.Search.Symbols(ctx, named)
		if err != nil && !errors.Is(err, ide.ErrIndexOff) {
			return nil, err
		}
		for _, s := range symbols {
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
			batches <- batch{hits: hits}
			hits = nil
			sent = time.Now()
		}
	}
	send()
	q.Limit = maxLines
	err = w.Search.Text(ctx, q, func(h index.Hit) bool {
		hits = append(hits, hit{Location: pane.Location{Path: h.Path, Line: h.Line, Column: h.Column}, text: h.Text, ranges: h.Ranges, line: true})
		send()
		return true
	})
	return hits, err
}
