package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"time"

	"kazma/core/changeset"
)

// Reviews holds what the user has made of the reviews of one workspace: comments, seen marks and take-backs.
type Reviews struct{ space *Space }

// Load returns the file that a Text names, or nil if it names none.
func (r Reviews) Load(ctx context.Context, text Text) (*changeset.File, error) {
	if len(text.Hash) != sha256.Size {
		return nil, nil
	}
	data, err := r.space.Store.Content(ctx, changeset.Hash(text.Hash))
	if err != nil {
		return nil, err
	}
	return &changeset.File{Mode: text.Mode, Data: data}, nil
}

// Seen is the version of a file that the user last marked as seen in one review.
type Seen struct {
	Path, Scope string
	// Version is a hash of the state that was seen, and Base one of the state that it was compared with.
	Version, Base string
	// Written says that the state had been in the working tree, and was not only proposed or on another branch.
	Written bool
	Time    time.Time
	Content Text
	// File is the state to store as Content, or nil. It is not set when a mark is read.
	File *changeset.File
}

// Seen returns the seen marks by path, the latest first.
func (r Reviews) Seen(ctx context.Context) (map[string][]Seen, error) {
	marks, err := collect(ctx, r.space.db, func(rows *sql.Rows, s *Seen) error {
		var nanoseconds int64
		err := rows.Scan(&s.Path, &s.Scope, &s.Version, &s.Base, &s.Written, &nanoseconds, &s.Content.Mode, &s.Content.Hash)
		s.Time = time.Unix(0, nanoseconds)
		return err
	}, `SELECT path, scope, version, base, written, time, mode, content FROM seen WHERE workspace = ? ORDER BY time DESC, id DESC`, r.space.id)
	byPath := map[string][]Seen{}
	for _, mark := range marks {
		byPath[mark.Path] = append(byPath[mark.Path], mark)
	}
	return byPath, err
}

// SetSeen stores seen marks, each in place of the one that its path had in the same review, unless that one is later.
func (r Reviews) SetSeen(ctx context.Context, marks []Seen) error {
	const mostMarks = 10000 // in a workspace, or as many as are set at once
	return r.space.Update(ctx, func(t *Tx) error {
		objects, err := t.objects()
		if err != nil {
			return err
		}
		insert, err := t.tx.PrepareContext(ctx, `INSERT INTO seen (workspace, path, scope, version, base, written, time, mode, content)
			VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
			ON CONFLICT DO UPDATE SET version = ?4, base = ?5, written = ?6, time = ?7, mode = ?8, content = ?9 WHERE time <= ?7`)
		if err != nil {
			return err
		}
		for _, s := range marks {
			hash, err := objects.putText(s.File)
			if err != nil {
				return err
			}
			mode := cmp.Or(s.File, &changeset.File{}).Mode
			if _, err := insert.Exec(r.space.id, s.Path, s.Scope, s.Version, s.Base, s.Written, s.Time.UnixNano(), int64(mode), hash); err != nil {
				return err
			}
		}
		return t.exec(`DELETE FROM seen WHERE id IN (SELECT id FROM seen WHERE workspace = ? ORDER BY time DESC, id DESC LIMIT -1 OFFSET ?)`,
			r.space.id, max(mostMarks, len(marks)))
	})
}

// ClearSeen removes the seen marks of some paths, in every review.
func (r Reviews) ClearSeen(ctx context.Context, paths []string) error {
	return r.space.Update(ctx, func(t *Tx) error {
		for _, path := range paths {
			if err := t.exec(`DELETE FROM seen WHERE workspace = ? AND path = ?`, r.space.id, path); err != nil {
				return err
			}
		}
		return nil
	})
}

// TakeBackTool is the tool of the user's action that takes back a part of a review.
const TakeBackTool = "take_back"

// TakenBack is the part of a file's change that one action took back. It is stored in the action's plan.
type TakenBack struct {
	Path string `json:"path"`
	// Version is a hash of the change.
	Version string `json:"version"`
	// Lines are nil if all of the change was taken back.
	Lines changeset.Selection `json:"lines"`
}

const standingTakeBacks = `tool = 'take_back' AND status = 'applied' AND undone_by = 0`

// TakenBack returns what the take-backs that are not undone have taken back, oldest first.
func (r Reviews) TakenBack(ctx context.Context) ([]TakenBack, error) {
	return collect(ctx, r.space.db, func(rows *sql.Rows, part *TakenBack) error {
		var encoded []byte
		if err := rows.Scan(&encoded); err != nil {
			return err
		}
		return json.Unmarshal(encoded, part)
	}, `SELECT coalesce(json_extract(CAST(plan AS TEXT), '$.taken_back'), '{}') FROM cards INDEXED BY take_backs
		WHERE workspace = ? AND `+standingTakeBacks+` ORDER BY id`, r.space.id)
}

// UnreportedTakeBacks returns the take-backs since comments were last sent that are not undone, oldest first.
func (r Reviews) UnreportedTakeBacks(ctx context.Context) ([]Card, error) {
	return r.space.cards(ctx, r.space.db, standingTakeBacks+` AND id > coalesce((SELECT value FROM state WHERE workspace = ? AND key = ?), 0) ORDER BY id`,
		r.space.id, reportedKey)
}

// Predecessor returns the latest earlier proposal from a card's source that changes one of the same files, or ErrNotFound.
func (r Reviews) Predecessor(ctx context.Context, card Card) (Card, error) {
	const mostCards = 50 // how far back it looks
	return first(r.space.cards(ctx, r.space.db, `id IN (SELECT id FROM cards WHERE id < ?2 AND workspace = ?1 AND source = ?3 AND kind = ?4 AND hunks > 0 ORDER BY id DESC LIMIT ?6)
		AND EXISTS (SELECT 1 FROM changes WHERE card = id AND role = ?5 AND path IN (SELECT path FROM changes WHERE card = ?2 AND role = ?5))
		ORDER BY id DESC LIMIT 1`, card.ID, card.Source, Proposal, Planned, mostCards))
}
