package lsp

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"go/format"
	"path"
	"slices"
	"strings"

	"kazma/core/patch"
	"kazma/index"
)

// languageFamily returns the same key for all files that can use each other's names, such as C and C++ files.
func languageFamily(name string) string {
	ext := strings.ToLower(path.Ext(name))
	for _, group := range []string{".js .jsx .mjs .cjs .ts .tsx .mts .cts", ".c .h .cc .cpp .cxx .hh .hpp", ".py .pyi", ".java .kt"} {
		if slices.Contains(strings.Fields(group), ext) {
			return group
		}
	}
	return ext
}

// symbols returns the definitions whose names start with prefix: those of the
// text as it is being edited, then those of the other files in its language.
func (e *Engine) symbols(ctx context.Context, c cursor, prefix string) (found Answer[[]index.Symbol], err error) {
	found.Value = slices.DeleteFunc(index.Outline(c.path, c.text), func(s index.Symbol) bool { return !strings.HasPrefix(s.Name, prefix) })
	if !e.options.Config.Index.Enabled {
		found.Note = "The code index is off, so only this file was searched."
		return found, nil
	}
	if prefix == "" {
		return found, nil
	}
	others, err := e.options.Index.Symbols(ctx, index.Query{Pattern: prefix, Limit: maxPlaces + 1})
	family := languageFamily(c.path)
	for _, s := range others {
		if s.Path != c.path && languageFamily(s.Path) == family && strings.HasPrefix(s.Name, prefix) {
			found.Value = append(found.Value, s)
		}
	}
	return found, err
}

// definitionsAt returns the definitions that the word at the cursor may stand for, likeliest first.
func (e *Engine) definitionsAt(ctx context.Context, c cursor) (Answer[[]index.Symbol], error) {
	word, _, qualifier := c.word()
	if word == "" {
		return Answer[[]index.Symbol]{Note: "There is no name at that place."}, nil
	}
	found, err := e.symbols(ctx, c, word)
	found.Value = slices.DeleteFunc(found.Value, func(s index.Symbol) bool { return s.Name != word })
	// A definition ranks first if it matches the qualifier, then if it is in this file, then if it is in this folder.
	distance := func(s index.Symbol) int {
		module := strings.TrimSuffix(path.Base(s.Path), path.Ext(s.Path))
		return slices.Index([]bool{
			qualifier != "" && (s.Container == qualifier || s.Container == "" && (module == qualifier || path.Base(path.Dir(s.Path)) == qualifier)),
			s.Path == c.path,
			path.Dir(s.Path) == path.Dir(c.path),
			true,
		}, true)
	}
	slices.SortStableFunc(found.Value, func(a, b index.Symbol) int { return distance(a) - distance(b) })
	if len(found.Value) == 0 {
		found.Note = cmp.Or(found.Note, fmt.Sprintf("The index has no definition of %s. For local names and libraries, %s.", word, e.serverHint(c.path)))
	}
	return found, err
}

func (e *Engine) definition(ctx context.Context, c cursor) (Answer[[]Place], error) {
	found, err := e.definitionsAt(ctx, c)
	places := make([]Place, len(found.Value))
	for i, s := range found.Value {
		places[i] = Place{s.Path, s.Line, s.Column, s.Signature}
	}
	return Answer[[]Place]{Value: places, Note: found.Note}, err
}

func (e *Engine) hover(ctx context.Context, c cursor) (Answer[string], error) {
	found, err := e.definitionsAt(ctx, c)
	if len(found.Value) == 0 {
		return Answer[string]{Note: found.Note}, err
	}
	s := found.Value[0]
	text := c.text
	if s.Path != c.path {
		text = e.text(ctx, s.Path)
	}
	about := fmt.Sprintf("%s in %s:%d", s.Kind, s.Path, s.Line)
	if others := len(found.Value) - 1; others > 0 {
		about += fmt.Sprintf(", and %d more of this name", others)
	}
	parts := slices.DeleteFunc([]string{s.Signature, documentation(text, s), about}, func(part string) bool { return part == "" })
	return Answer[string]{Value: strings.Join(parts, "\n\n"), Note: found.Note}, err
}

// text returns a file's decoded text, or nil if the path policy refuses it.
func (e *Engine) text(ctx context.Context, name string) []byte {
	raw, _ := e.options.Read(ctx, name)
	text, _ := patch.Decode(raw)
	return text
}

