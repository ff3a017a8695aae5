package outline

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// pattern finds a definition at the start of a line. Its groups are name, and
// optionally in (the container) and kind (a keyword that overrides Kind).
type pattern struct {
	kind Kind
	expr string
}

func patternsOf(lang language) []pattern {
	const (
		word = `[\pL_$][\pL\pN_$]*`
		name = `(?P<name>` + word + `)`
		// function is what follows the name that a JavaScript function is bound to.
		function = `\s*(?:async\s+)?(?:function\b|(?:<[^=]*>)?\([^()]*\)\s*(?::[^=]+)?=>|\(\s*\{?\s*$|` + word + `\s*=>)`
	)
	switch lang {
	case python:
		return []pattern{
			{Function, `(?:async\s+)?(?P<kind>def|class)\s+` + name},
			{Function, name + `\s*=\s*lambda\b`},
			{Variable, name + `\s*(?::[^=]+)?=[^=].*[^,]$`},
		}
	case javascript, typescript, tsx:
		const exported = `(?:(?:export|default|declare|abstract|async)\s+)*`
		return []pattern{
			{Function, exported + `(?:(?:module\.)?exports\s*=\s*|return\s+|\()?(?:async\s+)?function\b\s*\*?\s*` + name},
			{Class, exported + `(?:const\s+|module\.exports\s*=\s*)?(?P<kind>class|interface|enum|namespace)\s+` + name},
			{Type, exported + `type\s+` + name + `\s*[=<]`},
			{Function, exported + `(?:const|let|var)\s+` + name + `\s*(?::[^=]+)?=` + function},
			{Constant, exported + `(?P<kind>const|let|var)\s+` + name},
			{Method, `(?P<in>` + word + `)\.prototype\.` + name + `\s*=` + function},
			{Function, `(?:(?:static|private|public|readonly)\s+)*(?:[\w$]+\.)*` + name + `\s*[=:]\s*(?:async\s+)?(?:function\b|\([^()]*\)\s*=>)`},
			{Method, `(?:(?:public|private|protected|static|abstract|override|async|get|set)\s+)*\*?\s*#?` + name + `\s*(?:<.*>)?\((?:[^()'"]|\(\)|'[^']*')*\)\s*(?:\{|:\s*\S.*[{;}]$)`},
		}
	case rust:
		const modifiers = `(?:pub(?:\([^)]*\))?\s+)?(?:(?:default|const|async|unsafe|extern(?:\s+"[^"]*")?)\s+)*`
		return []pattern{
			{Function, modifiers + `(?P<kind>fn|struct|union|enum|trait|type|mod)\s+(?:r#)?` + name},
			{Constant, modifiers + `(?P<kind>const|static)\s+(?:mut\s+)?` + name + `\s*:`},
			{Macro, `macro_rules!\s*` + name},
			{scope, `(?:unsafe\s+)?impl\b(?:.*\sfor\s+|<.*?>\s+|\s+)(?:&(?:'\w+\s+)?(?:mut\s+)?)?(?:\w+::)*` + name},
		}
	case ruby:
		return []pattern{
			{Class, `(?P<kind>class|module)\s+(?:(?P<in>\w+)::)*(?P<name>[A-Z]\w*)`},
			{Function, `(?:\w+\s+)?def\s+(?:\w+\.)?(?P<name>[\pL_][\pL\pN_]*[?!=]?|[-+*/%<=>!~^&|\[\]@]+)`},
			{Function, `(?:alias\s+:?|(?:alias_method|define_method|attr_reader|attr_writer|attr_accessor)[\s(]+:)(?P<name>\w+[?!=]?)`},
			{Constant, `(?P<name>[A-Z]\w*)\s*=[^=~]`},
		}
	case php:
		return []pattern{
			{Function, `(?:(?:abstract|final|readonly|public|private|protected|static)\s+)*(?P<kind>function|class|interface|trait|enum|const)\s+&?` + name},
			{Module, `namespace\s+(?P<name>[\w\\]+)`},
		}
	case shell:
		return []pattern{{Function, `function\s+(?P<name>[\w:.-]+)`}, {Function, `(?P<name>[\w:.-]+)\s*\(\s*\)`}}
	case kotlin:
		const modifiers = `(?:@\w+(?:\([^)]*\))?\s+)*(?:(?:public|private|protected|internal|open|abstract|final|override|sealed|data|inner|value|` +
			`annotation|inline|suspend|operator|infix|tailrec|external|actual|expect|companion|const|lateinit)\s+)*`
		return []pattern{
			{Class, modifiers + `(?:fun\s+)?(?P<kind>enum\s+class|class|interface|object|typealias)\s+` + name},
			{Function, modifiers + `fun\s+(?:<.*?>\s*)?(?:(?P<in>\w+)(?:<.*>)?\??\.)?(?:` + name + "|`(?P<name>[^`]+)`" + `)\s*\(`},
			{Variable, modifiers + `(?:val|var)\s+` + name + `.*[^,]$`},
		}
	case swift:
		const modifiers = `(?:@\w+(?:\([^)]*\))?\s+)*(?:(?:public|private|fileprivate|internal|package|open|final|static|class|override|mutating|` +
			`nonisolated|convenience|required|indirect|lazy|weak)(?:\(set\))?\s+)*`
		return []pattern{
			{Function, modifiers + `(?P<kind>func|let|var)\s+` + name},
			{Function, modifiers + `(?P<name>init|deinit|subscript)\b[?!]?\s*[(<{]`},
			{Class, modifiers + `(?P<kind>class|actor|struct|enum|protocol|typealias|extension)\s+` + name},
		}
	case lua:
		const owned = `(?:(?P<in>\w+)[.:])*(?P<name>\w+)`
		return []pattern{{Function, `(?:local\s+)?function\s+` + owned}, {Function, `(?:local\s+)?` + owned + `\s*=\s*function\b`}}
	case sql:
		const quoted = "[\"`\\[]?"
		return []pattern{{Table, `(?i)create\s+(?:or\s+(?:replace|alter)\s+)?(?:(?:temp|temporary|unique|materialized|virtual|unlogged)\s+)*` +
			`(?P<kind>table|view|index|function|procedure|trigger|type)\s+(?:concurrently\s+)?(?:if\s+not\s+exists\s+)?` +
			`(?:` + quoted + `(?P<in>\w+)\W?\.)?` + quoted + name}}
	}
	return nil
}

