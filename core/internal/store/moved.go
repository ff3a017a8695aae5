package store

import (
	"context"
	"database/sql"
	"time"
)

// MovedTo returns where a file of the main tree went, if the last thing that a card decided
// since then did to it was to move it away. Otherwise it returns "".
func (w *Space) MovedTo(ctx context.Context, name string, since time.Time) (string, error) {
	paths, err := collect(ctx, w.db, func(rows *sql.Rows, path *string) error { return rows.Scan(path) },
		`SELECT path FROM cards JOIN changes ON card = id AND role = ?
		WHERE workspace = ? AND tree = ? AND decided >= ? AND status != ? AND ? IN (path, moved_from)
		ORDER BY sequence DESC LIMIT 1`, Checkpointed, w.id, MainTree, toMillis(since), Applying, name)
	if err != nil || len(paths) == 0 || paths[0] == name {
		return "", err
	}
	return paths[0], nil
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
