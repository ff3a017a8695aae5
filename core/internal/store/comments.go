package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"time"

	"kazma/core/changeset"
)

// Text names a stored version of a file. Its Hash is nil if the file has no text, and its Mode is 0 if it does not exist.
type Text struct {
	Mode fs.FileMode
	Hash []byte
}

// putText stores the content of a file and returns its hash, or nil for a nil file.
func (w *objectWriter) putText(file *changeset.File) ([]byte, error) {
	if file == nil {
		return nil, nil
	}
	hash, err := w.put(file.Data)
	return hash[:], err
}

// Comment is a remark on some lines of one version of a file, or on a whole file.
type Comment struct {
	ID ID
	// Scope names the review in which it was written.
	Scope string
	Path  string
	// Old says that it is on the side before the change.
	Old bool
	// Line and End are its first and last line in Content. They are 0 for a whole file.
	Line, End int
	Text      string
	Created   time.Time
	// Head is the id of git's HEAD when it was written, or "".
	Head    string
	Content Text
}

// Comments returns the comments that are not sent yet, oldest first.
func (r Reviews) Comments(ctx context.Context) ([]Comment, error) {
	return collect(ctx, r.space.db, func(rows *sql.Rows, c *Comment) error {
		var created int64
		err := rows.Scan(&c.ID, &c.Scope, &c.Path, &c.Old, &c.Line, &c.End, &c.Text, &created, &c.Head, &c.Content.Mode, &c.Content.Hash)
		c.Created = fromMillis(created)
		return err
	}, `SELECT id, scope, path, old_side, first_line, last_line, text, created, head, mode, content FROM comments WHERE workspace = ? ORDER BY id`, r.space.id)
}

// AddComment stores a comment with the file that it was written on, which is nil if that has no text. It sets the comment's ID.
func (r Reviews) AddComment(ctx context.Context, c *Comment, file *changeset.File) error {
	return r.space.Update(ctx, func(t *Tx) error {
		objects, err := t.objects()
		if err != nil {
			return err
		}
		c.Content.Hash, err = objects.putText(file)
		if err != nil {
			return err
		}
		c.Created = r.space.Store.now()
		return t.tx.QueryRowContext(ctx, `INSERT INTO comments (workspace, scope, path, old_side, first_line, last_line, text, created, head, mode, content)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
			r.space.id, c.Scope, c.Path, c.Old, c.Line, c.End, c.Text, toMillis(c.Created), c.Head, int64(c.Content.Mode), c.Content.Hash).Scan(&c.ID)
	})
}

// EditComment replaces the text of a comment, or fails with ErrNotFound.
func (r Reviews) EditComment(ctx context.Context, id ID, text string) error {
	return r.changeComment(ctx, `UPDATE comments SET text = ? WHERE workspace = ? AND id = ? RETURNING id`, text, r.space.id, id)
}

// RemoveComment removes a comment, or fails with ErrNotFound.
func (r Reviews) RemoveComment(ctx context.Context, id ID) error {
	return r.changeComment(ctx, `DELETE FROM comments WHERE workspace = ? AND id = ? RETURNING id`, r.space.id, id)
}

func (r Reviews) changeComment(ctx context.Context, query string, args ...any) error {
	return r.space.Update(ctx, func(t *Tx) error {
		changed, err := collect(ctx, t.tx, scanValue[ID], query, args...)
		if err == nil && len(changed) == 0 {
			return ErrNotFound
		}
		return err
	})
}

// reportedKey is the state that holds the ID of the last take-back that an agent has been sent.
const reportedKey = "reviews.reported"

// Settle removes comments that were sent or cleared, except those whose text has changed since they were
// read. The take-backs up to the card lastTakeBack count as reported from now on.
func (r Reviews) Settle(ctx context.Context, comments []Comment, lastTakeBack ID, entry LogEntry) error {
	return r.space.Update(ctx, func(t *Tx) error {
		for _, c := range comments {
			if err := t.exec(`DELETE FROM comments WHERE workspace = ? AND id = ? AND text = ?`, r.space.id, c.ID, c.Text); err != nil {
				return err
			}
		}
		err := t.exec(`INSERT INTO state VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET value = max(value, ?3)`, r.space.id, reportedKey, lastTakeBack)
		return errors.Join(err, t.Log(0, entry.Actor, entry.Action, entry.Detail))
	})
}
