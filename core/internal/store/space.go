package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

// Space is the part of the store that belongs to one workspace.
type Space struct {
	// Store is the data folder that all workspaces share.
	Store         *Store
	Drafts        Drafts
	Conversations Conversations
	Reviews       Reviews
	Turns         Turns
	Sandboxes     Sandboxes
	Watchers      Watchers

	db  database
	id  ID
	dir string
	// root is the workspace's path, and folder its identity, if the system gives one.
	root, folder string

	// lockQueue queues this process's goroutines for the workspace lock.
	lockQueue sync.Mutex
	notifier  notifier
}

// Space returns the store of the workspace at root. A folder that was renamed keeps its own.
func (s *Store) Space(ctx context.Context, root string) (*Space, error) {
	w := &Space{Store: s, db: s.db, root: root, folder: folderIdentity(root)}
	w.Drafts = Drafts{w}
	w.Reviews = Reviews{w}
	w.Conversations = Conversations{w}
	w.Turns = Turns{w}
	w.Sandboxes = Sandboxes{w}
	if err := s.followRename(ctx, root, w.folder); err != nil {
		return nil, s.db.explain(err)
	}
	err := s.db.QueryRowContext(ctx, `SELECT id FROM workspaces WHERE root = ?`, root).Scan(&w.id)
	if errors.Is(err, sql.ErrNoRows) {
		err = s.transact(ctx, func(tx *sql.Tx) error {
			return tx.QueryRowContext(ctx,
				`INSERT INTO workspaces (root) VALUES (?) ON CONFLICT DO UPDATE SET root = root RETURNING id`, root).Scan(&w.id)
		})
	}
	if err != nil {
		return nil, s.db.explain(err)
	}
	_ = w.rememberFolder(ctx) // the workspace is of use without that, and the next start tries again
	w.dir, err = s.Folder("spaces", w.id.String())
	return w, err
}

// File returns the path of a disposable file that belongs to the workspace.
func (w *Space) File(name string) string { return filepath.Join(w.dir, name) }

// Lock waits until no other goroutine or process is changing the workspace.
func (w *Space) Lock() (unlock func(), err error) {
	w.lockQueue.Lock()
	lock := flock.New(w.File("lock"))
	if err := lock.Lock(); err != nil {
		w.lockQueue.Unlock()
		return nil, cmp.Or[error](w.Store.CheckPresent(), unwritable{err})
	}
	return func() {
		_ = lock.Close() // closing the file releases it in any case
		w.lockQueue.Unlock()
	}, nil
}

// Tx is a write transaction on one workspace.
type Tx struct {
	ctx   context.Context
	tx    *sql.Tx
	space *Space
	// logged holds the audit entries that go to the debug log after the commit.
	logged   []LogEntry
	quiet    bool
	verified Verified
}

// WakeNobody leaves it to the next update, or else to the slow poll, to tell other processes of this one.
func (t *Tx) WakeNobody() { t.quiet = true }

// Update runs change in one durable transaction, then wakes every process
// that watches the workspace.
func (w *Space) Update(ctx context.Context, change func(*Tx) error) error {
	quiet := false
	err := w.updateWithoutNotifying(ctx, func(t *Tx) error {
		if err := change(t); err != nil {
			return err
		}
		quiet = t.quiet
		return t.exec(`UPDATE workspaces SET revision = revision + 1 WHERE id = ?`, w.id)
	})
	if err == nil && !quiet {
		w.notify()
	}
	return err
}

// updateWithoutNotifying is Update for data that no other process shows.
func (w *Space) updateWithoutNotifying(ctx context.Context, change func(*Tx) error) error {
	t := &Tx{ctx: ctx, space: w}
	err := w.Store.transact(ctx, func(tx *sql.Tx) error {
		t.tx = tx
		return change(t)
	})
	if err == nil {
		t.writeDebugLog()
	}
	return err
}

func (t *Tx) exec(query string, args ...any) error {
	_, err := t.tx.ExecContext(t.ctx, query, args...)
	return err
}
