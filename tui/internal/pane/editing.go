package pane

import "context"

// This file holds the values that the editor and the other panes exchange, so
// that no pane has to import the editor.

// Location is a place in a file. The path is relative to the workspace's root
// and slash-separated. Lines and columns count from 1, and columns count code points.
type Location struct {
	Path         string
	Line, Column int
}

// TabStatus describes the editor's current tab.
type TabStatus struct {
	// Location is where the cursor is. Its Path is "" in a scratch tab.
	Location
	// Language, Encoding and Ending are worded for the status line: "Go", "UTF-8", "LF".
	Language, Encoding, Ending string
	Dirty                      bool
	// Conflicts is the number of merge conflicts in the text.
	Conflicts int
}

// FirstConflict is a Location's Line that stands for the file's first merge conflict,
// or else the first marker that is left from one.
const FirstConflict = -1

// Annotation is a note on one line of a file, such as its blame. Both texts may hold any character.
type Annotation struct {
	// Short is shown beside the line, and Long below the text while the cursor is on the line.
	Short, Long string
}

// TextChangedMsg says that a file was opened, or that its text changed. It is
// sent at most about twice a second for each file.
type TextChangedMsg struct{ Path string }

// FileClosedMsg says that a file is no longer open in the editor.
type FileClosedMsg struct{ Path string }

// Scratch is text to edit in a tab that belongs to no file. The pane that opens it is its owner.
type Scratch struct {
	// ID identifies the tab, and must not be empty.
	ID    string
	Title string
	// Path, if set, names a file whose language the text is in.
	Path string
	// Data is encoded as in a file. The edited text is returned in the same encoding.
	Data []byte
	// Line is where the cursor starts.
	Line int
	// Purpose completes the reminder "Ctrl+S to …", for example with "commit".
	Purpose string
	// Kept says that the owner stores the text, so quitting does not lose it. Closing the tab still does.
	Kept bool
	// Store, if set, is called in the background with the current text each time the editor autosaves.
	Store func(ctx context.Context, data []byte) error
}

// ScratchSavedMsg carries the text of a scratch tab that the user saved. The tab
// stays open until its owner closes it, so nothing is lost if the text is refused.
type ScratchSavedMsg struct {
	ID   string
	Data []byte
}

// ScratchClosedMsg says that a scratch tab was closed.
type ScratchClosedMsg struct{ ID string }

// Severity ranks a diagnostic. A lower value is more severe.
type Severity int

// The severities.
const (
	SeverityError Severity = iota
	SeverityWarning
	SeverityInfo
)

// Diagnostic is a problem in a file. If it has no end, it covers the word at its start.
type Diagnostic struct {
	Line, Column       int
	EndLine, EndColumn int
	Severity           Severity
	Message            string
}

// CompleteMsg says that the user asked for completions at the cursor.
type CompleteMsg struct{}

// Completion is one entry of the editor's completion menu.
type Completion struct {
	Label, Detail string
	// Insert replaces the word before the cursor. If it is empty, Label is used.
	Insert string
	// Chosen, if set, is called after the entry has been inserted.
	Chosen func()
}

// Place is a location with a line of text that describes it, such as its source line or a compiler's message.
type Place struct {
	Location
	Text string
	// Source is the line of the file at the location, if Text is not. It finds the place again after an edit.
	Source string
}
