package shell

import (
	"slices"
	"strings"
)

// Rules returns what "always allow" would store, one rule for each different
// part, or nil if no rule can cover the command.
//
// For a well-known command, a rule is its head, such as "go test" or
// "npm run build", followed by the names of the options that are allowed. It
// covers any operands. Any other rule is a part's words, and covers only those.
func (c Command) Rules() [][]string {
	if len(c.Dynamic) > 0 {
		return nil
	}
	var rules [][]string
	seen := map[string]bool{}
	for _, p := range c.Parts {
		if len(p.Words) == 0 || len(p.Words) == 1 && (isLauncher(p.Words[0]) || p.Words[0] == "git") {
			return nil
		}
		form := ruleFormOf(p.Words)
		rule := slices.Concat(form.head, form.options)
		if key := strings.Join(rule, "\x00"); !seen[key] {
			seen[key] = true
			rules = append(rules, rule)
		}
	}
	return rules
}

// AllowedBy reports whether every part is covered by one of the rules. Rules are
// not combined: "gofmt -r" and "gofmt -w" do not cover a part that has both options.
func (c Command) AllowedBy(rules [][]string) bool {
	if c.Rules() == nil {
		return false
	}
	for _, p := range c.Parts {
		if !slices.ContainsFunc(rules, ruleFormOf(p.Words).coveredBy) {
			return false
		}
	}
	return true
}

// ruleForm is what a rule must contain in order to cover a part.
type ruleForm struct {
	head    []string // words that must be the same
	options []string // names that the rule must list after the head
	exact   bool     // head is the whole part, and nothing in it may vary
}

func ruleFormOf(words []string) ruleForm {
	exact := ruleForm{head: words, exact: true}
	n := headLength(words)
	if n == 0 || n > len(words) {
		return exact
	}
	head := words[:n]
	args := words[n:]
	options := optionNames(head, args)
	if slices.ContainsFunc(args, func(w string) bool { return isRisky(words[0], w) || mayHoldOptions(head, w) }) {
		return exact
	}
	if words[0] == "jq" {
		filter := jqFilter(words)
		if filter == 0 {
			return exact
		}
		head = []string{"jq", words[filter]}
	}
	return ruleForm{head: head, options: options}
}

func (f ruleForm) coveredBy(rule []string) bool {
	if f.exact || len(rule) < len(f.head) {
		return slices.Equal(rule, f.head)
	}
	head := rule[:len(f.head)]
	allowed := rule[len(f.head):]
	if !slices.Equal(head, f.head) {
		return false
	}
	for _, word := range allowed {
		isExactRule := !isOption(word) || isRisky(head[0], word) || strings.Contains(word, "=")
		if isExactRule || preventsChanges(head, word) && !slices.Contains(f.options, word) {
			return false
		}
	}
	return !slices.ContainsFunc(f.options, func(option string) bool { return !slices.Contains(allowed, option) })
}

// fixedWords returns how many words, from the first, cannot vary under a part's rule.
func fixedWords(words []string) int {
	form := ruleFormOf(words)
	if !form.exact && words[0] == "jq" {
		return jqFilter(words) + 1
	}
	return len(form.head)
}
