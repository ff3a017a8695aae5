package tools

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"kazma/core/changeset"
	"kazma/core/patch"
)

// The patterns match a line's words, in lower case, with single spaces and without the signs around them.
const (
	whichWords = `(rest|remainder|remaining|existing|previous|original|other|old|unchanged|same)`
	whatWords  = `(code|file|contents?|implementations?|logic|functions?|methods?|class|classes|module|components?|imports|tests|cases|lines|body|config|configuration|styles|fields|routes|document)`
	fateWords  = `((is|are|remains?|stays?|goes|go|kept|left|continues?) )?(here|unchanged|the same|same|as before|as is|as it was|as above|omitted|not shown)`
	// subjectWords name the code that is left out, as in "rest of the code".
	subjectWords = `(all )?(the |your )?` + whichWords + `( of)?( the| your)?( \w+)?( \w+)? ` + whatWords
	// placeholderWords are a placeholder by themselves. elidedWords are one beside an ellipsis, and else may be a heading.
	placeholderWords = `^((keep )?` + subjectWords + ` ` + fateWords + `|keep ` + subjectWords + `|(the )?rest of (the |your )?` + whatWords +
		`|(the )?(rest|everything else|` + whatWords + `) ` + fateWords + `|same as before|.*omitted for brevity)$`
	elidedWords = `^(` + subjectWords + `|unchanged|rest|omitted)$`
)

var (
	placeholderPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(placeholderWords) })
	elidedPattern      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(elidedWords) })
)

// placeholderStems are parts of which every placeholder has one. They are without their first letter, whose case varies.
func placeholderStems() []string {
	return []string{"...", "…", "nchanged", "est of", "emain", "xisting", "revious", "riginal", "mitted", " same", "s before"}
}

// findPlaceholder returns the first added line that seems to stand for lines which its hunk removes, and its number.
func findPlaceholder(c changeset.Change) (number int, text string) {
	if !c.Before.IsRegular() || !c.After.IsRegular() {
		return 0, ""
	}
	// Counting is much quicker than a diff, and rules out most changes.
	before, after := patch.TrimCommon(c.Before.Data, c.After.Data)
	gained := func(stem string) bool {
		return bytes.Count(after, []byte(stem)) > bytes.Count(before, []byte(stem))
	}
	if !slices.ContainsFunc(placeholderStems(), gained) {
		return 0, ""
	}
	for _, hunk := range patch.Diff(c.Before.Data, c.After.Data) {
		_, removed := hunk.Counts()
		at := hunk.NewStart
		for _, line := range hunk.Lines {
			if line.Kind == patch.Added && removed > 0 && isPlaceholder(line.Text) {
				return at, strings.TrimSpace(line.Text)
			}
			if line.Kind != patch.Removed {
				at++
			}
		}
	}
	return 0, ""
}

// isPlaceholder reports whether a line is a comment, or text after an ellipsis or in brackets, that says that code is left out.
func isPlaceholder(line string) bool {
	const longest = 120
	line = strings.ToLower(strings.TrimSpace(line))
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(line, prefix) }
	if len(line) > longest || !slices.ContainsFunc([]string{"//", "#", "/*", "{/*", "<!--", "--", ";", "%", "...", "…", "(", "["}, hasPrefix) {
		return false
	}
	words := strings.Join(strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }), " ")
	// An ellipsis right before a word spreads a variable, as in "...rest".
	elides := (strings.Contains(line, "...") || strings.Contains(line, "…")) && !hasPrefix("..."+words)
	return placeholderPattern().MatchString(words) || elides && elidedPattern().MatchString(words)
}
