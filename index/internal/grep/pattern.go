// Package grep finds the lines of a file that match a pattern, and builds the
// filters that say which parts of a file need not be read at all.
package grep

import (
	"errors"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"kazma/index/regex"
)

const (
	maxRanges       = 1000 // marked matches in one line
	maxAlternatives = 16   // needles sought side by side
)

// Pattern is a compiled query. It is safe for concurrent use.
type Pattern struct {
	re   *regex.Regexp // nil for a case-sensitive literal
	word bool          // only whole words match
	// Every matching line holds a needle from each of these choices.
	required []choice
	// prefilter is the most selective of those choices, or nil if every line must be tried.
	prefilter choice
	// isLiteral says that prefilter is a single needle that equals the whole pattern.
	isLiteral bool
	// foldsOutsideASCII says that a needle has a k or an s, which also match two letters outside ASCII.
	foldsOutsideASCII bool
	// automaton, if set, finds the lines to try. It takes the place of a prefilter that is missing or rules out little.
	automaton *automaton
}

// choice is a set of needles of which a line must hold at least one.
type choice []needle

// Compile prepares a literal, or a regular expression in RE2 syntax, for matching within lines.
func Compile(pattern string, options regex.Options) (*Pattern, error) {
	if pattern == "" {
		return nil, errors.New("the pattern is empty; type the text to find")
	}
	if strings.Contains(pattern, "\n") {
		return nil, errors.New("the pattern holds a line break, but a search matches within one line; search for one of its lines")
	}
	if options.Literal && !options.IgnoreCase {
		only := choice{newNeedle(pattern, false)}
		return &Pattern{required: []choice{only}, prefilter: only, isLiteral: true, word: options.Word}, nil
	}
	re, err := regex.Compile(pattern, options)
	if err != nil {
		return nil, err
	}
	p := &Pattern{re: re, word: options.Word}
	tree := re.Syntax()
	p.required = required(tree)
	p.prefilter = mostSelective(p.required)
	p.isLiteral = tree.Op == syntax.OpLiteral && len(p.prefilter) == 1 && len(p.prefilter[0].text) == len(tree.Rune) && isASCII(tree.Rune)
	p.foldsOutsideASCII = slices.ContainsFunc(p.prefilter, func(n needle) bool { return n.fold && strings.ContainsAny(n.text, "ks") })
	if !p.isLiteral && p.prefilter.shortest() < 3 {
		p.automaton = newAutomaton(tree)
	}
	return p, nil
}

func isASCII(runes []rune) bool {
	return !slices.ContainsFunc(runes, func(r rune) bool { return r >= utf8.RuneSelf })
}

// required lists what any match of re must contain.
func required(re *syntax.Regexp) []choice {
	switch re.Op {
	case syntax.OpLiteral:
		return literalChoices(re.Rune, re.Flags&syntax.FoldCase != 0)
	case syntax.OpCapture, syntax.OpPlus:
		return required(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return required(re.Sub[0])
		}
	case syntax.OpConcat:
		var all []choice
		for _, sub := range re.Sub {
			all = append(all, required(sub)...)
		}
		return all
	case syntax.OpAlternate:
		var either choice
		for _, sub := range re.Sub {
			branch := mostSelective(required(sub))
			either = append(either, branch...)
			if branch == nil || len(either) > maxAlternatives {
				return nil
			}
		}
		return []choice{either}
	}
	return nil
}

// literalChoices splits a literal at the characters that a byte comparison cannot match. Those
// are U+FFFD, which matches any invalid byte, and letters outside ASCII that have another case.
// For such letters it lists the case variants of the first few characters.
func literalChoices(runes []rune, fold bool) []choice {
	var choices []choice
	for len(runes) > 0 {
		n := slices.IndexFunc(runes, func(r rune) bool {
			return r == utf8.RuneError || fold && r >= utf8.RuneSelf && unicode.SimpleFold(r) != r
		})
		if n < 0 {
			n = len(runes)
		}
		if n > 0 {
			choices = append(choices, choice{newNeedle(string(runes[:n]), fold)})
		} else if runes[0] != utf8.RuneError {
			choices = append(choices, caseVariants(runes))
		}
		runes = runes[max(n, 1):]
	}
	return choices
}

func caseVariants(runes []rune) choice {
	texts := []string{""}
	for _, first := range runes[:min(len(runes), 8)] {
		var longer []string
		for r := unicode.SimpleFold(first); ; r = unicode.SimpleFold(r) {
			for _, text := range texts {
				longer = append(longer, text+string(r))
			}
			if r == first {
				break
			}
		}
		if first == utf8.RuneError || len(longer) > 4 {
			break
		}
		texts = longer
	}
	either := make(choice, len(texts))
	for i, text := range texts {
		either[i] = newNeedle(text, false)
	}
	return either
}

// shortest is the length of the choice's shortest needle, or 0 for no choice.
func (c choice) shortest() int {
	if len(c) == 0 {
		return 0
	}
	return len(slices.MinFunc(c, func(a, b needle) int { return len(a.text) - len(b.text) }).text)
}

func mostSelective(choices []choice) choice {
	if len(choices) == 0 {
		return nil
	}
	return slices.MaxFunc(choices, func(a, b choice) int { return 4*(a.shortest()-b.shortest()) - (len(a) - len(b)) })
}

// ranges appends the positions of the pattern's matches in a line. If plain is false, the line
// may hold letters outside ASCII that the needles would miss, so the regex engine is used.
func (p *Pattern) ranges(to [][2]int, line []byte, plain bool) [][2]int {
	if !p.isLiteral || !plain {
		for _, m := range p.re.FindAll(line, maxRanges) {
			to = append(to, [2]int{m[0], m[1]})
		}
		return to
	}
	n := &p.prefilter[0]
	for at, count := n.index(line, 0), 0; at < len(line) && count < maxRanges; {
		end := at + len(n.text)
		if p.word && !regex.IsWhole(line, at, end) {
			at = n.index(line, at+1)
			continue
		}
		to = append(to, [2]int{at, end})
		count++
		at = n.index(line, end)
	}
	return to
}