// documentation returns the comment above a definition, or Python's docstring below it.
func documentation(text []byte, s index.Symbol) string {
	const most = 20
	lines := strings.Split(string(text), "\n")
	if s.Line > len(lines) {
		return ""
	}
	var kept []string
	if below := strings.Join(lines[s.Line:min(s.Line+most, len(lines))], "\n"); strings.HasPrefix(strings.TrimSpace(below), `"""`) {
		for line := range strings.Lines(strings.Split(below, `"""`)[1]) {
			kept = append(kept, strings.TrimSpace(line))
		}
		return strings.TrimSpace(strings.Join(kept, "\n"))
	}
	for _, line := range slices.Backward(lines[:s.Line-1]) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "@") || strings.HasPrefix(line, "#[") {
			continue
		}
		if !slices.ContainsFunc([]string{"//", "/*", "*", "# ", "-- "}, func(mark string) bool { return strings.HasPrefix(line+" ", mark) }) {
			break
		}
		kept = append(kept, strings.TrimSpace(strings.TrimLeft(strings.TrimSuffix(line, "*/"), "/*#-!")))
	}
	slices.Reverse(kept)
	return strings.TrimSpace(strings.Join(kept[:min(len(kept), most)], "\n"))
}

// complete offers this file's definitions, then its words, then the rest of the workspace's definitions.
func (e *Engine) complete(ctx context.Context, c cursor) (Answer[[]Completion], error) {
	word, prefix, _ := c.word()
	found, err := e.symbols(ctx, c, prefix)
	var here, elsewhere []Completion
	details := map[string]string{}
	for _, s := range found.Value {
		item := Completion{Label: s.Name}
		details[s.Name] = cmp.Or(details[s.Name], s.Signature)
		if s.Path == c.path {
			here = append(here, item)
		} else {
			elsewhere = append(elsewhere, item)
		}
	}
	for other := range bytes.FieldsFuncSeq(c.text, func(r rune) bool { return !inWord(r) }) {
		if len(other) > 2 && bytes.HasPrefix(other, []byte(prefix)) && string(other) != word && (other[0] < '0' || other[0] > '9') {
			here = append(here, Completion{Label: string(other)})
		}
	}
	var items []Completion
	seen := map[string]bool{}
	for _, item := range slices.Concat(here, elsewhere) {
		if !seen[item.Label] && len(items) <= maxCompletions {
			seen[item.Label] = true
			item.Detail = details[item.Label]
			items = append(items, item)
		}
	}
	return Answer[[]Completion]{Value: items, Note: found.Note}, err
}

func (e *Engine) references(ctx context.Context, c cursor) (found Answer[[]Place], err error) {
	word, _, _ := c.word()
	if word == "" {
		return Answer[[]Place]{Note: "There is no name at that place."}, nil
	}
	found.Note = "Found by name alone; for exact references, " + e.serverHint(c.path) + "."
	// add records the first place in a line where the word stands on its own.
	add := func(name string, number int, line string) {
		for from := 0; strings.Contains(line[from:], word); from += len(word) {
			from += strings.Index(line[from:], word)
			if whole, _, _ := (cursor{text: []byte(line), offset: from}).word(); whole == word {
				_, column := placeAt([]byte(line), from)
				found.Value = append(found.Value, Place{name, number, column, strings.TrimSpace(line)})
				return
			}
		}
	}
	for i, line := range strings.Split(string(c.text), "\n") {
		add(c.path, i+1, line)
	}
	family := languageFamily(c.path)
	err = e.options.Index.Text(ctx, index.Query{Pattern: word}, func(hit index.Hit) bool {
		if hit.Path != c.path && languageFamily(hit.Path) == family {
			add(hit.Path, hit.Line, hit.Text)
		}
		return len(found.Value) <= maxPlaces
	})
	return found, err
}

func (e *Engine) diagnostics(_ context.Context, c cursor) (found Answer[[]Diagnostic], _ error) {
	errs, checked := index.SyntaxErrors(c.path, c.text)
	for _, problem := range errs {
		found.Value = append(found.Value, Diagnostic{Line: problem.Line, Column: problem.Column, Severity: "error", Message: problem.Message})
	}
	found.Note = "Only the syntax was checked."
	if len(errs) == 0 {
		found.Note = "No problems found. " + found.Note
	}
	if !checked {
		found.Note = fmt.Sprintf("%s was not checked: this build has no parser for its language (without cgo, only Go and JSON have one). To check it, %s.",
			c.path, e.serverHint(c.path))
	}
	return found, nil
}

func (e *Engine) format(_ context.Context, c cursor) (Answer[[]byte], error) {
	if path.Ext(c.path) != ".go" {
		return Answer[[]byte]{}, fmt.Errorf("formatting this file needs a language server; %s", e.serverHint(c.path))
	}
	formatted, err := format.Source(c.text)
	if err != nil {
		return Answer[[]byte]{}, fmt.Errorf("%s:%w; mend that, then format again", c.path, err)
	}
	formatted, err = patch.Overwrite(c.text, string(formatted))
	return Answer[[]byte]{Value: formatted}, err
}
