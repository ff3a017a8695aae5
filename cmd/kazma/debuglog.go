package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"kazma/core/debuglog"
)

// startDebugLog opens the debug log if KAZMA_LOG is set, and records the start.
// The arguments are not recorded, because they may hold a prompt.
func (a *app) startDebugLog(cmd *cobra.Command) error {
	host, closeFile, err := debuglog.Open(a.host)
	if err != nil || host.Log == nil {
		return err
	}
	a.host = host
	started := time.Now()
	host.Log.Info("start", "version", buildInfo().String(), "command", cmd.CommandPath())
	a.endDebugLog = func(status int, err error) {
		if errors.As(err, new(exitStatus)) {
			err = nil
		}
		host.Log.Info("exit", "exit_status", status, "duration", time.Since(started), "error", err)
		closeFile()
	}
	return nil
}
