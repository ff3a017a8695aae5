package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ID names a card, grant, rule or workspace. A checkpoint has the ID of its
// card. In JSON it is a string, so that scripts treat it as opaque.
type ID int64

// ParseID reads an ID as Kazma prints it, with or without a leading "#".
func ParseID(text string) (ID, error) {
	n, err := strconv.ParseInt(strings.TrimPrefix(strings.TrimSpace(text), "#"), 10, 64)
	if err != nil || n <= 0 {
		return 0, fmt.Errorf("%q is not an id: an id is a number such as 12", text)
	}
	return ID(n), nil
}

func (id ID) String() string { return strconv.FormatInt(int64(id), 10) }

// MarshalText implements encoding.TextMarshaler.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (id *ID) UnmarshalText(text []byte) (err error) {
	*id, err = ParseID(string(text))
	return err
}

// Status is the state of a card.
type Status string

// A card starts Pending. Applying and Running are temporary; the rest are final.
const (
	Pending     Status = "pending"
	Applying    Status = "applying"
	Running     Status = "running"
	Applied     Status = "applied"
	Failed      Status = "failed"
	Rejected    Status = "rejected"
	Withdrawn   Status = "withdrawn"
	Interrupted Status = "interrupted"
)

// Open reports whether the card still waits for a decision or for its outcome.
func (s Status) Open() bool { return s == Pending || s == Applying || s == Running }

const openStatuses = `('pending', 'applying', 'running')`

// Kind says how a card came about.
type Kind string

// Only a Proposal needs a decision. The others record the user's own actions.
const (
	Proposal Kind = "proposal"
	Action   Kind = "action"
	Save     Kind = "save"
	Reversal Kind = "reversal" // an undo or a restore
)

// PlanKind says what accepting a card does.
type PlanKind string

// The kinds of plan.
const (
	// PlanChanges writes files.
	PlanChanges PlanKind = "changes"
	// PlanCommand runs a command in the process that accepts the card.
	PlanCommand PlanKind = "command"
	// PlanGrant allows access to a path.
	PlanGrant PlanKind = "grant"
	// PlanExternal lets the proposer do something that only it can, such as calling its MCP server.
	PlanExternal PlanKind = "external"
	// PlanExternalEdit lets another agent write files, which Kazma then brings to what the user decided.
	PlanExternalEdit PlanKind = "external_edit"
	// PlanReview tells the proposer that the user has reviewed the working tree.
	PlanReview PlanKind = "review"
)

// HasHunks reports whether the user can choose among the card's hunks, and edit them.
func (k PlanKind) HasHunks() bool { return k == PlanChanges || k == PlanExternalEdit }

// Runs reports whether accepting the card starts something, which may take long.
func (k PlanKind) Runs() bool { return k == PlanCommand || k == PlanExternal }

// MainTree is the name of the workspace's own folder among its trees.
const MainTree = ""

// Card is a proposal, or the record of something that the user did.
type Card struct {
	ID      ID       `json:"id"`
	Tool    string   `json:"tool"`
	Source  string   `json:"source"`
	Status  Status   `json:"status"`
	Summary string   `json:"summary"`
	Kind    Kind     `json:"kind"`
	Plan    PlanKind `json:"plan"`
	// Tree names the tree of files that the card works in.
	Tree string `json:"tree,omitempty"`
	// Turn is the turn that the card belongs to, and Intent what the agent said as it made the call.
	Turn   ID     `json:"turn,omitempty"`
	Intent string `json:"intent,omitempty"`
	// Taken is how many of the Hunks were applied. It is 0 until the card is accepted.
	Taken int `json:"taken,omitempty"`
	// Revision changes whenever the user's choices or edits on the card do.
	Revision  string    `json:"revision"`
	Files     int       `json:"files,omitempty"`
	Hunks     int       `json:"hunks,omitempty"`
	Added     int       `json:"added,omitempty"`
	Removed   int       `json:"removed,omitempty"`
	Created   time.Time `json:"created"`
	Decided   time.Time `json:"decided,omitzero"`
	DecidedBy string    `json:"decided_by,omitempty"`
	// Changed counts the files of the card's checkpoint; 0 means it has none.
	Changed int `json:"changed,omitempty"`
	// UndoneBy is the checkpoint that undoing this card made.
	UndoneBy ID `json:"undone_by,omitempty"`
	// DecidedWith is set for a card that worked in a sandbox, once the user has decided on that work. It is the sandbox's card.
	DecidedWith ID `json:"decided_with,omitempty"`
	// Pruned says that the card's file contents were dropped to save room.
	Pruned bool `json:"pruned,omitempty"`

	Lease  string `json:"-"`
	Cancel bool   `json:"-"`
	// Sequence orders checkpoints by when they were taken.
	Sequence int64 `json:"-"`
}

