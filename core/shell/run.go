package shell

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"time"

	"kazma/core/internal/confine"
	"kazma/core/internal/writelog"
	"kazma/gitread"
)

// The limits that apply where a Spec sets none.
const (
	DefaultTimeout   = 120 * time.Second
	DefaultMaxOutput = 64 << 10
)

// Spec describes a command to run.
type Spec struct {
	Script string   // a command line for bash, or for sh where there is no bash
	Argv   []string // or a program and its arguments
	Stdin  []byte   // nil for none
	Dir    string
	// Env is the whole environment, PATH included. Run removes model keys and
	// Kazma's secrets, and sets a private TMPDIR.
	Env []string
	// PlainGit leaves git's variables as they are in Env, for a git command that needs no pager or editor.
	PlainGit bool
	// PlainEnv leaves all of Env as it is, for a command that the user typed.
	PlainEnv bool
	// GnuPG, if set, lets a confined command sign with the user's keys.
	GnuPG *GnuPG
	// KeepsDaemons leaves the processes that are still running when the command exits by itself. Its writes are then not recorded.
	KeepsDaemons bool
	// Terminal, if set, is the command's input and output. Such a command has no time limit, and
	// Stdin, Output and Outcome.Output are not used.
	Terminal Terminal
	Timeout  time.Duration
	// StopFile, if set, is a path. Any process can cancel the command by creating a file there.
	StopFile string
	// Sandbox, if set, confines the command. It may then write only Dir, Writable
	// and whatever else that kind of sandbox allows.
	Sandbox  confine.Sandbox
	Writable []string // files and folders; those that do not exist are skipped
	// MaxOutput bounds both Outcome.Output and the total given to Output.
	MaxOutput int
	// Output receives the output as it comes, never after Run has returned. It may keep chunk.
	Output func(chunk []byte)
	// WriteLog, if set, is the file to which a log of the writes in WriteScope is added. It stays locked
	// until all of the command's processes have ended, even if Kazma is killed. Recording keeps programs
	// such as sudo from gaining privileges. So writes are recorded only for a command that has a Sandbox
	// on the host, or that has a Terminal and names no such program.
	WriteLog   string
	WriteScope writelog.Scope
	// Log, if set, is the debug log that records the start and the end of the command.
	Log *slog.Logger
}

// Outcome says how a command ended.
type Outcome struct {
	Output    string // stdout and stderr together; past the limit, the head and tail with the cut marked
	ExitCode  int    // 128 plus the signal's number if one ended it
	TimedOut  bool
	Cancelled bool
	Confined  bool // its Sandbox was in effect
	// LeftProcesses says that it exited while processes that it had started still ran. Those were ended.
	LeftProcesses bool
}

// Run runs a command and waits for it. When it ends, times out
// or is cancelled, so does every process it started. The error is for a command
// that could not be started; one that failed has an exit code.
func Run(ctx context.Context, spec Spec) (Outcome, error) {
	if ctx.Err() != nil {
		return Outcome{Cancelled: true, ExitCode: -1}, nil
	}
	tmp, err := os.MkdirTemp("", "kazma-run-")
	if err != nil {
		return Outcome{}, fmt.Errorf("make a temporary folder for the command: %w", err)
	}
	defer func() { _ = confine.RemoveTree(tmp) }() // the system cleans up what is left
	j, err := prepare(spec, tmp)
	if err != nil {
		return Outcome{}, err
	}
	j.StopFile = spec.StopFile
	if spec.Terminal != nil {
		return runInTerminal(ctx, j, spec)
	}
	return runWithPipe(ctx, j, spec)
}

func runWithPipe(ctx context.Context, j job, spec Spec) (Outcome, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return Outcome{}, err
	}
	defer r.Close()
	output := outputBuffer{limit: cmp.Or(max(spec.MaxOutput, 0), DefaultMaxOutput), stream: spec.Output}
	finish := output.readInBackground(r)

	var stdin io.Reader
	if spec.Stdin != nil {
		stdin = bytes.NewReader(spec.Stdin)
	}
	// The supervisor also watches the time and the stop file, since Kazma may be suspended.
	j.Timeout = cmp.Or(max(spec.Timeout, 0), DefaultTimeout)
	limited, cancel := context.WithTimeout(ctx, j.Timeout)
	defer cancel()
	end, err := executeAndLog(limited, j, spec.Log, stdin, w)
	cancelled := ctx.Err() != nil || j.stopRequested()
	w.Close()
	finish()
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{
		Output: output.String(), ExitCode: end.ExitCode,
		TimedOut: end.Stopped && !cancelled, Cancelled: end.Stopped && cancelled,
		Confined: j.Launch.Confined(), LeftProcesses: end.LeftProcesses,
	}, nil
}

// ending is how a job ended.
type ending struct {
	ExitCode int
	// Stopped says that it did not exit by itself.
	Stopped       bool
	LeftProcesses bool
}

func executeAndLog(ctx context.Context, j job, log *slog.Logger, stdin io.Reader, output *os.File) (ending, error) {
	logEnd := gitread.LogProcess(log, "command", j.command(), j.Dir)
	end, err := execute(ctx, j, stdin, output, output)
	logEnd(exitForLog(end, err))
	return end, err
}

// exitForLog converts the results of execute for the debug log.
func exitForLog(end ending, err error) (int, error) {
	switch {
	case err != nil:
		return -1, err
	case end.Stopped:
		return end.ExitCode, errStopped
	}
	return end.ExitCode, nil
}

var errStopped = errors.New("stopped by Kazma")
