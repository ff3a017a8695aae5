package agent

import (
	_ "embed"
	"fmt"
	"strings"

	"kazma/core/agent/internal/model"
)

// Prompt is one message of the user.
type Prompt struct {
	// Text is a request or a slash command. Files named in it as @path are attached.
	Text        string
	Editor      Editor
	Attachments []Attachment
	// Images are shown to the agent with the text, and stored with the conversation.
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
