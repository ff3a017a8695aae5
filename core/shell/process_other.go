//go:build unix && !linux

package shell

import (
	"os"

	"kazma/core/internal/writelog"
)

func selfPath() (string, error) { return os.Executable() }

func start(j job, _ *writelog.Recorder) (pid int, err error) { return spawn(j) }

// children is empty here: orphans go to init, so only the process group can be ended.
func children() []int { return nil }

// sessionGroups is empty here, so only the group that the supervisor reported can be ended.
func sessionGroups(int) []int { return nil }

// adoptOrphans and killChildren do nothing here, so an attached program outlives a killed supervisor.
func adoptOrphans() (stop func()) { return func() {} }

func killChildren() {}
