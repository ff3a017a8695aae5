package approval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"kazma/core/internal/baseline"
	"kazma/core/internal/store"
	"kazma/core/shell"
	"kazma/core/terminal"
	"kazma/core/workspace"
)

const (
	// agentJobOutput is how many bytes from the end of a job's output an agent gets.
	agentJobOutput = 8 << 10
	// startupTime is how long the proposer of a job waits, so that it learns of a job that fails at once.
	startupTime = 1500 * time.Millisecond
	// jobRelayInterval is the least time between two writes of a job's output to the store.
	jobRelayInterval = time.Second
)

// JobOptions says how to start a command that the user typed.
type JobOptions struct {
	// Width and Height are the size of its terminal.
	Width, Height int
	// WithoutUndo starts it even if the state before it cannot be recorded.
	WithoutUndo bool
}

// Start starts a command of the user's own, unconfined, and returns once it runs. If it cannot
// start, the job is nil and the result says why.
func (j Jobs) Start(ctx context.Context, tool string, plan Plan, options JobOptions) (*Job, Result) {
	q := j.queue
	x := q.executor(plan.Tree)
	guard, err := x.tree.Guard(ctx)
	if err != nil {
		return nil, Failure(err)
	}
	verdict := q.decide(ctx, guard, plan, Caller{Source: User, direct: true})
	guard.Close()
	if verdict.Answer == Refuse {
		return nil, Failure(verdict.Err)
	}
	decision := Decision{By: verdict.By, Unconfined: true, WithoutUndo: options.WithoutUndo, direct: true}
	job, err := x.startJob(ctx, origin{tool: tool, source: User}, plan, decision, options, x.claimCommand)
	if err != nil {
		result := Failure(err)
		result.NeedsUndoWaiver = errors.Is(err, baseline.ErrNotRecorded)
		return nil, result
	}
	return job, Result{Status: OK, Card: job.ID}
}

// acceptJob starts the job that a card proposes. The card ends with the job's first output, so that its proposer can go on.
func (x *executor) acceptJob(ctx context.Context, proposal store.Card, plan Plan, decision Decision) Result {
	claimed := proposal
	claimBoth := func(tx *store.Tx, card *store.Card, plan Plan, decision Decision) error {
		if err := x.claimCommand(tx, &claimed, plan, decision); err != nil {
			return err
		}
		return x.claim(tx, card, plan, store.Running, decision.By)
	}
	plan.Turn = proposal.Turn
	job, err := x.startJob(ctx, origin{tool: JobTool, source: proposal.Source}, plan, decision, JobOptions{Width: 120, Height: 24}, claimBoth)
	if err != nil {
		return failureOf(proposal.ID, err)
	}
	select {
	case <-job.done:
	case <-ctx.Done():
	case <-time.After(startupTime):
	}
	ctx = context.WithoutCancel(ctx)
	if card, err := x.space.Card(ctx, proposal.ID); err == nil && card.Cancel {
		job.Stop()
		<-job.done
	}
	result := Result{Status: OK, Output: job.Terminal.Snapshot().Tail(agentJobOutput)}
	if job.Running() {
		result.addNote(fmt.Sprintf("This runs on as job %s", job.ID))
		result.modelNote = "The tool job reads its output or stops it"
	} else {
		result = job.Result()
		result.addNote(fmt.Sprintf("This ran as job %s, which has ended already", job.ID))
	}
	result.Card = proposal.ID
	return x.finishUntracked(ctx, claimed, outcomeOf(result, "started job "+job.ID.String()))
}

// startJob records a baseline, stores the job's card with claim, and runs the job in the background.
func (x *executor) startJob(ctx context.Context, from origin, plan Plan, decision Decision, options JobOptions, claim func(*store.Tx, *store.Card, Plan, Decision) error) (job *Job, err error) {
	card := newCard(store.Action, from, plan)
	card.Lease, err = x.space.Store.Lease()
	if err != nil {
		return nil, err
	}
	guard, err := x.tree.Guard(ctx)
	if err != nil {
		return nil, err
	}
	before, err := x.start(ctx, &card, plan, decision, claim)
	if err != nil {
		guard.Close()
		return nil, err
	}
	lifetime, stop := context.WithCancel(context.WithoutCancel(ctx))
	job = &Job{
		ID: card.ID, Command: plan.Command.Text, Source: from.source, Tree: x.treeName, Typed: plan.Command.Typed, Git: plan.Command.PlainGit,
		Terminal: terminal.New(options.Width, options.Height), stop: stop, done: make(chan struct{}),
	}
	x.jobs.add(job)
	go func() {
		defer close(job.done)
		defer guard.Close()
		result := x.runJob(lifetime, guard, job, plan.Command, decision, before)
		job.result = x.end(context.WithoutCancel(ctx), card, plan, before, outcomeOf(result, "exit status 0"))
	}()
	return job, nil
}

func (x *executor) runJob(ctx context.Context, guard *workspace.Guard, job *Job, command *Command, decision Decision, before *tracking) Result {
	limit := agentJobOutput
	if job.Source == User {
		limit = int(x.config.Limits.OutputBytes)
	}
	output := func() string { return job.Terminal.Snapshot().Tail(limit) }
	// The output of the user's own command is stored only at its end, since no other process reads it before.
	var grown <-chan struct{}
	if job.Source != User {
		grown = job.Terminal.Subscribe()
	}
	var relay sync.WaitGroup
	relay.Go(func() { x.relay(ctx, job.stop, job.ID, jobRelayInterval, grown, output) })
	defer relay.Wait()
	defer job.stop()

	spec := x.specOf(ctx, guard, job.ID, command, decision, before)
	x.enterSandbox(ctx, guard, &spec, command, decision)
	defer os.Remove(spec.StopFile)
	outcome, argv, err := runStepsIn(ctx, job.Terminal, spec, command)
	job.Terminal.Close()
	result := Result{Status: OK, Card: job.ID, Output: output()}
	job.stopped = outcome.Cancelled
	job.printed = len(result.Output)
	if err == nil {
		result.ExitCode = &outcome.ExitCode
		err = commandError(outcome, command, argv, result.Output)
	}
	result.explain(outcome, command, err)
	return result
}

// runStepsIn runs a command's steps in a terminal until one fails. It returns the last one that it ran, and how that ended.
func runStepsIn(ctx context.Context, screen *terminal.Terminal, spec shell.Spec, command *Command) (outcome shell.Outcome, argv []string, err error) {
	for _, argv = range command.argvs() {
		connection := screen.Connect()
		spec.Argv = argv
		spec.Terminal = connection
		outcome, err = shell.Run(ctx, spec)
		connection.Disconnect()
		if err != nil || outcome.ExitCode != 0 {
			break
		}
	}
	return outcome, argv, err
}
