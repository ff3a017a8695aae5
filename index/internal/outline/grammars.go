//go:build cgo

package outline

import (
	"maps"
	"regexp"
	"strings"
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
	csharpgrammar "github.com/tree-sitter/tree-sitter-c-sharp/bindings/go"
	cgrammar "github.com/tree-sitter/tree-sitter-c/bindings/go"
	cppgrammar "github.com/tree-sitter/tree-sitter-cpp/bindings/go"
	javagrammar "github.com/tree-sitter/tree-sitter-java/bindings/go"
	jsgrammar "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	phpgrammar "github.com/tree-sitter/tree-sitter-php/bindings/go"
	pythongrammar "github.com/tree-sitter/tree-sitter-python/bindings/go"
	rubygrammar "github.com/tree-sitter/tree-sitter-ruby/bindings/go"
	rustgrammar "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	tsgrammar "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

// grammarOf returns a language's grammar and the rule for each type of node that defines something.
func grammarOf(lang language) (unsafe.Pointer, map[string]rule) {
	switch lang {
	case python:
		return pythongrammar.Language(), rulesFor(map[Kind]string{Function: "function_definition", Class: "class_definition"},
			map[string]rule{"assignment": assignment, "type_alias_statement": pythonAlias})
	case javascript:
		return jsgrammar.Language(), scriptRules()
	case typescript:
		return tsgrammar.LanguageTypescript(), scriptRules()
	case tsx:
		return tsgrammar.LanguageTSX(), scriptRules()
	case rust:
		return rustgrammar.Language(), rulesFor(map[Kind]string{
			Function: "function_item function_signature_item", Struct: "struct_item union_item", Enum: "enum_item", Trait: "trait_item",
			Type: "type_item associated_type", Module: "mod_item", Macro: "macro_definition", Constant: "const_item enum_variant", Variable: "static_item",
		}, map[string]rule{"impl_item": rustImpl, "macro_invocation": rustMacroBlock})
	case java:
		return javagrammar.Language(), rulesFor(map[Kind]string{
			Class: "class_declaration record_declaration", Interface: "interface_declaration annotation_type_declaration", Enum: "enum_declaration",
			Method: "method_declaration constructor_declaration compact_constructor_declaration annotation_type_element_declaration", Constant: "enum_constant",
		}, nil)
	case clang:
		return cgrammar.Language(), cRules()
	case cpp, cHeader:
		return cppgrammar.Language(), cRules()
	case csharp:
		return csharpgrammar.Language(), rulesFor(map[Kind]string{
			Class: "class_declaration record_declaration", Struct: "struct_declaration", Interface: "interface_declaration", Enum: "enum_declaration",
			Type: "delegate_declaration", Method: "method_declaration constructor_declaration", Function: "local_function_statement",
			Module: "namespace_declaration file_scoped_namespace_declaration", Variable: "property_declaration", Constant: "enum_member_declaration",
		}, map[string]rule{
			"destructor_declaration": csharpSpecial("name", "~"), "operator_declaration": csharpSpecial("operator", "operator"),
			"conversion_operator_declaration": csharpSpecial("type", "operator "),
		})
	case ruby:
		return rubygrammar.Language(), map[string]rule{
			"class": rubyNamed(Class), "module": rubyNamed(Module), "method": rubyNamed(Function), "alias": rubyNamed(Function),
			"singleton_method": rubyNamed(Method), "assignment": assignment, "call": rubyCall,
		}
	case php:
		return phpgrammar.LanguagePHP(), rulesFor(map[Kind]string{
			Function: "function_definition", Method: "method_declaration", Class: "class_declaration", Interface: "interface_declaration",
			Trait: "trait_declaration", Enum: "enum_declaration", Module: "namespace_definition", Constant: "enum_case",
		}, map[string]rule{"const_element": func(w *walker, node *sitter.Node, parent *Definition) *Definition {
			return w.add(node.Parent(), node.NamedChild(0), nil, Constant, parent)
		}})
	}
	return nil, nil
}

// rulesFor joins special rules with those for nodes that have their name in a field called name.
func rulesFor(plain map[Kind]string, special map[string]rule) map[string]rule {
	rules := map[string]rule{}
	for kind, nodeTypes := range plain {
		for _, nodeType := range strings.Fields(nodeTypes) {
			rules[nodeType] = func(w *walker, node *sitter.Node, parent *Definition) *Definition {
				return w.add(node, node.ChildByFieldName("name"), node.ChildByFieldName("body"), kind, parent)
			}
		}
	}
	maps.Copy(rules, special)
	return rules
}

// assignment takes Python's names outside functions, and Ruby's constants.
func assignment(w *walker, node *sitter.Node, parent *Definition) *Definition {
	left := node.ChildByFieldName("left")
	right := node.ChildByFieldName("right")
	switch {
	case left == nil:
	case left.Kind() == "constant":
		w.add(node, left, nil, Constant, parent)
	case left.Kind() != "identifier" || node.Parent().Kind() != "expression_statement":
	case right != nil && right.Kind() == "lambda":
		w.add(node, left, right.ChildByFieldName("body"), Function, parent)
	case !parent.isLocal():
		w.add(node, left, nil, valueKind(w.source(left)), parent)
	}
	return nil
}

func pythonAlias(w *walker, node *sitter.Node, parent *Definition) *Definition {
	name := node
	for name.NamedChildCount() > 0 {
		name = name.NamedChild(0)
	}
	return w.add(node, name, nil, Type, parent)
}

func rubyNamed(kind Kind) rule {
	return func(w *walker, node *sitter.Node, parent *Definition) *Definition {
		name := node.ChildByFieldName("name")
		kind := kind
		container := ""
		if name != nil && name.Kind() == "scope_resolution" {
			if outer := name.ChildByFieldName("scope"); outer != nil {
				container = lastName(w.source(outer))
			}
			name = name.ChildByFieldName("name")
		}
		if kind == Function && parent != nil {
			kind = Method // a function in a module is a method too
		}
		d := w.add(node, name, node.ChildByFieldName("body"), kind, parent)
		if d != nil && node.ChildByFieldName("body") == nil {
			d.End = min(d.End, lineEnd(w.text, d.offset))
			w.defs[len(w.defs)-1] = *d
		}
		return w.qualify(d, container)
	}
}

// rubyCall takes the calls that define methods, which name them by symbols.
func rubyCall(w *walker, node *sitter.Node, parent *Definition) *Definition {
	method := node.ChildByFieldName("method")
	arguments := node.ChildByFieldName("arguments")
	if method == nil || arguments == nil {
		return nil
	}
	var count uint
	switch w.source(method) {
	case "alias_method", "define_method":
		count = 1
	case "attr_reader", "attr_writer", "attr_accessor":
		count = arguments.NamedChildCount()
	}
	for i := range count {
		name := arguments.NamedChild(i)
		if name != nil && name.Kind() == "string" && name.NamedChildCount() == 1 {
			name = name.NamedChild(0)
		}
		if name != nil && (name.Kind() == "simple_symbol" || name.Kind() == "string_content") {
			w.add(node, name, nil, Method, parent)
		}
	}
	return nil
}

// csharpSpecial takes a method whose name is a prefix and one of its fields.
func csharpSpecial(field, prefix string) rule {
	return func(w *walker, node *sitter.Node, parent *Definition) *Definition {
		d := w.add(node, node.ChildByFieldName(field), node.ChildByFieldName("body"), Method, parent)
		if d != nil {
			d.Name = prefix + d.Name
			w.defs[len(w.defs)-1] = *d
		}
		return d
	}
}

func rustImpl(w *walker, node *sitter.Node, _ *Definition) *Definition {
	target := node.ChildByFieldName("type")
	for target != nil && target.ChildByFieldName("type") != nil { // &T, T<U>
		target = target.ChildByFieldName("type")
	}
	if target == nil {
		return nil
	}
	return &Definition{Name: lastName(w.source(target)), Kind: scope}
}

// rustMacroBlock takes the items inside a macro's block, which the parser sees only as tokens.
func rustMacroBlock(w *walker, node *sitter.Node, parent *Definition) *Definition {
	if parent.isLocal() {
		return nil
	}
	start := int(node.StartByte())
	for _, d := range lineDefinitions(rust, w.text[start:node.EndByte()]) {
		d.offset += start
		d.Start += start
		d.End += start
		if d.Container == "" {
			d.setParent(parent)
		}
		w.defs = append(w.defs, d)
	}
	return nil
}

var wrapperName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + wrapper + `$`) })

