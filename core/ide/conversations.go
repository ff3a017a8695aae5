package ide

import (
	"context"

	"kazma/core/store"
)

// Conversation heads the records of one talk with an agent.
type Conversation = store.Conversation

// Conversations lists the workspace's conversations, latest first.
func (w *Workspace) Conversations(ctx context.Context) ([]Conversation, error) {
	return w.space.Conversations(ctx)
}

// Conversation returns one conversation and its records, which package agent reads.
func (w *Workspace) Conversation(ctx context.Context, id ID) (Conversation, [][]byte, error) {
	return w.space.Conversation(ctx, id)
}

// Converse adds records to a conversation and returns its new head. That has a
// new ID if c had none, or if another process went on with c meanwhile.
func (w *Workspace) Converse(ctx context.Context, c Conversation, records [][]byte) (Conversation, error) {
	return w.space.Converse(ctx, c, records)
}
