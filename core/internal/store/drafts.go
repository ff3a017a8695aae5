package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
)

// Drafts holds the unsaved text of one workspace, each draft under the lease of its process.
type Drafts struct{ space *Space }

// Save keeps this process's unsaved text of a file, with the bytes that
// it was based on. A nil base is a file that did not exist. If the database
// cannot take the draft, the fallback folder does.
func (d Drafts) Save(ctx context.Context, path string, base, data []byte) error {
	err := d.insertDraft(ctx, path, base, data)
	if err == nil {
		return d.removeFallback(path, d.space.Store.lease.name)
	}
	if failed := d.writeFallback(fallbackDraft{Path: path, Lease: d.space.Store.lease.name, Base: base, Data: data, New: base == nil}); failed != nil {
		return fmt.Errorf("%w (nor can %s be written)", err, d.space.Store.fallbackFolder)
	}
	return nil
}

func (d Drafts) insertDraft(ctx context.Context, path string, base, data []byte) error {
	lease, err := d.space.Store.Lease()
	if err != nil {
		return err
	}
	return d.space.updateWithoutNotifying(ctx, func(t *Tx) error {
		objects, err := t.objects()
		if err != nil {
			return err
		}
		var baseHash []byte
		if base != nil {
			hash, err := objects.put(base)
			if err != nil {
				return err
			}
			baseHash = hash[:]
		}
		hash, err := objects.put(data)
		if err != nil {
			return err
		}
		return t.exec(`INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?)`, d.space.id, path, lease, toMillis(d.space.Store.now()), baseHash, hash[:])
	})
}

// Drop forgets this process's draft of a file.
func (d Drafts) Drop(ctx context.Context, path string) error {
	return d.dropDraft(ctx, path, d.space.Store.lease.name)
}

func (d Drafts) dropDraft(ctx context.Context, path, lease string) error {
	err := d.space.updateWithoutNotifying(ctx, func(t *Tx) error {
		return t.exec(`DELETE FROM drafts WHERE workspace = ? AND path = ? AND lease = ?`, d.space.id, path, lease)
	})
	if err == nil {
		return d.removeFallback(path, lease)
	}
	if d.writeFallback(fallbackDraft{Path: path, Lease: lease, Dropped: true}) != nil {
		return err
	}
	return nil
}

// Adopt takes over the wanted drafts of processes that have ended, and
// returns their paths, with those of this process's own. Where several left a
// draft of one file it takes one, and the others wait for the next call.
func (d Drafts) Adopt(ctx context.Context, wanted func(path string) bool) ([]string, error) {
	paths, outdated, fallbackErr := d.adoptFallbacks(ctx, wanted)
	drafts, err := collect(ctx, d.space.db, func(rows *sql.Rows, key *draftKey) error { return rows.Scan(&key.path, &key.lease) },
		`SELECT path, lease FROM drafts WHERE workspace = ? ORDER BY lease = ? DESC, saved DESC`, d.space.id, d.space.Store.lease.name)
	errs := []error{fallbackErr, err}
	for _, key := range drafts {
		if !wanted(key.path) || slices.Contains(paths, key.path) || slices.Contains(outdated, key) || !d.adoptable(key.lease) {
			continue
		}
		adopted, err := d.adoptDraft(ctx, key)
		if adopted {
			paths = append(paths, key.path)
		}
		errs = append(errs, err)
	}
	return paths, errors.Join(errs...)
}

type draftKey struct{ path, lease string }

func (d Drafts) adoptable(lease string) bool {
	return lease == d.space.Store.lease.name || !d.space.Store.Alive(lease)
}

// adoptDraft reports false if another process was quicker.
func (d Drafts) adoptDraft(ctx context.Context, key draftKey) (adopted bool, err error) {
	lease, err := d.space.Store.Lease()
	if err != nil {
		return false, err
	}
	err = d.space.updateWithoutNotifying(ctx, func(t *Tx) error {
		paths, err := collect(ctx, t.tx, scanValue[string],
			`UPDATE OR IGNORE drafts SET lease = ? WHERE workspace = ? AND path = ? AND lease = ? RETURNING path`, lease, d.space.id, key.path, key.lease)
		adopted = len(paths) > 0
		return err
	})
	if !errors.Is(err, ErrUnwritable) {
		return adopted && err == nil, err
	}
	base, data, err := d.storedDraft(ctx, key)
	if err == nil {
		err = d.Save(ctx, key.path, base, data)
	}
	if err != nil || key.lease == lease {
		return err == nil, err
	}
	return true, d.dropDraft(ctx, key.path, key.lease)
}

// adoptFallbacks is Adopt for the fallback folder. It also returns the drafts in the database that fallback drafts have replaced.
func (d Drafts) adoptFallbacks(ctx context.Context, wanted func(path string) bool) (paths []string, outdated []draftKey, err error) {
	files, err := d.fallbackFiles()
	errs := []error{err}
	for _, file := range files {
		s, err := readFallback(file)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		outdated = append(outdated, draftKey{s.Path, s.Lease})
		if !wanted(s.Path) || !d.adoptable(s.Lease) || !s.Dropped && slices.Contains(paths, s.Path) {
			continue
		}
		if !s.Dropped {
			if err := d.Save(ctx, s.Path, s.Base, s.Data); err != nil {
				errs = append(errs, fmt.Errorf("the text of %s waits in %s: %w", s.Path, file, err))
				continue
			}
			paths = append(paths, s.Path)
		}
		if s.Lease != d.space.Store.lease.name {
			errs = append(errs, d.dropDraft(ctx, s.Path, s.Lease))
		}
		if file != d.fallbackFile(s.Path, s.Lease) { // it is from before the workspace was renamed or replaced
			errs = append(errs, os.Remove(file))
		}
	}
	return paths, outdated, errors.Join(errs...)
}

// Load returns a draft that this process saved or adopted.
func (d Drafts) Load(ctx context.Context, path string) (base, data []byte, err error) {
	s, err := readFallback(d.fallbackFile(path, d.space.Store.lease.name))
	switch {
	case err == nil && s.Dropped:
		return nil, nil, ErrNotFound
	case err == nil:
		return s.Base, s.Data, nil
	}
	base, data, stored := d.storedDraft(ctx, draftKey{path, d.space.Store.lease.name})
	if stored != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, errors.Join(stored, err)
	}
	return base, data, stored
}

func (d Drafts) storedDraft(ctx context.Context, key draftKey) (base, data []byte, err error) {
	err = d.space.db.QueryRowContext(ctx, `SELECT base, data FROM drafts WHERE workspace = ? AND path = ? AND lease = ?`, d.space.id, key.path, key.lease).Scan(&base, &data)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	if err != nil {
		return nil, nil, err
	}
	objects, err := d.space.Store.reader(ctx, d.space.db)
	if err != nil {
		return nil, nil, err
	}
	if base != nil {
		base, err = objects.get(base)
		if err != nil {
			return nil, nil, err
		}
	}
	data, err = objects.get(data)
	return base, data, err
}
