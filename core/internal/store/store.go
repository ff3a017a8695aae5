// Package store keeps the user's data in one SQLite database that all Kazma
// processes share: cards, checkpoints, grants, drafts and the audit trail. It
// also gives those processes their means of working together: a lock and a
// change notifier for each workspace, and a lease for each process.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"kazma/index"
)

// ErrNotFound reports a card, grant, rule or draft that does not exist.
var ErrNotFound = errors.New("not found")

// Store is the database of one data folder. It is safe for concurrent use.
type Store struct {
	dir   string
	db    database
	now   func() time.Time
	codec *codec
	// opened is the database's file as Open found it.
	opened         os.FileInfo
	fallbackFolder string
	// shared says that other machines may have the database open.
	shared bool
	// debugLog is nil while the debug log is off.
	debugLog *slog.Logger

	// writing makes this process's writers wait in turn. Without it they would poll for SQLite's lock.
	writing sync.Mutex
	lease   lease
}

// Open opens the store in dir, creating and migrating it as needed.
func Open(ctx context.Context, dir string, now func() time.Time) (*Store, error) {
	return open(ctx, dir, now, index.OnNetwork)
}

func open(ctx context.Context, dir string, now func() time.Time, onNetwork func(dir string) bool) (*Store, error) {
	if err := makePrivate(dir); err != nil {
		return nil, fmt.Errorf("cannot use the data folder: %w; set KAZMA_DATA_DIR to a folder that you can write", err)
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	s := &Store{dir: dir, now: now, codec: newCodec(), fallbackFolder: filepath.Join(dir, "unsaved")}
	s.lease.name = rand.Text()
	source := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(s.path()), "/"),
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(120000)&_pragma=synchronous(FULL)&_pragma=journal_size_limit(8388608)",
	}
	// The write-ahead log needs memory that all processes share, which machines cannot.
	// With a rollback journal, a writer that spilled its cache would lock out its own process's readers.
	s.shared = onNetwork(dir)
	if s.shared {
		source.RawQuery += "&_pragma=journal_mode(TRUNCATE)&_pragma=cache_spill(OFF)"
	}
	s.db.path = s.path()
	if _, err := os.Stat(s.path()); err != nil {
		if err := createDatabase(ctx, source); err != nil {
			return nil, s.db.explain(err)
		}
	}
	// A later connection must not put an empty database in the place of one that has been removed.
	source.RawQuery += "&mode=rw"
	s.db.DB, err = sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	s.db.SetMaxIdleConns(4)
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(s.db.explain(err), s.db.Close())
	}
	s.opened, err = os.Stat(s.path())
	if err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
}

func createDatabase(ctx context.Context, source url.URL) error {
	source.RawQuery = "_pragma=busy_timeout(120000)"
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return err
	}
	return errors.Join(db.PingContext(ctx), db.Close())
}

func makePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if info, err := os.Stat(dir); err != nil || info.Mode().Perm() == 0o700 || info.Mode()&os.ModeSticky != 0 {
		return err
	}
	return os.Chmod(dir, 0o700)
}

// Dir returns the data folder, with links resolved.
func (s *Store) Dir() string { return s.dir }

// Folder returns a folder inside the data folder, which it creates.
func (s *Store) Folder(elem ...string) (string, error) {
	dir := filepath.Join(s.dir, filepath.Join(elem...))
	return dir, os.MkdirAll(dir, 0o700)
}

// Now returns the time by the clock that the store was given.
func (s *Store) Now() time.Time { return s.now() }

// Close releases the database and this process's lease.
func (s *Store) Close() error { return errors.Join(s.lease.release(), s.db.Close()) }

// Check verifies the structure of the database.
func (s *Store) Check(ctx context.Context) error {
	var verdict string
	if err := s.db.QueryRowContext(ctx, `PRAGMA quick_check(1)`).Scan(&verdict); err != nil {
		return s.db.explain(err)
	}
	if verdict != "ok" {
		return fmt.Errorf("%s is damaged: %s", s.path(), verdict)
	}
	return nil
}

func (s *Store) path() string { return filepath.Join(s.dir, "kazma.db") }

// transact runs change in one durable write transaction.
func (s *Store) transact(ctx context.Context, change func(*sql.Tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.CheckPresent(); err != nil {
		return err
	}
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return s.db.explain(err)
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback() // SQLite may have rolled back already
		return s.db.explain(err)
	}
	return s.db.explain(tx.Commit())
}

func toMillis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func fromMillis(ms int64) time.Time {
	if ms == 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms)
}

// sqlLimit maps "0 is all" to SQLite's spelling of it.
func sqlLimit(limit int) int {
	if limit <= 0 {
		return -1
	}
	return limit
}
