package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"slices"
)

// alwaysKept is how many of each workspace's latest checkpoints outlive any limit.
const alwaysKept = 20

// Size returns the bytes in use in the database.
func (s *Store) Size(ctx context.Context) (bytes int64, err error) {
	err = s.db.QueryRowContext(ctx,
		`SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size`).Scan(&bytes)
	return bytes, err
}

// Prune drops the file contents of the oldest cards once the store is past
// limit. The cards themselves and the audit trail stay. It frees a fifth more
// than it must, so that the next apply does not have to prune again.
func (s *Store) Prune(ctx context.Context, limit int64) error {
	if size, err := s.Size(ctx); err != nil || size <= limit {
		return err
	}
	return s.transact(ctx, func(tx *sql.Tx) error {
		live, err := loadGraph(ctx, tx)
		if err != nil {
			return err
		}
		held, err := collect(ctx, tx, scanValue[[]byte], `SELECT base FROM drafts UNION SELECT data FROM drafts
			UNION SELECT content FROM comments UNION SELECT content FROM seen`)
		if err != nil {
			return err
		}
		live.mark(held)
		if err := pruneCards(ctx, tx, live, limit-limit/5); err != nil {
			return err
		}
		for hash, o := range live.objects {
			if !o.marked {
				if _, err := tx.ExecContext(ctx, `DELETE FROM objects WHERE hash = ?`, []byte(hash)); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// pruneCards keeps the cards that must stay, then the latest that fit in budget.
func pruneCards(ctx context.Context, tx *sql.Tx, live *graph, budget int64) error {
	type candidate struct {
		id   ID
		kept bool
	}
	cards, err := collect(ctx, tx, func(rows *sql.Rows, c *candidate) error { return rows.Scan(&c.id, &c.kept) }, `
		SELECT id, status IN `+openStatuses+`
			OR sequence > 0 AND row_number() OVER (PARTITION BY workspace ORDER BY sequence DESC) <= ? AS kept
		FROM cards WHERE NOT pruned AND (files > 0 OR changed > 0) ORDER BY kept DESC, decided DESC, id DESC`, alwaysKept)
	if err != nil {
		return err
	}
	full := false
	for _, card := range cards {
		if !full {
			hashes, err := collect(ctx, tx, scanValue[[]byte],
				`SELECT before FROM changes WHERE card = ?1 UNION SELECT after FROM changes WHERE card = ?1`, card.id)
			if err != nil {
				return err
			}
			added := live.mark(hashes)
			if card.kept || live.size <= budget {
				continue
			}
			for _, o := range added {
				o.marked = false
			}
			full = true
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM changes WHERE card = ?`, card.id); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `UPDATE cards SET pruned = 1 WHERE id = ?`, card.id); err != nil {
			return err
		}
	}
	return nil
}

type object struct {
	hash, chunks []byte
	size         int64
	marked       bool
}

// graph is every stored object, and the size of those marked as still needed.
type graph struct {
	objects map[string]*object
	size    int64
}

func loadGraph(ctx context.Context, tx *sql.Tx) (*graph, error) {
	all, err := collect(ctx, tx, func(rows *sql.Rows, o *object) error { return rows.Scan(&o.hash, &o.size, &o.chunks) },
		`SELECT hash, length(data), iif(chunked, data, NULL) FROM objects`)
	g := &graph{objects: make(map[string]*object, len(all))}
	for i := range all {
		g.objects[string(all[i].hash)] = &all[i]
	}
	return g, err
}

// mark marks objects with their chunks, and returns those not marked before.
func (g *graph) mark(hashes [][]byte) (added []*object) {
	for _, hash := range hashes {
		if o := g.objects[string(hash)]; o != nil && !o.marked {
			o.marked = true
			g.size += o.size
			added = append(append(added, o), g.mark(slices.Collect(slices.Chunk(o.chunks, sha256.Size)))...)
		}
	}
	return added
}