// wrappedBy returns the first argument of a call such as debounce(f), or nil for any other call.
func (w *walker) wrappedBy(call *sitter.Node) *sitter.Node {
	callee := call.ChildByFieldName("function")
	arguments := call.ChildByFieldName("arguments")
	if callee != nil && callee.Kind() == "member_expression" {
		callee = callee.ChildByFieldName("property")
	}
	if callee == nil || arguments == nil || callee.ChildCount() > 0 || !wrapperName().MatchString(w.source(callee)) {
		return nil
	}
	return arguments.NamedChild(0)
}

func scriptRules() map[string]rule {
	return rulesFor(map[Kind]string{
		Function: "function_declaration generator_function_declaration function_signature function_expression generator_function",
		Method:   "method_definition method_signature abstract_method_signature",
		Class:    "class_declaration abstract_class_declaration class", Interface: "interface_declaration",
		Type: "type_alias_declaration", Enum: "enum_declaration", Module: "internal_module module",
	}, map[string]rule{
		"variable_declarator": scriptVariable, "assignment_expression": scriptAssignment,
		"pair": scriptMember("key"), "field_definition": scriptMember("property"), "public_field_definition": scriptMember("name"),
	})
}

// scriptValue says what binding a value to a name defines, if it is a function or a class that has no name of its own.
func (w *walker) scriptValue(name, value *sitter.Node) (kind Kind, body *sitter.Node) {
	for value != nil && (value.Kind() == "parenthesized_expression" || value.Kind() == "assignment_expression") {
		value = value.NamedChild(value.NamedChildCount() - 1)
	}
	if value == nil || name == nil {
		return 0, nil
	}
	switch value.Kind() {
	case "arrow_function", "function_expression", "generator_function":
		return Function, value.ChildByFieldName("body")
	case "call_expression":
		return w.scriptValue(name, w.wrappedBy(value))
	case "class":
		return Class, value.ChildByFieldName("body")
	}
	return 0, nil
}

