package acpclient

import (
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kazma/core/ide"
)

// errNotShown says that an agent asks to change files without showing every change.
var errNotShown = errors.New("the agent did not send all of the changes, as Codex does not for one of more than 1 MiB")

// isCodexEdit reports whether a call is worded as codex-acp words a change to
// files: each diff has its kind in _meta, and there are no arguments.
func (c *call) isCodexEdit() bool {
	return c.fields["kind"].Str == "edit" && !c.fields["rawInput"].Exists() && c.fields["content"].Get("0._meta.kind").Exists()
}

// codexEdits reads such a call. It has one diff for each hunk, under the file's
// new path. Its locations are the old paths in the same order, which is the only sign of a move.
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
			edit.Path, edit.MoveTo = source.Str, edit.Path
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

// paths lists the files that a call names, once each.
func (c *call) paths() []string {
	var paths []string
	for _, path := range slices.Concat(c.fields["locations"].Get("#.path").Array(), c.fields["content"].Get(`#(type=="diff")#.path`).Array()) {
		if !slices.Contains(paths, path.Str) {
			paths = append(paths, path.Str)
		}
	}
	return paths
}

// proposeWhole makes a request, to take or leave whole, of an edit that cannot
// be made a patch without guessing. The path policy holds for it all the same.
func (t *turn) proposeWhole(title string, paths []string, action ide.ExternalAction, why string) ide.Result {
	for _, path := range paths {
		if err := t.Workspace.Files.CheckWrite(t.ctx, path); err != nil {
			return ide.Failure(err).ForModel()
		}
	}
	action.Warning += " It cannot be taken hunk by hunk: " + why + ". What it changed is listed after the turn."
	return t.Workspace.External.Propose(t.ctx, t.Caller, "agent_request", title, action)
}
