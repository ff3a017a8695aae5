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