func kindOfKeyword(keyword string) Kind {
	switch strings.ToLower(strings.Fields(keyword)[0]) {
	case "class", "object", "actor", "record":
		return Class
	case "struct", "union":
		return Struct
	case "interface", "protocol":
		return Interface
	case "trait":
		return Trait
	case "enum":
		return Enum
	case "type", "typealias":
		return Type
	case "table", "view", "index":
		return Table
	case "module", "mod", "namespace":
		return Module
	case "const":
		return Constant
	case "let", "var", "static":
		return Variable
	case "extension":
		return scope
	}
	return Function
}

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

// matchedDefinitions finds definitions without a parser. Indentation says what contains what.
func matchedDefinitions(lang language, text []byte) []Definition {
	if slices.Contains([]language{clang, cpp, cHeader, java, csharp}, lang) {
		return bracedDefinitions(lang, text)
	}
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
		if len(line) == 0 || bytes.ContainsAny(line[:1], "{)]/") || line[0] == '#' && lang != javascript && lang != typescript && lang != tsx || string(line) == "where" {
			continue
		}
		for len(stack) > 0 && stack[len(stack)-1].indent >= indent {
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
			if lang == python && d.Kind == Variable {
				d.Kind = valueKind(d.Name)
			} else if lang == ruby && d.Kind == Function && parent != nil {
				d.Kind = Method
			}
			if isValue := d.Kind == Constant || d.Kind == Variable; !isValue || indent == 0 || parent != nil && !parent.isLocal() && parent.Kind < Constant {
				defs = append(defs, d)
				stack = append(stack, open{d, indent})
			}
			break
		}
	}
	return defs
}

// opensBlock returns what closes the block comment or long string that a line leaves open, or nil.
func opensBlock(lang language, line []byte) []byte {
	for _, quotes := range []string{`"""`, `'''`} {
		if (lang == python || lang == kotlin || lang == swift) && bytes.Count(line, []byte(quotes))%2 == 1 && line[0] != '#' {
			return []byte(quotes)
		}
	}
	for _, pair := range [][2]string{{"/*", "*/"}, {"--[[", "]]"}, {"=begin", "=end"}} {
		if lang != shell && bytes.HasPrefix(line, []byte(pair[0])) && !bytes.Contains(line, []byte(pair[1])) {
			return []byte(pair[1])
		}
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
