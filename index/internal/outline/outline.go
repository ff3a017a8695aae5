// Package outline finds the definitions in a source file, and its syntax errors.
//
// Go has its own parser. With cgo, tree-sitter parses ten more languages;
// without it, and for all others, patterns match line by line.
package outline

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

// Kind is what a definition defines. The values are stored, in order of rank.
type Kind uint8

// The kinds.
const (
	Class Kind = iota
	Struct
	Interface
	Trait
	Enum
	Type
	Function
	Method
	Table
	Macro
	Module
	Constant
	Variable
	// Prototype is a C or C++ function that is declared here and defined elsewhere.
	Prototype
	Heading
	// scope gives a name to the definitions in it, but is not one: Rust's impl.
	scope
)

func (k Kind) String() string {
	return [...]string{"class", "struct", "interface", "trait", "enum", "type", "function", "method", "table",
		"macro", "module", "constant", "variable", "prototype", "heading", "scope"}[min(k, scope)]
}

// hasMethods reports whether a function directly inside this kind is a method.
func (k Kind) hasMethods() bool { return k <= Type || k == scope }

// MaxSignature is the most bytes of source that a signature takes.
const MaxSignature = 400

// Definition is one named thing in a file.
type Definition struct {
	// Container is the name of the definition that this one belongs to, if any.
	Name, Container string
	Kind            Kind
	// Line and Column place the name. Both count from 1, Column in characters.
	Line, Column int
	// Start and End are the byte offsets of the signature.
	Start, End int

	offset int // of the name
}

// Definitions lists the definitions in UTF-8 text, in order. The path says which language it is.
func Definitions(path string, text []byte) []Definition {
	lang := detect(path, text)
	var defs []Definition
	switch lang {
	case unknown:
		return nil
	case golang:
		defs = goDefinitions(text)
	case component:
		defs = parsedDefinitions(scriptsOf(text))
	case markdown:
		defs = headings(text)
	default:
		defs = parsedDefinitions(lang, text)
	}
	return withPositions(defs, text)
}

// withPositions puts what a parser found in order, and gives each definition its line and column.
func withPositions(defs []Definition, text []byte) []Definition {
	defs = slices.DeleteFunc(defs, func(d Definition) bool { return d.Kind == scope || d.Name == "" || d.Name == "_" })
	slices.SortStableFunc(defs, func(a, b Definition) int { return a.offset - b.offset })
	defs = slices.CompactFunc(defs, func(a, b Definition) bool { return a.offset == b.offset })
	at := position{line: 1, column: 1}
	for i := range defs {
		d := &defs[i]
		at.advance(text, d.offset)
		d.Line, d.Column = at.line, at.column
		d.End = max(d.Start, min(d.End, d.Start+MaxSignature, len(text)))
	}
	return defs
}

// position walks forward through a text.
type position struct{ offset, line, column int }

func (p *position) advance(text []byte, to int) {
	passed := text[p.offset:min(to, len(text))]
	p.offset += len(passed)
	if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
		p.line = p.line + bytes.Count(passed, []byte{'\n'})
		p.column = 1
		passed = passed[last+1:]
	}
	p.column += utf8.RuneCount(passed)
}

// lineEnd returns the offset of the end of the line that holds from.
func lineEnd(text []byte, from int) int {
	if i := bytes.IndexByte(text[from:], '\n'); i >= 0 {
		return from + i
	}
	return len(text)
}

// Signature tidies the source between a definition's Start and End into one line.
func Signature(source []byte) string {
	line := strings.Join(strings.Fields(strings.ToValidUTF8(string(source), "")), " ")
	line = strings.ReplaceAll(strings.ReplaceAll(line, "( ", "("), ", )", ")")
	return strings.TrimRight(line, " {:;=\\")
}

// lineStart returns the offset of the start of the line that holds at, looking back no further than a signature may.
func lineStart(text []byte, at int) int {
	from := max(0, at-MaxSignature/2)
	return from + bytes.LastIndexByte(text[from:at], '\n') + 1
}

// setParent makes parent, which may be nil, the container of d.
func (d *Definition) setParent(parent *Definition) {
	if parent == nil {
		return
	}
	d.Container = parent.Name
	if d.Kind == Function && parent.Kind.hasMethods() {
		d.Kind = Method
	}
}

// isLocal reports whether what is declared in d, which may be nil, is local to a function.
func (d *Definition) isLocal() bool { return d != nil && (d.Kind == Function || d.Kind == Method) }

// valueKind tells a constant from a variable where only convention does.
func valueKind(name string) Kind {
	if name == strings.ToUpper(name) {
		return Constant
	}
	return Variable
}

// lastName returns C from a.b.C or a::b::C<T>.
func lastName(qualified string) string {
	qualified, _, _ = strings.Cut(qualified, "<")
	return strings.TrimSpace(qualified[strings.LastIndexAny(qualified, ".:")+1:])
}
