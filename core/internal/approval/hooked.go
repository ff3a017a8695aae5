package approval

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"kazma/core/changeset"
	"kazma/core/internal/approval/internal/disk"
	"kazma/core/internal/notebook"
	"kazma/core/internal/store"
	"kazma/core/patch"
	"kazma/core/workspace"
)

// A connected agent runs by itself, and starts one short Kazma process before each edit or command and
// another after it. So no process lives as long as the work does. The open screen lends its lease to the
// card or the baseline, and a later process finishes it.
//
// The agent may still refuse an edit that the user has accepted here, by its own rules. So Kazma brings
// the files to what was decided only if the agent has written them.

// HookSourcePrefix begins the source of a connected agent's cards and turns.
const HookSourcePrefix = "hook:"

// Hooks carries out the edits of connected agents, and records their commands.
type Hooks struct{ queue *Queue }

// HooksOf returns the hooks of a queue.
func HooksOf(q *Queue) Hooks { return Hooks{q} }

// AcceptedEdit is what the user decided on a connected agent's edit.
type AcceptedEdit struct {
	store.Card
	// Proposed are the agent's changes. Decided lead from each file as it is now to what it must hold.
	Proposed, Decided changeset.Set
}

// AwaitDecision waits for the decision on an edit that this process has proposed. If the edit is
// accepted, the result is pending, and the card has passed to the process that holds lease. If ctx ends
// first, the card is withdrawn, and the result is the cause of that.
func (h Hooks) AwaitDecision(ctx context.Context, id store.ID, lease func() string) (AcceptedEdit, Result) {
	q := h.queue
	if card, err := q.space.Card(ctx, id); err != nil || card.Status == store.Pending {
		q.waitUntil(ctx, id, func(card store.Card) bool { return card.Status != store.Pending })
	}
	cause := context.Cause(ctx)
	ctx = context.WithoutCancel(ctx)
	var edit AcceptedEdit
	err := q.space.Update(ctx, func(tx *store.Tx) (err error) {
		edit.Card, err = tx.Card(id)
		if err != nil || edit.Status != store.Running {
			return err
		}
		edit.Lease = lease()
		return tx.SetCard(edit.Card)
	})
	if err == nil && edit.Status == store.Pending {
		dismissed := q.dismiss(ctx, store.Withdrawn, edit.Source, cause.Error(), failureOf(id, cause))
		if errors.Is(dismissed.cause, ErrDecided) {
			return h.AwaitDecision(ctx, id, lease)
		}
		return edit, dismissed
	}
	if err == nil && edit.Status == store.Running {
		edit, err = h.loadAccepted(ctx, edit.Card)
	}
	if err != nil {
		return edit, failureOf(id, err)
	}
	return edit, q.Outcome(ctx, id)
}

func (h Hooks) loadAccepted(ctx context.Context, card store.Card) (edit AcceptedEdit, err error) {
	edit.Card = card
	edit.Proposed, err = h.queue.space.Changes(ctx, card.ID, store.Planned)
	if err == nil {
		edit.Decided, err = h.queue.space.Changes(ctx, card.ID, store.Decided)
	}
	return edit, err
}

// Accepted returns the accepted edits that are not finished, and whose call begins with prefix.
func (h Hooks) Accepted(ctx context.Context, prefix string) ([]AcceptedEdit, error) {
	cards, err := h.queue.space.Busy(ctx)
	var edits []AcceptedEdit
	for _, card := range cards {
		if card.Status != store.Running || !isHookedEdit(card) {
			continue
		}
		_, plan, err := h.queue.load(ctx, card.ID)
		if err != nil {
			return nil, err
		}
		if !strings.HasPrefix(plan.External.Call, prefix) {
			continue
		}
		edit, err := h.loadAccepted(ctx, card)
		if err != nil {
			return nil, err
		}
		edits = append(edits, edit)
	}
	return edits, err
}

func isHookedEdit(card store.Card) bool {
	return card.Plan == store.PlanExternalEdit && strings.HasPrefix(card.Source, HookSourcePrefix)
}

// Writer says who has written an accepted edit.
type Writer int

// The values of Writer.
const (
	// WriterUnknown leaves it to the files to show whether the agent has made the edit.
	WriterUnknown Writer = iota
	// WriterAgent says that the agent has just reported success.
	WriterAgent
	// WriterKazma has Kazma write the files, since the agent's tool cannot express the decision.
	WriterKazma
)

// FinishEdit finishes the card of an accepted edit.
func (h Hooks) FinishEdit(ctx context.Context, card store.Card, writer Writer) Result {
	ctx = context.WithoutCancel(ctx)
	x := h.queue.executor(card.Tree)
	return x.locked(ctx, func(guard *workspace.Guard) Result {
		decided, err := x.space.Changes(ctx, card.ID, store.Decided)
		if err != nil {
			return failureOf(card.ID, err)
		}
		made, wrong := surveyEdit(guard, decided)
		if writer == WriterUnknown && !made {
			return x.failUnmade(ctx, card.ID)
		}
		return x.reconcile(ctx, guard, card.ID, writer == WriterAgent && wrong)
	})
}

