//go:build unix

package shell

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Each command runs under a supervisor, which is a second copy of this program in its own session. The
// supervisor reads its job from a pipe and stops the command when that pipe closes, so it cleans up
// even if Kazma is killed.
const (
	// superviseFlag looks like a flag so that a program that does not call ChildMain rejects it, and does
	// not start a second time.
	superviseFlag = "--kazma-supervise-command"
	jobFD         = 3
	reportFD      = 4
	writeLogFD    = 5
)

// report is a message from the supervisor. It sends one when the command starts, and one when all its
// processes have ended.
type report struct {
	PID   int
	Done  bool
	End   ending
	Error string
}

// execute runs j until it exits or ctx ends.
func execute(ctx context.Context, j job, stdin io.Reader, output, errorOutput *os.File) (ending, error) {
	self, err := selfPath()
	if err != nil {
		return ending{}, err
	}
	childJobPipe, jobPipe, err := os.Pipe()
	if err != nil {
		return ending{}, err
	}
	defer childJobPipe.Close()
	defer jobPipe.Close()
	reports, childReports, err := os.Pipe()
	if err != nil {
		return ending{}, err
	}
	defer reports.Close()

	cmd := exec.CommandContext(ctx, self, superviseFlag)
	cmd.Args[0] = "kazma"
	cmd.Env = []string{}
	cmd.Stdin = stdin
	cmd.Stdout = output
	cmd.Stderr = errorOutput
	cmd.ExtraFiles = []*os.File{childJobPipe, childReports}
	if j.WriteLog != "" {
		log, err := openLocked(j.WriteLog)
		if err != nil {
			childReports.Close()
			return ending{}, fmt.Errorf("open the log of the command's writes: %w", err)
		}
		defer log.Close()
		cmd.ExtraFiles = append(cmd.ExtraFiles, log)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: !j.Attached, Setctty: j.HasTerminal}
	cmd.Cancel = jobPipe.Close
	cmd.WaitDelay = gracePeriod + killTime + cleanupTime + time.Second
	if j.Attached {
		defer adoptOrphans()()
	}
	err = cmd.Start()
	childJobPipe.Close()
	childReports.Close()
	if err != nil && ctx.Err() != nil {
		return ending{ExitCode: -1, Stopped: true}, nil
	} else if err != nil {
		return ending{}, fmt.Errorf("start the command's supervisor: %w", err)
	}
	// A failure of either call shows below, in the reports or in their absence.
	_ = gob.NewEncoder(jobPipe).Encode(j)
	if j.Attached {
		defer reportSignals(jobPipe)()
	}
	_ = cmd.Wait()

	var last report
	decoder := gob.NewDecoder(reports)
	for !last.Done {
		if err := decoder.Decode(&last); err != nil {
			break
		}
	}
	switch {
	case last.Error != "":
		return ending{}, errors.New(last.Error)
	case last.Done:
		return last.End, nil
	case last.PID > 0 || !cmd.ProcessState.Exited(): // something killed the supervisor
		orphans := sessionGroups(cmd.Process.Pid)
		if last.PID > 0 {
			orphans = append(orphans, last.PID)
		}
		for _, group := range orphans {
			_ = syscall.Kill(-group, syscall.SIGKILL) // it may have ended
		}
		// An attached program has no session or group of its own by which to find its processes.
		if j.Attached {
			killChildren()
		}
		j.cleanUp(output)
		return ending{ExitCode: 128 + int(syscall.SIGKILL), Stopped: ctx.Err() != nil}, nil
	case ctx.Err() != nil:
		return ending{ExitCode: -1, Stopped: true}, nil
	}
	return ending{}, fmt.Errorf("the command's supervisor failed (%v); the program must call shell.ChildMain first in main or TestMain", cmd.ProcessState)
}

// openLocked opens a file for appending. Its lock lasts until every process that has inherited the file has closed it.
func openLocked(name string) (*os.File, error) {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_SH); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