// Body holds the large parts of a card, which lists leave out.
type Body struct {
	Plan, Result json.RawMessage
}

const cardColumns = `id, tool, source, status, summary, kind, files, hunks, added, removed,
	created, decided, decided_by, changed, undone_by, pruned, lease, cancel, sequence, revision, plan_kind, tree, turn, intent, taken, decided_with`

func scanCard(rows *sql.Rows, c *Card) error {
	var created, decided int64
	err := rows.Scan(&c.ID, &c.Tool, &c.Source, &c.Status, &c.Summary, &c.Kind, &c.Files, &c.Hunks, &c.Added, &c.Removed,
		&created, &decided, &c.DecidedBy, &c.Changed, &c.UndoneBy, &c.Pruned, &c.Lease, &c.Cancel, &c.Sequence, &c.Revision, &c.Plan, &c.Tree,
		&c.Turn, &c.Intent, &c.Taken, &c.DecidedWith)
	c.Created = fromMillis(created)
	c.Decided = fromMillis(decided)
	return err
}

func (w *Space) cards(ctx context.Context, q querier, rest string, args ...any) ([]Card, error) {
	return collect(ctx, q, scanCard, `SELECT `+cardColumns+` FROM cards WHERE workspace = ? AND `+rest, append([]any{w.id}, args...)...)
}

func first(cards []Card, err error) (Card, error) {
	if err != nil {
		return Card{}, err
	}
	if len(cards) == 0 {
		return Card{}, ErrNotFound
	}
	return cards[0], nil
}

// Card returns one card of the workspace.
func (w *Space) Card(ctx context.Context, id ID) (Card, error) {
	return first(w.cards(ctx, w.db, `id = ?`, id))
}

// Body returns the plan and the result of a card.
func (w *Space) Body(ctx context.Context, id ID) (Body, error) {
	var plan, result []byte
	err := w.db.QueryRowContext(ctx, `SELECT plan, result FROM cards WHERE id = ?`, id).Scan(&plan, &result)
	return Body{Plan: plan, Result: result}, err
}

// OpenCards returns the cards whose status is Open, oldest first.
func (w *Space) OpenCards(ctx context.Context) ([]Card, error) {
	return w.cards(ctx, w.db, `status IN `+openStatuses+` ORDER BY id`)
}

// OpenIDs returns the ids of the cards whose status is Open. It reads only an index.
func (w *Space) OpenIDs(ctx context.Context) (map[ID]bool, error) {
	ids, err := collect(ctx, w.db, scanValue[ID], `SELECT id FROM cards WHERE workspace = ? AND status IN `+openStatuses, w.id)
	open := make(map[ID]bool, len(ids))
	for _, id := range ids {
		open[id] = true
	}
	return open, err
}

// Busy returns the cards that depend on a process staying alive.
func (w *Space) Busy(ctx context.Context) ([]Card, error) {
	return w.cards(ctx, w.db, `status IN `+openStatuses+` AND (status != ? OR lease != '') ORDER BY id`, Pending)
}

// Proposals returns every proposal, decided or not, oldest first.
func (w *Space) Proposals(ctx context.Context) ([]Card, error) {
	return w.cards(ctx, w.db, `kind = ? ORDER BY id`, Proposal)
}

// History returns the finished cards of every kind, latest first. Limit 0 is all.
func (w *Space) History(ctx context.Context, limit int) ([]Card, error) {
	return w.cards(ctx, w.db, `status NOT IN `+openStatuses+` ORDER BY decided DESC, id DESC LIMIT ?`, sqlLimit(limit))
}

// Checkpoints returns the cards of a tree with a checkpoint later than sequence, latest first.
func (w *Space) Checkpoints(ctx context.Context, tree string, sequence int64, limit int) ([]Card, error) {
	return w.cards(ctx, w.db, `tree = ? AND sequence > ? AND NOT pruned AND status != ? ORDER BY sequence DESC LIMIT ?`, tree, sequence, Applying, sqlLimit(limit))
}

