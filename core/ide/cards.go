package ide

import (
	"context"
)

// Cards returns the cards that wait for a decision or are being carried out, oldest first.
func (w *Workspace) Cards(ctx context.Context) ([]Card, error) { return w.space.OpenCards(ctx) }

// Proposals returns every card that was proposed, decided or not, oldest first.
func (w *Workspace) Proposals(ctx context.Context) ([]Card, error) { return w.space.Proposals(ctx) }

// History returns finished cards and the user's own actions, latest first. Limit 0 is all.
func (w *Workspace) History(ctx context.Context, limit int) ([]Card, error) {
	return w.space.History(ctx, limit)
}

// Card returns one card in full.
func (w *Workspace) Card(ctx context.Context, id ID) (Detail, error) { return w.queue.Show(ctx, id) }

// Outcome returns what came of a card, or a pending result.
func (w *Workspace) Outcome(ctx context.Context, id ID) Result { return w.queue.Outcome(ctx, id) }

// Forecast is what accepting a card would meet in the workspace as it is now.
type Forecast struct {
	// Merged are the files that changed while the card waited, and take it all the same.
	Merged []string `json:"merged,omitempty"`
	// Conflicts say, a file each, why the card would be refused.
	Conflicts []string `json:"conflicts,omitempty"`
	// Problems are the syntax errors that the chosen hunks would bring.
	Problems []string `json:"problems,omitempty"`
}

// Forecast looks ahead to a decision, and changes nothing.
func (w *Workspace) Forecast(ctx context.Context, id ID, decision Decision) (Forecast, error) {
	fitted, err := w.queue.Forecast(ctx, id, decision)
	forecast := outlook(fitted)
	forecast.Problems = w.bench.Diagnose(fitted.Changes)
	return forecast, err
}

// Accept carries out a card in this process, and for a command returns when it
// has ended. Of all who decide a card one wins; one that cannot be applied stays pending.
func (w *Workspace) Accept(ctx context.Context, id ID, decision Decision) Result {
	return w.queue.Accept(ctx, id, decision)
}

// Reject turns a card down. The proposer is told the reason.
func (w *Workspace) Reject(ctx context.Context, id ID, by, reason string) Result {
	return w.RejectShown(ctx, id, "", by, reason)
}

// RejectShown is Reject, refused unless the card is still at the revision that was shown.
func (w *Workspace) RejectShown(ctx context.Context, id ID, revision, by, reason string) Result {
	return w.queue.Reject(ctx, id, revision, by, reason)
}

// Choose stores a choice with a pending card, as Card or Choose gave it, and returns the card
// as it then is. If the card has been revised since it was shown, the error wraps ErrRevised.
func (w *Workspace) Choose(ctx context.Context, shown Detail, choice Choice) (Detail, error) {
	return w.queue.Choose(ctx, shown, choice)
}

// Cancel ends a card's running command, in whichever process it runs.
func (w *Workspace) Cancel(ctx context.Context, id ID, by string) error {
	return w.queue.Cancel(ctx, id, by)
}

// Undo takes back one card's change and keeps every later edit. With id 0 it
// takes the latest card or restore that changed files and is not undone, unless
// another program may have made some of that change.
func (w *Workspace) Undo(ctx context.Context, id ID) Result { return w.queue.Undo(ctx, id) }

// UndoTarget returns the card that Undo would take back, so that a front end can ask first.
func (w *Workspace) UndoTarget(ctx context.Context, id ID) (UndoTarget, error) {
	return w.queue.UndoTarget(ctx, id)
}

// Checkpoints returns the cards that have a checkpoint, latest first. A
// checkpoint has the ID of its card. Limit 0 is all.
func (w *Workspace) Checkpoints(ctx context.Context, limit int) ([]Card, error) {
	return w.space.Checkpoints(ctx, 0, limit)
}

// Review returns what differs between a checkpoint and the files now, with
// hunks numbered from 1 in each file.
func (w *Workspace) Review(ctx context.Context, id ID) ([]Diff, error) {
	return w.queue.Review(ctx, id)
}

// Restore puts back all of a checkpoint, or one file, or one hunk of that file.
func (w *Workspace) Restore(ctx context.Context, id ID, file string, hunk int) Result {
	return w.RestoreShown(ctx, id, Part{File: file, Hunk: hunk})
}

// RestoreShown is Restore for a part that may name the revision at which Review showed it.
func (w *Workspace) RestoreShown(ctx context.Context, id ID, part Part) Result {
	return w.queue.Restore(ctx, id, part)
}

// Log returns the last entries of the audit trail, oldest first. Limit 0 is all.
func (w *Workspace) Log(ctx context.Context, limit int) ([]LogEntry, error) {
	return w.space.Log(ctx, limit)
}