func scriptVariable(w *walker, node *sitter.Node, parent *Definition) *Definition {
	name := node.ChildByFieldName("name")
	value := node.ChildByFieldName("value")
	declaration := node.Parent()
	if name == nil || name.Kind() != "identifier" {
		return nil
	}
	whole := node
	if declaration.NamedChildCount() == 1 {
		whole = declaration
	}
	if kind, body := w.scriptValue(name, value); body != nil {
		return w.add(whole, name, body, kind, parent)
	}
	if outer := declaration.Parent(); outer == nil || outer.Kind() != "program" && outer.Kind() != "export_statement" || parent.isLocal() ||
		value != nil && strings.HasPrefix(string(w.text[value.StartByte():min(value.EndByte(), value.StartByte()+8)]), "require(") {
		return nil
	}
	if w.text[declaration.StartByte()] == 'c' {
		return w.add(whole, name, nil, Constant, parent)
	}
	return w.add(whole, name, nil, Variable, parent)
}

// scriptAssignment takes f = function, exports.f = function and T.prototype.f = function.
func scriptAssignment(w *walker, node *sitter.Node, parent *Definition) *Definition {
	name := node.ChildByFieldName("left")
	value := node.ChildByFieldName("right")
	kind, body := w.scriptValue(name, value)
	if name != nil && value != nil && value.Kind() == "identifier" && strings.Contains(w.source(name), ".prototype.") {
		kind, body = Function, value
	}
	if body == nil || name.Kind() != "identifier" && name.Kind() != "member_expression" {
		return nil
	}
	container := ""
	if object := name.ChildByFieldName("object"); object != nil {
		owner, isMethod := strings.CutSuffix(w.source(object), ".prototype")
		name = name.ChildByFieldName("property")
		if isMethod && kind == Function {
			kind = Method
		}
		container = lastName(owner)
		if container == "exports" || container == "module" || container == "this" {
			container = ""
		}
	}
	if name == nil || w.source(name) == "exports" {
		return nil
	}
	return w.qualify(w.add(node, name, body, kind, parent), container)
}

