package outline

import (
	"strings"
)

// pattern finds a definition at the start of a line. Its groups are name, and
// optionally in (the container) and kind (a keyword that overrides Kind).
type pattern struct {
	kind Kind
	expr string
}

const (
	word = `[\pL_$][\pL\pN_$]*`
	name = `(?P<name>` + word + `)`
	// wrapper matches the names of JavaScript functions that take a function and return one. Most other
	// calls that take a function, such as map and useMemo, return data.
	wrapper = `(?:memo|once|fn|action|observer|forwardRef|promisify|with[A-Z]\w*|use\w*(?:Callback|Event|Fn)|` +
		`\w*(?i:debounce|throttle|memoize|curry|wrap|handler|catchAsync|catchError)\w*)`
)

// patternsOf returns the patterns of a language. Those listed here stand in for a grammar that is missing or fails.
func patternsOf(lang language) []pattern {
	const (
		// wrapped is the start of a call of a wrapper.
		wrapped = `\s*(?:\w+\.)?` + wrapper + `(?:<.*>)?\(`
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
			{Function, exported + `(?:const|let|var)\s+` + name + `\s*(?::[^=]+)?=(?:` + wrapped + `)?` + function},
			{Constant, exported + `(?P<kind>const|let|var)\s+` + name},
			{Method, `(?P<in>` + word + `)\.prototype\.` + name + `\s*=` + function},
			{Variable, `(?P<in>` + word + `)\.prototype\.(?P<name>)` + word + `\s*=\s*(?:null|undefined|true|false)\b`},
			{Method, `(?P<in>` + word + `)\.prototype\.` + name + `\s*=\s*` + word + `;?$`},
			{Function, `(?:(?:static|private|public|readonly)\s+)*(?:[\w$]+\.)*#?` + name + `\s*[=:](?:` + wrapped + `)?\s*(?:async\s+)?(?:function\b|\([^()]*\)\s*=>)`},
			{Method, `(?:(?:public|private|protected|static|abstract|override|async|get|set)\s+)*\*?\s*#?` + name + `\s*(?:<.*>)?\((?:[^()'"]|\(\)|'[^']*')*\)\s*(?:\{|:\s*\S.*[{;}]$)`},
		}
	case rust:
		const modifiers = `(?:pub(?:\([^)]*\))?\s+)?(?:(?:default|const|async|unsafe|extern(?:\s+"[^"]*")?)\s+)*`
		return []pattern{
			{Function, modifiers + `(?P<kind>fn|struct|union|enum|trait|type|mod)\s+(?:r#)?` + name},
			{Constant, modifiers + `(?P<kind>const|static)\s+(?:mut\s+|ref\s+)?` + name + `\s*:`},
			{Macro, `macro_rules!\s*` + name},
			{Module, `(?P<name>)[\w:]+!\s*\{`}, // a macro's block holds items, but gives them no container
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
	}
	return patternsWithoutGrammar(lang)
}

func kindOfKeyword(keyword string) Kind {
	switch strings.ToLower(strings.Fields(keyword)[0]) {
	case "class", "object", "actor", "record", "implementation":
		return Class
	case "struct", "union", "message", "opaque", "input":
		return Struct
	case "interface", "protocol", "service", "defprotocol":
		return Interface
	case "trait", "mixin":
		return Trait
	case "enum", "error":
		return Enum
	case "type", "typealias", "typedef", "data", "newtype", "scalar", "exception":
		return Type
	case "table", "view", "index":
		return Table
	case "module", "mod", "namespace", "defmodule", "defimpl":
		return Module
	case "const":
		return Constant
	case "let", "var", "static", "val", "given":
		return Variable
	case "defmacro", "defmacrop", "defguard", "defguardp":
		return Macro
	case "extension":
		return scope
	}
	return Function
}
