package ide

import (
	"os/exec"

	"kazma/core/shell"
	"kazma/core/workspace"
)

// EditorCommand returns the command that opens a file at a position in the user's own editor. The
// caller gives it a terminal and runs it. Like any other program's, its writes have no checkpoint.
func (w *Workspace) EditorCommand(name string, line, column int) (*exec.Cmd, error) {
	return shell.EditorCommand(w.config.Env, w.Root(), workspace.Absolute(w.Root(), name), line, column)
}
