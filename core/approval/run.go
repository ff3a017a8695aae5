package approval

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"kazma/core/checkpoint"
	"kazma/core/shell"
	"kazma/core/store"
	"kazma/core/workspace"
	"kazma/gitread"
)

// run carries out a command in this process. It holds the workspace lock only
// to compare files, so saves and other cards go on meanwhile.
func (q *Queue) run(ctx context.Context, card store.Card, plan Plan, decision Decision) Result {
	command := plan.Command
	guard, err := q.ws.Guard(ctx)
	if err != nil {
		return failureOf(card.ID, err)
	}
	defer guard.Close()
	if err := q.start(ctx, guard, &card, plan, decision); err != nil {
		return failureOf(card.ID, err)
	}
	return q.tracked(ctx, guard, card, command.Track, "exit status 0", func() Result { return q.execute(ctx, guard, card.ID, command, decision) })
}

// tracked does a running card's work and finishes the card. With track, what
// changed meanwhile becomes its checkpoint. Success is for the audit trail.
func (q *Queue) tracked(ctx context.Context, guard *workspace.Guard, card store.Card, track bool, success string, work func() Result) Result {
	recording := context.WithoutCancel(ctx)
	var snapshot *checkpoint.Snapshot
	var untracked error
	if track {
		snapshot, untracked = q.snapshot(recording, guard)
	}
	result := work()
	record := func(changes []store.Change) Result {
		if result.Files = checkpoint.Paths(changes); len(result.Files) > 0 {
			result.Checkpoint = card.ID
			result.say("Changed while this ran: " + list(result.Files))
		}
		status, detail := store.Applied, success
		if result.Status != OK {
			status, detail = store.Failed, result.Error
		}
		err := q.space.Update(recording, func(tx *store.Tx) error {
			return errors.Join(setCheckpoint(tx, card.ID, changes), finish(tx, card, status, result, detail))
		})
		if err != nil {
			result.Status, result.Error = Error, "the command ran, but that could not be recorded: "+err.Error()
		}
		return result
	}
	if snapshot == nil {
		if untracked != nil {
			result.say("Not covered by undo: everything, as the files could not be recorded: " + untracked.Error())
		}
		return record(nil)
	}
	defer q.prune(recording)
	if unlock, err := q.space.Lock(); err == nil {
		defer unlock()
	}
	changes, uncovered, err := snapshot.Compare(recording)
	if err != nil {
		uncovered = []string{"everything, as the files could not be compared: " + err.Error()}
	}
	if len(uncovered) > 0 {
		result.say("Changed, but not covered by undo: " + list(uncovered))
	}
	q.announce(changes)
	return record(changes)
}

// say adds a line of Kazma's own to a command's output.
func (r *Result) say(line string) {
	if r.Output != "" && !strings.HasSuffix(r.Output, "\n") {
		r.Output += "\n"
	}
	r.Output += "[" + line + "]\n"
}

