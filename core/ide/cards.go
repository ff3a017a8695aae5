package ide

import (
	"context"

	"kazma/core/internal/approval"
	"kazma/core/internal/store"
	"kazma/core/internal/tree"
	"kazma/core/review"
)

// Cards lists, shows and decides the cards of a workspace.
type Cards struct {
	tree  *tree.Tree
	space *store.Space
	queue *approval.Queue
}

// Open returns the cards that wait for a decision or are being carried out, oldest first.
func (c Cards) Open(ctx context.Context) ([]Card, error) { return c.space.OpenCards(ctx) }

// Proposals returns every card that was proposed, decided or not, oldest first.
func (c Cards) Proposals(ctx context.Context) ([]Card, error) { return c.space.Proposals(ctx) }

// History returns finished cards and the user's own actions, latest first. Limit 0 is all.
func (c Cards) History(ctx context.Context, limit int) ([]Card, error) {
	return c.space.History(ctx, limit)
}

// Show returns one card in full.
func (c Cards) Show(ctx context.Context, id ID) (Detail, error) {
	detail, err := c.queue.Show(ctx, id)
	if err != nil {
		return Detail{}, err
	}
	return review.Describe(detail), nil
}

// Outcome returns what came of a card, or a pending result.
func (c Cards) Outcome(ctx context.Context, id ID) Result { return c.queue.Outcome(ctx, id) }

// Accept carries out a card in this process, and for a command returns when it
// has ended. The first decision wins. A card that cannot be applied stays pending.
func (c Cards) Accept(ctx context.Context, id ID, decision Decision) Result {
	return c.queue.Accept(ctx, id, decision)
}

// Reject turns a card down, and the proposer is told the reason. With a revision,
// it is refused unless the card is still at that one.
func (c Cards) Reject(ctx context.Context, id ID, revision, by, reason string) Result {
	return c.queue.Reject(ctx, id, revision, by, reason)
}

// Overtake withdraws a pending card because the user has sent its agent a newer message.
func (c Cards) Overtake(ctx context.Context, id ID, by string) Result {
	return c.queue.Overtake(ctx, id, by)
}

// ProposeAgain makes a new card of what a finished card proposed and the files do not have: all of a
// rejected or withdrawn card, or the hunks that were left out of an accepted one.
func (c Cards) ProposeAgain(ctx context.Context, id ID) Result { return c.queue.ProposeAgain(ctx, id) }

// Choose stores a choice with a pending card, as Show or Choose gave it, and returns the card
// as it then is. If the card has been revised since it was shown, the error wraps ErrRevised.
func (c Cards) Choose(ctx context.Context, shown Detail, choice Choice) (Detail, error) {
	chosen, err := c.queue.Choose(ctx, shown.Detail, choice)
	return review.Describe(chosen), err
}

// Cancel ends a card's running command, in whichever process it runs.
func (c Cards) Cancel(ctx context.Context, id ID, by string) error {
	return c.queue.Cancel(ctx, id, by)
}

// Log returns the last entries of the audit trail, oldest first. Limit 0 is all.
func (c Cards) Log(ctx context.Context, limit int) ([]LogEntry, error) {
	return c.space.Log(ctx, limit)
}

// Watch signals at the start and whenever any process changes a card of
// the workspace. It closes when ctx ends.
func (c Cards) Watch(ctx context.Context) <-chan struct{} { return c.queue.Watch(ctx) }
