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

// SaveDraft keeps this process's unsaved text of a file, with the bytes that
// it was based on. A nil base is a file that did not exist. If the database
// cannot take the draft, the spare folder does.
func (w *Space) SaveDraft(ctx context.Context, path string, base, data []byte) error {
	err := w.insertDraft(ctx, path, base, data)
	if err == nil {
		return w.removeFallback(path, w.lease.name)
	}
	if failed := w.writeFallback(fallbackDraft{Path: path, Lease: w.lease.name, Base: base, Data: data, New: base == nil}); failed != nil {
		return fmt.Errorf("%w (nor can %s be written)", err, w.fallbackFolder)
	}
	return nil
}

func (w *Space) insertDraft(ctx context.Context, path string, base, data []byte) error {
	lease, err := w.Lease()
	if err != nil {
		return err
	}
	return w.updateWithoutNotifying(ctx, func(t *Tx) error {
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
		return t.exec(`INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?)`, w.id, path, lease, toMillis(w.now()), baseHash, hash[:])
	})
}

// DropDraft forgets this process's draft of a file.
func (w *Space) DropDraft(ctx context.Context, path string) error {
	return w.dropDraft(ctx, path, w.lease.name)
}

func (w *Space) dropDraft(ctx context.Context, path, lease string) error {
	err := w.updateWithoutNotifying(ctx, func(t *Tx) error {
		return t.exec(`DELETE FROM drafts WHERE workspace = ? AND path = ? AND lease = ?`, w.id, path, lease)
	})
	if err == nil {
		return w.removeFallback(path, lease)
	}
	if w.writeFallback(fallbackDraft{Path: path, Lease: lease, Dropped: true}) != nil {
		return err
	}
	return nil
}

// AdoptDrafts takes over the wanted drafts of processes that have ended, and
// returns their paths, with those of this process's own. Where several left a
// draft of one file it takes one, and the others wait for the next call.
func (w *Space) AdoptDrafts(ctx context.Context, wanted func(path string) bool) ([]string, error) {
	paths, outdated, sparesErr := w.adoptFallbacks(ctx, wanted)
	drafts, err := collect(ctx, w.db, func(rows *sql.Rows, d *draftKey) error { return rows.Scan(&d.path, &d.lease) },
		`SELECT path, lease FROM drafts WHERE workspace = ? ORDER BY lease = ? DESC, saved DESC`, w.id, w.lease.name)
	errs := []error{sparesErr, err}
	for _, d := range drafts {
		if !wanted(d.path) || slices.Contains(paths, d.path) || slices.Contains(outdated, d) || !w.adoptable(d.lease) {
			continue
		}
		adopted, err := w.adoptDraft(ctx, d)
		if adopted {
			paths = append(paths, d.path)
		}
		errs = append(errs, err)
	}
	return paths, errors.Join(errs...)
}

type draftKey struct{ path, lease string }

func (w *Space) adoptable(lease string) bool { return lease == w.lease.name || !w.Alive(lease) }

// adoptDraft reports false if another process was quicker.
func (w *Space) adoptDraft(ctx context.Context, d draftKey) (adopted bool, err error) {
	lease, err := w.Lease()
	if err != nil {
		return false, err
	}
	err = w.updateWithoutNotifying(ctx, func(t *Tx) error {
		paths, err := collect(ctx, t.tx, scanValue[string],
			`UPDATE OR IGNORE drafts SET lease = ? WHERE workspace = ? AND path = ? AND lease = ? RETURNING path`, lease, w.id, d.path, d.lease)
		adopted = len(paths) > 0
		return err
	})
	if !errors.Is(err, ErrUnwritable) {
		return adopted && err == nil, err
	}
	base, data, err := w.storedDraft(ctx, d)
	if err == nil {
		err = w.SaveDraft(ctx, d.path, base, data)
	}
	if err != nil || d.lease == lease {
		return err == nil, err
	}
	return true, w.dropDraft(ctx, d.path, d.lease)
}

// adoptFallbacks is AdoptDrafts for the spare folder. It also returns the drafts in the database that spares have replaced.
func (w *Space) adoptFallbacks(ctx context.Context, wanted func(path string) bool) (paths []string, outdated []draftKey, err error) {
	files, err := w.fallbackFiles()
	errs := []error{err}
	for _, file := range files {
		s, err := readFallback(file)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		outdated = append(outdated, draftKey{s.Path, s.Lease})
		if !wanted(s.Path) || !w.adoptable(s.Lease) || !s.Dropped && slices.Contains(paths, s.Path) {
			continue
		}
		if !s.Dropped {
			if err := w.SaveDraft(ctx, s.Path, s.Base, s.Data); err != nil {
				errs = append(errs, fmt.Errorf("the text of %s waits in %s: %w", s.Path, file, err))
				continue
			}
			paths = append(paths, s.Path)
		}
		if s.Lease != w.lease.name {
			errs = append(errs, w.dropDraft(ctx, s.Path, s.Lease))
		}
		if file != w.fallbackFile(s.Path, s.Lease) { // it is from before the workspace was renamed or replaced
			errs = append(errs, os.Remove(file))
		}
	}
	return paths, outdated, errors.Join(errs...)
}

// Draft returns a draft that this process saved or adopted.
func (w *Space) Draft(ctx context.Context, path string) (base, data []byte, err error) {
	s, err := readFallback(w.fallbackFile(path, w.lease.name))
	switch {
	case err == nil && s.Dropped:
		return nil, nil, ErrNotFound
	case err == nil:
		return s.Base, s.Data, nil
	}
	base, data, stored := w.storedDraft(ctx, draftKey{path, w.lease.name})
	if stored != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, errors.Join(stored, err)
	}
	return base, data, stored
}

func (w *Space) storedDraft(ctx context.Context, d draftKey) (base, data []byte, err error) {
	err = w.db.QueryRowContext(ctx, `SELECT base, data FROM drafts WHERE workspace = ? AND path = ? AND lease = ?`, w.id, d.path, d.lease).Scan(&base, &data)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	if err != nil {
		return nil, nil, err
	}
	objects, err := w.reader(ctx, w.db)
	if err != nil {
		return nil, nil, err
	}
	defer objects.close()
	if base != nil {
		base, err = objects.get(base)
		if err != nil {
			return nil, nil, err
		}
	}
	data, err = objects.get(data)
	return base, data, err
}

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
