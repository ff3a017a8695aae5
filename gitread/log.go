package gitread

import (
	"errors"
	"log/slog"
	"os/exec"
	"time"
)

// LogProcess records in a debug log that a child process is about to start. The
// function that it returns records the end: the exit status, which is -1 if there
// is none, and any other failure. Kind says what the process is for. If log is nil, nothing is recorded.
func LogProcess(log *slog.Logger, kind string, argv []string, dir string) (ended func(exitStatus int, err error)) {
	if log == nil {
		return func(int, error) {}
	}
	log.Info("process started", "kind", kind, "argv", argv, "dir", dir)
	started := time.Now()
	return func(exitStatus int, err error) {
		if errors.As(err, new(*exec.ExitError)) {
			err = nil // the exit status says the same
		}
		log.Info("process ended", "kind", kind, "argv", argv, "dir", dir, "exit_status", exitStatus, "duration", time.Since(started), "error", err)
	}
}
