package store

import (
	"context"
	"database/sql"
	"path/filepath"
	"time"
)

// Pin keeps a recorded state of the workspace's files for one owner, such as a
// running command. Package baseline holds the state itself.
type Pin struct {
	Owner string
	// Tree names the tree whose state it is.
	Tree string
	// Manifest names the state.
	Manifest string
	// Taken is when the recording began, and Sequence that of the latest checkpoint then.
	Taken    time.Time
	Sequence int64
	// Lease is the process that will release the pin, and Source for whom it took it.
	Lease, Source string
	// Turn is the turn of a hosted agent that the pin records, if it does.
	Turn ID
}

// Pins returns the workspace's pins, oldest first.
func (w *Space) Pins(ctx context.Context) ([]Pin, error) {
	return collect(ctx, w.db, func(rows *sql.Rows, p *Pin) error {
		var taken int64
		err := rows.Scan(&p.Owner, &p.Manifest, &taken, &p.Sequence, &p.Lease, &p.Source, &p.Tree, &p.Turn)
		p.Taken = time.Unix(0, taken)
		return err
	}, `SELECT owner, manifest, taken, sequence, lease, source, tree, turn FROM baselines WHERE workspace = ? ORDER BY taken`, w.id)
}

// AddPin stores a pin, in place of any that its owner had.
func (t *Tx) AddPin(p Pin) error {
	return t.exec(`INSERT OR REPLACE INTO baselines VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		t.space.id, p.Owner, p.Manifest, p.Taken.UnixNano(), p.Sequence, p.Lease, p.Source, p.Tree, p.Turn)
}

// RemovePin releases an owner's pin, if it has one.
func (t *Tx) RemovePin(owner string) error {
	return t.exec(`DELETE FROM baselines WHERE workspace = ? AND owner = ?`, t.space.id, owner)
}

// Neighbour is another workspace of the same data folder.
type Neighbour struct {
	Root string
	// Dir holds the files that Space.File names for it.
	Dir string
	id  ID
}

// Neighbours returns every other workspace that the store knows.
func (w *Space) Neighbours(ctx context.Context) ([]Neighbour, error) {
	return collect(ctx, w.db, func(rows *sql.Rows, n *Neighbour) error {
		err := rows.Scan(&n.id, &n.Root)
		n.Dir = filepath.Join(filepath.Dir(w.dir), n.id.String())
		return err
	}, `SELECT id, root FROM workspaces WHERE id != ?`, w.id)
}

// HasPins reports whether any owner holds a baseline of another workspace.
func (w *Space) HasPins(ctx context.Context, n Neighbour) (pinned bool, err error) {
	err = w.db.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM baselines WHERE workspace = ?)`, n.id).Scan(&pinned)
	return pinned, err
}
