package approval

import (
	"context"

	"kazma/core/changeset"
	"kazma/core/internal/store"
)

// Card returns where a card stands, without its contents.
func (q *Queue) Card(ctx context.Context, id store.ID) (store.Card, error) {
	card, err := q.space.Card(ctx, id)
	return card, unknown(id, err)
}

// Content returns a version of a file that a card or a checkpoint holds, by its hash.
func (q *Queue) Content(ctx context.Context, hash changeset.Hash) ([]byte, error) {
	return q.space.Content(ctx, hash)
}
