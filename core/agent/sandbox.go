package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"kazma/core/config"
	"kazma/core/ide"
)

// A conversation has at most one sandbox, which its session keeps from the first turn in mode sandbox
// until a turn in mode ask or edits, or until it is closed. A turn stays in the tree in which it began.

// Sandbox returns the sandbox that holds undecided work of this conversation, and reports whether there is one.
// A turn in mode sandbox goes on with that work.
func (s *Session) Sandbox(ctx context.Context) (ide.SandboxInfo, bool) {
	list, _ := s.ws.Sandboxes.List(ctx) // if the store is failing, the next turn reports that
	at := slices.IndexFunc(list, func(info ide.SandboxInfo) bool { return info.ID == s.journal.sandboxID() && info.Card != 0 })
	if at < 0 {
		return ide.SandboxInfo{}, false
	}
	return list[at], true
}

// JoinSandbox has the next turn in mode sandbox work in the sandbox with an ID, such as one that `kazma run` has left.
// A turn that is running stays where it is.
func (s *Session) JoinSandbox(id string) { s.journal.setSandbox(id) }

// chooseTree sets the workspace of a turn: the sandbox's, if the mode calls for it. A plan is made there too if it holds work.
func (s *Session) chooseTree(ctx context.Context, turn *Turn) error {
	mode := s.Mode().Get()
	waiting, holdsWork := s.Sandbox(ctx)
	if mode != config.ModeSandbox && (mode != config.ModePlan || !holdsWork) {
		s.leaveSandbox()
		if holdsWork {
			turn.Emit(Event{Type: Noticed, Text: fmt.Sprintf("This turn works in your own files, which do not have the earlier work of card %s. Mode sandbox goes on with that work.", waiting.Card)})
		}
		return nil
	}
	if s.sandbox != nil && s.sandbox.ID != s.journal.sandboxID() {
		s.leaveSandbox()
	}
	if s.sandbox == nil {
		title := cmp.Or(Headline(turn.Prompt.Text), Headline(turn.Prompt.String()))
		box, err := s.ws.Sandboxes.Enter(ctx, ide.SandboxOptions{ID: s.journal.sandboxID(), Source: turn.caller.Source, Title: title})
		if err != nil {
			return err
		}
		s.sandbox = box
		s.journal.setSandbox(box.ID)
		if limitation := box.Limitation(); limitation != "" {
			turn.Emit(Event{Type: Noticed, Text: limitation + " Every command is a card. `kazma doctor` says how to change that."})
		}
	}
	turn.Workspace = s.sandbox.Workspace
	turn.sandbox = s.sandbox
	return nil
}

// leaveSandbox ends an agent that works in the session's sandbox, and gives that sandbox up.
func (s *Session) leaveSandbox() {
	if s.sandbox != nil {
		_ = s.stop() // the sandbox must be given up even if the agent ends badly
		s.sandbox.Close()
		s.sandbox = nil
	}
}

// inSandbox runs a turn between the start and the end of work in its sandbox, if it has one.
func (s *Session) inSandbox(ctx context.Context, turn *Turn, work func() (Stop, error)) (Stop, error) {
	if turn.sandbox == nil {
		return work()
	}
	stop := Failed
	conflicts, err := turn.sandbox.StartWork(ctx, turn.caller.Turn, turn.Inbox.trackSandboxCard)
	if len(conflicts) > 0 {
		names := strings.Join(conflicts, ", ")
		turn.Emit(Event{Type: Noticed, Text: "Your own edits of " + names + " conflict with the sandbox's, so the agent does not see them."})
		turn.Inbox.Post("The user has edited the same lines as you in " + names + ". The sandbox does not have their version, and your change there will conflict with it.")
	}
	if err == nil {
		stop, err = work()
	}
	outcome, failure := turn.sandbox.EndWork(ctx)
	turn.sandboxCard = outcome.Card
	if outcome.Card != 0 {
		turn.Emit(Event{Type: Noticed, Text: s.ws.Sandboxes.Describe(context.WithoutCancel(ctx), outcome)})
	}
	return stop, cmp.Or(err, failure)
}

// trackSandboxCard has the agent told of the decision on its sandbox's card, whenever that comes.
func (in Inbox) trackSandboxCard(card ide.ID) {
	if !slices.ContainsFunc(in.items(), func(item news) bool { return item.Card == card }) {
		in.post(news{Card: card})
	}
}

// describeDecision tells an agent what the user has made of its sandbox's card. It returns "" for a card that was only withdrawn.
func describeDecision(card ide.Detail, result string) string {
	if card.Status == ide.CardWithdrawn {
		return ""
	}
	return fmt.Sprintf("The work in your sandbox was card %s, which is now %s. The sandbox has followed that: what the user did not take is gone from it, "+
		"and their own edits have arrived. Read files again before you edit them.\n%s", card.ID, card.Status, result)
}

// sandboxNote tells a model how commands run in a sandbox.
func sandboxNote(box *ide.Sandbox) string {
	const lead = "Mode: sandbox. You work in a private copy of the workspace, and the user reviews your net change once, after the turn. Edits apply at once. "
	if limitation := box.Limitation(); limitation != "" {
		return lead + "Each command waits for the user's decision. " + limitation
	}
	return lead + "Commands run at once too, but cut off: no network, no secret files, no writes outside the workspace, and each has its own loopback and /tmp. " +
		"For one that needs more, say so in shell_exec's needs, and the user is asked. Changes to ignored folders do not reach the user."
}

func (j *journal) sandboxID() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.sandbox
}

func (j *journal) setSandbox(id string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if id != j.sandbox {
		j.add(record{Sandbox: id})
	}
}
