package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"kazma/core/internal/approval"
	"kazma/core/internal/remedy"
	"kazma/core/internal/store"
)

// StartJob runs a command line as the user's own action, in a terminal. If it cannot start, the job is nil.
func (r *Registry) StartJob(ctx context.Context, command string, options approval.JobOptions) (job *approval.Job, result approval.Result) {
	defer r.logCall(approval.User, approval.JobTool, time.Now(), &result)
	plan, err := r.newCall(ctx, approval.UserCaller()).plan(func(c *call) (approval.Plan, error) {
		return shellExec(ctx, c, shellArgs{Command: command})
	})
	if err != nil {
		return nil, approval.Failure(err)
	}
	plan.Command.Typed = true
	return approval.JobsOf(r.queue).Start(ctx, approval.JobTool, plan, options)
}

type jobArgs struct {
	ID   int  `json:"id,omitempty"`
	Stop bool `json:"stop,omitempty"`
}

// job reaches only the jobs that agents started. What the user types is unconfined, so its output
// may hold what no agent is allowed to read.
func job(ctx context.Context, c *call, args jobArgs) (string, error) {
	if args.ID == 0 && args.Stop {
		return "", errors.New("give the id of the job to stop")
	}
	if args.ID == 0 {
		return c.listJobs(ctx)
	}
	id := store.ID(args.ID)
	card, result, err := approval.JobsOf(c.queue).OfAgent(ctx, id)
	if errors.Is(err, approval.ErrNoAgentJob) {
		return "", &remedy.Error{Cause: fmt.Errorf("%s: %w", id, err), Person: "; `kazma cards` lists those that run", Model: "; call job without id to list them"}
	}
	if err == nil && args.Stop && card.Status.Open() {
		_ = c.queue.Cancel(ctx, id, c.caller.Source) // it may have just ended
		c.queue.Wait(ctx, id)
		card, result, err = approval.JobsOf(c.queue).OfAgent(ctx, id)
	}
	state := "is running"
	if !card.Status.Open() {
		state = "has ended (" + cmp.Or(result.Error, "exit status 0") + ")"
	}
	return fmt.Sprintf("Job %s %s: %s\n%s", id, state, card.Summary, result.Output), err
}

func (c *call) listJobs(ctx context.Context) (string, error) {
	cards, err := c.space.OpenCards(ctx)
	var list strings.Builder
	for _, card := range cards {
		if approval.IsAgentJob(card) {
			fmt.Fprintf(&list, "Job %s is running: %s\n", card.ID, card.Summary)
		}
	}
	return cmp.Or(list.String(), "No job is running.\n"), err
}
