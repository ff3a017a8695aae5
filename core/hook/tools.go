package hook

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"kazma/core/changeset"
	"kazma/core/ide"
	"kazma/core/patch"
)

// editTool is a tool with which an agent edits files.
type editTool interface {
	// edits returns what a call would change. The paths are as the agent gave them.
	edits(input gjson.Result) ([]ide.Edit, error)
	// rewrite returns the arguments that must differ for the call to make other changes, whose paths are
	// absolute. It returns nil if the tool cannot make them.
	rewrite(changes changeset.Set) fields
}

// requireStrings fails unless a call has each of some arguments as a string. Otherwise an argument
// that a new version of the agent has renamed would count as an empty text.
func requireStrings(input gjson.Result, names ...string) error {
	for _, name := range names {
		if input.Get(name).Type != gjson.String {
			return fmt.Errorf("the call has no text for %s", name)
		}
	}
	return nil
}

// textOf returns a file's text with LF endings, which is how the agents' tools take it. It reports false
// if they cannot take it.
func textOf(file *changeset.File) (string, bool) {
	text := bytes.TrimPrefix(file.Content(), []byte("\ufeff"))
	usable := (file == nil || file.IsRegular()) && utf8.Valid(text) && !patch.IsBinary(text)
	return strings.ReplaceAll(string(text), "\r\n", "\n"), usable
}

// soleChange returns the texts of a change to just one file, which exists afterwards.
func soleChange(changes changeset.Set) (before, after string, ok bool) {
	if len(changes) != 1 || changes[0].After == nil {
		return "", "", false
	}
	before, beforeOK := textOf(changes[0].Before)
	after, afterOK := textOf(changes[0].After)
	return before, after, beforeOK && afterOK
}

// writeTool writes a whole file. Its fields name its arguments, as do those of the other tools.
type writeTool struct{ path string }

func (t writeTool) edits(input gjson.Result) ([]ide.Edit, error) {
	return []ide.Edit{{Path: input.Get(t.path).Str, New: input.Get("content").Str}}, requireStrings(input, t.path, "content")
}

func (t writeTool) rewrite(changes changeset.Set) fields {
	if _, _, ok := soleChange(changes); !ok {
		return nil
	}
	return fields{"content": string(changes[0].After.Data)}
}

// replaceTool replaces one text with another.
type replaceTool struct{ path, old, new, all string }

func (t replaceTool) edits(input gjson.Result) ([]ide.Edit, error) {
	edit := ide.Edit{Path: input.Get(t.path).Str, Old: input.Get(t.old).Str, New: input.Get(t.new).Str, All: input.Get(t.all).Bool()}
	return []ide.Edit{edit}, requireStrings(input, t.path, t.old, t.new)
}

func (t replaceTool) rewrite(changes changeset.Set) fields {
	before, after, ok := soleChange(changes)
	if !ok || before == after {
		return nil
	}
	old, new := replacement(before, after)
	return fields{t.old: old, t.new: new, t.all: false}
}

// replacement returns whole lines that occur once in before, and what must take their place to give after.
func replacement(before, after string) (old, new string) {
	was, is := strings.SplitAfter(before, "\n"), strings.SplitAfter(after, "\n")
	head, tail := commonLines(was, is)
	// With context on both sides the new text is never empty, which Claude Code would treat specially.
	for context := 1; ; context *= 2 {
		start, end := max(head-context, 0), max(tail-context, 0)
		old = strings.Join(was[start:len(was)-end], "")
		new = strings.Join(is[start:len(is)-end], "")
		if start+end == 0 || old != "" && strings.Index(before, old) == strings.LastIndex(before, old) {
			return old, new
		}
	}
}

// commonLines counts the lines that two texts share at their start, and then at their end.
func commonLines(a, b []string) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// multiEditTool makes several replacements in one file. Claude Code has it in some versions.
type multiEditTool struct{}

func (multiEditTool) edits(input gjson.Result) (edits []ide.Edit, err error) {
	path := input.Get("file_path").Str
	for _, part := range input.Get("edits").Array() {
		edits = append(edits, ide.Edit{Path: path, Old: part.Get("old_string").Str, New: part.Get("new_string").Str, All: part.Get("replace_all").Bool()})
		err = cmp.Or(err, requireStrings(part, "old_string", "new_string"))
	}
	return edits, cmp.Or(err, requireStrings(input, "file_path", "edits.0.new_string"))
}

func (multiEditTool) rewrite(changes changeset.Set) fields {
	one := replaceTool{old: "old_string", new: "new_string", all: "replace_all"}.rewrite(changes)
	if one == nil {
		return nil
	}
	return fields{"edits": []fields{one}}
}

// notebookTool changes one cell of a notebook.
type notebookTool struct{}

