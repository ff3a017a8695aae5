package store

import (
	"context"
	"database/sql"
	"log/slog"
	"slices"
	"time"
)

// LogEntry is one line of the audit trail.
type LogEntry struct {
	Time   time.Time `json:"time"`
	Card   ID        `json:"card,omitempty"`
	Actor  string    `json:"actor"`
	Action string    `json:"action"`
	Detail string    `json:"detail,omitempty"`
}

// Log adds to the audit trail, in the transaction that does what it records.
func (t *Tx) Log(card ID, actor, action, detail string) error {
	if t.space.Store.debugLog != nil {
		t.logged = append(t.logged, LogEntry{Card: card, Actor: actor, Action: action, Detail: detail})
	}
	return t.exec(`INSERT INTO log (workspace, time, card, actor, action, detail) VALUES (?, ?, ?, ?, ?, ?)`,
		t.space.id, toMillis(t.space.Store.now()), card, actor, action, detail)
}

// SetDebugLog makes the store copy each committed audit entry to log, which may be nil.
// It must be called before the store is used.
func (s *Store) SetDebugLog(log *slog.Logger) { s.debugLog = log }

func (t *Tx) writeDebugLog() {
	for _, entry := range t.logged {
		t.space.Store.debugLog.Info("decision", "workspace", t.space.root, "card", int64(entry.Card), "actor", entry.Actor, "action", entry.Action, "detail", entry.Detail)
	}
}

// Log returns the last limit entries, oldest first. Limit 0 is all.
func (w *Space) Log(ctx context.Context, limit int) ([]LogEntry, error) {
	entries, err := collect(ctx, w.db, func(rows *sql.Rows, e *LogEntry) error {
		var ms int64
		err := rows.Scan(&ms, &e.Card, &e.Actor, &e.Action, &e.Detail)
		e.Time = fromMillis(ms)
		return err
	}, `SELECT time, card, actor, action, detail FROM log WHERE workspace = ? ORDER BY id DESC LIMIT ?`, w.id, sqlLimit(limit))
	slices.Reverse(entries)
	return entries, err
}
