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
	"kazma/core/internal/giterror"
	"kazma/core/internal/store"
	"kazma/core/shell"
	"kazma/core/terminal"
	"kazma/core/workspace"
	"kazma/gitread"
)

// executeCommand carries out a command in this process. It holds the workspace lock only
// to compare files, so saves and other cards go on meanwhile.
func (x *executor) executeCommand(ctx context.Context, card store.Card, plan Plan, decision Decision) Result {
	guard, err := x.tree.Guard(ctx)
	if err != nil {
		return failureOf(card.ID, err)
	}
	defer guard.Close()
	if err := x.checkCommand(ctx, guard, card, plan, decision); err != nil {
		return failureOf(card.ID, err)
	}
	card.Lease, err = x.space.Store.Lease()
	if err != nil {
		return failureOf(card.ID, err)
	}
	if plan.Command.Background {
		return x.acceptJob(ctx, card, plan, decision)
	}
	before, err := x.start(ctx, &card, plan, decision, x.claimCommand)
	if err != nil {
		return failureOf(card.ID, err)
	}
	x.prepareSigning(ctx, plan.Command, decision)
	result := x.runSteps(ctx, guard, card.ID, plan.Command, decision, before)
	return x.end(context.WithoutCancel(ctx), card, plan, before, outcomeOf(result, "exit status 0"))
}

// checkCommand looks at a command once more, since settings and files can change while its card waits.
func (x *executor) checkCommand(ctx context.Context, guard *workspace.Guard, card store.Card, plan Plan, decision Decision) error {
	if decision.Always && plan.Command.Rules() == nil {
		return errors.New("no rule can cover this command: rules are for shell commands with no substitution, file redirect or assignment; accept it just this once")
	}
	// The card is decided already, so only a refusal matters, and no rule can change that.
	verdict := Policy{Config: x.config, Guard: guard}.Decide(plan, Caller{Source: card.Source})
	return errors.Join(verdict.Err, x.checkPreconditions(ctx, guard, plan.Command))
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

// runSteps runs the command's steps, while its output and a request to cancel
// travel through the store. Before is nil if the command is not tracked.
func (x *executor) runSteps(ctx context.Context, guard *workspace.Guard, id store.ID, command *Command, decision Decision, before *tracking) Result {
	ctx, cancel := context.WithCancel(ctx)
	live := &liveOutput{grown: make(chan struct{}, 1)}
	var relay sync.WaitGroup
	relay.Go(func() { x.relay(ctx, cancel, id, 80*time.Millisecond, live.grown, live.String) })
	defer relay.Wait()
	defer cancel()

	spec := x.specOf(ctx, guard, id, command, decision, before)
	x.enterSandbox(ctx, guard, &spec, command, decision)
	spec.Output = live.add
	defer os.Remove(spec.StopFile)
	var outcome shell.Outcome
	var printed string
	var err error
	result := Result{Status: OK, Card: id}
	for _, argv := range command.argvs() {
		spec.Argv = argv
		outcome, err = shell.Run(ctx, spec)
		printed += outcome.Output
		if err == nil {
			result.ExitCode = new(outcome.ExitCode)
			err = commandError(outcome, command, argv, terminal.Plain(outcome.Output))
		}
		if err != nil {
			break
		}
		spec.Stdin = nil
	}
	result.setOutput(printed)
	result.explain(outcome, command, err)
	return result
}

// specOf says how to run a command. Before is nil if the command is not tracked.
func (q *Queue) specOf(ctx context.Context, guard *workspace.Guard, id store.ID, command *Command, decision Decision, before *tracking) shell.Spec {
	spec := shell.Spec{
		Stdin: command.Stdin, Dir: guard.Root, Env: gitread.CleanEnv(q.config.CommandEnv()), Timeout: time.Duration(command.Seconds) * time.Second,
		Writable:  append(guard.Writable(), command.Writable...),
		MaxOutput: int(q.config.Limits.OutputBytes), PlainGit: command.PlainGit, GnuPG: command.gnupg, StopFile: q.stopFile(id), Log: q.config.Log,
	}
	if command.Script != nil {
		spec.Script = command.Script.Text
	}
	if command.Typed {
		spec.Env = gitread.CleanEnv(q.config.Env)
		spec.PlainEnv = true
	}
	// The user's own git may leave helpers running, such as the cache of a password.
	if command.PlainGit && decision.direct {
		spec.Env = shell.WithoutKeys(spec.Env)
		spec.PlainEnv = true
		spec.KeepsDaemons = true
	}
	spec.Env = gitread.WithVariables(spec.Env, command.Env)
	if before != nil {
		spec.WriteLog, spec.WriteScope = before.WriteLog(spec.Writable)
	}
	if command.Image != "" {
		docker := confine.Docker{Image: command.Image, Rootless: shell.DockerIsRootless(ctx, spec.Env)}
		for _, grant := range guard.Grants {
			if workspace.Mode(grant.Mode) == workspace.Read {
				docker.Readable = append(docker.Readable, grant.Path)
			}
		}
		spec.Sandbox = docker
	} else if !decision.Unconfined {
		spec.Sandbox = confine.Landlock{}
	}
	return spec
}

// explain adds a command's error, if it has one, and notes on what Kazma did that the output does not show.
func (r *Result) explain(outcome shell.Outcome, command *Command, err error) {
	if outcome.LeftProcesses && command.Script != nil {
		r.addNote("The processes that the command left in the background were ended")
		r.modelNote = "To keep one running, call shell_exec with background true, and without &"
	}
	if err == nil {
		return
	}
	r.Status = Error
	r.Error = err.Error()
	if command.Sandbox != nil {
		r.explainSandbox(command)
	}
	if outcome.Confined && command.Image == "" && !command.isCutOff() {
		r.explainConfinement()
	}
	if command.Typed && strings.Contains(r.Output, "no new privileges") {
		r.addNote("To let a command gain privileges, put `sudo -v &&` before it")
	}
}

// explainConfinement adds the remedy if a command seems to have failed because it was confined.
func (r *Result) explainConfinement() {
	output := strings.ToLower(r.Output)
	switch {
	case strings.Contains(output, "index.lock': permission denied"):
		r.addNote("The command could write only inside the workspace, and git's folder lies outside it. A command that runs only git works at the top of a work tree, and git_stage, git_commit and git_branch work anywhere")
	case strings.Contains(output, "permission denied"):
		r.addNote("The command could write only inside the workspace. Another place needs a write grant, or a card whose confinement is lifted")
		r.modelNote = "To write elsewhere, call request_path_access, or ask the user to lift the confinement"
	}
}

// commandError returns why a step failed, or nil. Output is what it printed, as plain text.
func commandError(outcome shell.Outcome, command *Command, argv []string, output string) error {
	switch {
	case outcome.TimedOut:
		return fmt.Errorf("the command was stopped at its time limit of %d s; it needs a larger timeout to run longer", command.Seconds)
	case outcome.Cancelled:
		return errors.New("the command was cancelled")
	case outcome.ExitCode == interruptedStatus && command.PlainGit:
		return errors.New("git was interrupted")
	case outcome.ExitCode != 0 && command.PlainGit:
		return giterror.New(argv, output)
	case outcome.ExitCode != 0:
		return fmt.Errorf("exit status %d", outcome.ExitCode)
	}
	return nil
}

// interruptedStatus is the exit status of a program that Ctrl+C has ended.
const interruptedStatus = 130

func (q *Queue) stopFile(id store.ID) string { return q.space.File("stop-" + id.String()) }
