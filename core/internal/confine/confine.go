// Package confine limits what a command can change. Each Sandbox is one way to
// do that. A Sandbox starts no process: it returns a Launch, which package
// shell carries out.
package confine

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Sandbox is a way to confine a command.
type Sandbox interface {
	// Prepare returns what must be done to run the command in the sandbox.
	Prepare(Command) (Launch, error)
}

// Command describes the command that is to be confined.
type Command struct {
	// Exactly one of Script and Argv is set. Script is a command line for bash.
	Script string
	Argv   []string
	// Dir is the absolute path of the working folder, which the command may write.
	Dir string
	// Env is the environment of the process that is started on the host.
	Env []string
	// TempDir is the command's private temporary folder on the host.
	TempDir string
	// Writable lists other files and folders that the command may write. Those that do not exist are skipped.
	Writable []string
	// HasInput is true if the command is given data on stdin.
	HasInput bool
}

// Launch says how to start a command in a sandbox. It is plain data, because it
// is sent to the process that supervises the command. The zero value starts the
// command unconfined.
type Launch struct {
	// Wrapper, if set, is started in place of the command and runs it. Its first word is an absolute path.
	Wrapper []string
	// Cleanup, if set, must be run after the command is stopped early. Its first word is an absolute path.
	Cleanup []string
	// Writable, if set, lists the only paths that Enter leaves writable.
	Writable []string
	// Prefix, if set, is put before the command's arguments, and is started with the attributes from Isolate. It
	// looks the program up itself. CutOff says that it cuts the command off.
	Prefix []string
	CutOff bool
	// Env, if set, replaces the command's environment.
	Env []string
	// Scratch, if set, is a folder that must be removed once the command has ended.
	Scratch string

	// limitsWrites says that the Prefix does.
	limitsWrites bool
}

// Confined reports whether the launch limits the command at all.
func (l Launch) Confined() bool { return l.Wrapper != nil || l.NeedsEnter() || l.limitsWrites }

// NeedsEnter reports whether Enter must be called before the command is started.
func (l Launch) NeedsEnter() bool { return l.Writable != nil }

// Enter permanently restricts the calling thread and every process that it
// starts afterwards. The caller must lock its goroutine to the thread first,
// and must never unlock it.
func (l Launch) Enter() error {
	if !l.NeedsEnter() {
		return nil
	}
	return restrictWrites(l.Writable)
}

// RemoveTree removes a folder even if a command left parts of it read-only.
func RemoveTree(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // if this fails, so does the removal
		}
		return nil
	})
	return os.RemoveAll(dir)
}
