package notebook

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// CellEdit replaces, inserts or deletes one whole cell.
type CellEdit struct {
	// Mode is "replace", "insert" or "delete".
	Mode string
	// ID is the cell's id, or "cell-N" with N counted from 0. A new cell goes after that one, or first if ID is empty.
	ID string
	// Type is "code" or "markdown". If it is empty, a replaced cell keeps its type.
	Type   string
	Source string
}

// Apply returns the notebook's text with the edit made. The other cells keep their bytes.
func (n Notebook) Apply(edit CellEdit) ([]byte, error) {
	at, err := n.find(edit)
	if err != nil {
		return nil, err
	}
	if len(n.cells) == 0 {
		list := gjson.Get(n.text, "cells")
		cells := "[" + n.newline() + "  " + n.encodeCell(n.newCell(edit), "  ") + n.newline() + " ]"
		return n.splice(list.Index, list.Index+len(list.Raw), cells), nil
	}
	cell := n.cells[max(at, 0)]
	start, end := cell.Index, cell.Index+len(cell.Raw)
	space := n.text[len(strings.TrimRight(n.text[:start], " \t\r\n")):start]
	indent := space[strings.LastIndexByte(space, '\n')+1:]
	switch {
	case edit.Mode == "insert" && at < 0:
		return n.splice(start, start, n.encodeCell(n.newCell(edit), indent)+","+space), nil
	case edit.Mode == "insert":
		return n.splice(end, end, ","+space+n.encodeCell(n.newCell(edit), indent)), nil
	case edit.Mode == "replace":
		return n.splice(start, end, n.encodeCell(replaced(cell, edit), indent)), nil
	case edit.Mode != "delete":
		return nil, fmt.Errorf("there is no edit mode %q; use replace, insert or delete", edit.Mode)
	case at+1 < len(n.cells):
		return n.splice(start, n.cells[at+1].Index, ""), nil
	case at > 0:
		return n.splice(n.cells[at-1].Index+len(n.cells[at-1].Raw), end, ""), nil
	}
	list := gjson.Get(n.text, "cells")
	return n.splice(list.Index, list.Index+len(list.Raw), "[]"), nil
}

func (n Notebook) splice(start, end int, text string) []byte {
	return []byte(n.text[:start] + text + n.text[end:])
}

// find returns the index of the cell that an edit names, or -1 for an insertion at the start.
func (n Notebook) find(edit CellEdit) (int, error) {
	switch {
	case edit.ID == "" && edit.Mode == "insert":
		return -1, nil
	case edit.ID == "":
		return 0, errors.New("no cell is named; give its id")
	}
	if at := slices.IndexFunc(n.cells, func(cell gjson.Result) bool { return cell.Get("id").Str == edit.ID }); at >= 0 {
		return at, nil
	}
	at, err := strconv.Atoi(strings.TrimPrefix(edit.ID, "cell-"))
	if err != nil || at < 0 || at >= len(n.cells) {
		return 0, fmt.Errorf("there is no cell %q; read the notebook again", edit.ID)
	}
	return at, nil
}

// cellFields are the fields of a cell. They encode in the order of their names, as Jupyter writes them.
type cellFields map[string]any

func (n Notebook) newCell(edit CellEdit) cellFields {
	fields := cellFields{"cell_type": "code", "metadata": struct{}{}}
	if gjson.Get(n.text, "nbformat_minor").Int() >= 5 { // earlier formats do not allow an id
		fields["id"] = strings.ToLower(rand.Text()[:8])
	}
	fields.set(edit)
	return fields
}

func replaced(cell gjson.Result, edit CellEdit) cellFields {
	fields := cellFields{}
	for name, value := range cell.Map() {
		fields[name] = json.RawMessage(value.Raw)
	}
	fields["cell_type"] = cell.Get("cell_type").Str
	fields.set(edit)
	return fields
}

// set gives a cell its new source and type. Its outputs belong to the old source, so they are removed.
func (f cellFields) set(edit CellEdit) {
	if edit.Type != "" {
		f["cell_type"] = edit.Type
	}
	f["source"] = slices.AppendSeq([]string{}, strings.Lines(edit.Source))
	delete(f, "execution_count")
	delete(f, "outputs")
	if f["cell_type"] == "code" {
		f["execution_count"] = nil
		f["outputs"] = []string{}
	}
}

// encodeCell encodes a cell that begins at an indentation, which is two levels deep.
func (n Notebook) encodeCell(fields cellFields, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, indent[:len(indent)/2])
	_ = encoder.Encode(fields) // they are strings and valid JSON
	return strings.ReplaceAll(strings.TrimSuffix(text.String(), "\n"), "\n", n.newline())
}

func (n Notebook) newline() string {
	if strings.Contains(n.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// SameSources reports whether two texts are notebooks whose cells have the same types and sources.
func SameSources(a, b []byte) bool {
	first, firstValid := Parse(a)
	second, secondValid := Parse(b)
	return firstValid && secondValid && slices.EqualFunc(first.cells, second.cells, func(x, y gjson.Result) bool {
		return x.Get("cell_type").Str == y.Get("cell_type").Str && joined(x.Get("source")) == joined(y.Get("source"))
	})
}
