package review

import (
	"slices"
	"strings"

	"kazma/core/ide"
	"kazma/tui/diffview"
)

// Card prepares a card. One that only proposes changes to files, and waits, needs no page.
func Card(d ide.Detail) Changes {
	if d.Command == nil && d.Grant == nil && d.Status.Open() && len(d.Diffs) > 0 {
		return Prepare("", nil, d.Diffs)
	}
	title, diffs := "Outcome", d.Diffs
	var parts []string
	add := func(text string) {
		text = strings.TrimSuffix(text, "\n")
		if text != "" {
			parts = append(parts, text)
		}
	}
	switch {
	case d.Command != nil:
		title = "Command"
		add("$ " + d.Command.Text)
		add(d.Command.Preview)
	case d.External != nil:
		title = "Request"
		add(d.External.Text)
		add(d.External.Preview)
	case d.Grant != nil:
		title = "Request for access"
	default:
		add(d.Summary)
	}
	add(strings.Join(d.About, "\n"))
	if d.Result != nil {
		add(d.Result.Output)
		add(d.Result.Error)
	}
	if d.Pruned {
		add("The card's files were pruned to save room.")
	}
	if len(d.Effects) > 0 {
		diffs = d.Effects
	}
	return Prepare(title, diffview.Text(strings.Join(parts, "\n\n"), d.Warnings...), slices.Concat(diffs, d.Unapplied))
}

// Kind is the short word for what a card's tool does.
func Kind(c ide.Card) string {
	switch c.Tool {
	case "file_apply_patch", "file_apply_patch_set":
		return "patch"
	case "request_path_access":
		return "access"
	}
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(c.Tool, "file_"), "_exec"), "_", " ")
}
