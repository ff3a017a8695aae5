package outline

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// expressions compiles each language's patterns when they are first needed.
var expressions = sync.OnceValue(func() (all [languages]func() []*regexp.Regexp) {
	for lang := range languages {
		all[lang] = sync.OnceValue(func() (compiled []*regexp.Regexp) {
			for _, p := range patternsOf(lang) {
				compiled = append(compiled, regexp.MustCompile("^"+p.expr))
			}
			return compiled
		})
	}
	return all
})

// matchedDefinitions finds definitions without a parser.
func matchedDefinitions(lang language, text []byte) []Definition {
	switch lang {
	case clang, cpp, cHeader, java, csharp:
		return bracedDefinitions(lang, text)
	case dart:
		return append(lineDefinitions(lang, text), bracedDefinitions(lang, text)...)
	case objectiveC:
		// Read as C, its own declarations and the macros after them look like functions.
		plainC := slices.DeleteFunc(bracedDefinitions(clang, text), func(d Definition) bool {
			first := text[lineStart(text, d.offset)]
			return d.Kind == Prototype || d.Kind != Macro && (isMacro(d.Name) || strings.IndexByte("@-+ \t", first) >= 0)
		})
		return append(lineDefinitions(lang, text), plainC...)
	}
	return lineDefinitions(lang, text)
}

// lineDefinitions matches a language's patterns against each line. Indentation says what contains what.
func lineDefinitions(lang language, text []byte) []Definition {
	type open struct {
		Definition
		indent int
	}
	var defs []Definition
	var stack []open
	var closer []byte // what ends the block comment or long string that we are in
	patterns := patternsOf(lang)
	compiled := expressions()[lang]()
	next := 0
	for raw := range bytes.Lines(text) {
		line := bytes.TrimLeft(raw, " \t")
		indent := len(raw) - len(line)
		at := next + indent
		next += len(raw)
		line = bytes.TrimRight(line[:min(len(line), MaxSignature)], " \t\r\n")
		if closer != nil {
			if bytes.Contains(raw, closer) {
				closer = nil
			}
			continue
		}
		closer = opensBlock(lang, line)
		if isSkipped(lang, line) {
			continue
		}
		if lang == perl && (string(line) == "__END__" || string(line) == "__DATA__") {
			break
		}
		if enclosesRest(lang, line) {
			indent = -1
		}
		var sibling Definition
		for len(stack) > 0 && stack[len(stack)-1].indent >= indent {
			sibling = stack[len(stack)-1].Definition
			stack = stack[:len(stack)-1]
		}
		var parent *Definition
		if len(stack) > 0 {
			parent = &stack[len(stack)-1].Definition
		}
		for i, re := range compiled {
			d, ok := matchLine(re, patterns[i].kind, line, at, parent)
			if !ok {
				continue
			}
			d.Kind = refinedKind(lang, d, line, sibling, parent)
			if isListed(lang, d, indent, parent) {
				// In these languages each clause of a function repeats its name.
				if lang != haskell && lang != elixir || d.Name != sibling.Name {
					defs = append(defs, d)
				}
				if d.Kind != Constant || lang != haskell { // the fields after a constructor belong to its type
					stack = append(stack, open{d, indent})
				}
			}
			break
		}
	}
	return defs
}

// isSkipped reports whether a line neither defines anything nor ends a definition by its indentation.
func isSkipped(lang language, line []byte) bool {
	switch {
	case len(line) == 0 || string(line) == "where":
		return true
	case line[0] == '#': // in JavaScript it starts a private member
		return lang != javascript && lang != typescript && lang != tsx
	case line[0] == '{': // in Haskell it starts a record's first field
		return lang != haskell
	}
	return bytes.ContainsAny(line[:1], ")]/") || lang == dart && bytes.HasPrefix(line, []byte("})"))
}

// enclosesRest reports whether a line contains the lines after it, although they are not indented.
func enclosesRest(lang language, line []byte) bool {
	starts := func(prefix string) bool { return bytes.HasPrefix(line, []byte(prefix)) }
	return lang == perl && starts("package ") || lang == objectiveC && slices.ContainsFunc([]string{"@interface", "@implementation", "@protocol", "@end"}, starts)
}

// refinedKind corrects the kind that a pattern gave, where the name or the place decides it.
func refinedKind(lang language, d Definition, line []byte, sibling Definition, parent *Definition) Kind {
	switch {
	case lang == python && d.Kind == Variable:
		return valueKind(d.Name)
	case lang == ruby && d.Kind == Function && parent != nil:
		return Method
	case lang == ocaml && sibling.Kind == Type && bytes.HasPrefix(line, []byte("and ")):
		return Type
	}
	return d.Kind
}

// isListed reports whether a match is a definition that others can refer to, and not a local name or an argument.
func isListed(lang language, d Definition, indent int, parent *Definition) bool {
	isMember := parent != nil && !parent.isLocal() && parent.Kind < Constant
	switch {
	case indent <= 0:
		return lang != terraform || d.Kind != Constant
	case lang == terraform:
		return isMember && parent.Kind == Table
	case lang == haskell:
		return isMember && (parent.Kind == Trait || parent.Kind == Type)
	case lang == ocaml:
		return isMember || parent == nil
	}
	return isMember || d.Kind != Constant && d.Kind != Variable
}

// opensBlock returns what closes the block comment or long string that a line leaves open, or nil.
func opensBlock(lang language, line []byte) []byte {
	if slices.Contains([]language{python, kotlin, swift, dart, scala, elixir, graphql}, lang) {
		for _, quotes := range []string{`"""`, `'''`} {
			if bytes.Count(line, []byte(quotes))%2 == 1 && line[0] != '#' {
				return []byte(quotes)
			}
		}
	}
	opener, closer := "/*", "*/"
	switch lang {
	case shell:
		return nil
	case lua:
		opener, closer = "--[[", "]]"
	case ruby:
		opener, closer = "=begin", "=end"
	case haskell:
		opener, closer = "{-", "-}"
	case ocaml:
		opener, closer = "(*", "*)"
	case powershell:
		opener, closer = "<#", "#>"
	case perl:
		opener, closer = "=", "=cut"
		if len(line) < 2 || line[1] < 'a' || line[1] > 'z' {
			return nil
		}
	}
	if bytes.HasPrefix(line, []byte(opener)) && !bytes.Contains(line, []byte(closer)) {
		return []byte(closer)
	}
	return nil
}

func matchLine(re *regexp.Regexp, kind Kind, line []byte, at int, parent *Definition) (Definition, bool) {
	m := re.FindSubmatchIndex(line)
	if m == nil {
		return Definition{}, false
	}
	d := Definition{Kind: kind, Start: at, End: at + len(line)}
	container := ""
	for i, group := range re.SubexpNames() {
		if group == "" || m[2*i] < 0 {
			continue
		}
		switch value := string(line[m[2*i]:m[2*i+1]]); group {
		case "name":
			d.Name, d.offset = value, at+m[2*i]
		case "in":
			container = value
		case "kind":
			d.Kind = kindOfKeyword(value)
		}
	}
	d.setParent(parent)
	if container != "" {
		d.Container = container
	}
	// if (x) { has the shape of a method.
	return d, kind != Method || container != "" || !isKeyword(d.Name) && d.Name != "function"
}
