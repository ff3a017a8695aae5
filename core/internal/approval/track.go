package approval

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kazma/core/internal/baseline"
	"kazma/core/internal/store"
)

// What another program does to the workspace is found by comparing the files
// with a baseline taken before it began. The baseline's pin is stored first and
// removed together with the result, so whatever happens in between, a later
// process can still make the checkpoint.

// The owner of a pin is a card, or an agent's turn that gets a card only if it changes something.
const (
	cardOwner = "card-"
	turnOwner = "turn-"
)

// turnTool is the tool of a card that holds what changed during another agent's turn.
const turnTool = "agent_turn"

// tree returns the workspace as baselines see it. The caller closes its guard.
func (q *Queue) tree(ctx context.Context) (baseline.Tree, error) {
	guard, err := q.ws.Guard(ctx)
	if err != nil {
		return baseline.Tree{}, err
	}
	guard.AllowGitFolders()
	repo, _ := q.ws.Repo() // there need not be one
	return baseline.Tree{Space: q.space, Guard: guard, Repo: repo, Env: q.config.Env, Log: q.config.Log, Budget: q.config.Limits.CheckpointBytes}, nil
}

// tracking is a baseline that this process has taken and must release.
type tracking struct {
	*baseline.Baseline
	tree baseline.Tree
}

// start claims the card of a command or an errand, under the lease that the card
// has. If the plan is tracked it records the state before, and without that record
// it claims nothing, unless the decision does without undo. Then the result is nil.
func (q *Queue) start(ctx context.Context, card *store.Card, plan Plan, decision Decision, claim func(*store.Tx, *store.Card, Plan, Decision) error) (before *tracking, err error) {
	claimed := *card
	if plan.tracks() {
		before, err = q.track(ctx, card.Lease, card.Source, func(tx *store.Tx) (string, error) {
			err := claim(tx, &claimed, plan, decision)
			return cardOwner + claimed.ID.String(), err
		})
	}
	unrecorded := errors.Is(err, baseline.ErrNotRecorded)
	switch {
	case ctx.Err() != nil && unrecorded:
		return nil, ctx.Err()
	case unrecorded && !decision.WithoutUndo:
		return nil, notStarted(card.ID, err)
	case unrecorded || !plan.tracks():
		err = q.space.Update(ctx, func(tx *store.Tx) error { return claim(tx, &claimed, plan, decision) })
	}
	if err == nil {
		*card = claimed
	}
	return before, err
}

func notStarted(id store.ID, cause error) error {
	if id == 0 {
		return fmt.Errorf("the command was not started, as %w", cause)
	}
	return fmt.Errorf("the command was not started, as %w\nThe card is still pending. Mend that and accept it again, or do without undo: `kazma cards accept %s --without-undo`", cause, id)
}

// trackingOf returns the baseline that start took for a card, perhaps in another process, or nil.
func (q *Queue) trackingOf(ctx context.Context, id store.ID) (*tracking, error) {
	pins, err := q.space.Pins(ctx)
	at := slices.IndexFunc(pins, func(pin store.Pin) bool { return pin.Owner == cardOwner+id.String() })
	if at < 0 {
		return nil, err
	}
	return q.reopenPin(ctx, pins[at])
}

func (q *Queue) reopenPin(ctx context.Context, pin store.Pin) (*tracking, error) {
	tree, err := q.tree(ctx)
	if err != nil {
		return nil, err
	}
	return &tracking{Baseline: tree.Open(pin), tree: tree}, nil
}

// end finishes a card that start claimed.
func (q *Queue) end(ctx context.Context, card store.Card, plan Plan, before *tracking, end outcome) Result {
	if before != nil {
		return q.finishTracked(ctx, before, end)
	}
	if plan.tracks() {
		end.result.addNote("This ran without undo, as " + baseline.ErrNotRecorded.Error())
	}
	return q.finishUntracked(ctx, card, end)
}

// track takes a baseline, and pins it in one transaction with whatever begin does. Begin returns the owner.
func (q *Queue) track(ctx context.Context, lease, source string, begin func(*store.Tx) (owner string, err error)) (*tracking, error) {
	tree, err := q.tree(ctx)
	if err != nil {
		return nil, err
	}
	before, err := tree.Take(ctx, func(pin *store.Pin) error {
		pin.Lease, pin.Source = lease, source
		return q.space.Update(ctx, func(tx *store.Tx) (err error) {
			pin.Owner, err = begin(tx)
			if err != nil {
				return err
			}
			return tx.AddPin(*pin)
		})
	})
	if err != nil {
		tree.Guard.Close()
		return nil, err
	}
	return &tracking{Baseline: before, tree: tree}, nil
}

// uncovered names what an undo would not cover, for the card of a plan that is tracked.
func (q *Queue) uncovered(ctx context.Context, plan Plan) []string {
	if !plan.tracks() {
		return nil
	}
	tree, err := q.tree(ctx)
	if err != nil {
		return nil // then no command can start
	}
	defer tree.Guard.Close()
	return shorten(tree.Uncovered(ctx))
}

func (p Plan) tracks() bool {
	return p.Command != nil && p.Command.Track || p.External != nil && p.External.Track
}

// coverage tells the reviewer of a tracked card what an undo will bring back.
func coverage(uncovered []string) string {
	line := "Undo covers the workspace's files, and git's hooks, config and HEAD. Not covered: "
	if len(uncovered) > 0 {
		line += strings.Join(uncovered, ", ") + ", other "
	}
	return line + "ignored dependency, cache and build folders, and anything outside the workspace."
}

// TrackTurn records the workspace before another agent works in it. The function
// that it returns makes one finished card of what has changed since outside
// Kazma's own cards and saves, to review and undo; with no change there is none.
func (q *Queue) TrackTurn(ctx context.Context, source string) (end func() Result, err error) {
	lease, err := q.space.Lease()
	if err != nil {
		return nil, err
	}
	t, err := q.track(ctx, lease, source, func(*store.Tx) (string, error) { return turnOwner + rand.Text(), nil })
	if err != nil {
		return nil, err
	}
	return func() Result {
		return q.finishTracked(context.WithoutCancel(ctx), t, outcome{result: Result{Status: OK}})
	}, nil
}

// turnIsTracked reports whether Track has recorded the state before an agent's turn. If
// not, each request of that agent needs a baseline of its own, or the user's word to do without.
func (q *Queue) turnIsTracked(ctx context.Context, source string) bool {
	pins, _ := q.space.Pins(ctx)
	return slices.ContainsFunc(pins, func(pin store.Pin) bool { return pin.Source == source && strings.HasPrefix(pin.Owner, turnOwner) })
}
