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
}

const selectConversations = `SELECT id, title, worker, updated, records FROM conversations WHERE workspace = ? `

func scanConversation(rows *sql.Rows, c *Conversation) error {
	var updated int64
	err := rows.Scan(&c.ID, &c.Title, &c.Worker, &updated, &c.Records)
	c.Updated = fromMillis(updated)
	return err
}

// Conversations holds the conversations of one workspace.
type Conversations struct{ space *Space }

// List returns the workspace's conversations, latest first.
func (s Conversations) List(ctx context.Context) ([]Conversation, error) {
	return collect(ctx, s.space.db, scanConversation, selectConversations+`AND records > 0 ORDER BY updated DESC, id DESC`, s.space.id)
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
	next.Updated = s.space.Store.now()
	next.Records = c.Records + len(records)
	err := s.space.updateWithoutNotifying(ctx, func(t *Tx) error {
		err := t.tx.QueryRowContext(ctx, `UPDATE conversations SET title = ?, updated = ?, records = ? WHERE workspace = ? AND id = ? AND records = ? RETURNING id`,
			c.Title, toMillis(next.Updated), next.Records, s.space.id, c.ID, c.Records).Scan(&next.ID)
		if errors.Is(err, sql.ErrNoRows) {
			err = t.tx.QueryRowContext(ctx, `INSERT INTO conversations (workspace, title, worker, updated, records) VALUES (?, ?, ?, ?, ?) RETURNING id`,
				s.space.id, c.Title, c.Worker, toMillis(next.Updated), next.Records).Scan(&next.ID)
			if err == nil {
				err = t.exec(`INSERT INTO conversation_records SELECT ?, number, data FROM conversation_records WHERE conversation = ? AND number < ?`, next.ID, c.ID, c.Records)
			}
		}
		for i := 0; err == nil && i < len(records); i++ {
			err = t.exec(`INSERT INTO conversation_records VALUES (?, ?, ?)`, next.ID, c.Records+i, records[i])
		}
		return err
	})
	if err != nil {
		return c, err
	}
	return next, nil
}
