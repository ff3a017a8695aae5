package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"
)

// Grant lets tools reach a path outside the workspace. One that does not
// expire is an extra root.
type Grant struct {
	ID      ID        `json:"id,omitempty"`
	Path    string    `json:"path"`
	Mode    string    `json:"mode"`
	Label   string    `json:"label"`
	Expires time.Time `json:"expires,omitzero"`
}

// Grants returns the extra roots and the grants that have not expired.
func (w *Space) Grants(ctx context.Context) ([]Grant, error) {
	return collect(ctx, w.db, func(rows *sql.Rows, g *Grant) error {
		var ms int64
		err := rows.Scan(&g.ID, &g.Path, &g.Mode, &g.Label, &ms)
		g.Expires = fromMillis(ms)
		return err
	}, `SELECT id, path, mode, label, expires FROM grants WHERE workspace = ? AND (expires = 0 OR expires > ?) ORDER BY id`,
		w.id, toMillis(w.Store.now()))
}

// AddGrant stores a grant. An extra root replaces one with the same path.
func (t *Tx) AddGrant(g Grant) error {
	err := t.exec(`DELETE FROM grants WHERE workspace = ? AND (expires BETWEEN 1 AND ? OR ? AND expires = 0 AND path = ?)`,
		t.space.id, toMillis(t.space.Store.now()), g.Expires.IsZero(), g.Path)
	if err != nil {
		return err
	}
	return t.exec(`INSERT INTO grants (workspace, path, mode, label, expires) VALUES (?, ?, ?, ?, ?)`,
		t.space.id, g.Path, g.Mode, g.Label, toMillis(g.Expires))
}

// RemoveGrant revokes a grant or an extra root.
func (t *Tx) RemoveGrant(id ID) error {
	return t.exec(`DELETE FROM grants WHERE workspace = ? AND id = ?`, t.space.id, id)
}

// Rule lets commands that start with Words run without a decision.
type Rule struct {
	ID    ID       `json:"id"`
	Words []string `json:"words"`
}

// Rules returns the workspace's "always allow" rules.
func (w *Space) Rules(ctx context.Context) ([]Rule, error) {
	return collect(ctx, w.db, func(rows *sql.Rows, r *Rule) error {
		var words []byte
		if err := rows.Scan(&r.ID, &words); err != nil {
			return err
		}
		return json.Unmarshal(words, &r.Words)
	}, `SELECT id, words FROM rules WHERE workspace = ? ORDER BY id`, w.id)
}

// AddRule stores a rule, unless the workspace has it.
func (t *Tx) AddRule(words []string) error {
	encoded, err := json.Marshal(words)
	if err != nil {
		return err
	}
	return t.exec(`INSERT OR IGNORE INTO rules (workspace, words) VALUES (?, ?)`, t.space.id, string(encoded))
}

// RemoveRule revokes a rule and returns its words, as JSON.
func (t *Tx) RemoveRule(id ID) (words string, err error) {
	err = t.tx.QueryRowContext(t.ctx, `DELETE FROM rules WHERE workspace = ? AND id = ? RETURNING words`, t.space.id, id).Scan(&words)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	return words, err
}
