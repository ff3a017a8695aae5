package ide

import (
	"context"

	"kazma/core/internal/approval"
	"kazma/core/internal/tools"
)

type (
	// Job is a shell command that runs in a terminal, with no time limit.
	Job = approval.Job
	// JobOptions says how to start a command that the user typed.
	JobOptions = approval.JobOptions
)

// Jobs starts and lists the jobs of this process. They end when the service releases the workspace.
type Jobs struct {
	jobs     approval.Jobs
	registry *tools.Registry
}

// Start runs a command line as the user's own action: at once and unconfined, but checkpointed and
// logged. Call it only in answer to a key or a click. If the command cannot start, the job is nil and the result says why.
func (j Jobs) Start(ctx context.Context, command string, options JobOptions) (*Job, Result) {
	return j.registry.StartJob(ctx, command, options)
}

// List returns the jobs that run or have lately ended, oldest first. It reads only memory.
func (j Jobs) List() []*Job { return j.jobs.List() }
