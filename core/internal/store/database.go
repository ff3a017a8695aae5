package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// database is SQLite, with errors that name its file and the remedy.
type database struct {
	*sql.DB
	path string
}

// explain adds the remedy to the failures that a user can do something about.
func (d database) explain(err error) error {
	var failure *sqlite.Error
	if errors.Is(err, ErrUnwritable) || !errors.As(err, &failure) {
		return err
	}
	switch failure.Code() & 0xff {
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return unwritable{fmt.Errorf("cannot write %s: %w; free some space on that disk and try again", d.path, err)}
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return unwritable{fmt.Errorf("%s is damaged: %w; restore it from a backup, or move it aside to start with no history", d.path, err)}
	case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM:
		return unwritable{fmt.Errorf("cannot write %s: %w; check its permissions, or set KAZMA_DATA_DIR", d.path, err)}
	}
	return err
}

// row is the answer to a query for one row.
type row struct {
	*sql.Row
	db database
}

func (d database) QueryRowContext(ctx context.Context, query string, args ...any) row {
	return row{d.DB.QueryRowContext(ctx, query, args...), d}
}

func (r row) Scan(into ...any) error { return r.db.explain(r.Row.Scan(into...)) }

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// collect runs a query and scans every row.
func collect[T any](ctx context.Context, q querier, scan func(*sql.Rows, *T) error, query string, args ...any) (all []T, err error) {
	// A transaction's errors are explained when it ends.
	if db, ok := q.(database); ok {
		defer func() { err = db.explain(err) }()
	}
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all = []T{}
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
