package notebook

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kazma/index"
)

// SyntaxErrors returns what would keep a notebook from opening, and the syntax errors in its Python cells.
func SyntaxErrors(text []byte) []index.SyntaxError {
	n, ok := Parse(text)
	if !ok {
		if syntax, found := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(any))); found {
			return []index.SyntaxError{n.errorAt(int(syntax.Offset)-1, "the notebook is not valid JSON: "+syntax.Error())}
		}
		return []index.SyntaxError{n.errorAt(0, "the notebook has no list of cells")}
	}
	var errs []index.SyntaxError
	for _, cell := range n.cells {
		kind, source := cell.Get("cell_type").Str, cell.Get("source")
		switch {
		case !slices.Contains([]string{"code", "markdown", "raw"}, kind):
			errs = append(errs, n.errorAt(cell.Index, "a cell has no cell_type of code, markdown or raw"))
		case source.Type != gjson.String && !source.IsArray():
			errs = append(errs, n.errorAt(cell.Index, "a cell has no source"))
		case kind == "code" && !cell.Get("outputs").IsArray():
			errs = append(errs, n.errorAt(cell.Index, "a code cell has no list of outputs"))
		case kind == "code" && n.language == "python":
			errs = append(errs, n.pythonErrors(source)...)
		}
	}
	return errs
}

// pythonErrors checks a cell's code, unless it uses IPython's own syntax.
func (n Notebook) pythonErrors(source gjson.Result) (errs []index.SyntaxError) {
	code := joined(source)
	for line := range strings.Lines(code) {
		line = strings.TrimSpace(line)
		if strings.IndexAny(line, "%!?") == 0 || strings.HasSuffix(line, "?") || strings.Contains(line, "= !") || strings.Contains(line, "= %") {
			return nil
		}
	}
	found, _ := index.SyntaxErrors("cell.py", []byte(code))
	for _, e := range found {
		at := source.Index
		if line := source.Get(fmt.Sprint(e.Line - 1)); source.IsArray() && line.Exists() {
			at = line.Index
		}
		errs = append(errs, n.errorAt(at, e.Message))
	}
	return errs
}

func (n Notebook) errorAt(offset int, message string) index.SyntaxError {
	before := n.text[:min(max(offset, 0), len(n.text))]
	return index.SyntaxError{Line: strings.Count(before, "\n") + 1, Column: len(before) - strings.LastIndexByte(before, '\n'), Message: message}
}
