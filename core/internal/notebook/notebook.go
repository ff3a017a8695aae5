// Package notebook reads Jupyter notebooks as cells, and edits a cell's source without touching the
// rest of the file. It takes bytes and returns bytes.
package notebook

import (
	"path"
	"strings"

	"github.com/tidwall/gjson"
)

// Named reports whether a path is that of a notebook.
func Named(name string) bool { return strings.EqualFold(path.Ext(name), ".ipynb") }

// Notebook is the text of a notebook in format 4, with its cells.
type Notebook struct {
	text     string
	cells    []gjson.Result
	language string
}

// Parse reads a notebook's text. It reports false if that is not JSON with a list of cells.
func Parse(text []byte) (Notebook, bool) {
	n := Notebook{text: string(text)}
	if !gjson.Valid(n.text) {
		return n, false
	}
	cells := gjson.Get(n.text, "cells")
	for _, cell := range cells.ForEach {
		n.cells = append(n.cells, cell)
	}
	n.language = gjson.Get(n.text, "metadata.language_info.name").Str
	return n, cells.IsArray()
}

// joined returns a text that the format stores as one string, or as a list of lines.
func joined(value gjson.Result) string {
	var text strings.Builder
	for _, line := range value.Array() {
		text.WriteString(line.Str)
	}
	return text.String()
}
