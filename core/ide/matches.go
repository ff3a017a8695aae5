package ide

import (
	"context"
	"slices"
	"strings"

	"kazma/index"
)

// Match is a definition or a line of text.
type Match struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Text is the line, or the signature of a definition.
	Text string `json:"text"`
	// Kind is "text", or the kind of definition, which has the other fields too.
	Kind      string `json:"kind"`
	Name      string `json:"name,omitempty"`
	Container string `json:"container,omitempty"`
	Signature string `json:"signature,omitempty"`
}

// MatchKinds says which kinds of match Matches gives.
type MatchKinds int

// With Both, a definition matches if its name starts with the query. Definitions alone also gives
// looser matches, and needs the index.
const (
	Both MatchKinds = iota
	Definitions
	Lines
)

// Matches calls each for the definitions and then for the other lines that match, up to query.Limit in
// all. It reports whether there were more.
func (s Search) Matches(ctx context.Context, query index.Query, wanted MatchKinds, each func(Match)) (more bool, err error) {
	limit, given := query.Limit, 0
	give := func(m Match) bool {
		more = limit > 0 && given == limit
		if !more {
			given++
			each(m)
		}
		return !more
	}
	query.Limit = 0
	type place struct {
		path string
		line int
	}
	defined := map[place]bool{}
	if wanted == Definitions || wanted == Both && s.config.Index.Enabled {
		symbols, err := s.definitions(ctx, query, wanted == Definitions && !query.Regex)
		if err != nil {
			return false, err
		}
		for _, s := range symbols {
			defined[place{s.Path, s.Line}] = true
			if !give(Match{s.Path, s.Line, s.Column, s.Signature, s.Kind, s.Name, s.Container, s.Signature}) {
				return true, nil
			}
		}
	}
	if wanted != Definitions {
		err = s.Text(ctx, query, func(hit index.Hit) bool {
			return defined[place{hit.Path, hit.Line}] || give(Match{Path: hit.Path, Line: hit.Line, Column: hit.Column, Text: hit.Text, Kind: "text"})
		})
	}
	return more, err
}

// definitions keeps a loose search to the query's own case, unless it ignores case.
func (s Search) definitions(ctx context.Context, query index.Query, loose bool) ([]index.Symbol, error) {
	query.Fuzzy = loose
	symbols, err := s.Symbols(ctx, query)
	if !loose || query.IgnoreCase {
		return symbols, err
	}
	return slices.DeleteFunc(symbols, func(s index.Symbol) bool {
		rest := s.Name
		for _, letter := range query.Pattern[strings.LastIndexAny(query.Pattern, `.:#>\`)+1:] {
			if _, after, found := strings.Cut(rest, string(letter)); found {
				rest = after
			} else if letter != ' ' {
				return true
			}
		}
		return false
	}), err
}
