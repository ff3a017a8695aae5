package approval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/core/internal/store"
	"kazma/core/workspace"
	"kazma/gitread"
)

// Workspace is what a queue needs of the workspace that it serves.
type Workspace interface {
	// Guard returns the path policy as it stands. The caller closes it.
	Guard(ctx context.Context) (*workspace.Guard, error)
	// Repo returns the repository around the workspace.
	Repo() (*gitread.Repo, error)
	// Changed is told of the paths that were just written.
	Changed(paths ...string)
	// Diagnose names the problems that changes bring into their files.
	Diagnose(changes changeset.Set) []string
	// Notify passes on what recovery did, which no caller asked for.
	Notify(message string)
}

// Queue holds the cards of one workspace. It is safe for concurrent use, by
// any number of processes.
type Queue struct {
	space  *store.Space
	config config.Config
	ws     Workspace

	waiters waiters

	// postponed holds, by the owner of its pin, the ending of each command that the store could not take.
	postponed sync.Map
	// notified holds the cards of which the user has been told that.
	notified sync.Map
}

// New returns the queue of a workspace.
func New(space *store.Space, settings config.Config, ws Workspace) *Queue {
	return &Queue{space: space, config: settings, ws: ws}
}

// Submit stores a plan as a pending card. A command that the user's rules
// allow is accepted at once, and its outcome returned.
func (q *Queue) Submit(ctx context.Context, from Origin, plan Plan) Result {
	card := newCard(store.Proposal, from, plan)
	allowed, err := q.tie(ctx, &card, plan.External)
	if err != nil {
		return Failure(err)
	}
	if plan.External != nil && len(plan.Changes) == 0 && !q.turnIsTracked(ctx, from.Source) {
		plan.External.Track = true
	}
	plan.Notes = q.withLinkNotes(ctx, plan)
	allowed = allowed || q.allowed(ctx, plan.Command)
	if !allowed {
		plan.Uncovered = q.uncovered(ctx, plan)
	}
	err = q.space.Update(ctx, func(tx *store.Tx) error {
		if plan.Key != "" {
			if same, err := tx.OpenCardByKey(plan.Key); !errors.Is(err, store.ErrNotFound) {
				card = same
				return err
			}
		}
		limit := q.config.Limits.PendingCards
		if waiting, err := tx.CountPending(); err != nil {
			return err
		} else if waiting >= limit {
			return fmt.Errorf("%w; accept or reject some first", config.TooMany("the queue", "pending_cards", limit, "pending cards"))
		}
		if err := add(tx, &card, plan); err != nil {
			return err
		}
		if err := tx.SetChanges(card.ID, store.Planned, plan.Changes); err != nil {
			return err
		}
		return tx.Log(card.ID, from.Source, "proposed", card.Tool+": "+card.Summary)
	})
	switch {
	case err != nil:
		return Failure(err)
	case !allowed:
	case plan.External != nil:
		_ = q.startExternal(ctx, &card, plan, Decision{By: "rule"}) // if it cannot start, the card waits for the user
	default:
		q.Accept(ctx, card.ID, Decision{By: "rule"})
		return q.Outcome(context.WithoutCancel(ctx), card.ID)
	}
	return pending(card)
}

func pending(card store.Card) Result {
	return Result{Status: Pending, Card: card.ID, Output: fmt.Sprintf("Card %s is %s: %s", card.ID, card.Status, card.Summary)}
}

func newCard(kind store.Kind, from Origin, plan Plan) store.Card {
	card := store.Card{Kind: kind, Tool: from.Tool, Source: from.Source, Summary: plan.Summary}
	for _, d := range plan.Changes.Describe() {
		card.Files++
		card.Hunks += d.Count
		card.Added += d.Added
		card.Removed += d.Removed
	}
	if plan.Command != nil {
		card.Hunks = 0
	}
	return card
}

func add(tx *store.Tx, card *store.Card, plan Plan) error {
	encoded, err := json.Marshal(plan)
	if err != nil {
		return err
	}
	return tx.AddCard(card, encoded)
}

// Perform carries out something that the user did directly: there is no card
// to answer, but it is checkpointed and logged like one.
func (q *Queue) Perform(ctx context.Context, kind store.Kind, tool string, plan Plan) Result {
	from := Origin{Tool: tool, Source: User}
	by := Decision{By: User, Unconfined: true}
	switch {
	case plan.Command != nil:
		// The user's own commit or switch must not wait for room on Kazma's disk: git can take those back.
		by.WithoutUndo = strings.HasPrefix(tool, "git_")
		return q.run(ctx, newCard(kind, from, plan), plan, by)
	case plan.Grant != nil:
		return q.grant(ctx, newCard(kind, from, plan), plan, by)
	}
	return q.locked(ctx, func(guard *workspace.Guard) Result {
		return q.change(ctx, guard, newCard(kind, from, plan), plan, User, report{lead: plan.Summary})
	})
}

// Accept carries out a card. Of all who try, one does; the others get an error.
// A card that cannot be applied stays pending.
func (q *Queue) Accept(ctx context.Context, id store.ID, decision Decision) Result {
	card, plan, err := q.load(ctx, id)
	if err != nil {
		return Failure(err)
	}
	if err := cmp.Or(stillPending(card), CheckRevision(card, decision.Revision)); err != nil {
		return failureOf(id, err)
	}
	if plan.External != nil {
		return q.acceptExternal(ctx, card, plan, decision)
	}
	if plan.Command == nil && plan.Grant == nil {
		return q.acceptChanges(ctx, id, decision)
	}
	if decision.Hunks != nil || len(decision.Edits) > 0 {
		return failureOf(id, errNoHunks(id))
	}
	if plan.Command != nil {
		return q.run(ctx, card, plan, decision)
	}
	return q.grant(ctx, card, plan, decision)
}

