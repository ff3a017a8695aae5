package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
)

// State returns what a front end remembered under key, or nil.
func (w *Space) State(ctx context.Context, key string) (value []byte, err error) {
	err = w.db.QueryRowContext(ctx, `SELECT value FROM state WHERE workspace = ? AND key = ?`, w.id, key).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return value, err
}

// SetState remembers a value for the workspace.
func (w *Space) SetState(ctx context.Context, key string, value []byte) error {
	return w.updateWithoutNotifying(ctx, func(t *Tx) error { return t.exec(`INSERT OR REPLACE INTO state VALUES (?, ?, ?)`, w.id, key, value) })
}

const serversKey = "lsp.servers"

// EnabledServers returns the names of the language servers that the user has turned on for the workspace.
func (w *Space) EnabledServers(ctx context.Context) ([]string, error) {
	names, err := w.State(ctx, serversKey)
	return strings.FieldsFunc(string(names), func(r rune) bool { return r == '\n' }), err
}

// SetEnabledServers replaces the names that EnabledServers returns.
func (w *Space) SetEnabledServers(ctx context.Context, names []string) error {
	return w.SetState(ctx, serversKey, []byte(strings.Join(names, "\n")))
}
