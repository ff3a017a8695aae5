package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// folderKey is the state that holds the identity of a workspace's folder, as folderIdentity gives it.
const folderKey = "store.folder"

// followRename gives a folder the data that it had under another path, if
// nothing is at that path any more. A folder that is replaced where it stands,
// as by a restore from a backup, keeps the data of its path.
func (s *Store) followRename(ctx context.Context, root, folder string) error {
	if folder == "" {
		return nil
	}
	known, err := collect(ctx, s.db, func(rows *sql.Rows, w *ListedWorkspace) error { return rows.Scan(&w.ID, &w.Root) },
		`SELECT id, root FROM workspaces JOIN state ON workspace = id WHERE key = ? AND value = ?`, folderKey, []byte(folder))
	if err != nil || slices.ContainsFunc(known, func(w ListedWorkspace) bool { return w.Root == root }) {
		return err
	}
	for _, was := range known {
		if movedFrom(was.Root, root) {
			return s.transact(ctx, func(tx *sql.Tx) error { return moveWorkspace(ctx, tx, was, root) })
		}
	}
	return nil
}

// movedFrom reports whether the old path is gone, or is a link that was left to lead to the new one.
func movedFrom(old, root string) bool {
	if _, err := os.Lstat(old); errors.Is(err, fs.ErrNotExist) {
		return true
	}
	resolved, err := filepath.EvalSymlinks(old)
	return err == nil && resolved == root
}

// moveWorkspace changes a workspace's root. If another workspace had the new root, the two swap roots,
// and that one's drafts go to the moved workspace.
func moveWorkspace(ctx context.Context, tx *sql.Tx, was ListedWorkspace, root string) error {
	moved, err := tx.ExecContext(ctx, `UPDATE workspaces SET root = '' WHERE id = ? AND root = ?`, was.ID, was.Root)
	if err != nil {
		return err
	}
	if n, err := moved.RowsAffected(); err != nil || n == 0 {
		return err // another process was quicker
	}
	for _, statement := range []string{
		`UPDATE OR IGNORE drafts SET workspace = ?1 WHERE workspace = (SELECT id FROM workspaces WHERE root = ?3)`,
		`UPDATE workspaces SET root = ?2, listed = 0, active = 0 WHERE root = ?3 AND id != ?1`,
		`UPDATE workspaces SET root = ?3 WHERE id = ?1`,
	} {
		if _, err := tx.ExecContext(ctx, statement, was.ID, was.Root, root); err != nil {
			return err
		}
	}
	return nil
}

// rememberFolder stores the identity of the workspace's folder, unless that is stored already.
func (w *Space) rememberFolder(ctx context.Context) error {
	stored, err := w.State(ctx, folderKey)
	if err != nil || string(stored) == w.folder {
		return err
	}
	return w.SetState(ctx, folderKey, []byte(w.folder))
}