// SaveTool is the tool of a save that came as a proposal, from the web editor. The others are those of a restore and a rewind.
const (
	SaveTool    = "file_save"
	RestoreTool = "restore"
	RewindTool  = "rewind"
)

// Undoable returns the latest card, restore or rewind that changed files of a tree and is not undone.
// It skips saves and undos. A sequence other than 0 limits it to earlier checkpoints.
func (w *Space) Undoable(ctx context.Context, tree string, sequence int64) (Card, error) {
	return first(w.cards(ctx, w.db, `tree = ? AND sequence > 0 AND (? = 0 OR sequence < ?) AND undone_by = 0 AND (kind IN (?, ?) OR tool IN (?, ?)) AND tool != ?
		AND status NOT IN `+openStatuses+` ORDER BY sequence DESC LIMIT 1`, tree, sequence, sequence, Proposal, Action, RestoreTool, RewindTool, SaveTool))
}

// Card returns a card as this transaction sees it.
func (t *Tx) Card(id ID) (Card, error) { return first(t.space.cards(t.ctx, t.tx, `id = ?`, id)) }

// OpenCardByKey returns the open card whose plan has the given "key".
func (t *Tx) OpenCardByKey(key string) (Card, error) {
	return first(t.space.cards(t.ctx, t.tx, `id IN (SELECT id FROM cards INDEXED BY open_cards_by_key
		WHERE status IN `+openStatuses+` AND json_extract(CAST(plan AS TEXT), '$.key') = ?)`, key))
}

// CountPending returns how many cards wait for a decision.
func (t *Tx) CountPending() (n int64, err error) {
	err = t.tx.QueryRowContext(t.ctx, `SELECT count(*) FROM cards WHERE workspace = ? AND status = ?`, t.space.id, Pending).Scan(&n)
	return n, err
}

// AddCard stores a new pending card and sets its ID, revision and time.
func (t *Tx) AddCard(c *Card, plan json.RawMessage) error {
	c.Status = Pending
	c.Created = t.space.Store.now()
	return t.tx.QueryRowContext(t.ctx, `INSERT INTO cards
		(workspace, tree, kind, plan_kind, tool, source, status, summary, files, hunks, added, removed, created, lease, plan, turn, intent)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id, revision`,
		t.space.id, c.Tree, c.Kind, c.Plan, c.Tool, c.Source, c.Status, c.Summary, c.Files, c.Hunks, c.Added, c.Removed,
		toMillis(c.Created), c.Lease, []byte(plan), c.Turn, c.Intent).Scan(&c.ID, &c.Revision)
}

// SetCard stores the state of a card. Write transactions take turns, so
// reading a card and setting it in the same one is a compare-and-set.
func (t *Tx) SetCard(c Card) error {
	return t.exec(`UPDATE cards SET status = ?, decided = ?, decided_by = ?, lease = ?, cancel = ?, added = ?, removed = ?,
		summary = ?, files = ?, taken = ? WHERE id = ?`,
		c.Status, toMillis(c.Decided), c.DecidedBy, c.Lease, c.Cancel, c.Added, c.Removed, c.Summary, c.Files, c.Taken, c.ID)
}

// SetIntent stores what the agent said as it made a card's call.
func (t *Tx) SetIntent(id ID, intent string) error {
	return t.exec(`UPDATE cards SET intent = ? WHERE id = ?`, intent, id)
}

// SetResult stores the result of a card, or the output so far of a running one.
func (t *Tx) SetResult(id ID, result json.RawMessage) error {
	return t.exec(`UPDATE cards SET result = ? WHERE id = ?`, []byte(result), id)
}

// SetCheckpoint records that a card has a checkpoint of so many files, as the
// latest one. With no files it has none.
func (t *Tx) SetCheckpoint(id ID, files int) error {
	return t.exec(`UPDATE cards SET changed = ?1, sequence = iif(?1 > 0, (SELECT max(sequence) + 1 FROM cards), 0) WHERE id = ?2`, files, id)
}

// SetUndone records which reversal took a card back; 0 means that it is not undone.
func (t *Tx) SetUndone(id, by ID) error {
	return t.exec(`UPDATE cards SET undone_by = ? WHERE id = ?`, by, id)
}
