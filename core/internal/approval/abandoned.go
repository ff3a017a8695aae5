package approval

import (
	"context"
	"errors"
	"fmt"

	"kazma/core/internal/store"
)

// recoverTracking records what the owners of abandoned pins have changed, and returns those that it could not.
func (q *Queue) recoverTracking(ctx context.Context) (waiting map[store.ID]error, err error) {
	pins, err := q.space.Pins(ctx)
	waiting = map[store.ID]error{}
	for _, pin := range pins {
		_, postponed := q.postponed.Load(pin.Owner)
		if pin.Owner == markOwner || !postponed && pin.Lease != "" && q.space.Store.Alive(pin.Lease) {
			continue
		}
		id, _ := cardID(pin)
		result, err := q.executor(pin.Tree).recoverPin(context.WithoutCancel(ctx), pin)
		switch {
		case errors.Is(err, errRecordedAlready):
		case err != nil:
			waiting[id] = err
		case result.Checkpoint != 0:
			q.workspace.Notify(fmt.Sprintf("What card %s changed has now been recorded, and `kazma undo %[1]s` takes it back: %s.", result.Card, joinNames(foldGitFolders(result.Files))))
		}
	}
	return waiting, err
}

func (x *executor) recoverPin(ctx context.Context, pin store.Pin) (Result, error) {
	end, err := x.abandonedOutcome(ctx, pin)
	if err != nil {
		return Result{}, err
	}
	t, err := x.reopenPin(ctx, pin)
	if errors.Is(err, errTreeGone) {
		return Result{}, x.space.Update(ctx, func(tx *store.Tx) error { return tx.RemovePin(pin.Owner) })
	}
	if err != nil {
		return Result{}, err
	}
	defer t.tree.Guard.Close()
	if err := t.AwaitCommand(ctx); err != nil {
		return Result{}, fmt.Errorf("its command has not ended yet: %w", err)
	}
	return x.recordChanges(ctx, t, end)
}

// abandonedOutcome returns the outcome of a pin's owner, as far as it is known.
func (q *Queue) abandonedOutcome(ctx context.Context, pin store.Pin) (outcome, error) {
	if end, found := q.postponed.Load(pin.Owner); found {
		return end.(outcome), nil
	}
	id, found := cardID(pin)
	if !found {
		return outcome{result: Result{Status: OK}}, nil
	}
	card, err := q.space.Card(ctx, id)
	if err != nil {
		return outcome{}, err
	}
	soFar, err := q.storedResult(ctx, id)
	if card.Status.Open() {
		return interrupted(id, soFar), err
	}
	return outcome{status: card.Status, result: soFar, detail: "its changes were recorded"}, err
}

func interrupted(id store.ID, soFar Result) outcome {
	result := failureOf(id, errors.New("the command was interrupted: the Kazma process that ran it ended before it could record the result. It is not run again"))
	result.Output = soFar.Output
	return outcome{status: store.Interrupted, result: result, detail: "its process ended"}
}
