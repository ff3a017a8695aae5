package symtab

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"kazma/index/internal/disk"
	"kazma/index/internal/outline"
)

// Format changes whenever a table's encoding does, or what a parser finds.
const Format = "7 " + outline.Parser

const schema = `CREATE TABLE IF NOT EXISTS files (
	path TEXT PRIMARY KEY, format TEXT NOT NULL,
	size INTEGER NOT NULL, modified INTEGER NOT NULL, changed INTEGER NOT NULL, inode INTEGER NOT NULL,
	symbols BLOB NOT NULL)`

// Store is the path of a SQLite file that the processes on one workspace share.
//
// Each row says which version of a file it describes, so a store is never
// wrong, only incomplete: processes need not agree on who writes, and a build
// that was cut short is simply continued. No connection outlives a call, so
// any process may replace a damaged file.
type Store string

// Row is the table of one version of a file.
type Row struct {
	Path  string
	Stamp disk.Stamp
	Table *Table
}

const selectRows = `SELECT path, size, modified, changed, inode, symbols FROM files WHERE format = ?`

// LoadAll calls each for every undamaged row whose path want accepts.
func (s Store) LoadAll(ctx context.Context, want func(path string) bool, each func(Row)) error {
	return s.use(ctx, func(db *sql.DB) error {
		rows, err := db.QueryContext(ctx, selectRows, Format)
		if err != nil {
			return err
		}
		return scanRows(rows, want, each)
	})
}

// Load calls each for the undamaged rows of some paths.
func (s Store) Load(ctx context.Context, paths []string, each func(Row)) error {
	return s.use(ctx, func(db *sql.DB) error {
		byPath, err := db.PrepareContext(ctx, selectRows+` AND path = ?`)
		if err != nil {
			return err
		}
		for _, path := range paths {
			rows, err := byPath.QueryContext(ctx, Format, path)
			if err == nil {
				err = scanRows(rows, func(string) bool { return true }, each)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func scanRows(rows *sql.Rows, want func(path string) bool, each func(Row)) error {
	defer rows.Close()
	for rows.Next() {
		var row Row
		var inode int64
		var encoded sql.RawBytes
		err := rows.Scan(&row.Path, &row.Stamp.Size, &row.Stamp.Modified, &row.Stamp.Changed, &inode, &encoded)
		if err != nil || !want(row.Path) {
			continue // A damaged row is treated as missing, and is written again later.
		}
		if table, err := View(encoded); err == nil {
			row.Table = table.Clone()
			row.Stamp.Inode = uint64(inode)
			each(row)
		}
	}
	return rows.Err()
}

// Save writes rows in one transaction. A row without a table is deleted.
func (s Store) Save(ctx context.Context, rows []Row) error {
	if len(rows) == 0 {
		return nil
	}
	return s.use(ctx, func(db *sql.DB) error {
		tx, err := db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }() // does nothing after a commit
		insert, err := tx.PrepareContext(ctx, `INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)`)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if row.Table == nil {
				_, err = tx.Exec(`DELETE FROM files WHERE path = ?`, row.Path)
			} else {
				_, err = insert.Exec(row.Path, Format, row.Stamp.Size, row.Stamp.Modified, row.Stamp.Changed, int64(row.Stamp.Inode), row.Table.Bytes())
			}
			if err != nil {
				return err
			}
		}
		return tx.Commit()
	})
}

// Clear deletes every row. It leaves the file, which another process may be writing.
func (s Store) Clear(ctx context.Context) error {
	return s.use(ctx, func(db *sql.DB) error {
		_, err := db.ExecContext(ctx, `DELETE FROM files`)
		return err
	})
}

func (s Store) remove() error {
	for _, suffix := range []string{"-journal", "-wal", "-shm", ""} {
		if err := os.Remove(string(s) + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// use runs work on the database, and again on a new one if that one is damaged.
func (s Store) use(ctx context.Context, work func(*sql.DB) error) error {
	err := s.open(ctx, work)
	// Another process that met the same damage may remove the new file under us.
	for try := 0; try < 3 && isDamage(err) && ctx.Err() == nil; try++ {
		err = s.remove()
		if err == nil {
			err = s.open(ctx, work)
		}
	}
	if err != nil {
		return fmt.Errorf("symbol index %s: %w", s, err)
	}
	return nil
}

func (s Store) open(ctx context.Context, work func(*sql.DB) error) error {
	abs, err := filepath.Abs(string(s))
	if err != nil {
		return err
	}
	name := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(abs), "/"),
		// Writes are not synced to the disk, since a damaged database is detected and rebuilt.
		RawQuery: "_pragma=busy_timeout(10000)&_pragma=page_size(16384)&_pragma=synchronous(off)&_txlock=immediate",
	}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.ExecContext(ctx, schema); err != nil {
		return err
	}
	return work(db)
}

func isDamage(err error) bool {
	var failure *sqlite.Error
	if !errors.As(err, &failure) {
		return false
	}
	if failure.Code() == sqlite3.SQLITE_IOERR_DELETE_NOENT || failure.Code() == sqlite3.SQLITE_IOERR_SHORT_READ {
		return true
	}
	switch failure.Code() & 0xff {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_READONLY,
		sqlite3.SQLITE_ERROR: // The statements are valid, so this means that the schema is wrong.
		return true
	}
	return false
}
