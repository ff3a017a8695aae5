package symtab

import (
	"path"
	"strings"

	"kazma/index/fuzzy"
	"kazma/index/internal/outline"
	"kazma/index/regex"
)

// Tier is how closely a name matches. Lower is better.
type Tier uint8

// The tiers. Those of [fuzzy.Grade] follow them.
const (
	Exact Tier = iota
	ExactIgnoringCase
	Prefix
	PrefixIgnoringCase
	loose
)

// Match is a definition that a query found.
type Match struct {
	// At is its index in the table.
	At   int
	Tier Tier
	// Cost orders the matches of one tier.
	Cost, Length int
	Kind         outline.Kind
}

// Sink takes the matches in one file.
type Sink interface {
	// Wants reports whether a match this good would be kept. It is called before the name is
	// loaded, which saves a cache miss.
	Wants(Match) bool
	Add(Match)
}

// Query matches names. It is for one goroutine.
type Query struct {
	// interpretations holds the query as a whole name and, if it is qualified, also as a container and a name.
	interpretations []interpretation
	ignoreCase      bool
	re              *regex.Regexp
	name            []byte // a buffer for the name that re is matched against
	first           firstMatch
}

type interpretation struct {
	container, name  string
	start, startMask uint64
	letters          uint64
	startWord        int
	startBit         uint64
	matcher          *fuzzy.Matcher
}

// NewQuery looks for a name, which may be qualified: Server.Serve, Server::serve or Server#serve.
func NewQuery(text string, ignoreCase bool) *Query {
	if len(text) > 1 {
		text = strings.TrimPrefix(text, "#") // a private member in JavaScript is stored without it
	}
	q := &Query{ignoreCase: ignoreCase, interpretations: []interpretation{newInterpretation("", text)}}
	parts := strings.Split(strings.NewReplacer("::", ".", ".#", ".", "#", ".", "->", ".", `\`, ".").Replace(text), ".")
	if n := len(parts); n > 1 && parts[n-2] != "" {
		q.interpretations = append(q.interpretations, newInterpretation(strings.Trim(parts[n-2], "(*)"), parts[n-1]))
	}
	return q
}

// Clone returns the query for another goroutine.
func (q *Query) Clone() *Query {
	clone := &Query{ignoreCase: q.ignoreCase, re: q.re}
	for _, r := range q.interpretations {
		clone.interpretations = append(clone.interpretations, newInterpretation(r.container, r.name))
	}
	return clone
}

// NewRegexpQuery looks for the names in which re finds a match.
func NewRegexpQuery(re *regex.Regexp) *Query { return &Query{re: re} }

func newInterpretation(container, name string) interpretation {
	start, n := startOf(name)
	r := interpretation{container: container, name: name, start: start, startMask: startMask(n), letters: fuzzy.Letters(name)}
	if n > 0 {
		r.startWord, r.startBit = startBit(start)
	}
	r.matcher = fuzzy.New(name, " _")
	return r
}

// inContainer reports whether a definition belongs to the container that the query names. A
// top-level definition belongs to its Go package. It also belongs to its folder and to its
// file, since other languages name modules after those.
func (r *interpretation) inContainer(t *Table, i int, file string) bool {
	if r.container == "" {
		return true
	}
	if container := t.container(i); container != "" {
		return strings.EqualFold(container, r.container)
	}
	return strings.EqualFold(t.text(t.packageName), r.container) ||
		strings.EqualFold(path.Base(path.Dir(file)), r.container) ||
		strings.EqualFold(strings.TrimSuffix(path.Base(file), path.Ext(file)), r.container)
}

// prefixTier returns the tier of a name that starts with the query's name, and loose for any other.
func (r *interpretation) prefixTier(name string, ignoreCase bool) Tier {
	if len(name) < len(r.name) {
		return loose
	}
	tier := Prefix
	if len(name) == len(r.name) {
		tier = Exact
	}
	switch head := name[:len(r.name)]; {
	case head == r.name:
		return tier
	case ignoreCase && strings.EqualFold(head, r.name):
		return tier + 1
	}
	return loose
}

// FindByPrefix gives the sink the definitions of a file whose names are the query, or start with it.
func (q *Query) FindByPrefix(t *Table, file string, to Sink) {
	if q.re != nil {
		for i := range t.count {
			name := t.name(i)
			q.name = append(q.name[:0], name...)
			if found := q.re.FindAll(q.name, 1); found != nil {
				m, tier := found[0], loose
				if m[0] == 0 && m[1] == len(name) {
					tier = Exact
				} else if m[0] == 0 {
					tier = Prefix
				}
				to.Add(Match{At: i, Tier: tier, Length: len(name), Kind: t.kind(i)})
			}
		}
	}
	for n := range q.interpretations {
		r := &q.interpretations[n]
		if t.starts[r.startWord]&r.startBit != r.startBit {
			continue
		}
		mask, want := r.startMask|r.letters, r.start|r.letters
		for i := t.nextKey(0, mask, want); i < t.count; i = t.nextKey(i+1, mask, want) {
			bestCase := Match{Length: int(t.key(i) >> lengthShift & maxKeyLength)}
			if bestCase.Length > len(r.name) {
				bestCase.Tier = Prefix
			}
			if !to.Wants(bestCase) {
				continue
			}
			name := t.name(i)
			if tier := r.prefixTier(name, q.ignoreCase); tier != loose && r.inContainer(t, i, file) && !q.foundBefore(n, name) {
				to.Add(Match{At: i, Tier: tier, Length: len(name), Kind: t.kind(i)})
			}
		}
	}
}

func (q *Query) foundBefore(reading int, name string) bool {
	return reading > 0 && q.interpretations[0].prefixTier(name, q.ignoreCase) != loose
}

// FindFuzzy gives the sink the definitions that match by word starts or scattered letters,
// except those that FindByPrefix finds.
func (q *Query) FindFuzzy(t *Table, file string, to Sink) {
	if len(q.interpretations) == 0 {
		return
	}
	n := len(q.interpretations) - 1
	r := &q.interpretations[n]
	if !to.Wants(Match{Tier: loose}) {
		return
	}
	for i := t.nextKey(0, r.letters, r.letters); i < t.count; i = t.nextKey(i+1, r.letters, r.letters) {
		name := t.name(i)
		if !r.inContainer(t, i, file) {
			continue
		}
		if grade, cost := r.matcher.Match(name); grade != fuzzy.None && r.prefixTier(name, q.ignoreCase) == loose && !q.foundBefore(n, name) {
			to.Add(Match{At: i, Tier: loose + Tier(grade), Cost: cost, Length: len(name), Kind: t.kind(i)})
		}
	}
}

// Finds reports whether FindByPrefix finds anything in a table, or if loose is set, FindFuzzy does.
func (q *Query) Finds(t *Table, file string, loose bool) bool {
	q.first = firstMatch{}
	q.FindByPrefix(t, file, &q.first)
	if loose {
		q.FindFuzzy(t, file, &q.first)
	}
	return q.first.found
}

// firstMatch is a sink that only notes whether there was a match.
type firstMatch struct{ found bool }

func (s *firstMatch) Wants(Match) bool { return !s.found }

func (s *firstMatch) Add(Match) { s.found = true }
