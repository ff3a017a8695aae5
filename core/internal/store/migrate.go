package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/gofrs/flock"
)

// The schema's version is the number of these files that have run, in name
// order. A released file is never edited.
//
//go:embed migrations/*.sql
var migrations embed.FS

func (s *Store) migrate(ctx context.Context) error {
	steps, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	if version, err := s.version(ctx, len(steps)); err != nil || version == len(steps) {
		return err
	}
	// SQLite does not wait its turn when it switches a database to WAL.
	lock := flock.New(filepath.Join(s.dir, "migrate.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	version, err := s.version(ctx, len(steps))
	if err != nil || version == len(steps) {
		return err
	}
	if !s.shared {
		if _, err := s.db.ExecContext(ctx, `PRAGMA journal_mode = WAL`); err != nil {
			return err
		}
	}
	return s.transact(ctx, func(tx *sql.Tx) error {
		for _, step := range steps[version:] {
			script, err := migrations.ReadFile(step)
			if err == nil {
				_, err = tx.ExecContext(ctx, string(script))
			}
			if err != nil {
				return fmt.Errorf("%s: %w", step, err)
			}
		}
		_, err := tx.ExecContext(ctx, fmt.Sprintf(`PRAGMA user_version = %d`, len(steps)))
		return err
	})
}

func (s *Store) version(ctx context.Context, newest int) (version int, err error) {
	if err := s.db.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&version); err != nil {
		return 0, err
	}
	if version > newest {
		return 0, fmt.Errorf("%s was written by a newer Kazma (format %d; this one reads up to %d) and is left untouched; upgrade Kazma, or set KAZMA_DATA_DIR to another folder",
			s.path(), version, newest)
	}
	return version, nil
}
