package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"math"
	"slices"
	"time"
)

// Rename is a move of one file by some card.
type Rename struct {
	Card     ID
	Sequence int64
	From, To string
}

// Renames returns the moves of files in the checkpoints of a tree that are later than sequence, oldest first.
func (s Turns) Renames(ctx context.Context, tree string, sequence int64) ([]Rename, error) {
	return s.space.renames(ctx, tree, sequence+1, math.MaxInt64)
}

// renames returns the moves in the checkpoints from one sequence number to another. A command's checkpoint has
// a move as a deleted and a new file. Two such files count as a move if they alone have some content that is not empty.
func (w *Space) renames(ctx context.Context, tree string, first, last int64) ([]Rename, error) {
	empty := sha256.Sum256(nil)
	return collect(ctx, w.db, func(rows *sql.Rows, r *Rename) error { return rows.Scan(&r.Card, &r.Sequence, &r.From, &r.To) }, `
		WITH files AS NOT MATERIALIZED (
			SELECT id, sequence, moved_from, path, before_mode, after_mode, coalesce(before, after) AS content
			FROM cards JOIN changes ON card = id AND role = ? WHERE workspace = ? AND tree = ? AND sequence BETWEEN ? AND ?
		)
		SELECT id, sequence, moved_from, path FROM files WHERE moved_from != ''
		UNION ALL
		SELECT id, sequence, max(iif(after_mode IS NULL, path, '')), max(iif(before_mode IS NULL, path, '')) FROM files
		WHERE (before_mode IS NULL OR after_mode IS NULL) AND length(content) > 0 AND content != ?
		GROUP BY id, content HAVING count(before_mode) = 1 AND count(after_mode) = 1
		ORDER BY sequence`, Checkpointed, w.id, tree, first, last, empty[:])
}

// MovedTo returns where a file of the main tree went, if the last thing that a card decided
// since then did to it was to move it away. Otherwise it returns "".
func (w *Space) MovedTo(ctx context.Context, name string, since time.Time) (string, error) {
	latest, err := collect(ctx, w.db, func(rows *sql.Rows, sequence *int64) error { return rows.Scan(sequence) },
		`SELECT sequence FROM cards JOIN changes ON card = id AND role = ?
		WHERE workspace = ? AND tree = ? AND decided >= ? AND status != ? AND ? IN (path, moved_from)
		ORDER BY sequence DESC LIMIT 1`, Checkpointed, w.id, MainTree, toMillis(since), Applying, name)
	if err != nil || len(latest) == 0 {
		return "", err
	}
	renames, err := w.renames(ctx, MainTree, latest[0], latest[0])
	at := slices.IndexFunc(renames, func(r Rename) bool { return r.From == name && r.To != name })
	if at < 0 {
		return "", err
	}
	return renames[at].To, err
}

// FollowMoves returns the path that a file of the main tree has now, after the moves that cards have made
// since a time. That is the first path on its way for which exists is true, or "" if there is none.
func (w *Space) FollowMoves(ctx context.Context, name string, since time.Time, exists func(path string) bool) string {
	visited := map[string]bool{"": true}
	for !visited[name] {
		if exists(name) {
			return name
		}
		visited[name] = true
		name, _ = w.MovedTo(ctx, name, since) // after a failure the name is "", and the file counts as deleted
	}
	return ""
}
