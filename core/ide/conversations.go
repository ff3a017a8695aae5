package ide

import (
	"context"

	"kazma/core/internal/store"
)

// Conversations stores the workspace's conversations with agents.
type Conversations struct {
	space *store.Space
}

// Conversation describes one conversation with an agent.
type Conversation = store.Conversation

// List returns the workspace's conversations, latest first.
func (c Conversations) List(ctx context.Context) ([]Conversation, error) {
	return c.space.Conversations.List(ctx)
}

// Load returns one conversation and its records, which package agent reads.
func (c Conversations) Load(ctx context.Context, id ID) (Conversation, [][]byte, error) {
	return c.space.Conversations.Load(ctx, id)
}

// AppendRecords adds records to a conversation, and returns the conversation as it then is. Its ID is
// new if it had none, or if another process has added to it meanwhile.
func (c Conversations) AppendRecords(ctx context.Context, head Conversation, records [][]byte) (Conversation, error) {
	return c.space.Conversations.AppendRecords(ctx, head, records)
}
