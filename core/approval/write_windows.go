package approval

import (
	"io/fs"
	"os"

	"kazma/core/workspace"
)

// links says "several" for every file, so that edits are written in place: a
// replacement would lose the file's hard links, access list and streams.
func links(fs.FileInfo) int { return 2 }

// mayWrite leaves access lists to the write itself.
func mayWrite(string) error { return nil }

// inherit is not reached, since no edited file is replaced.
func inherit(*os.File, workspace.Target, fs.FileInfo) error { return nil }

// syncFolder has nothing to do: Windows cannot flush a folder.
func syncFolder(workspace.Target) error { return nil }
