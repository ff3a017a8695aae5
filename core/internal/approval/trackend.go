package approval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kazma/core/changeset"
	"kazma/core/internal/baseline"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/store"
)

// outcome is how the work on a card ended. Its status is empty for an agent's turn, which has no card yet.
type outcome struct {
	status store.Status
	result Result
	// detail is for the audit trail.
	detail string
	// command is set if the work was one command of a connected agent.
	command string
}

// outcomeOf returns the outcome of work that gave a result. If the result is OK, success is the detail
// for the audit trail.
func outcomeOf(result Result, success string) outcome {
	if result.Status == OK {
		return outcome{status: store.Applied, result: result, detail: success}
	}
	return outcome{status: store.Failed, result: result, detail: result.Error}
}

// finishUntracked finishes a card that has no baseline.
func (q *Queue) finishUntracked(ctx context.Context, card store.Card, end outcome) Result {
	err := q.space.Update(ctx, func(tx *store.Tx) error { return finish(tx, card, end.status, end.result, end.detail) })
	if err != nil {
		end.result.Status = Error
		end.result.Error = "the command ran, but that could not be recorded: " + err.Error()
	}
	return end.result
}

// finishTracked makes the checkpoint of what a baseline's owner has changed, and finishes its card.
func (x *executor) finishTracked(ctx context.Context, t *tracking, end outcome) Result {
	defer t.tree.Guard.Close()
	result, err := x.recordChanges(ctx, t, end)
	if err == nil {
		return result
	}
	result = end.result
	result.addNote("What changed could not be recorded yet: " + err.Error() + ". The files as they were before are kept, and the next Kazma command tries again")
	x.postpone(ctx, t.Pin(), outcome{status: end.status, result: result, detail: end.detail})
	result.Status = Error
	if result.Error == "" {
		result.Error = "it ran, but cannot be undone until that has been recorded"
	}
	return result
}

// postpone finishes a card without its checkpoint, and leaves its pin for the next recovery.
// If even that cannot be stored, this process remembers it.
func (q *Queue) postpone(ctx context.Context, pin store.Pin, end outcome) {
	pin.Lease = ""
	err := q.space.Update(ctx, func(tx *store.Tx) error {
		card, found, err := cardOf(tx, pin)
		if err == nil && found && card.Status.Open() {
			err = finish(tx, card, end.status, end.result, end.detail)
		}
		return errors.Join(err, tx.AddPin(pin))
	})
	if err != nil {
		q.postponed.Store(pin.Owner, end)
	}
}

func cardID(pin store.Pin) (store.ID, bool) {
	text, found := strings.CutPrefix(pin.Owner, cardOwner)
	id, err := store.ParseID(text)
	return id, found && err == nil
}

func cardOf(tx *store.Tx, pin store.Pin) (card store.Card, found bool, err error) {
	id, found := cardID(pin)
	if found {
		card, err = tx.Card(id)
	}
	return card, found, err
}

var errRecordedAlready = errors.New("another process has recorded it")

func (x *executor) recordChanges(ctx context.Context, t *tracking, end outcome) (Result, error) {
	unlock, err := x.lock(ctx)
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	pins, err := x.space.Pins(ctx)
	if err != nil {
		return Result{}, err
	}
	pin := t.Pin()
	if !slices.ContainsFunc(pins, func(p store.Pin) bool { return p.Owner == pin.Owner }) {
		return Result{}, errRecordedAlready
	}
	t.OwnGit = x.runsOwnGit(ctx, pin)
	report, err := t.Report(ctx)
	if errors.Is(err, baseline.ErrDamaged) {
		report = baseline.Report{Uncovered: []string{"everything, as " + err.Error()}}
		err = nil
	}
	if err != nil {
		return Result{}, err
	}
	var result Result
	err = x.space.Update(ctx, func(tx *store.Tx) (err error) {
		result, err = x.storeReport(tx, pin, report, end)
		return errors.Join(err, tx.RemovePin(pin.Owner))
	})
	if err != nil {
		return Result{}, err
	}
	x.postponed.Delete(pin.Owner)
	x.notifyChanged(slices.Concat(report.Changes, report.Moved))
	t.Release(ctx)
	x.prune(ctx)
	return result, nil
}

// runsOwnGit reports whether a pin belongs to a git action that the user started.
func (q *Queue) runsOwnGit(ctx context.Context, pin store.Pin) bool {
	id, _ := cardID(pin)
	card, plan, err := q.load(ctx, id)
	return err == nil && card.Kind == store.Action && plan.Command != nil && plan.Command.PlainGit
}

