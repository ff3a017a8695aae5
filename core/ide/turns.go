package ide

import (
	"context"
	"errors"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/core/internal/approval"
	"kazma/core/internal/store"
	"kazma/core/internal/tools"
)

type (
	// Turn is one prompt and all that came of it.
	Turn = store.Turn
	// Mode says what an agent may do without a decision.
	Mode = config.Mode
	// RewindScope says what a rewind takes back.
	RewindScope = approval.Scope
	// RewindPreview is what a rewind would take back.
	RewindPreview = approval.RewindPreview
)

// The values of RewindScope.
const (
	FilesAndConversation = approval.FilesAndConversation
	OnlyFiles            = approval.OnlyFiles
	OnlyConversation     = approval.OnlyConversation
)

// Turns stores the turns of agents, and rewinds them.
type Turns struct {
	space    *store.Space
	queue    *approval.Queue
	hooks    approval.Hooks
	registry *tools.Registry
}

// List returns the workspace's turns, newest first. Limit 0 is all.
func (t Turns) List(ctx context.Context, limit int) ([]Turn, error) {
	turns, err := t.space.Turns.List(ctx, limit)
	var recounted []Turn
	for i := range turns {
		if t.recount(ctx, &turns[i]) {
			recounted = append(recounted, turns[i])
		}
	}
	if len(recounted) > 0 {
		_ = t.space.Turns.SetCounts(ctx, recounted) // otherwise they are counted again next time
	}
	return turns, err
}

// Get returns one turn. For an unknown one the error wraps ErrNotFound.
func (t Turns) Get(ctx context.Context, id ID) (Turn, error) {
	turn, err := t.space.Turns.Get(ctx, id)
	t.recount(ctx, &turn)
	return turn, err
}

// recount brings the counts of a turn up to date with its cards, and reports whether it changed them.
// A turn whose checkpoints were pruned keeps the counts that it had.
func (t Turns) recount(ctx context.Context, turn *Turn) bool {
	if turn.Counted == turn.Checkpoints {
		return false
	}
	changes, err := t.queue.TurnChanges(ctx, turn.ID)
	if err != nil {
		return false
	}
	diffs := changes.FindRenames().Describe() // as the turn's review counts them
	turn.Files = len(diffs)
	turn.Added, turn.Removed = changeset.CountLines(diffs)
	turn.Counted = turn.Checkpoints
	return true
}

// Changes returns a turn's net change: what its cards changed, its commands included, less what the
// user has undone or taken back since. What others changed meanwhile is not part of it.
func (t Turns) Changes(ctx context.Context, id ID) (changeset.Set, error) {
	if _, err := t.space.Turns.Get(ctx, id); err != nil {
		return nil, err
	}
	return t.queue.TurnChanges(ctx, id)
}

// TurnStart is what a conversation gets as one of its turns begins.
type TurnStart = store.TurnStart

// Begin stores a turn that this process is about to run, and sets its ID. It returns the conversation
// as AppendRecords does. End must follow.
func (t Turns) Begin(ctx context.Context, turn *Turn, start TurnStart) (Conversation, error) {
	return t.space.Turns.Begin(ctx, turn, start)
}

// End records that a turn, as Get gave it, has ended. Its Conversation may have changed meanwhile.
func (t Turns) End(ctx context.Context, turn Turn) error { return t.space.Turns.End(ctx, turn) }

// PreviewRewind says what Rewind would do now, so that a front end can ask first.
func (t Turns) PreviewRewind(ctx context.Context, id ID) (RewindPreview, error) {
	return t.queue.PreviewRewind(ctx, id)
}

// Rewound is what came of a rewind. Its Card is the rewind's own, which an undo takes back.
type Rewound struct {
	Result
	// Conversation is the one to go on with, which ends just before the turn. It is 0 if only the files were rewound.
	Conversation ID `json:"conversation,omitempty"`
	// Original is the conversation that still has the dropped messages.
	Original ID `json:"original,omitempty"`
	// Final says that no undo can take the rewind back, since it has left a sandbox with no change, which was then removed.
	Final bool `json:"final,omitempty"`
}

// Rewind goes back to just before a turn. It undoes that turn and the later ones of its conversation,
// wholly or not at all, and keeps every other edit. The conversation is copied up to that turn, and the
// original can still be resumed. A connected agent keeps its own conversation, so only its files are rewound.
func (t Turns) Rewind(ctx context.Context, id ID, scope RewindScope) Rewound {
	scope, err := t.prepareConnectedRewind(ctx, id, scope)
	if err != nil {
		return Rewound{Result: Failure(err)}
	}
	rewound := Rewound{Result: t.queue.Rewind(ctx, id, scope)}
	rewound.Final = rewound.Status == OK && t.isInRemovedSandbox(ctx, rewound.Card)
	if rewound.Status == OK && scope != OnlyFiles {
		// If this fails, the copy is still the latest conversation.
		rewound.Conversation, _ = t.space.Conversations.MadeBy(ctx, rewound.Card)
		turn, _ := t.space.Turns.Get(ctx, id)
		rewound.Original = turn.Conversation
	}
	return rewound
}

func (t Turns) isInRemovedSandbox(ctx context.Context, id ID) bool {
	card, _ := t.space.Card(ctx, id) // an undo reports a card that cannot be read
	if card.Tree == store.MainTree {
		return false
	}
	box, err := t.space.Sandboxes.Get(ctx, card.Tree)
	return box.Removed || errors.Is(err, ErrNotFound)
}

// Successor returns the conversation that has taken the place of another, or 0. That other one is given by its
// last turn and by the rewind that made it, either of which may be 0. Its successor is the copy that a rewind
// has made of it, or its own original if its rewind has been undone and it has had no turn since.
func (t Turns) Successor(ctx context.Context, lastTurn, rewind ID) (ID, error) {
	if lastTurn != 0 {
		turn, err := t.space.Turns.Get(ctx, lastTurn)
		if err != nil {
			return 0, err
		}
		if turn.RewoundBy != 0 {
			if id, err := t.space.Conversations.MadeBy(ctx, turn.RewoundBy); id != 0 || err != nil {
				return id, err
			}
		}
	}
	if rewind == 0 {
		return 0, nil
	}
	turns, undone, err := approval.RewindsOf(t.queue).Turns(ctx, rewind)
	if err != nil || !undone || lastTurn > turns[0] {
		return 0, err
	}
	last, err := t.space.Turns.Get(ctx, turns[len(turns)-1])
	return last.Conversation, err
}
