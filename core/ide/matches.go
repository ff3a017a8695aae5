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
	// Found is the bytes of Text that match first. For a definition they are its name.
	Found [2]int `json:"-"`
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
	query.Listing = new(index.Listing)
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
			if !give(definitionMatch(s)) {
				return true, nil
			}
		}
	}
	if wanted != Definitions {
		err = s.Text(ctx, query, func(hit index.Hit) bool {
			return defined[place{hit.Path, hit.Line}] || give(textMatch(hit))
		})
	}
	return more, err
}

func definitionMatch(s index.Symbol) Match {
	match := Match{Path: s.Path, Line: s.Line, Column: s.Column, Text: s.Signature, Kind: s.Kind, Name: s.Name, Container: s.Container, Signature: s.Signature}
	if at := strings.Index(s.Signature, s.Name); at >= 0 {
		match.Found = [2]int{at, at + len(s.Name)}
	}
	return match
}

func textMatch(hit index.Hit) Match {
	match := Match{Path: hit.Path, Line: hit.Line, Column: hit.Column, Text: hit.Text, Kind: "text"}
	if len(hit.Ranges) > 0 {
		match.Found = hit.Ranges[0]
	}
	return match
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
		for _, letter := range index.Unqualified(query.Pattern) {
			if _, after, found := strings.Cut(rest, string(letter)); found {
				rest = after
			} else if letter != ' ' {
				return true
			}
		}
		return false
	}), err
}
