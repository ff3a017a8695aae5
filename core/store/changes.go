package store

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"slices"
)

// File is the state of a path: a regular file, a link whose Data is its
// target, or a folder. A nil *File is a path that does not exist.
type File struct {
	Mode fs.FileMode
	Data []byte
}

// Change is one path before and after. In a move, Before is the file at From.
type Change struct {
	Path, From    string
	Before, After *File
}

// Role says what a list of changes is to its card.
type Role string

// Planned is what a card proposes, and Checkpointed what it really changed.
// Decided is what each file is to hold, while another agent makes an accepted edit.
const (
	Planned      Role = "planned"
	Checkpointed Role = "checkpoint"
	Decided      Role = "decided"
)

// SetChanges stores a card's changes in one role, in place of any it had.
func (t *Tx) SetChanges(id ID, role Role, changes []Change) error {
	if err := t.exec(`DELETE FROM changes WHERE card = ? AND role = ?`, id, role); err != nil || len(changes) == 0 {
		return err
	}
	objects, err := t.objects()
	if err != nil {
		return err
	}
	insert, err := t.tx.PrepareContext(t.ctx, `INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`)
	if err != nil {
		return err
	}
	for position, c := range changes {
		args := []any{id, role, position, c.Path, c.From}
		for _, file := range []*File{c.Before, c.After} {
			if file == nil {
				args = append(args, nil, nil)
				continue
			}
			hash, err := objects.put(file.Data)
			if err != nil {
				return err
			}
			args = append(args, int64(file.Mode), hash[:])
		}
		if _, err := insert.Exec(args...); err != nil {
			return err
		}
	}
	return nil
}

// Changes returns a card's changes in one role, their contents verified. Given
// paths, it returns only the changes that involve one of them.
func (w *Space) Changes(ctx context.Context, id ID, role Role, paths ...string) ([]Change, error) {
	type row struct {
		Change
		modes  [2]sql.NullInt64
		hashes [2][]byte
	}
	rows, err := collect(ctx, w.db, func(rows *sql.Rows, r *row) error {
		return rows.Scan(&r.Path, &r.From, &r.modes[0], &r.hashes[0], &r.modes[1], &r.hashes[1])
	}, `SELECT path, moved_from, before_mode, before, after_mode, after FROM changes WHERE card = ? AND role = ? ORDER BY position`, id, role)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	objects, err := w.reader(ctx, w.db)
	if err != nil {
		return nil, err
	}
	defer objects.close()
	var changes []Change
	for _, r := range rows {
		if len(paths) > 0 && !slices.Contains(paths, r.Path) && !slices.Contains(paths, r.From) {
			continue
		}
		for side, file := range []**File{&r.Before, &r.After} {
			if !r.modes[side].Valid {
				continue
			}
			data, err := objects.get(r.hashes[side])
			if err != nil {
				return nil, fmt.Errorf("%s: %w", r.Path, err)
			}
			*file = &File{Mode: fs.FileMode(r.modes[side].Int64), Data: data}
		}
		changes = append(changes, r.Change)
	}
	return changes, nil
}