// start checks the command once more and claims its card.
func (q *Queue) start(ctx context.Context, guard *workspace.Guard, card *store.Card, plan Plan, decision Decision) (err error) {
	if decision.Always && plan.Command.Rules() == nil {
		return errors.New("no rule can cover this command: rules are for shell commands with no substitution, file redirect or assignment; accept it just this once")
	}
	if err := errors.Join(q.Permit(guard, plan.Command), q.checkPremises(ctx, guard, plan.Command)); err != nil {
		return err
	}
	if card.Lease, err = q.space.Lease(); err != nil {
		return err
	}
	claimed := *card
	err = q.space.Update(ctx, func(tx *store.Tx) error {
		if err := q.claim(tx, &claimed, plan, store.Running, decision.By); err != nil {
			return err
		}
		detail := card.Summary
		if decision.Unconfined && card.Kind == store.Proposal {
			detail += " (confinement lifted)"
		}
		if err := tx.Log(claimed.ID, decision.By, "accepted", detail); err != nil || !decision.Always {
			return err
		}
		for _, words := range plan.Command.Rules() {
			if err := errors.Join(tx.AddRule(words), tx.Log(claimed.ID, decision.By, "allowed always", strings.Join(words, " "))); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		*card = claimed
	}
	return err
}

func (q *Queue) snapshot(ctx context.Context, guard *workspace.Guard) (snapshot *checkpoint.Snapshot, err error) {
	tracker := checkpoint.Tracker{Space: q.space, Guard: guard, Files: q.ws.Files, Budget: q.config.Limits.CheckpointBytes / 2}
	tracker.Repo, _ = q.ws.Repo() // with no repository, every file is copied
	unlock, err := q.space.Lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := q.recoverApplies(ctx); err != nil {
		return nil, err
	}
	return tracker.Take(ctx)
}

// execute runs the command's steps, while its output and a request to cancel
// travel through the store.
func (q *Queue) execute(ctx context.Context, guard *workspace.Guard, id store.ID, command *Command, decision Decision) Result {
	ctx, cancel := context.WithCancel(ctx)
	live := &stream{grown: make(chan struct{}, 1)}
	var relay sync.WaitGroup
	relay.Go(func() { q.relay(ctx, cancel, id, live) })
	defer relay.Wait()
	defer cancel()

	spec := shell.Spec{
		Stdin: command.Stdin, Dir: guard.Root, Env: gitread.CleanEnv(q.config.CommandEnv()), Timeout: time.Duration(command.Seconds) * time.Second,
		Confine: !decision.Unconfined, Writable: append(guard.Writable(), command.Writable...),
		MaxOutput: int(q.config.Limits.OutputBytes), Output: live.add,
	}
	if command.Image != "" {
		spec.Docker = &shell.Docker{Image: command.Image}
		for _, grant := range guard.Grants {
			if workspace.Mode(grant.Mode) == workspace.Read {
				spec.Docker.Readable = append(spec.Docker.Readable, grant.Path)
			}
		}
	}
	steps := command.Steps
	if command.Script != nil {
		spec.Script, steps = command.Script.Text, [][]string{nil}
	}
	result := Result{Status: OK, Card: id}
	for _, spec.Argv = range steps {
		outcome, err := shell.Run(ctx, spec)
		if result.Output += outcome.Output; err == nil {
			result.ExitCode, err = &outcome.ExitCode, failure(outcome, command)
		}
		if err != nil {
			result.Status, result.Error = Error, err.Error()
			if outcome.Confined && spec.Docker == nil && strings.Contains(strings.ToLower(outcome.Output), "permission denied") {
				result.say("The command could write only inside the workspace. For another place, call request_path_access, or ask the user to lift the confinement")
			}
			break
		}
		spec.Stdin = nil
	}
	return result
}

func failure(outcome shell.Outcome, command *Command) error {
	switch {
	case outcome.TimedOut:
		return fmt.Errorf("the command was stopped at its time limit of %d s; pass a larger timeout if it needs longer", command.Seconds)
	case outcome.Cancelled:
		return errors.New("the command was cancelled")
	case outcome.ExitCode != 0:
		return fmt.Errorf("exit status %d", outcome.ExitCode)
	}
	return nil
}

// stream gathers a running command's output.
type stream struct {
	mu    sync.Mutex
	text  strings.Builder
	grown chan struct{}
}

func (s *stream) add(chunk []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.text.Write(chunk)
	select {
	case s.grown <- struct{}{}:
	default:
	}
}

func (s *stream) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// relay stores output as it grows, and cancels when any process asks. It waits
// a beat before each round, so a quick command causes none.
func (q *Queue) relay(ctx context.Context, cancel func(), id store.ID, live *stream) {
	const beat = 80 * time.Millisecond
	var updates <-chan struct{}
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(beat):
		}
		if updates == nil {
			updates = q.space.Watch(ctx)
		}
		select {
		case <-ctx.Done():
		case <-updates:
		case <-live.grown:
			// The final result carries the output whether or not this gets through.
			_ = q.space.Update(context.WithoutCancel(ctx), func(tx *store.Tx) error {
				return setResult(tx, Result{Status: Pending, Card: id, Output: live.String()})
			})
		}
		if card, err := q.space.Card(ctx, id); err == nil && card.Cancel {
			cancel()
		}
	}
}

// Cancel asks the process that runs a card's command to end it.
func (q *Queue) Cancel(ctx context.Context, id store.ID, by string) error {
	return q.space.Update(ctx, func(tx *store.Tx) error {
		card, err := tx.Card(id)
		if err != nil {
			return unknown(id, err)
		}
		if card.Status != store.Running {
			return fmt.Errorf("card %s is %s; only a running command can be cancelled", id, card.Status)
		}
		card.Cancel = true
		return errors.Join(tx.SetCard(card), tx.Log(id, by, "cancelled", ""))
	})
}
