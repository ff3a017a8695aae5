package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// Conversation heads the records of one talk with an agent.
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

// Conversations lists the workspace's conversations, latest first.
func (w *Space) Conversations(ctx context.Context) ([]Conversation, error) {
	return collect(ctx, w.db, scanConversation, selectConversations+`AND records > 0 ORDER BY updated DESC, id DESC`, w.id)
}

// Conversation returns one conversation and its records.
func (w *Space) Conversation(ctx context.Context, id ID) (Conversation, [][]byte, error) {
	found, err := collect(ctx, w.db, scanConversation, selectConversations+`AND id = ?`, w.id, id)
	if err != nil {
		return Conversation{}, nil, err
	}
	if len(found) == 0 {
		return Conversation{}, nil, fmt.Errorf("conversation %s %w in this workspace; `kazma ask --list` lists them", id, ErrNotFound)
	}
	records, err := collect(ctx, w.db, scanValue[[]byte],
		`SELECT data FROM conversation_records WHERE conversation = ? AND number < ? ORDER BY number`, id, found[0].Records)
	return found[0], records, err
}

// AppendRecords adds records to a conversation, or starts one if c has no ID. If
// another process has added to it since c was read, the two part ways: this one
// goes on in a copy, so that neither finds the other's calls amid its own.
func (w *Space) AppendRecords(ctx context.Context, c Conversation, records [][]byte) (Conversation, error) {
	next := c
	next.Updated = w.now()
	next.Records = c.Records + len(records)
	err := w.updateWithoutNotifying(ctx, func(t *Tx) error {
		err := t.tx.QueryRowContext(ctx, `UPDATE conversations SET title = ?, updated = ?, records = ? WHERE workspace = ? AND id = ? AND records = ? RETURNING id`,
			c.Title, toMillis(next.Updated), next.Records, w.id, c.ID, c.Records).Scan(&next.ID)
		if errors.Is(err, sql.ErrNoRows) {
			err = t.tx.QueryRowContext(ctx, `INSERT INTO conversations (workspace, title, worker, updated, records) VALUES (?, ?, ?, ?, ?) RETURNING id`,
				w.id, c.Title, c.Worker, toMillis(next.Updated), next.Records).Scan(&next.ID)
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
