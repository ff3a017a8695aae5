package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
)

// SaveDraft keeps this process's unsaved text of a file, with the bytes that
// it was based on. A nil base is a file that did not exist.
func (w *Space) SaveDraft(ctx context.Context, path string, base, data []byte) error {
	lease, err := w.Lease()
	if err != nil {
		return err
	}
	return w.quietly(ctx, func(t *Tx) error {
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
	lease, err := w.Lease()
	if err != nil {
		return err
	}
	return w.quietly(ctx, func(t *Tx) error {
		return t.exec(`DELETE FROM drafts WHERE workspace = ? AND path = ? AND lease = ?`, w.id, path, lease)
	})
}

// AdoptDrafts takes over the drafts of processes that have ended, and returns
// their paths. Where several left a draft of one file it takes the latest, and
// the others wait for the next call.
func (w *Space) AdoptDrafts(ctx context.Context) ([]string, error) {
	type draft struct{ path, lease string }
	drafts, err := collect(ctx, w.db, func(rows *sql.Rows, d *draft) error { return rows.Scan(&d.path, &d.lease) },
		`SELECT path, lease FROM drafts WHERE workspace = ? ORDER BY saved DESC`, w.id)
	if drafts = slices.DeleteFunc(drafts, func(d draft) bool { return w.Alive(d.lease) }); err != nil || len(drafts) == 0 {
		return nil, err
	}
	lease, err := w.Lease()
	if err != nil {
		return nil, err
	}
	var paths []string
	err = w.quietly(ctx, func(t *Tx) error {
		for _, d := range drafts {
			adopted, err := collect(ctx, t.tx, scanValue[string],
				`UPDATE OR IGNORE drafts SET lease = ? WHERE workspace = ? AND path = ? AND lease = ? RETURNING path`, lease, w.id, d.path, d.lease)
			if err != nil {
				return err
			}
			paths = append(paths, adopted...)
		}
		return nil
	})
	return paths, err
}

// Draft returns a draft that this process saved or adopted.
func (w *Space) Draft(ctx context.Context, path string) (base, data []byte, err error) {
	lease, err := w.Lease()
	if err != nil {
		return nil, nil, err
	}
	err = w.db.QueryRowContext(ctx, `SELECT base, data FROM drafts WHERE workspace = ? AND path = ? AND lease = ?`, w.id, path, lease).Scan(&base, &data)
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
		if base, err = objects.get(base); err != nil {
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
	return w.quietly(ctx, func(t *Tx) error { return t.exec(`INSERT OR REPLACE INTO state VALUES (?, ?, ?)`, w.id, key, value) })
}
