package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// Conversation describes one conversation with an agent. Its records are loaded separately.
type Conversation struct {
	ID    ID     `json:"id"`
	Title string `json:"title"`
	// Worker names the swarm worker that held the conversation, if one did.
	Worker  string    `json:"worker,omitempty"`
	Updated time.Time `json:"updated"`
	Records int       `json:"-"`
	// Rewind is the card of the rewind that made this conversation from the start of another, if one did.
	Rewind ID `json:"rewind,omitempty"`
}

const selectConversations = `SELECT id, title, worker, updated, records, rewind FROM conversations WHERE workspace = ? `

func scanConversation(rows *sql.Rows, c *Conversation) error {
	var updated int64
	err := rows.Scan(&c.ID, &c.Title, &c.Worker, &updated, &c.Records, &c.Rewind)
	c.Updated = fromMillis(updated)
	return err
}

// Conversations holds the conversations of one workspace.
type Conversations struct{ space *Space }

// List returns the workspace's conversations, latest first.
func (s Conversations) List(ctx context.Context) ([]Conversation, error) {
	return collect(ctx, s.space.db, scanConversation, selectConversations+`AND (records > 0 OR rewind != 0) ORDER BY updated DESC, id DESC`, s.space.id)
}

// Load returns one conversation and its records.
func (s Conversations) Load(ctx context.Context, id ID) (Conversation, [][]byte, error) {
	found, err := collect(ctx, s.space.db, scanConversation, selectConversations+`AND id = ?`, s.space.id, id)
	if err != nil {
		return Conversation{}, nil, err
	}
	if len(found) == 0 {
		return Conversation{}, nil, fmt.Errorf("conversation %s %w in this workspace; `kazma ask --list` lists them", id, ErrNotFound)
	}
	records, err := collect(ctx, s.space.db, scanValue[[]byte],
		`SELECT data FROM conversation_records WHERE conversation = ? AND number < ? ORDER BY number`, id, found[0].Records)
	return found[0], records, err
}

// AppendRecords adds records to a conversation, or starts one if c has no ID. If
// another process has added to it since c was read, the records go
// into a copy with a new ID, so that the turns of the two processes never mix.
func (s Conversations) AppendRecords(ctx context.Context, c Conversation, records [][]byte) (Conversation, error) {
	next := c
	err := s.space.updateWithoutNotifying(ctx, func(t *Tx) error { return t.appendRecords(&next, records) })
	if err != nil {
		return c, err
	}
	return next, nil
}

func (t *Tx) appendRecords(c *Conversation, records [][]byte) error {
	original, had := c.ID, c.Records
	c.Updated = t.space.Store.now()
	c.Records += len(records)
	err := t.tx.QueryRowContext(t.ctx, `UPDATE conversations SET title = ?, updated = ?, records = ? WHERE workspace = ? AND id = ? AND records = ? RETURNING id`,
		c.Title, toMillis(c.Updated), c.Records, t.space.id, original, had).Scan(&c.ID)
	if errors.Is(err, sql.ErrNoRows) {
		err = t.tx.QueryRowContext(t.ctx, `INSERT INTO conversations (workspace, title, worker, updated, records) VALUES (?, ?, ?, ?, ?) RETURNING id`,
			t.space.id, c.Title, c.Worker, toMillis(c.Updated), c.Records).Scan(&c.ID)
		if err == nil {
			err = t.exec(`INSERT INTO conversation_records SELECT ?, number, data FROM conversation_records WHERE conversation = ? AND number < ?`, c.ID, original, had)
		}
	}
	for i := 0; err == nil && i < len(records); i++ {
		err = t.exec(`INSERT INTO conversation_records VALUES (?, ?, ?)`, c.ID, had+i, records[i])
	}
	return err
}

// MadeBy returns the conversation that a rewind has made, or 0 if it has made none.
func (s Conversations) MadeBy(ctx context.Context, rewind ID) (id ID, err error) {
	err = s.space.db.QueryRowContext(ctx, `SELECT coalesce(max(id), 0) FROM conversations WHERE workspace = ? AND rewind = ?`, s.space.id, rewind).Scan(&id)
	return id, err
}

// forkConversation returns the conversation that a rewind makes of the records before a turn. It is made only once.
func (t *Tx) forkConversation(rewind, turn ID) (id ID, err error) {
	err = t.tx.QueryRowContext(t.ctx, `SELECT id FROM conversations WHERE workspace = ? AND rewind = ?`, t.space.id, rewind).Scan(&id)
	if !errors.Is(err, sql.ErrNoRows) {
		return id, err
	}
	err = t.tx.QueryRowContext(t.ctx, `INSERT INTO conversations (workspace, title, worker, updated, records, rewind)
		SELECT c.workspace, replace(title, ' (rewound)', '') || ' (rewound)', worker, updated, position, ?
		FROM turns JOIN conversations c ON c.id = conversation WHERE turns.id = ? RETURNING id`, rewind, turn).Scan(&id)
	if err != nil {
		return 0, err
	}
	return id, t.exec(`INSERT INTO conversation_records SELECT ?, number, data
		FROM turns JOIN conversation_records USING (conversation) WHERE turns.id = ? AND number < position`, id, turn)
}

// makeLatest makes a conversation the one that was updated last.
func (t *Tx) makeLatest(id ID) error {
	return t.exec(`UPDATE conversations SET updated = max(?1, 1 + (SELECT max(updated) FROM conversations WHERE workspace = ?2)) WHERE id = ?3`,
		toMillis(t.space.Store.now()), t.space.id, id)
}
