package outline

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
)

// goPartSize is how much of a large file is parsed at once: a syntax tree takes ten times the memory of its source.
const goPartSize = 64 << 10

// goClause makes a file of some declarations, so that they can be parsed by themselves.
const goClause = "package p;"

// PackageName returns the name in a Go file's package clause. It returns "" if the
// file has none, or is not Go.
func PackageName(path string, text []byte) string {
	if languageOf(path) != golang {
		return ""
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.PackageClauseOnly|parser.SkipObjectResolution)
	if err != nil {
		return ""
	}
	return file.Name.Name
}

func goDefinitions(text []byte) []Definition {
	w := goWalker{text: text}
	if len(text) > 2*goPartSize && w.parseInParts(goPartSize) {
		return w.defs
	}
	w.defs = nil
	if w.parse(text, 0) {
		return w.defs
	}
	// One unclosed brace makes the parser swallow the rest of the file, so
	// parse each top-level declaration by itself.
	w.defs = nil
	w.parseInParts(1)
	return w.defs
}

// parseInParts splits the text before lines that look like declarations, into parts of at least
// size bytes, and parses each. It returns false if a part has a syntax error, as happens if a
// split falls inside a string or a comment.
func (w *goWalker) parseInParts(size int) (clean bool) {
	var source []byte
	clean = true
	part := func(start, end int) {
		if start == 0 && w.parse(w.text[:end], 0) {
			return
		}
		clean = clean && start > 0
		if start > 0 || len(w.defs) == 0 {
			source = append(source[:0], goClause...)
			source = append(source, w.text[start:end]...)
			clean = w.parse(source, start-len(goClause)) && clean
		}
	}
	start, at := 0, 0
	for line := range bytes.Lines(w.text) {
		if at-start >= size && startsGoDeclaration(line) {
			part(start, at)
			start = at
		}
		at += len(line)
	}
	part(start, at)
	return clean
}

func startsGoDeclaration(line []byte) bool {
	word, _, _ := bytes.Cut(line, []byte{' '})
	return string(word) == "func" || string(word) == "type" || string(word) == "var" || string(word) == "const"
}

type goWalker struct {
	text  []byte
	shift int // from a token.Pos to an offset in text
	defs  []Definition
}

// parse adds the definitions of a source that starts at the given offset of the text.
func (w *goWalker) parse(source []byte, offset int) (clean bool) {
	files := token.NewFileSet()
	w.shift = offset - files.Base()
	file, err := parser.ParseFile(files, "", source, parser.SkipObjectResolution)
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv != nil && len(decl.Recv.List) > 0 {
				w.add(decl.Name, Method, receiverName(decl.Recv.List[0].Type), decl.Pos(), decl.Type.End())
			} else {
				w.add(decl.Name, Function, "", decl.Pos(), decl.Type.End())
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				w.spec(decl, spec)
			}
		}
	}
	return err == nil
}

func (w *goWalker) spec(decl *ast.GenDecl, spec ast.Spec) {
	start := decl.Pos()
	if decl.Lparen.IsValid() {
		start = spec.Pos()
	}
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		kind := Variable
		if decl.Tok == token.CONST {
			kind = Constant
		}
		end := min(spec.End(), token.Pos(lineEnd(w.text, w.offset(start))-w.shift))
		for _, name := range spec.Names {
			w.add(name, kind, "", start, end)
		}
	case *ast.TypeSpec:
		switch body := spec.Type.(type) {
		case *ast.StructType:
			w.add(spec.Name, Struct, "", start, body.Fields.Opening)
		case *ast.InterfaceType:
			w.add(spec.Name, Interface, "", start, body.Methods.Opening)
			for _, method := range body.Methods.List {
				for _, name := range method.Names {
					w.add(name, Method, spec.Name.Name, method.Pos(), method.End())
				}
			}
		default:
			w.add(spec.Name, Type, "", start, spec.End())
		}
	}
}

func (w *goWalker) offset(pos token.Pos) int { return max(0, min(int(pos)+w.shift, len(w.text))) }

func (w *goWalker) add(name *ast.Ident, kind Kind, container string, start, end token.Pos) {
	w.defs = append(w.defs, Definition{
		Name: name.Name, Kind: kind, Container: container,
		offset: w.offset(name.Pos()), Start: w.offset(start), End: w.offset(end),
	})
}

// receiverName is the first identifier in a receiver's type: T in *T[K].
func receiverName(receiver ast.Expr) string {
	for node := range ast.Preorder(receiver) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}
