package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"io/fs"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/parallel"
)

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

// SetChanges stores a card's changes in one role, in place of any it had.
func (t *Tx) SetChanges(id ID, role Role, changes changeset.Set) error {
	if err := t.exec(`DELETE FROM changes WHERE card = ? AND role = ?`, id, role); err != nil || len(changes) == 0 {
		return err
	}
	objects, err := t.objects()
	if err != nil {
		return err
	}
	hashes, err := objects.putLoaded(changes, t.verified)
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
		for _, file := range []*changeset.File{c.Before, c.After} {
			if file == nil {
				args = append(args, nil, nil, nil)
				continue
			}
			hash, size := hashes[file], file.Size()
			if file.IsBlob() {
				hash, size, err = objects.putFile(file)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", c.Path, err)
			}
			args = append(args, int64(file.Mode), hash[:], sql.NullInt64{Int64: size, Valid: file.IsBlob()})
		}
		if _, err := insert.Exec(args...); err != nil {
			return err
		}
	}
	return nil
}

// putLoaded stores those files of some changes that are in memory, and returns the hash of each.
func (w *objectWriter) putLoaded(changes changeset.Set, verified Verified) (map[*changeset.File]changeset.Hash, error) {
	hashOf := make(map[*changeset.File]changeset.Hash, 2*len(changes))
	var files []*changeset.File
	var contents [][]byte
	for _, c := range changes {
		for _, file := range []*changeset.File{c.Before, c.After} {
			if file == nil || file.IsBlob() {
				continue
			}
			if hash, known := verified.hashOf(file.Data); known {
				hashOf[file] = hash
				continue
			}
			files = append(files, file)
			contents = append(contents, file.Data)
		}
	}
	hashes, err := w.putAll(contents, parallel.Each)
	for i, hash := range hashes {
		hashOf[files[i]] = hash
	}
	return hashOf, err
}

// UncertainPaths returns the paths of a card's checkpoint whose change is Uncertain.
func (w *Space) UncertainPaths(ctx context.Context, id ID) ([]string, error) {
	return collect(ctx, w.db, scanValue[string],
		`SELECT path FROM changes WHERE card = ? AND role = ? AND uncertain GROUP BY path ORDER BY min(position)`, id, Checkpointed)
}

// changeRow is a change whose contents have not been read yet.
type changeRow struct {
	changeset.Change
	before, after fileRow
}

type fileRow struct {
	mode    sql.NullInt64
	hash    []byte
	size    sql.NullInt64
	omitted bool
}

func scanChange(rows *sql.Rows, r *changeRow) error {
	return rows.Scan(&r.Path, &r.From, &r.Uncertain, &r.Relinked, &r.after.omitted,
		&r.before.mode, &r.before.hash, &r.before.size, &r.after.mode, &r.after.hash, &r.after.size)
}

// Changes returns a card's changes in one role, their contents verified. What was stored from a blob is a blob again.
func (w *Space) Changes(ctx context.Context, id ID, role Role) (changeset.Set, error) {
	changes, _, err := w.VerifiedChanges(ctx, id, role)
	return changes, err
}

// VerifiedChanges is Changes, and also returns the contents that it has verified.
func (w *Space) VerifiedChanges(ctx context.Context, id ID, role Role) (changeset.Set, Verified, error) {
	rows, err := collect(ctx, w.db, scanChange, `SELECT path, moved_from, uncertain, relinked, after_omitted, before_mode, before, before_size, after_mode, after, after_size
		FROM changes WHERE card = ? AND role = ? ORDER BY position`, id, role)
	if err != nil || len(rows) == 0 {
		return nil, nil, err
	}
	contents, err := w.loadContents(ctx, rows)
	if err != nil {
		return nil, nil, err
	}
	changes := make(changeset.Set, len(rows))
	for i, r := range rows {
		r.Before, err = w.file(r.before, contents)
		if err == nil {
			r.After, err = w.file(r.after, contents)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", r.Path, err)
		}
		changes[i] = r.Change
	}
	return changes, newVerified(contents), nil
}

// loadContents reads the content of the rows' files. One that is damaged is nil.
func (w *Space) loadContents(ctx context.Context, rows []changeRow) (map[changeset.Hash][]byte, error) {
	var hashes []changeset.Hash
	for _, r := range rows {
		for _, file := range []fileRow{r.before, r.after} {
			if file.isLoaded() {
				hashes = append(hashes, changeset.Hash(file.hash))
			}
		}
	}
	objects, err := w.Store.reader(ctx, w.db)
	if err != nil {
		return nil, err
	}
	loaded, err := objects.getAll(hashes)
	contents := make(map[changeset.Hash][]byte, len(loaded))
	for i, data := range loaded {
		contents[hashes[i]] = slices.Clip(data) // several files may share it
	}
	return contents, err
}

// isLoaded reports whether the row is of a file whose content is read together with its change.
func (row fileRow) isLoaded() bool {
	return row.mode.Valid && !row.omitted && !row.size.Valid && len(row.hash) == sha256.Size
}

func (w *Space) file(row fileRow, contents map[changeset.Hash][]byte) (*changeset.File, error) {
	if !row.mode.Valid {
		return nil, nil
	}
	if len(row.hash) != sha256.Size {
		return nil, changeset.ErrDamaged
	}
	hash := changeset.Hash(row.hash)
	file := &changeset.File{Mode: fs.FileMode(row.mode.Int64)}
	switch {
	case row.omitted:
		file.Blob = &changeset.Blob{Hash: hash, Size: row.size.Int64}
	case row.size.Valid:
		file.Blob = w.Store.blob(hash, row.size.Int64)
	case contents[hash] == nil:
		return nil, changeset.ErrDamaged
	default:
		file.Data = contents[hash]
	}
	return file, nil
}
