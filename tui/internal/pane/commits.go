package pane

import "kazma/tui/keymap"

// CommitActionMsg asks the git pane for an action of the log that changes the repository.
type CommitActionMsg struct {
	Action keymap.Action
	// Commit is the id of the selected commit.
	Commit string
}
