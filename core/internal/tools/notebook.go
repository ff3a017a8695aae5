package tools

import (
	"errors"
	"fmt"

	"kazma/core/internal/notebook"
	"kazma/core/patch"
)

// parseNotebook reports false for any other file, and for a notebook that is broken.
func parseNotebook(name string, text []byte) (notebook.Notebook, bool) {
	if !notebook.Named(name) {
		return notebook.Notebook{}, false
	}
	return notebook.Parse(text)
}

// replace is patch.Replace. In a notebook, which is read as cells, it first looks for the text in their sources.
func replace(name string, content []byte, old, new string, all bool) (patch.Result, error) {
	if !notebook.Named(name) || old == "" {
		return patch.Replace(content, old, new, all)
	}
	text, encoding := patch.Decode(content)
	cells, valid := notebook.Parse(text)
	if !valid {
		return patch.Replace(content, old, new, all)
	}
	result, err := cells.Replace(old, new, all)
	if !errors.Is(err, notebook.ErrNoMatch) {
		result.Data = encoding.Encode(result.Data)
		return result, err
	}
	result, err = patch.Replace(content, old, new, all)
	if err != nil {
		err = fmt.Errorf("no one cell has old_string, so the notebook's JSON was tried: %w", err)
	}
	return result, err
}

// editCell replaces, inserts or deletes one cell of a notebook.
func editCell(content []byte, edit notebook.CellEdit) (patch.Result, error) {
	text, encoding := patch.Decode(content)
	cells, valid := notebook.Parse(text)
	if !valid {
		return patch.Result{}, errors.New("it is not a notebook: it must be JSON with a list of cells")
	}
	edited, err := cells.Apply(edit)
	return patch.Result{Data: encoding.Encode(edited)}, err
}
