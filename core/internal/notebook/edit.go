package notebook

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kazma/core/patch"
)

// ErrNoMatch reports a text that is in the source of no cell.
var ErrNoMatch = errors.New("no cell has this text")

// Replace is patch.Replace in the cells' sources. It returns the notebook's new text, in which only those sources differ.
func (n Notebook) Replace(old, new string, all bool) (patch.Result, error) {
	var exact []int
	for i, cell := range n.cells {
		if strings.Contains(joined(cell.Get("source")), old) {
			exact = append(exact, i)
		}
	}
	edits := map[int]patch.Result{}
	var numbers []string
	for i, cell := range n.cells {
		if len(exact) > 0 && !slices.Contains(exact, i) {
			continue
		}
		edit, err := patch.Replace([]byte(joined(cell.Get("source"))), old, new, all)
		if err != nil && len(exact) > 0 {
			return edit, fmt.Errorf("cell %d: %w", i+1, err)
		}
		if err == nil {
			edits[i] = edit
			numbers = append(numbers, fmt.Sprint(i+1))
		}
	}
	switch {
	case len(edits) == 0:
		return patch.Result{}, ErrNoMatch
	case len(edits) > 1 && (!all || len(exact) == 0):
		return patch.Result{}, fmt.Errorf("old_string matches in the cells %s; include more of the surrounding text to pick one, or set replace_all", strings.Join(numbers, ", "))
	}
	return n.withSources(edits), nil
}

func (n Notebook) withSources(edits map[int]patch.Result) (result patch.Result) {
	copied := 0
	for i, cell := range n.cells {
		edit, found := edits[i]
		if !found {
			continue
		}
		source := cell.Get("source")
		result.Data = append(result.Data, n.text[copied:source.Index]...)
		result.Data = append(result.Data, encodeLike(source, string(edit.Data))...)
		copied = source.Index + len(source.Raw)
		for _, note := range edit.Notes {
			result.Notes = append(result.Notes, fmt.Sprintf("cell %d: %s", i+1, note))
		}
	}
	result.Data = append(result.Data, n.text[copied:]...)
	return result
}

// encodeLike encodes a source in the layout of the one that it replaces. Lines that stay keep their escapes.
func encodeLike(old gjson.Result, source string) string {
	if !old.IsArray() {
		return quote(source)
	}
	known := map[string]string{}
	for _, line := range old.Array() {
		known[line.Str] = line.Raw
	}
	var lines []string
	for line := range strings.Lines(source) {
		if known[line] == "" {
			known[line] = quote(line)
		}
		lines = append(lines, known[line])
	}
	if len(lines) == 0 {
		return "[]"
	}
	const space = " \t\r\n"
	inside := old.Raw[1 : len(old.Raw)-1]
	before := inside[:len(inside)-len(strings.TrimLeft(inside, space))]
	after := inside[len(strings.TrimRight(inside, space)):]
	return "[" + before + strings.Join(lines, ","+before) + after + "]"
}

// quote encodes a string as Jupyter does, which leaves characters such as < alone.
func quote(text string) string {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(encoded.String(), "\n")
}
