package approval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"kazma/core/internal/confine"
	"kazma/core/internal/store"
	"kazma/core/shell"
	"kazma/core/workspace"
	"kazma/gitread"
)

// run carries out a command in this process. It holds the workspace lock only
// to compare files, so saves and other cards go on meanwhile.
func (q *Queue) run(ctx context.Context, card store.Card, plan Plan, decision Decision) Result {
	guard, err := q.ws.Guard(ctx)
	if err != nil {
		return failureOf(card.ID, err)
	}
	defer guard.Close()
	if err := q.checkCommand(ctx, guard, plan.Command, decision); err != nil {
		return failureOf(card.ID, err)
	}
	card.Lease, err = q.space.Lease()
	if err != nil {
		return failureOf(card.ID, err)
	}
	before, err := q.start(ctx, &card, plan, decision, q.claimCommand)
	if err != nil {
		return failureOf(card.ID, err)
	}
	result := q.execute(ctx, guard, card.ID, plan.Command, decision, before)
	return q.end(context.WithoutCancel(ctx), card, plan, before, outcomeOf(result, "exit status 0"))
}

// addNote adds a line of Kazma's own to a command's output.
func (r *Result) addNote(line string) {
	if r.Output != "" && !strings.HasSuffix(r.Output, "\n") {
		r.Output += "\n"
	}
	r.Output += "[" + line + "]\n"
}

// checkCommand looks at a command once more, since settings and files can change while its card waits.
func (q *Queue) checkCommand(ctx context.Context, guard *workspace.Guard, command *Command, decision Decision) error {
	if decision.Always && command.Rules() == nil {
		return errors.New("no rule can cover this command: rules are for shell commands with no substitution, file redirect or assignment; accept it just this once")
	}
	return errors.Join(q.Permit(guard, command), q.checkPreconditions(ctx, guard, command))
}

func (q *Queue) claimCommand(tx *store.Tx, card *store.Card, plan Plan, decision Decision) error {
	if err := q.claim(tx, card, plan, store.Running, decision.By); err != nil {
		return err
	}
	detail := card.Summary
	if decision.Unconfined && card.Kind == store.Proposal {
		detail += " (confinement lifted)"
	}
	if err := tx.Log(card.ID, decision.By, "accepted", detail); err != nil || !decision.Always {
		return err
	}
	for _, words := range plan.Command.Rules() {
		if err := errors.Join(tx.AddRule(words), tx.Log(card.ID, decision.By, "allowed always", strings.Join(words, " "))); err != nil {
			return err
		}
	}
	return nil
}

// execute runs the command's steps, while its output and a request to cancel
// travel through the store. Before is nil if the command is not tracked.
func (q *Queue) execute(ctx context.Context, guard *workspace.Guard, id store.ID, command *Command, decision Decision, before *tracking) Result {
	ctx, cancel := context.WithCancel(ctx)
	live := &stream{grown: make(chan struct{}, 1)}
	var relay sync.WaitGroup
	relay.Go(func() { q.relay(ctx, cancel, id, live) })
	defer relay.Wait()
	defer cancel()

	spec := shell.Spec{
		Stdin: command.Stdin, Dir: guard.Root, Env: gitread.CleanEnv(q.config.CommandEnv()), Timeout: time.Duration(command.Seconds) * time.Second,
		Writable:  append(guard.Writable(), command.Writable...),
		MaxOutput: int(q.config.Limits.OutputBytes), Output: live.add, PlainGit: command.PlainGit, StopFile: q.stopFile(id), Log: q.config.Log,
	}
	defer os.Remove(spec.StopFile)
	if before != nil {
		spec.WriteLog, spec.WriteScope = before.WriteLog(spec.Writable)
	}
	if command.Image != "" {
		docker := confine.Docker{Image: command.Image}
		for _, grant := range guard.Grants {
			if workspace.Mode(grant.Mode) == workspace.Read {
				docker.Readable = append(docker.Readable, grant.Path)
			}
		}
		spec.Sandbox = docker
	} else if !decision.Unconfined {
		spec.Sandbox = confine.Landlock{}
	}
	steps := command.Steps
	if command.Script != nil {
		spec.Script = command.Script.Text
		steps = [][]string{nil}
	}
	result := Result{Status: OK, Card: id}
	for _, spec.Argv = range steps {
		outcome, err := shell.Run(ctx, spec)
		result.Output += outcome.Output
		if err == nil {
			result.ExitCode = &outcome.ExitCode
			err = failure(outcome, command)
		}
		if err != nil {
			result.Status = Error
			result.Error = err.Error()
			if outcome.Confined && command.Image == "" && strings.Contains(strings.ToLower(outcome.Output), "permission denied") {
				result.addNote("The command could write only inside the workspace. For another place, call request_path_access, or ask the user to lift the confinement")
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
	_, plan, err := q.load(ctx, id)
	if err != nil {
		return err
	}
	return q.space.Update(ctx, func(tx *store.Tx) error {
		card, err := tx.Card(id)
		if err != nil {
			return err
		}
		if card.Status != store.Running {
			return fmt.Errorf("card %s is %s; only a running command can be cancelled", id, card.Status)
		}
		if plan.Command != nil {
			// That process may be suspended, so the command's supervisor is told directly too.
			_ = os.WriteFile(q.stopFile(id), nil, 0o600)
		}
		card.Cancel = true
		return errors.Join(tx.SetCard(card), tx.Log(id, by, "cancelled", ""))
	})
}

func (q *Queue) stopFile(id store.ID) string { return q.space.File("stop-" + id.String()) }
