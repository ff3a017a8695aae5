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

// placeholderPattern matches the words of a line such as "// ... rest of the code unchanged ...", in
// lower case, with single spaces and without the signs around them.
var placeholderPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		which = `(rest|remainder|remaining|existing|previous|original|other|old|unchanged|same)`
		what  = `(code|file|contents?|implementations?|logic|functions?|methods?|class|classes|module|components?|imports|tests|cases|lines|body|config|configuration|styles|fields|routes|document)`
		fate  = `((is|are|remains?|stays?|goes|go|kept|left|continues?) )?(here|unchanged|the same|same|as before|as is|as it was|as above|omitted|not shown)`
	)
	subject := `(keep )?(all )?(the |your )?` + which + `( of)?( the| your)?( \w+)?( \w+)? ` + what
	return regexp.MustCompile(`^(` + subject + `( ` + fate + `)?|(the )?(rest|everything else|` + what + `) ` + fate + `|same as before|.*omitted for brevity)$`)
})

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
	gained := func(stem string) bool {
		return bytes.Count(c.After.Data, []byte(stem)) > bytes.Count(c.Before.Data, []byte(stem))
	}
	if !slices.ContainsFunc(placeholderStems(), gained) {
		return 0, ""
	}
	for _, hunk := range patch.Diff(c.Before.Data, c.After.Data) {
		_, removed := hunk.Counts()
		number := hunk.NewStart
		for _, line := range hunk.Lines {
			if line.Kind == patch.Added && removed > 0 && isPlaceholder(string(line.Text)) {
				return number, strings.TrimSpace(string(line.Text))
			}
			if line.Kind != patch.Removed {
				number++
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
	hasEllipsis := strings.Contains(line, "...") || strings.Contains(line, "…")
	if hasEllipsis && slices.Contains([]string{"unchanged", "rest", "omitted", "same"}, words) && !hasPrefix("..."+words) {
		return true
	}
	return placeholderPattern().MatchString(words)
}
