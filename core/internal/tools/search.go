package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"kazma/index"
	"kazma/index/typed"
)

const defaultHits = 100

type fileSearchArgs struct {
	Pattern string `json:"pattern" jsonschema:"RE2; (?i) ignores case"`
	Path    string `json:"path,omitempty"`
	Glob    string `json:"glob,omitempty" jsonschema:"such as src/**/*.ts"`
	Limit   *int   `json:"limit,omitempty" jsonschema:"default 100; 0 for all"`
}

func fileSearch(ctx context.Context, c *call, args fileSearchArgs) (string, error) {
	query, err := c.query(args.Pattern, args.Path, args.Limit)
	if err != nil {
		return "", err
	}
	query.Regex = true
	query.Glob = args.Glob
	hits, err := c.hits(ctx, query)
	// A pattern that is not a valid regular expression is searched for literally, since code is full of
	// brackets.
	var malformed *index.QueryError
	if errors.As(err, &malformed) {
		query.Regex = false
		if literal, _ := c.hits(ctx, query); literal != "" {
			return "[The pattern is no valid expression, so it was searched for as plain text.]\n" + literal, nil
		}
	}
	if hits == "" && err == nil {
		hits = c.hitsInOtherSpellings(ctx, query)
	}
	return cmp.Or(hits, "No matches."), err
}

// hitsInOtherSpellings searches for the pattern with no-break spaces or decomposed accents, which a
// model cannot tell from the usual ones. It returns "" if that is the same pattern, or finds nothing.
func (c *call) hitsInOtherSpellings(ctx context.Context, query index.Query) string {
	if !query.Regex {
		query.Pattern = regexp.QuoteMeta(query.Pattern)
		query.Regex = true
	}
	if strings.Contains(query.Pattern, "[") && !strings.Contains(query.Pattern, `\[`) {
		return "" // inside a class, an alternative would mean something else
	}
	var pattern strings.Builder
	for _, r := range typed.Form(query.Pattern) {
		switch decomposed := norm.NFD.String(string(r)); {
		case r == ' ':
			pattern.WriteString("[ " + typed.NoBreakSpaces + "]")
		case decomposed != string(r):
			fmt.Fprintf(&pattern, "(?:%c|%s)", r, decomposed)
		default:
			pattern.WriteRune(r)
		}
	}
	if pattern.String() == query.Pattern {
		return ""
	}
	query.Pattern = pattern.String()
	hits, _ := c.hits(ctx, query) // the pattern as it was given has no error to report
	if hits == "" {
		return ""
	}
	return "[These match only with no-break spaces, or with accents that are encoded another way.]\n" + hits
}

type codebaseSearchArgs struct {
	Query string `json:"query" jsonschema:"such as Server.Serve"`
	Path  string `json:"path,omitempty"`
	Limit *int   `json:"limit,omitempty"`
}

func codebaseSearch(ctx context.Context, c *call, args codebaseSearchArgs) (string, error) {
	query, err := c.query(args.Query, args.Path, args.Limit)
	if err != nil {
		return "", err
	}
	// Looser matches are tried only if the exact query finds nothing.
	for _, loose := range []bool{false, true} {
		query.Fuzzy = loose
		query.IgnoreCase = loose
		found, err := c.definitions(ctx, query)
		if err != nil {
			return "", err
		}
		hits, err := c.hits(ctx, query)
		if hits != "" {
			found += "Text:\n" + hits
		}
		if found != "" || err != nil {
			return found, err
		}
	}
	return cmp.Or(c.hitsInOtherSpellings(ctx, query), "No matches."), nil
}

func (c *call) definitions(ctx context.Context, query index.Query) (string, error) {
	if !c.config.Index.Enabled {
		return "", nil
	}
	limit := query.Limit
	if limit > 0 {
		query.Limit++
	}
	symbols, err := c.tree.Index().Symbols(ctx, query)
	if len(symbols) == 0 {
		return "", err
	}
	var out strings.Builder
	out.WriteString("Definitions:\n")
	for i, s := range symbols {
		if limit > 0 && i == limit {
			out.WriteString("[There are more definitions; narrow the search or raise the limit.]\n")
			break
		}
		name := strings.TrimPrefix(s.Container+"."+s.Name, ".")
		fmt.Fprintf(&out, "%s:%d: %s %s: %s\n", s.Path, s.Line, s.Kind, name, s.Signature)
	}
	return out.String(), err
}

func (c *call) query(pattern, path string, limit *int) (query index.Query, err error) {
	query = index.Query{Pattern: pattern, Limit: defaultHits, Listing: new(index.Listing)}
	if limit != nil {
		query.Limit = *limit
	}
	if pattern == "" || query.Limit < 0 {
		return query, errors.New("a search needs text to look for, and a limit that is not negative")
	}
	query.Path, err = SearchPath(c.guard, path)
	return query, err
}

// hits lists text hits as "path:line:text", and says if there are more.
func (c *call) hits(ctx context.Context, query index.Query) (string, error) {
	limit, found := query.Limit, 0
	if limit > 0 {
		query.Limit++
	}
	var out strings.Builder
	withheld := c.secretFiles()
	err := c.tree.Index().Text(ctx, query, func(hit index.Hit) bool {
		found++
		if limit > 0 && found > limit || int64(out.Len()) > c.config.Limits.PatchBytes {
			out.WriteString("[There are more hits; narrow the search or raise the limit.]\n")
			return false
		}
		if withheld.has(hit.Path) {
			return true
		}
		if c.secrets != nil && len(hit.Text) > longestHit {
			hit.Text = c.secrets.Mask(hit.Text) // before it is cut, perhaps in the middle of a value
		}
		fmt.Fprintf(&out, "%s:%d:%s\n", hit.Path, hit.Line, excerpt(hit))
		return true
	})
	return out.String() + withheld.note(), err
}

// longestHit keeps a minified line from filling the whole answer.
const longestHit = 400

func excerpt(hit index.Hit) string {
	const most = longestHit
	if len(hit.Text) <= most || len(hit.Ranges) == 0 {
		return hit.Text
	}
	start := max(min(hit.Ranges[0][0], len(hit.Text))-most/4, 0)
	end := min(start+most, len(hit.Text))
	for start > 0 && !utf8.RuneStart(hit.Text[start]) {
		start--
	}
	return "…" + strings.ToValidUTF8(hit.Text[start:end], "") + "…"
}