// storeReport gives the owner's card its checkpoint and its result.
func (x *executor) storeReport(tx *store.Tx, pin store.Pin, report baseline.Report, end outcome) (Result, error) {
	result := end.result
	result.Files = report.Changes.Paths()
	lines := describeReport(report)
	card, found, err := cardOf(tx, pin)
	switch {
	case err != nil:
		return result, err
	case found:
		for _, line := range lines {
			result.addNote(line)
		}
	case len(result.Files) == 0:
		result.Output = strings.Join(lines, "\n")
		return result, nil
	default:
		result.Output = strings.Join(lines, "\n")
		end.status = store.Applied
		end.detail = lines[0]
		plan := x.changesPlan(lines[0], report.Changes)
		plan.Turn = pin.Turn
		from := origin{tool: turnTool, source: pin.Source}
		if end.command != "" {
			from.tool = commandTool
			plan.Summary = end.command
		}
		card = newCard(store.Proposal, from, plan)
		if err := x.claim(tx, &card, plan, store.Applied, pin.Source); err != nil {
			return result, err
		}
	}
	if len(report.Delegated.Paths()) > 0 {
		// It is stored as a save, so that an undo which names no card skips it.
		plan := x.changesPlan(fmt.Sprintf("Changed by another program while card %s ran: %s", card.ID, listChanged(report.Delegated)), report.Delegated)
		kept, err := x.addRecord(tx, store.Save, origin{tool: "other_program", source: pin.Source}, plan, Result{Status: OK, Output: plan.Summary})
		if err != nil {
			return result, err
		}
		result.addNote(fmt.Sprintf("Another program changed files meanwhile. If it worked for this command, as Docker does, `kazma undo %s` takes that back", kept.Card))
	}
	result.Card = card.ID
	result.ChangedGit = len(report.Git) > 0
	if len(result.Files) > 0 {
		result.Checkpoint = card.ID
	}
	return result, errors.Join(
		setCheckpoint(tx, card.ID, report.Changes),
		setSideEffects(tx, card.ID, sideEffects{git: report.Git, moved: report.Moved}),
		finish(tx, card, end.status, result, end.detail))
}

const uncoveredNote = "Changed, but not covered by undo: "

func describeReport(report baseline.Report) []string {
	var own, uncertain changeset.Set
	for _, c := range slices.DeleteFunc(slices.Clone(report.Changes), report.Changes.Incidental()) {
		if c.Uncertain {
			uncertain = append(uncertain, c)
		} else {
			own = append(own, c)
		}
	}
	var lines []string
	if len(own) > 0 {
		lines = append(lines, "Changed by this command: "+listChanged(own))
	}
	if len(uncertain) > 0 {
		lines = append(lines, "Changed while this ran: "+listChanged(uncertain))
	}
	if moved := describeMove(report.Git); moved != "" {
		lines = append(lines, moved)
	}
	if len(report.Uncovered) > 0 {
		lines = append(lines, uncoveredNote+joinNames(report.Uncovered))
	}
	return lines
}

// listChanged names the changed paths. All files in the .git of a nested repository are named as one,
// and so are those in which git keeps the state of a rebase or a cherry-pick.
func listChanged(changes changeset.Set) string {
	return joinNames(foldGitFolders(changes.Paths()))
}

func foldGitFolders(paths []string) []string {
	var names []string
	seen := map[string]bool{}
	for _, name := range paths {
		repository, inside, found := strings.Cut(name, "/.git/")
		if found && !checkpoint.IsGitSetting(inside) {
			name = repository + "/.git"
		}
		for _, folder := range []string{".git/rebase-merge", ".git/rebase-apply", ".git/sequencer"} {
			if strings.HasPrefix(name, folder+"/") {
				name = folder
			}
		}
		if !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	return names
}

// record stores changes as a finished card that nobody decided, for its checkpoint.
func (q *Queue) record(ctx context.Context, kind store.Kind, from origin, plan Plan, result Result) Result {
	err := q.space.Update(ctx, func(tx *store.Tx) (err error) {
		result, err = q.addRecord(tx, kind, from, plan, result)
		return err
	})
	if err != nil {
		return Failure(fmt.Errorf("%s\nThis could not be recorded: %w", plan.Summary, err))
	}
	return result
}

func (q *Queue) addRecord(tx *store.Tx, kind store.Kind, from origin, plan Plan, result Result) (Result, error) {
	card := newCard(kind, from, plan)
	if err := q.claim(tx, &card, plan, store.Applied, from.source); err != nil {
		return result, err
	}
	result.Card = card.ID
	result.Checkpoint = card.ID
	return result, errors.Join(setCheckpoint(tx, card.ID, plan.Changes), finish(tx, card, store.Applied, result, plan.Summary))
}
