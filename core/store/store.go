// Package store keeps the user's data in one SQLite database that all Kazma
// processes share: cards, checkpoints, grants, drafts and the audit trail. It
// also gives those processes their means of working together: a lock and a
// bell for each workspace, and a lease for each process.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrNotFound reports a card, grant, rule or draft that does not exist.
var ErrNotFound = errors.New("not found")

// Store is the database of one data folder. It is safe for concurrent use.
type Store struct {
	dir   string
	db    *sql.DB
	now   func() time.Time
	codec *codec
	// opened is the database's file as Open found it.
	opened      os.FileInfo
	spareFolder string

	// writing queues this process's writers, which SQLite would make poll.
	writing sync.Mutex
	lease   lease
}

// Open opens the store in dir, creating and migrating it as needed.
func Open(ctx context.Context, dir string, now func() time.Time) (*Store, error) {
	if err := makePrivate(dir); err != nil {
		return nil, fmt.Errorf("cannot use the data folder: %w; set KAZMA_DATA_DIR to a folder that you can write", err)
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	s := &Store{dir: dir, now: now, codec: newCodec(), spareFolder: filepath.Join(dir, "unsaved")}
	s.lease.name = rand.Text()
	source := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(s.path()), "/"),
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(120000)&_pragma=synchronous(FULL)&_pragma=journal_size_limit(8388608)",
	}
	if s.db, err = sql.Open("sqlite", source.String()); err != nil {
		return nil, err
	}
	s.db.SetMaxIdleConns(4)
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(s.explain(err), s.db.Close())
	}
	if s.opened, err = os.Stat(s.path()); err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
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
		return s.explain(err)
	}
	if verdict != "ok" {
		return fmt.Errorf("%s is damaged: %s", s.path(), verdict)
	}
	return nil
}

func (s *Store) path() string { return filepath.Join(s.dir, "kazma.db") }

// explain adds the remedy to the failures that a user can do something about.
func (s *Store) explain(err error) error {
	var failure *sqlite.Error
	if !errors.As(err, &failure) {
		return err
	}
	switch failure.Code() & 0xff {
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return unwritable{fmt.Errorf("cannot write %s: %w; free some space on that disk and try again", s.path(), err)}
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return unwritable{fmt.Errorf("%s is damaged: %w; restore it from a backup, or move it aside to start with no history", s.path(), err)}
	case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM:
		return unwritable{fmt.Errorf("cannot write %s: %w; check its permissions, or set KAZMA_DATA_DIR", s.path(), err)}
	}
	return err
}

// transact runs change in one durable write transaction.
func (s *Store) transact(ctx context.Context, change func(*sql.Tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.CheckPresent(); err != nil {
		return err
	}
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return s.explain(err)
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback() // SQLite may have rolled back already
		return s.explain(err)
	}
	return s.explain(tx.Commit())
}

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
	PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
}

// collect runs a query and scans every row.
func collect[T any](ctx context.Context, q querier, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var item T
		if err := scan(rows, &item); err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, rows.Err()
}

func scanValue[T any](rows *sql.Rows, value *T) error { return rows.Scan(value) }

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
