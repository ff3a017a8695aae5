package store

import (
	"context"
	"database/sql"
	"errors"
)

// Rewind is what a rewind takes back. It is stored in the plan of the rewind's card.
type Rewind struct {
	// Turns are the turns that it takes back, oldest first.
	Turns []ID `json:"turns"`
	// Cards are the cards whose changes it undoes.
	Cards []ID `json:"cards,omitempty"`
	// KeepsFiles and KeepsMessages say that it rewinds only the other of the two.
	KeepsFiles    bool `json:"keeps_files,omitempty"`
	KeepsMessages bool `json:"keeps_messages,omitempty"`
}

// SetRewound records that the rewind of a card stands, or that it has been undone. While it stands, the
// latest conversation is a copy that ends before its first turn. The original is never changed.
func (t *Tx) SetRewound(card ID, rewind Rewind, stands bool) error {
	was, now := ID(0), card
	if !stands {
		was, now = card, 0
	}
	err := errors.Join(
		t.exec(`UPDATE cards SET undone_by = ? WHERE undone_by = ? AND id IN (SELECT value FROM json_each(?))`, now, was, idList(rewind.Cards)),
		t.exec(`UPDATE turns SET rewound_by = ? WHERE rewound_by = ? AND id IN (SELECT value FROM json_each(?))`, now, was, idList(rewind.Turns)))
	if err != nil || rewind.KeepsMessages {
		return err
	}
	var latest ID
	if stands {
		latest, err = t.forkConversation(card, rewind.Turns[0])
	} else {
		err = t.tx.QueryRowContext(t.ctx, `SELECT conversation FROM turns WHERE id = ?`, rewind.Turns[len(rewind.Turns)-1]).Scan(&latest)
	}
	if err != nil {
		return err
	}
	return t.makeLatest(latest)
}

// Work names what one agent has done: its turns, and any cards that it made outside a turn.
type Work struct {
	Turns, Cards []ID
}

// TakeBack is a file that an agent had changed, and that the user's card then changed back.
type TakeBack struct {
	Card ID
	Path string
}

// TakeBacks returns the files of an agent's work that an undo, a restore, a rewind or a review has changed
// in a checkpoint later than sequence. They are in the order of those checkpoints.
func (s Turns) TakeBacks(ctx context.Context, work Work, sequence int64) ([]TakeBack, error) {
	return collect(ctx, s.space.db, func(rows *sql.Rows, t *TakeBack) error { return rows.Scan(&t.Card, &t.Path) }, `
		WITH work (id, sequence) AS (
			SELECT id, sequence FROM cards WHERE sequence > 0
				AND id IN (SELECT id FROM cards WHERE turn IN (SELECT value FROM json_each(?2)) UNION SELECT value FROM json_each(?3))
		), own (path, sequence) AS MATERIALIZED (
			-- An undo has followed a file that was renamed, so its paths count too.
			SELECT path, min(work.sequence) FROM work CROSS JOIN cards USING (id)
			CROSS JOIN changes ON card IN (id, undone_by) AND role = ?1 GROUP BY path
		)
		-- The cross joins fix the order, so the files are read only if there is such a card.
		SELECT DISTINCT cards.id, changes.path FROM cards INDEXED BY cards_by_sequence
		CROSS JOIN changes ON card = cards.id AND role = ?1
		CROSS JOIN json_each(json_array(changes.path, moved_from)) AS name CROSS JOIN own ON own.path = name.value
		WHERE workspace = ?4 AND cards.sequence > max(?5, (SELECT min(sequence) FROM work)) AND cards.sequence >= own.sequence AND status = ?6
			AND tool IN ('undo', 'restore', 'rewind', 'take_back', 'git_discard')
		ORDER BY cards.sequence, position`, Checkpointed, idList(work.Turns), idList(work.Cards), s.space.id, sequence, Applied)
}
