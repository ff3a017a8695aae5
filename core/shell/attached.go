package shell

import (
	"context"
	"log/slog"
	"os"
	"slices"
	"strings"

	"kazma/core/internal/confine"
	"kazma/gitread"
)

// AttachedSpec describes a program that runs on the user's own terminal.
type AttachedSpec struct {
	Argv []string
	Dir  string
	// Env is the program's whole environment.
	Env                   []string
	Stdin, Stdout, Stderr *os.File
	// Sandbox, if set, is where the program runs.
	Sandbox confine.Sandbox
	// LockFile, if set, is a file that stays locked until all of the program's processes have ended, even if Kazma is killed.
	LockFile string
	Log      *slog.Logger
}

// RunAttached runs a program as if the user had started it: it shares Kazma's terminal and process group, and gets
// the signals that are sent to Kazma. It returns the program's exit status, which is 128 plus the signal's
// number if one ended it. When the program ends, or Kazma does, so does every process that it started.
// If its supervisor is killed, every child of this process is killed, so the caller must have none that it needs.
func RunAttached(spec AttachedSpec) (status int, err error) {
	j, err := prepare(Spec{Argv: spec.Argv, Dir: spec.Dir, Env: withDir(spec.Env, spec.Dir), PlainEnv: true, Sandbox: spec.Sandbox, WriteLog: spec.LockFile}, "")
	if err != nil {
		return 0, err
	}
	j.Attached = true
	j.WriteScope = nil
	logEnd := gitread.LogProcess(spec.Log, "program", spec.Argv, j.Dir)
	end, err := execute(context.Background(), j, spec.Stdin, spec.Stdout, spec.Stderr)
	logEnd(exitForLog(end, err))
	return end.ExitCode, err
}

// withDir returns env with PWD set to dir.
func withDir(env []string, dir string) []string {
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return strings.HasPrefix(entry, "PWD=") })
	return append(env, "PWD="+dir)
}