func scriptMember(field string) rule {
	return func(w *walker, node *sitter.Node, parent *Definition) *Definition {
		name := node.ChildByFieldName(field)
		kind, body := w.scriptValue(name, node.ChildByFieldName("value"))
		if body == nil {
			return nil
		}
		if kind == Function {
			kind = Method
		}
		if name.Kind() == "string" {
			name = name.NamedChild(0)
		}
		return w.add(node, name, body, kind, parent)
	}
}

func cRules() map[string]rule {
	withBody := func(kind Kind) rule {
		return func(w *walker, node *sitter.Node, parent *Definition) *Definition {
			body := node.ChildByFieldName("body")
			if body == nil {
				return nil
			}
			name, container, _ := w.declaredName(node.ChildByFieldName("name"))
			return w.qualify(w.add(node, name, body, kind, parent), container)
		}
	}
	return rulesFor(map[Kind]string{
		Macro: "preproc_def preproc_function_def", Constant: "enumerator", Module: "namespace_definition", Type: "alias_declaration concept_definition",
	}, map[string]rule{
		"struct_specifier": withBody(Struct), "union_specifier": withBody(Struct), "class_specifier": withBody(Class), "enum_specifier": withBody(Enum),
		"function_definition": cFunction, "type_definition": cDeclaration, "declaration": cDeclaration, "field_declaration": cDeclaration,
	})
}

// declaredName finds the name in a C or C++ declarator, and reports whether it declares a function.
func (w *walker) declaredName(node *sitter.Node) (name *sitter.Node, container string, function bool) {
	for node != nil {
		switch node.Kind() {
		case "function_declarator":
			function = true
			node = node.ChildByFieldName("declarator")
		case "pointer_declarator":
			function = false
			node = node.ChildByFieldName("declarator")
		case "array_declarator", "init_declarator":
			node = node.ChildByFieldName("declarator")
		case "parenthesized_declarator", "reference_declarator":
			node = node.NamedChild(node.NamedChildCount() - 1)
		case "attributed_declarator":
			node = node.NamedChild(0)
		case "qualified_identifier":
			if outer := node.ChildByFieldName("scope"); outer != nil {
				container = lastName(w.source(outer))
			}
			node = node.ChildByFieldName("name")
		case "template_type", "template_function", "template_method":
			node = node.ChildByFieldName("name")
		default:
			return node, container, function
		}
	}
	return nil, "", false
}

func cFunction(w *walker, node *sitter.Node, parent *Definition) *Definition {
	name, container, function := w.declaredName(node.ChildByFieldName("declarator"))
	if name == nil || isKeyword(w.source(name)) {
		return nil
	}
	kind := Function
	if container != "" {
		kind = Method
	}
	if specifier := node.ChildByFieldName("type"); !function && specifier != nil && strings.HasSuffix(specifier.Kind(), "_specifier") {
		kind = Class // class EXPORT Name { ... } reads as a function
	} else if !function && name.Kind() != "operator_cast" {
		return nil
	}
	d := w.add(node, name, node.ChildByFieldName("body"), kind, parent)
	if d != nil && strings.HasPrefix(d.Name, "operator") {
		d.Name = operatorName(d.Name)
		w.defs[len(w.defs)-1] = *d
	}
	return w.qualify(d, container)
}

func cDeclaration(w *walker, node *sitter.Node, parent *Definition) *Definition {
	nodeType := node.Kind()
	if parent.isLocal() && nodeType != "type_definition" {
		return nil
	}
	cursor := node.Walk()
	defer cursor.Close()
	for _, declarator := range node.ChildrenByFieldName("declarator", cursor) {
		switch name, container, function := w.declaredName(&declarator); {
		case nodeType == "type_definition":
			if d := w.add(node, name, nil, Type, parent); d != nil {
				w.defs[len(w.defs)-1].Start = max(d.Start, lineStart(w.text, d.offset))
			}
		case function:
			w.qualify(w.add(node, name, nil, Prototype, parent), container)
		case nodeType == "declaration":
			w.qualify(w.add(node, name, nil, Variable, parent), container)
		}
	}
	return nil
}
