package store

import (
	"context"

	"kazma/core/changeset"
)

// Content returns the bytes that were stored under a hash, verified. It fails if they are not, or no longer, in the store.
func (s *Store) Content(ctx context.Context, hash changeset.Hash) ([]byte, error) {
	objects, err := s.reader(ctx, s.db)
	if err != nil {
		return nil, err
	}
	return objects.get(hash[:])
}
