package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"
)

// SandboxTool is the tool of the card that holds a sandbox's change.
const SandboxTool = "sandbox"

// Sandbox is the record of a private copy of the workspace's files. Package sandbox holds the files.
type Sandbox struct {
	// Tree is never used twice. Name is unique among the workspace's present sandboxes.
	Tree, Name string
	// Source is who works in it, and Title what for.
	Source, Title string
	Created       time.Time
	// Turn is the latest turn that worked in it, if any.
	Turn ID
	// Card holds its change. It stays set after a decision, until the sandbox has followed that.
	Card       ID
	CardStatus Status
	// Removed says that only its files are left.
	Removed bool
	// Users counts those who keep the sandbox, and Workers those of them and the commands that may be changing its files.
	Users, Workers int
	// Busy counts the cards that are being carried out in it.
	Busy int
	// DeadUsers are the users whose processes have ended.
	DeadUsers []ID
}

// NeedsUpdate reports whether a process has left the sandbox out of step with its card, or has not removed it.
func (s Sandbox) NeedsUpdate() bool {
	return s.Removed || len(s.DeadUsers) > 0 || s.Card != 0 && !s.CardStatus.Open() || s.Card == 0 && s.Users+s.Workers == 0
}

// Sandboxes reads the records of one workspace's sandboxes.
type Sandboxes struct{ space *Space }

// SandboxesTx reads and changes those records in a transaction.
type SandboxesTx Tx

// Sandboxes returns the part of the transaction that concerns sandboxes.
func (t *Tx) Sandboxes() *SandboxesTx { return (*SandboxesTx)(t) }

func (t *SandboxesTx) exec(query string, args ...any) error { return (*Tx)(t).exec(query, args...) }

// List returns the workspace's sandboxes, oldest first.
func (s Sandboxes) List(ctx context.Context) ([]Sandbox, error) {
	return s.space.sandboxes(ctx, s.space.db, `1`)
}

// Get returns one sandbox, or ErrNotFound.
func (s Sandboxes) Get(ctx context.Context, tree string) (Sandbox, error) {
	return firstSandbox(s.space.sandboxes(ctx, s.space.db, `s.tree = ?`, tree))
}

// Get returns one sandbox as this transaction sees it, or ErrNotFound.
func (t *SandboxesTx) Get(tree string) (Sandbox, error) {
	return firstSandbox(t.space.sandboxes(t.ctx, t.tx, `s.tree = ?`, tree))
}

// Named returns the sandbox that has a name, or ErrNotFound.
func (t *SandboxesTx) Named(name string) (Sandbox, error) {
	return firstSandbox(t.space.sandboxes(t.ctx, t.tx, `name = ? AND NOT removed`, name))
}

func firstSandbox(all []Sandbox, err error) (Sandbox, error) {
	if err != nil || len(all) == 0 {
		return Sandbox{}, cmp.Or(err, ErrNotFound)
	}
	return all[0], nil
}

func (w *Space) sandboxes(ctx context.Context, q querier, condition string, args ...any) ([]Sandbox, error) {
	all, err := collect(ctx, q, func(rows *sql.Rows, s *Sandbox) error {
		var created int64
		err := rows.Scan(&s.Tree, &s.Name, &s.Source, &s.Title, &created, &s.Turn, &s.Card, &s.Removed, &s.CardStatus, &s.Busy)
		s.Workers = s.Busy
		s.Created = fromMillis(created)
		return err
	}, `SELECT s.tree, name, s.source, title, s.created, s.turn, card, removed,
		coalesce((SELECT status FROM cards WHERE id = card), ''),
		(SELECT count(*) FROM cards WHERE cards.workspace = s.workspace AND status IN ('applying', 'running') AND cards.tree = s.tree)
		FROM sandboxes s WHERE s.workspace = ? AND `+condition+` ORDER BY s.rowid`, append([]any{w.id}, args...)...)
	for i := range all {
		err = errors.Join(err, w.countUsers(ctx, q, &all[i]))
	}
	return all, err
}

