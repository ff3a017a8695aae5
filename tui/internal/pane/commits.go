package pane

import "kazma/tui/keymap"

// CommitActionMsg asks the git pane for an action of the log that changes the repository.
type CommitActionMsg struct {
	Action keymap.Action
	// Commits are the ids of the selected commits, newest first. An undo has none.
	Commits []string
}