// Reject turns a card down. The proposer is told the reason. Revision is as in a Decision.
func (q *Queue) Reject(ctx context.Context, id store.ID, revision, by, reason string) Result {
	result := Result{Status: Rejected, Card: id, Output: "The user rejected this card; nothing was done."}
	if reason != "" {
		result.Output += " Reason: " + reason
	}
	return q.dismissRevision(ctx, revision, store.Rejected, by, reason, result)
}

// Withdraw takes back a card that its proposer no longer wants. If it is a
// command that already runs, that is cancelled.
func (q *Queue) Withdraw(ctx context.Context, id store.ID, by string) Result {
	withdrawn := q.dismiss(ctx, store.Withdrawn, by, "", failureOf(id, errWithdrawn))
	if errors.Is(withdrawn.cause, errWithdrawn) {
		return withdrawn
	}
	_ = q.Cancel(ctx, id, by) // it need not be running
	return q.Wait(ctx, id)
}

var errWithdrawn = errors.New("the card was withdrawn before it was decided; nothing was done")

func (q *Queue) dismiss(ctx context.Context, status store.Status, by, detail string, result Result) Result {
	return q.dismissRevision(ctx, "", status, by, detail, result)
}

func (q *Queue) dismissRevision(ctx context.Context, revision string, status store.Status, by, detail string, result Result) Result {
	err := q.space.Update(ctx, func(tx *store.Tx) error {
		card := store.Card{ID: result.Card, Revision: revision}
		if err := q.claim(tx, &card, Plan{}, status, by); err != nil {
			return err
		}
		if err := setResult(tx, result); err != nil {
			return err
		}
		return tx.Log(card.ID, by, string(status), detail)
	})
	if err != nil {
		return failureOf(result.Card, err)
	}
	return result
}

// claim is the compare-and-set that decides a card, at the revision that it was
// read at. A card with no ID is the user's own action, and is stored first.
func (q *Queue) claim(tx *store.Tx, card *store.Card, plan Plan, status store.Status, by string) error {
	if card.ID == 0 {
		if err := add(tx, card, plan); err != nil {
			return err
		}
	}
	stored, err := tx.Card(card.ID)
	if err != nil {
		return unknown(card.ID, err)
	}
	if err := cmp.Or(stillPending(stored), CheckRevision(stored, card.Revision)); err != nil {
		return err
	}
	stored.Status = status
	stored.Decided = q.space.Now()
	stored.DecidedBy = by
	stored.Lease = card.Lease
	*card = stored
	return tx.SetCard(stored)
}

// finish gives a claimed card its final status and result.
func finish(tx *store.Tx, card store.Card, status store.Status, result Result, detail string) error {
	card.Status, card.Lease = status, ""
	if err := tx.SetCard(card); err != nil {
		return err
	}
	if err := setResult(tx, result); err != nil {
		return err
	}
	return tx.Log(card.ID, card.DecidedBy, string(status), detail)
}

func setResult(tx *store.Tx, result Result) error {
	encoded, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return tx.SetResult(result.Card, encoded)
}

// ErrDecided reports a decision that came too late.
var ErrDecided = errors.New("already decided")

func stillPending(card store.Card) error {
	if card.Status == store.Pending {
		return nil
	}
	return fmt.Errorf("card %s is %w (%s, by %s); `kazma cards show %[1]s` tells what came of it", card.ID, ErrDecided, card.Status, card.DecidedBy)
}

func unknown(id store.ID, err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("card %s %w in this workspace; `kazma cards --all` lists the cards", id, err)
	}
	return err
}

// load returns a card and its plan, without the files.
func (q *Queue) load(ctx context.Context, id store.ID) (card store.Card, plan Plan, err error) {
	card, err = q.space.Card(ctx, id)
	if err != nil {
		return card, plan, unknown(id, err)
	}
	body, err := q.space.Body(ctx, id)
	if err == nil {
		err = json.Unmarshal(body.Plan, &plan)
	}
	plan.Summary = card.Summary
	return card, plan, err
}

// storedResult returns the result that a card holds, final or not.
func (q *Queue) storedResult(ctx context.Context, id store.ID) (result Result, err error) {
	body, err := q.space.Body(ctx, id)
	if err == nil && body.Result != nil {
		err = json.Unmarshal(body.Result, &result)
	}
	return result, err
}

// Outcome returns what came of a card, or a pending result.
func (q *Queue) Outcome(ctx context.Context, id store.ID) Result {
	card, err := q.space.Card(ctx, id)
	if err != nil {
		return Failure(unknown(id, err))
	}
	if card.Status.Open() {
		return pending(card)
	}
	result, err := q.storedResult(ctx, id)
	if err != nil {
		return failureOf(id, err)
	}
	return result
}

// Watch signals at the start and whenever the workspace's cards may have
// changed, and closes when ctx ends. Meanwhile it recovers from deciders that die.
func (q *Queue) Watch(ctx context.Context) <-chan struct{} {
	updates := make(chan struct{}, 1)
	go func() {
		defer close(updates)
		stored := q.space.Watch(ctx)
		var patrol <-chan time.Time
		for {
			select {
			case <-ctx.Done():
				return
			case <-patrol:
				patrol = nil
				if err := q.Recover(ctx); err != nil && ctx.Err() == nil {
					q.ws.Notify(err.Error())
				}
			case <-stored:
				select {
				case updates <- struct{}{}:
				default:
				}
			}
			if cards, err := q.space.Busy(ctx); err == nil && len(cards) == 0 {
				patrol = nil
			} else if patrol == nil {
				patrol = time.After(time.Second)
			}
		}
	}()
	return updates
}