func (notebookTool) edits(input gjson.Result) ([]ide.Edit, error) {
	cell := &ide.CellEdit{
		Mode: cmp.Or(input.Get("edit_mode").Str, "replace"), ID: input.Get("cell_id").Str,
		Type: input.Get("cell_type").Str, Source: input.Get("new_source").Str,
	}
	return []ide.Edit{{Path: input.Get("notebook_path").Str, Cell: cell}}, requireStrings(input, "notebook_path", "new_source")
}

// rewrite gives up, since the user chooses among the lines of the notebook's JSON, and the tool takes only a cell.
func (notebookTool) rewrite(changeset.Set) fields { return nil }

// describeNewCell names the id of an inserted cell, or returns "". The agent has reported an id of its
// own making, but the notebook has the one that was on the card.
func describeNewCell(changes changeset.Set) string {
	for _, c := range changes {
		known := map[string]bool{}
		for _, id := range gjson.GetBytes(c.Before.Content(), "cells.#.id").Array() {
			known[id.Str] = true
		}
		for _, id := range gjson.GetBytes(c.After.Content(), "cells.#.id").Array() {
			if !known[id.Str] {
				return fmt.Sprintf("The new cell was saved with the id %q, so use that one.", id.Str)
			}
		}
	}
	return ""
}

// patchTool applies a "*** Begin Patch" envelope.
type patchTool struct{ patch string }

// edits takes the envelope apart by file. Unlike Kazma's own tool, the agents' lets a new file replace an existing one.
func (t patchTool) edits(input gjson.Result) (edits []ide.Edit, err error) {
	text := strings.ReplaceAll(input.Get(t.patch).Str, "\r\n", "\n")
	var verb string
	var body strings.Builder
	finishFile := func() {
		if len(edits) > 0 {
			err = cmp.Or(err, fillEdit(&edits[len(edits)-1], verb, body.String()))
		}
		body.Reset()
	}
	for line := range strings.Lines(text) {
		header, name, _ := strings.Cut(strings.TrimRight(line, " \t\n"), ":")
		// A heading may be indented, except after "Update File", where a space begins a line of context.
		if verb != updateFile {
			header = strings.TrimSpace(header)
		}
		switch {
		case header == addFile || header == updateFile || header == deleteFile:
			finishFile()
			verb = header
			edits = append(edits, ide.Edit{Path: strings.TrimSpace(name)})
		case header == "*** Move to" && verb == updateFile:
			edits[len(edits)-1].MoveTo = strings.TrimSpace(name)
		case header == "*** End Patch" && len(edits) > 0:
			finishFile()
			return edits, err
		default:
			body.WriteString(line)
		}
	}
	return nil, errors.New("the patch must have *** Begin Patch, at least one file, and *** End Patch")
}

// The headings of the files in an envelope.
const (
	addFile    = "*** Add File"
	updateFile = "*** Update File"
	deleteFile = "*** Delete File"
)

// fillEdit completes the edit of one file from its heading's verb and the lines below that.
func fillEdit(edit *ide.Edit, verb, body string) error {
	switch {
	case verb == deleteFile:
		edit.Delete = true
	case verb == updateFile && (strings.TrimSpace(body) != "" || edit.MoveTo == ""):
		edit.Patch = "*** Begin Patch\n" + updateFile + ": file\n" + body + "*** End Patch\n"
	case verb == addFile:
		var content strings.Builder
		for line := range strings.Lines(body) {
			added, found := strings.CutPrefix(line, "+")
			if !found && strings.TrimSpace(line) != "" {
				return fmt.Errorf("every line of the new file %s must start with +", edit.Path)
			}
			if found {
				content.WriteString(added)
			}
		}
		edit.New = content.String()
	}
	return nil
}

func (t patchTool) rewrite(changes changeset.Set) fields {
	var envelope strings.Builder
	envelope.WriteString("*** Begin Patch\n")
	for _, c := range changes {
		before, beforeOK := textOf(c.Before)
		after, afterOK := textOf(c.After)
		switch {
		case c.After == nil && c.Before.IsRegular():
			envelope.WriteString(deleteFile + ": " + c.Path + "\n")
		case !beforeOK || !afterOK || after == "" || before == after:
			return nil
		case c.Before == nil:
			envelope.WriteString(addFile + ": " + c.Path + "\n")
			writeLines(&envelope, "+", splitLines(after))
		default:
			// The whole file is context, so the hunk cannot match in another place.
			was, is := splitLines(before), splitLines(after)
			head, tail := commonLines(was, is)
			envelope.WriteString(updateFile + ": " + c.Path + "\n@@\n")
			writeLines(&envelope, " ", was[:head])
			writeLines(&envelope, "-", was[head:len(was)-tail])
			writeLines(&envelope, "+", is[head:len(is)-tail])
			writeLines(&envelope, " ", was[len(was)-tail:])
		}
	}
	return fields{t.patch: envelope.String() + "*** End Patch"}
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func writeLines(to *strings.Builder, sign string, lines []string) {
	for _, line := range lines {
		to.WriteString(sign + line + "\n")
	}
}