// surveyEdit reports whether any file has its decided change, and whether any lacks it. A file that has
// the change together with other ones counts as having it, since those may be the user's or a formatter's.
func surveyEdit(guard *workspace.Guard, decided changeset.Set) (made, wrong bool) {
	for _, c := range decided {
		now, err := disk.Load(guard, c.Path)
		switch {
		case changeset.Same(c.Before, c.After) || c.After.IsFolder():
		case err == nil && (changeset.Same(now, c.After) || differsInLayout(c, now) || hasChange(guard, c, now)):
			made = true
		default:
			wrong = true
		}
	}
	return made, wrong
}

func hasChange(guard *workspace.Guard, c changeset.Change, now *changeset.File) bool {
	if !utf8.Valid(c.Before.Content()) {
		return false // an agent's tool damages the rest of such a file
	}
	merged, err := changeset.MergeStates(c.Before, now, c.After, guard.MaxBytes)
	return err == nil && changeset.Same(merged, now)
}

// differsInLayout reports whether a file has been written, and differs from the decided one only as an
// agent's tool makes it differ: in line endings, the BOM, the final newline, or a notebook's JSON.
func differsInLayout(c changeset.Change, now *changeset.File) bool {
	if !now.IsRegular() || !c.After.IsRegular() || changeset.Same(now, c.Before) {
		return false
	}
	normalize := func(raw []byte) []byte {
		text, _ := patch.Decode(raw)
		return bytes.TrimSuffix(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\n"))
	}
	written, wanted := normalize(now.Data), normalize(c.After.Data)
	return bytes.Equal(written, wanted) || notebook.Named(c.Path) && notebook.SameSources(written, wanted)
}

// failUnmade finishes an accepted card whose agent has not made the edit.
func (q *Queue) failUnmade(ctx context.Context, id store.ID) Result {
	result := failureOf(id, fmt.Errorf("card %s was accepted, but its agent did not make the edit, as when the agent's own approval refuses it; nothing was written", id))
	err := q.space.Update(ctx, func(tx *store.Tx) error {
		card, err := tx.Card(id)
		if err != nil || card.Status != store.Running {
			return err
		}
		return errors.Join(setCheckpoint(tx, id, nil), finish(tx, card, store.Failed, result, "its agent did not make the edit"))
	})
	if err != nil {
		return failureOf(id, err)
	}
	return q.Outcome(ctx, id)
}

// commandTool is the tool of a card that holds what changed during a connected agent's command.
const commandTool = "agent_command"

// BeginCommand records the files before a command. Call names it, and must be usable in a file name.
func (h Hooks) BeginCommand(ctx context.Context, caller Caller, call, lease string) error {
	// An agent that gives no ids may repeat a command whose end it never reported.
	h.EndCommand(ctx, call, "")
	t, err := h.queue.executor(store.MainTree).track(ctx, lease, caller, func(*store.Tx) (string, error) { return turnOwner + call, nil })
	if err == nil {
		t.tree.Guard.Close()
	}
	return err
}

// EndCommand stores what has changed since BeginCommand as one finished card, if anything has.
func (h Hooks) EndCommand(ctx context.Context, call, command string) Result {
	pins, err := h.queue.space.Pins(ctx)
	if err != nil {
		return Failure(err)
	}
	at := slices.IndexFunc(pins, func(pin store.Pin) bool { return pin.Owner == turnOwner+call })
	if at < 0 {
		return Result{Status: OK}
	}
	return h.endPin(ctx, pins[at], command)
}

func (h Hooks) endPin(ctx context.Context, pin store.Pin, command string) Result {
	x := h.queue.executor(pin.Tree)
	t, err := x.reopenPin(ctx, pin)
	if err != nil {
		return Failure(err)
	}
	return x.finishTracked(context.WithoutCancel(ctx), t, outcome{result: Result{Status: OK}, command: command})
}

// FinishTurn finishes the edits and commands of a turn whose end the agent has not reported.
func (h Hooks) FinishTurn(ctx context.Context, turn store.ID) error {
	cards, err := h.queue.space.Busy(ctx)
	if err != nil {
		return err
	}
	for _, card := range cards {
		if card.Turn == turn && card.Status == store.Running && isHookedEdit(card) {
			h.FinishEdit(ctx, card, WriterUnknown)
		}
	}
	pins, err := h.queue.space.Pins(ctx)
	// The latest command comes first, so that an earlier one does not get its changes.
	for _, pin := range slices.Backward(pins) {
		if pin.Turn == turn && strings.HasPrefix(pin.Owner, turnOwner) {
			h.endPin(ctx, pin, "")
		}
	}
	return err
}
