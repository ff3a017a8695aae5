package ide

import (
	"context"

	"kazma/core/internal/approval"
	"kazma/core/internal/store"
)

// Checkpoints reviews and takes back what cards have changed.
type Checkpoints struct {
	space *store.Space
	queue *approval.Queue
}

// List returns the cards that have a checkpoint, latest first. A
// checkpoint has the ID of its card. Limit 0 is all.
func (c Checkpoints) List(ctx context.Context, limit int) ([]Card, error) {
	return c.space.Checkpoints(ctx, store.MainTree, 0, limit)
}

// Review returns what differs between a checkpoint and the files now, with
// hunks numbered from 1 in each file.
func (c Checkpoints) Review(ctx context.Context, id ID) ([]Diff, error) {
	return c.queue.Review(ctx, id)
}

// Restore puts back all of a checkpoint, or one file, or one hunk of that file.
func (c Checkpoints) Restore(ctx context.Context, id ID, ref HunkRef) Result {
	return c.queue.Restore(ctx, id, ref)
}

// Undo takes back one card's change and keeps every later edit. With id 0 it
// takes the latest card or restore that changed files and is not undone, unless
// another program may have made some of that change.
func (c Checkpoints) Undo(ctx context.Context, id ID) Result { return c.queue.Undo(ctx, id) }

// UndoTarget returns the card that Undo would take back, so that a front end can ask first.
func (c Checkpoints) UndoTarget(ctx context.Context, id ID) (UndoTarget, error) {
	return c.queue.UndoTarget(ctx, id)
}
