package store

import (
	"context"
	"database/sql"
	"errors"
)

// ListedWorkspace is a workspace that the user has added, cloned or switched to.
type ListedWorkspace struct {
	ID     ID     `json:"id"`
	Root   string `json:"root"`
	Active bool   `json:"active"`
}

// Workspaces returns the listed workspaces, in the order first seen.
func (s *Store) Workspaces(ctx context.Context) ([]ListedWorkspace, error) {
	return collect(ctx, s.db, func(rows *sql.Rows, w *ListedWorkspace) error { return rows.Scan(&w.ID, &w.Root, &w.Active) },
		`SELECT id, root, active FROM workspaces WHERE listed ORDER BY id`)
}

// Active returns the root of the active workspace, or "".
func (s *Store) Active(ctx context.Context) (root string, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT root FROM workspaces WHERE active`).Scan(&root)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return root, err
}

// List adds root to the listed workspaces, and may make it the active one.
func (s *Store) List(ctx context.Context, root string, activate bool) error {
	if err := s.followRename(ctx, root, folderIdentity(root)); err != nil {
		return err
	}
	return s.transact(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO workspaces (root, listed) VALUES (?, 1) ON CONFLICT DO UPDATE SET listed = 1`, root)
		if err == nil && activate {
			_, err = tx.ExecContext(ctx, `UPDATE workspaces SET active = (root = ?)`, root)
		}
		return err
	})
}

// Unlist takes a workspace off the list. Its cards and checkpoints stay.
func (s *Store) Unlist(ctx context.Context, id ID) error {
	return s.transact(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE workspaces SET listed = 0, active = 0 WHERE id = ?`, id)
		return err
	})
}
