package agent

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"kazma/core/agent/internal/model"
	"kazma/core/ide"
)

// Prompt is one message of the user.
type Prompt struct {
	// Text is a request or a slash command. Files named in it as @path are attached.
	Text        string
	Editor      Editor
	Attachments []Attachment
	// Images are shown to Kazma's own agent with the text, and stored with the conversation.
	Images []Image
}

// Image is a picture that goes with a prompt.
type Image = model.Image

// Editor is what the user is looking at. Lines and columns count from 1.
type Editor struct {
	Path         string
	Line, Column int
	// Selection is the selected text, which starts on SelectionLine.
	Selection     string
	SelectionLine int
	// Unsaved is true if the editor's text differs from the file.
	Unsaved bool
}

// Attachment is text that goes with a prompt, such as piped input.
type Attachment struct {
	Name, Text string
}

// String formats the prompt for a model: the editor's state, the attachments, and then the text.
func (p Prompt) String() string {
	const longestSelection = 64 << 10
	var parts []string
	if e := p.Editor; e.Path != "" {
		open := "Open in the user's editor: " + e.Path
		if e.Line > 0 {
			open += fmt.Sprintf(", with the cursor at line %d, column %d", e.Line, max(e.Column, 1))
		}
		if e.Unsaved {
			open += ". It has unsaved changes, which file_read does not show"
		}
		parts = append(parts, open+".")
	}
	if e := p.Editor; e.Selection != "" {
		parts = append(parts, element("selection", fmt.Sprintf("%s:%d", e.Path, max(e.SelectionLine, 1)), shorten(e.Selection, longestSelection)))
	}
	for _, attachment := range p.Attachments {
		parts = append(parts, element("attachment", attachment.Name, attachment.Text))
	}
	return strings.TrimSpace(strings.Join(append(parts, p.Text), "\n\n"))
}

// readMentions reads the files and folders that a text names as @path or @"a path". It ignores a word
// that names neither, such as a Python decorator.
func readMentions(ctx context.Context, ws *ide.Workspace, caller ide.Caller, text string) (found []Attachment) {
	const most = 20
	parts := strings.Split(" "+text, "@")
	for i := 1; i < len(parts) && len(found) < most; i++ {
		if before := parts[i-1]; before == "" || !strings.ContainsRune(" \t\n(", rune(before[len(before)-1])) {
			continue
		}
		name := strings.Join(parts[i:min(i+3, len(parts))], "@") // a path may hold @ too
		if quoted, ok := strings.CutPrefix(name, `"`); ok {
			name, _, _ = strings.Cut(quoted, `"`)
		} else {
			name = strings.TrimRight(name[:strings.IndexAny(name+" ", " \t\r\n")], ".,;:!?)")
		}
		if name == "" || slices.ContainsFunc(found, func(a Attachment) bool { return a.Name == name }) {
			continue
		}
		for _, tool := range []string{"file_read", "file_list"} {
			if result := ws.Tools.Call(ctx, caller, tool, arguments(map[string]any{"path": name})); result.Status == ide.OK {
				found = append(found, Attachment{Name: name, Text: result.Output})
				break
			}
		}
	}
	return found
}
