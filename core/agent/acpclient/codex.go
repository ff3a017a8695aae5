package acpclient

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"kazma/core/ide"
)

// errNotShown reports that an agent asks to change files without showing every change.
var errNotShown = errors.New("the agent did not send all of the changes, as Codex does not for one of more than 1 MiB")

// isCodexEdit reports whether a call has the form that codex-acp uses for a change to files: each diff
// has its kind in _meta, and there are no arguments.
func (c *call) isCodexEdit() bool {
	return c.fields["kind"].Str == "edit" && !c.fields["rawInput"].Exists() && c.fields["content"].Get("0._meta.kind").Exists()
}

// codexEdits reads the edits of a Codex call. The call has one diff for each hunk, under the file's
// new path. Its locations list the old paths in the same order, and a difference between the two is
// the only sign of a move.
func (c *call) codexEdits() ([]ide.Edit, error) {
	var edits []ide.Edit
	for _, diff := range c.fields["content"].Array() {
		path := diff.Get("path").Str
		if len(edits) == 0 || edits[len(edits)-1].Path != path {
			edits = append(edits, ide.Edit{Path: path})
		}
		edit := &edits[len(edits)-1]
		switch diff.Get("_meta.kind").Str {
		case "add":
			edit.New = diff.Get("newText").Str
		case "delete":
			edit.Delete = true
		default:
			edit.Patch += hunkOf(diff)
		}
	}
	sources := c.fields["locations"].Get("#.path").Array()
	if len(sources) != len(edits) {
		return nil, errNotShown
	}
	for i, source := range sources {
		if edit := &edits[i]; source.Str != edit.Path {
			edit.MoveTo = edit.Path
			edit.Path = source.Str
		}
	}
	return edits, nil
}

// hunkOf writes a diff as a hunk with no line numbers, so that it is placed by
// whole lines and after the hunk before it.
func hunkOf(diff gjson.Result) string {
	old := diff.Get("oldText").Str
	new := diff.Get("newText").Str
	if old == new {
		return ""
	}
	return "@@\n" + prefixLines("-", old) + prefixLines("+", new)
}

func prefixLines(sign, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(sign + line)
		if !strings.HasSuffix(line, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
	return out.String()
}
