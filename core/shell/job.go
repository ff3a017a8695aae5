package shell

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kazma/core/internal/confine"
	"kazma/core/internal/writelog"
	"kazma/gitread"
)

// job is a Spec that is ready to start. It is sent to the supervisor.
type job struct {
	Path     string
	Argv     []string
	Dir      string
	Env      []string
	Tmp      string // removed afterwards
	Launch   confine.Launch
	WriteLog string
	Timeout  time.Duration
	StopFile string
	// HasTerminal says that its stdin is a pseudo-terminal, which becomes its controlling terminal.
	HasTerminal  bool
	KeepsDaemons bool
	WriteScope   *writelog.Scope // nil if its writes are not recorded
	// Attached says that it shares the terminal and the process group of Kazma.
	Attached bool
}

func prepare(spec Spec, tmp string) (j job, err error) {
	if (spec.Script == "") == (len(spec.Argv) == 0) {
		return j, errors.New("give either a command line or a program to run")
	}
	if info, err := os.Stat(spec.Dir); err != nil || !info.IsDir() {
		return j, fmt.Errorf("cannot run a command in %q, which is not a folder", spec.Dir)
	}
	spec.Dir, err = filepath.Abs(spec.Dir)
	if err != nil {
		return j, err
	}
	j = job{Argv: spec.Argv, Dir: spec.Dir, Env: commandEnv(spec, tmp), Tmp: tmp, WriteLog: spec.WriteLog, KeepsDaemons: spec.KeepsDaemons}
	if spec.GnuPG != nil {
		home, err := spec.GnuPG.linkInto(tmp)
		if err != nil {
			return j, fmt.Errorf("make a folder in which GnuPG can sign: %w", err)
		}
		j.Env = gitread.WithVariables(j.Env, []string{"GNUPGHOME=" + home})
	}
	if spec.Sandbox != nil {
		j.Launch, err = spec.Sandbox.Prepare(confine.Command{
			Script: spec.Script, Argv: spec.Argv, Dir: j.Dir, Env: j.Env, TempDir: tmp, Writable: spec.Writable, HasInput: spec.Stdin != nil,
		})
		if err != nil {
			return j, err
		}
	}
	if wrapper := j.Launch.Wrapper; wrapper != nil {
		j.Path = wrapper[0]
		j.Argv = wrapper
		return j, nil
	}
	if spec.WriteLog != "" && !spec.KeepsDaemons && (spec.Sandbox != nil || spec.Terminal != nil && !needsPrivileges(spec.Script, j.Env)) {
		j.WriteScope = &spec.WriteScope
	}
	if spec.Script != "" {
		j.Argv, err = bash(j.Env)
		if err != nil {
			return j, err
		}
		j.Argv = append(j.Argv, "--", spec.Script)
	}
	j.Path = j.Argv[0]
	switch {
	case j.Launch.Prefix != nil:
		j.addPrefix()
	case filepath.IsAbs(j.Path):
	case strings.Contains(filepath.ToSlash(j.Path), "/"):
		j.Path = filepath.Join(j.Dir, j.Path)
	default:
		j.Path, err = gitread.LookPath(j.Env, j.Path)
	}
	return j, err
}

func (j job) stopRequested() bool {
	_, err := os.Lstat(j.StopFile)
	return err == nil
}

// removeTemporaries removes the folders that the job needed only while it ran. What cannot be
// removed is left to the system's cleanup of temporary files, or goes with its sandbox.
func (j job) removeTemporaries() {
	_ = confine.RemoveTree(j.Tmp)
	_ = confine.RemoveTree(j.Launch.Scratch)
}

const cleanupTime = 10 * time.Second

// cleanUp runs the sandbox's cleanup command, if it has one, and writes that command's errors to output.
func (j job) cleanUp(output *os.File) {
	argv := j.Launch.Cleanup
	if argv == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), cleanupTime)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = j.Env
	cmd.Stderr = output
	if err := cmd.Run(); err != nil {
		fmt.Fprintf(output, "\n[%s failed: %v]\n", strings.Join(argv, " "), err)
	}
}

// addPrefix makes the job start through the Prefix of its launch. Its writes are then not
// recorded, since its paths mean other files than they do for the supervisor.
func (j *job) addPrefix() {
	j.Argv = slices.Concat(j.Launch.Prefix, j.Argv)
	j.Path = j.Argv[0]
	j.WriteScope = nil
	if j.Launch.Env != nil {
		j.Env = j.Launch.Env
	}
}

// command returns the job's program and arguments, without the Prefix of its launch.
func (j job) command() []string { return j.Argv[len(j.Launch.Prefix):] }
