package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"io/fs"
	"math"
	"slices"
)

// Change is one path before and after. In a move, Before is the file at From.
type Change struct {
	Path, From    string
	Before, After *File
	// Uncertain says that the change happened while a command ran, and that
	// something else may have made it.
	Uncertain bool
	// Relinked says that the path has hard links which must not change with it,
	// so it is replaced and never written in place.
	Relinked bool
	// Twin is another such path, with which it is to share the new file. It is not stored.
	Twin string
}

// Role says what a list of changes is to its card.
type Role string

// Planned is what a card proposes, and Checkpointed what it really changed.
// Decided is what each file is to hold, while another agent makes an accepted edit.
// GitState is what it changed of git's HEAD, branches and index, in the terms of package gitstate.
// Moved holds, with no content, the files and folders that it moved and that no checkpoint covers.
const (
	Planned      Role = "planned"
	Checkpointed Role = "checkpoint"
	Decided      Role = "decided"
	GitState     Role = "git"
	Moved        Role = "moved"
)

// MemoryBudget is how many bytes of a checkpoint's contents are held in memory
// at once. A command can change any amount, so the largest files past it are blobs.
const MemoryBudget = 32 << 20

// SetChanges stores a card's changes in one role, in place of any it had.
func (t *Tx) SetChanges(id ID, role Role, changes []Change) error {
	if err := t.exec(`DELETE FROM changes WHERE card = ? AND role = ?`, id, role); err != nil || len(changes) == 0 {
		return err
	}
	objects, err := t.objects()
	if err != nil {
		return err
	}
	insert, err := t.tx.PrepareContext(t.ctx, `INSERT INTO changes
		(card, role, position, path, moved_from, uncertain, relinked, after_omitted, before_mode, before, before_size, after_mode, after, after_size)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`)
	if err != nil {
		return err
	}
	for position, c := range changes {
		omitted := c.After.IsBlob() && c.After.Blob.Open == nil
		args := []any{id, role, position, c.Path, c.From, c.Uncertain, c.Relinked, omitted}
		for _, file := range []*File{c.Before, c.After} {
			if file == nil {
				args = append(args, nil, nil, 0)
				continue
			}
			hash, size, err := objects.putFile(file)
			if err != nil {
				return fmt.Errorf("%s: %w", c.Path, err)
			}
			args = append(args, int64(file.Mode), hash[:], size)
		}
		if _, err := insert.Exec(args...); err != nil {
			return err
		}
	}
	return nil
}

// Changes returns a card's changes in one role, with all contents in memory and verified.
func (w *Space) Changes(ctx context.Context, id ID, role Role) ([]Change, error) {
	return w.changes(ctx, id, role, math.MaxInt64)
}

// Checkpoint returns what a card really changed. Contents past MemoryBudget are blobs.
func (w *Space) Checkpoint(ctx context.Context, id ID) ([]Change, error) {
	return w.changes(ctx, id, Checkpointed, MemoryBudget)
}

// UncertainPaths returns the paths of a card's checkpoint whose change is Uncertain.
func (w *Space) UncertainPaths(ctx context.Context, id ID) ([]string, error) {
	return collect(ctx, w.db, scanValue[string],
		`SELECT path FROM changes WHERE card = ? AND role = ? AND uncertain GROUP BY path ORDER BY min(position)`, id, Checkpointed)
}

// changeRow is a change whose contents have not been read yet.
type changeRow struct {
	Change
	before, after fileRow
}

type fileRow struct {
	mode    sql.NullInt64
	hash    []byte
	size    int64
	omitted bool
}

func (r *changeRow) size() int64 { return r.before.size + r.after.size }

func scanChange(rows *sql.Rows, r *changeRow) error {
	return rows.Scan(&r.Path, &r.From, &r.Uncertain, &r.Relinked, &r.after.omitted,
		&r.before.mode, &r.before.hash, &r.before.size, &r.after.mode, &r.after.hash, &r.after.size)
}

func (w *Space) changes(ctx context.Context, id ID, role Role, budget int64) ([]Change, error) {
	rows, err := collect(ctx, w.db, scanChange, `SELECT path, moved_from, uncertain, relinked, after_omitted, before_mode, before, before_size, after_mode, after, after_size
		FROM changes WHERE card = ? AND role = ? ORDER BY position`, id, role)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	objects, err := w.reader(ctx, w.db)
	if err != nil {
		return nil, err
	}
	defer objects.close()

	smallestFirst := make([]*changeRow, len(rows))
	for i := range rows {
		smallestFirst[i] = &rows[i]
	}
	slices.SortStableFunc(smallestFirst, func(a, b *changeRow) int { return cmp.Compare(a.size(), b.size()) })
	for _, r := range smallestFirst {
		budget -= r.size()
		r.Before, err = w.file(objects, r.before, budget >= 0)
		if err == nil {
			r.After, err = w.file(objects, r.after, budget >= 0)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.Path, err)
		}
	}
	changes := make([]Change, len(rows))
	for i, r := range rows {
		changes[i] = r.Change
	}
	return changes, nil
}

func (w *Space) file(objects *objectReader, row fileRow, inMemory bool) (*File, error) {
	if !row.mode.Valid {
		return nil, nil
	}
	if len(row.hash) != sha256.Size {
		return nil, ErrDamaged
	}
	file := &File{Mode: fs.FileMode(row.mode.Int64)}
	if row.omitted {
		file.Blob = &Blob{Hash: Hash(row.hash), Size: row.size}
		return file, nil
	}
	if file.Mode.IsRegular() && !inMemory {
		file.Blob = w.blob(Hash(row.hash), row.size)
		return file, nil
	}
	var err error
	file.Data, err = objects.get(row.hash)
	return file, err
}