func (w *Space) countUsers(ctx context.Context, q querier, s *Sandbox) error {
	type user struct {
		id      ID
		lease   string
		working bool
	}
	users, err := collect(ctx, q, func(rows *sql.Rows, u *user) error { return rows.Scan(&u.id, &u.lease, &u.working) },
		`SELECT id, lease, working FROM sandbox_users WHERE tree = ?`, s.Tree)
	for _, u := range users {
		if !w.Store.Alive(u.lease) {
			s.DeadUsers = append(s.DeadUsers, u.id)
			continue
		}
		s.Users++
		if u.working {
			s.Workers++
		}
	}
	return err
}

// Add stores a new sandbox.
func (t *SandboxesTx) Add(s Sandbox) error {
	return t.exec(`INSERT INTO sandboxes (tree, workspace, name, source, title, created) VALUES (?, ?, ?, ?, ?, ?)`,
		s.Tree, t.space.id, s.Name, s.Source, s.Title, toMillis(t.space.Store.now()))
}

// Set stores a sandbox's turn and card, and whether it is removed.
func (t *SandboxesTx) Set(s Sandbox) error {
	return t.exec(`UPDATE sandboxes SET turn = ?, card = ?, removed = ? WHERE tree = ?`, s.Turn, s.Card, s.Removed, s.Tree)
}

// Settle records that the work done in a sandbox so far was decided with its card, which it then no longer has.
func (t *SandboxesTx) Settle(s Sandbox) error {
	return errors.Join(
		t.exec(`UPDATE cards SET decided_with = ? WHERE workspace = ? AND tree = ? AND decided_with = 0 AND status NOT IN `+openStatuses, s.Card, t.space.id, s.Tree),
		t.exec(`UPDATE sandboxes SET card = 0 WHERE tree = ?`, s.Tree))
}

// Delete forgets a sandbox whose files are gone, with its users and baselines.
func (t *SandboxesTx) Delete(tree string) error {
	return errors.Join(
		t.exec(`DELETE FROM sandboxes WHERE tree = ?`, tree),
		t.exec(`DELETE FROM sandbox_users WHERE tree = ?`, tree),
		t.exec(`DELETE FROM baselines WHERE workspace = ? AND tree = ?`, t.space.id, tree))
}

// AddUser stores a user of a sandbox, who counts as long as the process with the lease lives.
func (t *SandboxesTx) AddUser(tree, lease string) (id ID, err error) {
	err = t.tx.QueryRowContext(t.ctx, `INSERT INTO sandbox_users (tree, lease, working) VALUES (?, ?, 0) RETURNING id`, tree, lease).Scan(&id)
	return id, err
}

// SetWorking records whether a user may be changing the sandbox's files.
func (t *SandboxesTx) SetWorking(user ID, working bool) error {
	return t.exec(`UPDATE sandbox_users SET working = ? WHERE id = ?`, working, user)
}

// RemoveUsers forgets users of a sandbox.
func (t *SandboxesTx) RemoveUsers(users ...ID) error {
	return t.exec(`DELETE FROM sandbox_users WHERE id IN (SELECT value FROM json_each(?))`, idList(users))
}

// ReplacePlan gives a pending card another plan, with the summary, counts and turn that go with it.
func (t *Tx) ReplacePlan(c Card, plan []byte) error {
	return t.exec(`UPDATE cards SET plan = ?, summary = ?, files = ?, hunks = ?, added = ?, removed = ?, turn = ? WHERE id = ?`,
		plan, c.Summary, c.Files, c.Hunks, c.Added, c.Removed, c.Turn, c.ID)
}

// LastCard returns the latest card that held the change of a sandbox, which may be gone. It fails with ErrNotFound if there was none.
func (s Sandboxes) LastCard(ctx context.Context, tree string) (Card, error) {
	return first(s.space.cards(ctx, s.space.db, `tool = ? AND json_extract(CAST(plan AS TEXT), '$.sandbox.tree') = ? ORDER BY id DESC LIMIT 1`, SandboxTool, tree))
}

// CardByKey returns the card of a sandbox's changes whose plan has the given "key", or fails with ErrNotFound.
func (t *SandboxesTx) CardByKey(key string) (Card, error) {
	return first(t.space.cards(t.ctx, t.tx, `tool = ? AND json_extract(CAST(plan AS TEXT), '$.key') = ?`, SandboxTool, key))
}
