//go:build cgo

package outline

/*
// The binding sends every allocation of the parser through Go, which halves its
// speed. Null pointers give the library back the C allocator, which the binding also frees with.
extern void ts_set_allocator(void *, void *, void *, void *);

#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static void trim_heap(void) { malloc_trim(0); }
// Without a fixed threshold, glibc raises it after a large tree, and each thread then keeps megabytes that it does not use.
static void fix_trim_threshold(void) { mallopt(M_TRIM_THRESHOLD, 512 << 10); }
#else
static void fix_trim_threshold(void) {}
static void trim_heap(void) {}
#endif
*/
import "C"

import (
	"sync"
	"time"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// Parser names how this build finds definitions.
const Parser = "tree-sitter"

const (
	// parseTime bounds error recovery, which is quadratic on text that is not in the language.
	parseTime = 5 * time.Second
	maxDepth  = 400
	largeText = 32 << 10
)

// grammar is a language's parser with its rules, indexed by node type.
type grammar struct {
	language *sitter.Language
	rules    []rule
}

// grammars loads each grammar when it is first needed.
var grammars = sync.OnceValue(func() (all [languages]func() *grammar) {
	C.ts_set_allocator(nil, nil, nil, nil)
	C.fix_trim_threshold()
	for lang := range languages {
		all[lang] = sync.OnceValue(func() *grammar {
			pointer, rules := grammarOf(lang)
			if pointer == nil {
				return nil
			}
			g := &grammar{language: sitter.NewLanguage(pointer)}
			g.rules = make([]rule, g.language.NodeKindCount())
			for id := range uint16(len(g.rules)) {
				if g.language.NodeKindIsNamed(id) {
					g.rules[id] = rules[g.language.NodeKindForId(id)]
				}
			}
			return g
		})
	}
	return all
})

// parse returns nil if it cannot finish in time.
func (g *grammar) parse(text []byte) *sitter.Tree {
	parser := sitter.NewParser()
	defer parser.Close()
	if parser.SetLanguage(g.language) != nil {
		return nil
	}
	deadline, late := time.Now().Add(parseTime), false
	tree := parser.ParseWithOptions(func(at int, _ sitter.Point) []byte {
		late = late || time.Now().After(deadline)
		if late || at >= len(text) {
			return nil
		}
		return text[at:min(at+4096, len(text))] // the binding copies all that it is given, each time
	}, nil, nil)
	if late && tree != nil {
		tree.Close()
		return nil
	}
	return tree
}

func parsedDefinitions(lang language, text []byte) []Definition {
	g := grammars()[lang]()
	if g == nil {
		return matchedDefinitions(lang, text)
	}
	tree := g.parse(text)
	if tree == nil {
		return matchedDefinitions(lang, text)
	}
	if len(text) > largeText {
		defer C.trim_heap() // or glibc keeps the pages of each thread's largest tree for good
	}
	defer tree.Close()
	w := walker{rules: g.rules, text: text, cursor: tree.Walk()}
	defer w.cursor.Close()
	w.children(nil, 0)
	if tree.RootNode().HasError() {
		// Macros and half-typed code can make the parser miss whole regions, so add what the patterns find.
		return append(matchedDefinitions(lang, text), w.defs...)
	}
	return w.defs
}

// rule records what a node defines. It returns the definition that contains the node's children, if any.
type rule func(w *walker, node *sitter.Node, parent *Definition) *Definition

type walker struct {
	rules  []rule
	text   []byte
	cursor *sitter.TreeCursor
	defs   []Definition
}

func (w *walker) children(parent *Definition, depth int) {
	if depth > maxDepth || !w.cursor.GotoFirstChild() {
		return
	}
	for {
		node, inner := w.cursor.Node(), parent
		if id := int(node.KindId()); id < len(w.rules) && w.rules[id] != nil {
			if d := w.rules[id](w, node, parent); d != nil {
				inner = d
			}
		}
		w.children(inner, depth+1)
		if !w.cursor.GotoNextSibling() {
			break
		}
	}
	w.cursor.GotoParent()
}

func (w *walker) source(node *sitter.Node) string {
	return string(w.text[node.StartByte():node.EndByte()])
}

// add records a definition whose signature runs from node's start to its body, or with none, to the end of its line.
func (w *walker) add(node, name, body *sitter.Node, kind Kind, parent *Definition) *Definition {
	if name == nil || name.IsMissing() {
		return nil
	}
	d := Definition{Name: w.source(name), Kind: kind, offset: int(name.StartByte()), Start: int(node.StartByte()), End: int(node.EndByte())}
	if len(d.Name) > 1 && (d.Name[0] == '#' || d.Name[0] == ':') { // a private member in JavaScript, a symbol in Ruby
		d.Name = d.Name[1:]
		d.offset++
	}
	// Annotations on the lines above are not part of a signature.
	if first := w.text[d.Start]; first == '@' || first == '[' || first == '#' {
		d.Start = max(d.Start, lineStart(w.text, d.offset))
	}
	if body != nil {
		d.End = int(body.StartByte())
		for before := body.PrevSibling(); before != nil && before.IsExtra(); before = before.PrevSibling() {
			d.End = int(before.StartByte()) // a comment
		}
	} else if kind != Function && kind != Prototype {
		d.End = min(d.End, lineEnd(w.text[:min(len(w.text), d.offset+MaxSignature)], d.offset))
	}
	d.setParent(parent)
	w.defs = append(w.defs, d)
	return &d
}

// qualify gives the definition just added the container that its own name spells out.
func (w *walker) qualify(d *Definition, container string) *Definition {
	if d != nil && container != "" {
		d.Container = container
		w.defs[len(w.defs)-1] = *d
	}
	return d
}

func parsedErrors(lang language, text []byte) ([]Problem, bool) {
	switch lang {
	case python, javascript, typescript, tsx, java, ruby, php, rust:
	default:
		return nil, false // a preprocessor makes sound C, C++ and C# look broken
	}
	tree := grammars()[lang]().parse(text)
	if tree == nil {
		return nil, false
	}
	defer tree.Close()
	cursor := tree.Walk()
	defer cursor.Close()
	var problems []Problem
	for pending := []sitter.Node{*tree.RootNode()}; len(pending) > 0; {
		node := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if !node.HasError() {
			continue
		}
		before := len(pending)
		for _, child := range node.Children(cursor) {
			if child.HasError() {
				pending = append(pending, child)
			}
		}
		if node.IsMissing() {
			problems = append(problems, Problem{Message: "missing " + node.Kind(), offset: int(node.StartByte())})
		} else if len(pending) == before { // the innermost node that is at fault
			problems = append(problems, Problem{Message: "invalid syntax", offset: int(node.StartByte())})
		}
	}
	return problems, true
}
