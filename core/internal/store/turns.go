package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"
)

// Turn is one prompt and all that came of it.
type Turn struct {
	ID           ID     `json:"id"`
	Conversation ID     `json:"conversation"`
	Source       string `json:"source"`
	Prompt       string `json:"prompt"`
	// Files, Added and Removed count the turn's net change.
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
	// Mode is the mode in which the turn began.
	Mode    string    `json:"mode"`
	Started time.Time `json:"started"`
	Running bool      `json:"running,omitempty"`
	// RewoundBy is the card of the rewind that has taken the turn back.
	RewoundBy ID `json:"rewound_by,omitempty"`

	// Previous is the turn before it in its conversation, and Position how many records come before it there.
	Previous ID  `json:"-"`
	Position int `json:"-"`
	// Checkpoints names the checkpoints that make up the net change, and Counted those from which it was last counted.
	Checkpoints string `json:"-"`
	Counted     string `json:"-"`
}

// Turns holds the turns of one workspace.
type Turns struct{ space *Space }

// inNetChange selects the cards whose checkpoint is part of their turn's net change. A card that was
// undone is not, but a turn that was rewound keeps its change, so that it can still be reviewed. Work in a
// sandbox counts by the cards that did it, unless the sandbox's own card was turned down or undone.
const inNetChange = `sequence > 0 AND status NOT IN ` + openStatuses + `
	AND (undone_by = 0 OR (SELECT tool FROM cards undo WHERE undo.id = cards.undone_by) = '` + RewindTool + `')
	AND tool != '` + SandboxTool + `'
	AND (decided_with = 0 OR (SELECT status = 'applied' AND undone_by = 0 FROM cards whole WHERE whole.id = cards.decided_with))`

func (s Turns) turns(ctx context.Context, rest string, args ...any) ([]Turn, error) {
	scan := func(rows *sql.Rows, t *Turn) error {
		var started int64
		var lease string
		err := rows.Scan(&t.ID, &t.Conversation, &t.Source, &t.Prompt, &t.Files, &t.Added, &t.Removed, &t.Mode, &started, &lease,
			&t.RewoundBy, &t.Previous, &t.Position, &t.Counted, &t.Checkpoints)
		t.Started = fromMillis(started)
		t.Running = lease != "" && s.space.Store.Alive(lease)
		return err
	}
	return collect(ctx, s.space.db, scan, `SELECT id, conversation, source, prompt, files, added, removed, mode, started, lease,
		rewound_by, previous, position, counted,
		(SELECT coalesce(group_concat(sequence), '') FROM cards INDEXED BY cards_by_turn WHERE turn = turns.id AND `+inNetChange+`)
		FROM turns WHERE workspace = ? `+rest, append([]any{s.space.id}, args...)...)
}

// List returns the workspace's turns, newest first. Limit 0 is all.
func (s Turns) List(ctx context.Context, limit int) ([]Turn, error) {
	return s.turns(ctx, `ORDER BY id DESC LIMIT ?`, sqlLimit(limit))
}

// Get returns one turn.
func (s Turns) Get(ctx context.Context, id ID) (Turn, error) {
	turns, err := s.turns(ctx, `AND id = ?`, id)
	if err != nil {
		return Turn{}, err
	}
	if len(turns) == 0 {
		return Turn{}, errNoTurn(id)
	}
	return turns[0], nil
}

// From returns a turn and every turn that came after it in its conversation, oldest first.
func (s Turns) From(ctx context.Context, id ID) ([]Turn, error) {
	turns, err := s.turns(ctx, `AND id IN (
		WITH RECURSIVE later (id) AS (SELECT ? UNION SELECT turns.id FROM turns JOIN later ON previous = later.id) SELECT id FROM later
	) ORDER BY id`, id)
	if err == nil && len(turns) == 0 {
		err = errNoTurn(id)
	}
	return turns, err
}

func errNoTurn(id ID) error {
	return fmt.Errorf("turn %s %w in this workspace; `kazma turns` lists the turns", id, ErrNotFound)
}

