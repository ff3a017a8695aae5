package acpclient

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kazma/core/agent"
	"kazma/core/ide"
)

// call holds the fields that the agent has sent so far for one tool call. An update replaces only the
// fields that it contains.
type call struct {
	fields map[string]gjson.Result
	// announced is set once the call has been announced.
	announced *agent.Call
	card      *card
}

// edits reads the changes that a call asks to make. The protocol's diff cannot
// say "everywhere", "delete", "move" or where a hunk goes, so for those the
// agents' own arguments are read too.
func (c *call) edits() (edits []ide.Edit, err error) {
	if c.isCodexEdit() {
		return c.codexEdits()
	}
	input := c.fields["rawInput"]
	for _, diff := range c.fields["content"].Array() {
		if diff.Get("type").Str != "diff" {
			continue
		}
		edit := ide.Edit{Path: diff.Get("path").Str, Old: diff.Get("oldText").Str, New: diff.Get("newText").Str, All: input.Get("replace_all").Bool()}
		edit.Delete = edit.New == "" && c.fields["kind"].Str == "delete"
		for _, file := range input.Get("files").Array() { // opencode's apply_patch
			switch from := file.Get("filePath").Str; edit.Path {
			case file.Get("movePath").Str:
				edit.MoveTo = edit.Path
				edit.Path = from
			case from:
				edit.Delete = file.Get("type").Str == "delete"
			}
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

// externalAction describes a call that is not an edit, with every detail that the agent has sent about it.
func (c *call) externalAction() ide.ExternalAction {
	parts := []string{c.text()}
	for _, path := range c.fields["locations"].Get("#.path").Array() {
		parts = append(parts, path.Str)
	}
	for _, diff := range c.fields["content"].Get(`#(type=="diff")#`).Array() {
		parts = append(parts, diff.Get("_meta.kind").Str+" "+diff.Get("path").Str, hunkOf(diff))
	}
	var input bytes.Buffer
	if json.Indent(&input, []byte(c.fields["rawInput"].Raw), "", "  ") == nil && input.String() != "{}" {
		parts = append(parts, input.String())
	}
	return ide.ExternalAction{
		Text: cmp.Or(c.fields["title"].Str, "The agent asks to go ahead, and does not say with what."), Preview: strings.TrimSpace(strings.Join(parts, "\n")),
		Warning: "The agent does this itself, unconfined and with your own rights.",
	}
}

// text joins the text in a call's content.
func (c *call) text() string {
	var parts []string
	for _, content := range c.fields["content"].Array() {
		if text := blockText(content.Get("content")); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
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