// TurnStart is what a conversation gets as one of its turns begins.
type TurnStart struct {
	// Conversation is as it was last read, and Records are those that it has gained since.
	Conversation Conversation
	Records      [][]byte
	// Record returns the record that follows them, and names the turn.
	Record func(turn ID) []byte
}

// Begin stores a turn that this process runs, sets its ID, and returns its conversation as it then is. The turn and its
// record are stored together. Otherwise a kill could leave a turn that the later ones of its conversation do not follow.
func (s Turns) Begin(ctx context.Context, turn *Turn, start TurnStart) (Conversation, error) {
	lease, err := s.space.Store.Lease()
	if err != nil {
		return start.Conversation, err
	}
	next := start.Conversation
	err = s.space.Update(ctx, func(t *Tx) error {
		if err := t.appendRecords(&next, start.Records); err != nil {
			return err
		}
		turn.Conversation = next.ID
		if err := t.addTurn(turn, lease); err != nil {
			return err
		}
		return t.appendRecords(&next, [][]byte{start.Record(turn.ID)})
	})
	if err != nil {
		return start.Conversation, err
	}
	return next, nil
}

// BeginFor stores the next turn of a conversation that has no records, and sets its ID. The turn counts as
// running while the process with the lease lives.
func (s Turns) BeginFor(ctx context.Context, turn *Turn, lease string) error {
	return s.space.Update(ctx, func(t *Tx) error {
		err := t.tx.QueryRowContext(ctx, `SELECT coalesce(max(id), 0) FROM turns WHERE workspace = ? AND conversation = ?`,
			s.space.id, turn.Conversation).Scan(&turn.Previous)
		if err != nil {
			return err
		}
		return t.addTurn(turn, lease)
	})
}

func (t *Tx) addTurn(turn *Turn, lease string) error {
	return t.tx.QueryRowContext(t.ctx, `INSERT INTO turns (workspace, conversation, position, previous, source, prompt, mode, started, lease)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
		t.space.id, turn.Conversation, turn.Position, turn.Previous, turn.Source, turn.Prompt, turn.Mode, toMillis(t.space.Store.now()), lease).Scan(&turn.ID)
}

// End records that a turn has ended, with its conversation and its counts as they are now.
func (s Turns) End(ctx context.Context, turn Turn) error {
	return s.space.Update(ctx, func(t *Tx) error {
		if err := t.exec(`UPDATE turns SET lease = '', conversation = ? WHERE id = ?`, turn.Conversation, turn.ID); err != nil {
			return err
		}
		return t.setCounts(turn)
	})
}

// SetCounts stores the counts of turns' net changes.
func (s Turns) SetCounts(ctx context.Context, turns []Turn) error {
	return s.space.updateWithoutNotifying(ctx, func(t *Tx) error {
		for _, turn := range turns {
			if err := t.setCounts(turn); err != nil {
				return err
			}
		}
		return nil
	})
}

func (t *Tx) setCounts(turn Turn) error {
	return t.exec(`UPDATE turns SET files = ?, added = ?, removed = ?, counted = ? WHERE id = ?`, turn.Files, turn.Added, turn.Removed, turn.Counted, turn.ID)
}

// NetCards returns the cards whose checkpoints make up a turn's net change, in the order in which they were made.
func (s Turns) NetCards(ctx context.Context, id ID) ([]Card, error) {
	return s.space.cards(ctx, s.space.db, `turn = ? AND `+inNetChange+` ORDER BY sequence`, id)
}

// Cards returns all the cards of some turns, oldest first.
func (s Turns) Cards(ctx context.Context, turns []ID) ([]Card, error) {
	return s.space.cards(ctx, s.space.db, `turn IN (SELECT value FROM json_each(?)) ORDER BY id`, idList(turns))
}

// idList encodes IDs for json_each.
func idList(ids []ID) string {
	numbers := make([]int64, len(ids))
	for i, id := range ids {
		numbers[i] = int64(id)
	}
	encoded, _ := json.Marshal(numbers) // numbers always encode
	return string(encoded)
}
