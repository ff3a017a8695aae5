package approval

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kazma/core/internal/baseline"
	"kazma/core/internal/remedy"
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

// baselineTree returns the tree as package baseline needs it. The caller closes its guard.
func (x *executor) baselineTree(ctx context.Context) (baseline.Tree, error) {
	guard, err := x.tree.Guard(ctx)
	if err != nil {
		return baseline.Tree{}, err
	}
	guard.AllowGitFolders()
	repo, _ := x.tree.Repo() // there need not be one
	tree := baseline.Tree{Space: x.space, Name: x.treeName, Guard: guard, Repo: repo, Env: x.config.Env, Log: x.config.Log, Budget: x.config.Limits.CheckpointBytes}
	if files := x.tree.Sandbox(); files != nil {
		tree.SandboxDir = files.File()
	}
	return tree, nil
}

// tracking is a baseline that this process has taken and must release.
type tracking struct {
	*baseline.Baseline
	tree baseline.Tree
}

// start claims the card of a command or an external action. If the plan is tracked, it first records a
// baseline, and returns that. If the baseline cannot be recorded, the card stays pending, unless the
// decision says to run without undo. In that case the returned baseline is nil.
func (x *executor) start(ctx context.Context, card *store.Card, plan Plan, decision Decision, claim func(*store.Tx, *store.Card, Plan, Decision) error) (before *tracking, err error) {
	claimed := *card
	if plan.tracks() {
		before, err = x.track(ctx, card.Lease, Caller{Source: card.Source}, func(tx *store.Tx) (string, error) {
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
		err = x.space.Update(ctx, func(tx *store.Tx) error { return claim(tx, &claimed, plan, decision) })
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
	return &remedy.Error{
		Cause:  fmt.Errorf("the command was not started, as %w", cause),
		Person: fmt.Sprintf("\nThe card is still pending. Fix that and accept it again, or do without undo: `kazma cards accept %s --without-undo`", id),
	}
}

// trackingOf returns the baseline that start took for a card, perhaps in another process, or nil.
func (x *executor) trackingOf(ctx context.Context, id store.ID) (*tracking, error) {
	pins, err := x.space.Pins(ctx)
	at := slices.IndexFunc(pins, func(pin store.Pin) bool { return pin.Owner == cardOwner+id.String() })
	if at < 0 {
		return nil, err
	}
	return x.reopenPin(ctx, pins[at])
}

func (x *executor) reopenPin(ctx context.Context, pin store.Pin) (*tracking, error) {
	tree, err := x.baselineTree(ctx)
	if err != nil {
		return nil, err
	}
	return &tracking{Baseline: tree.Open(pin), tree: tree}, nil
}

// end finishes a card that start claimed.
func (x *executor) end(ctx context.Context, card store.Card, plan Plan, before *tracking, end outcome) Result {
	if before != nil {
		return x.finishTracked(ctx, before, end)
	}
	if plan.tracks() {
		end.result.addNote("This ran without undo, as " + baseline.ErrNotRecorded.Error())
	}
	return x.finishUntracked(ctx, card, end)
}

// track takes a baseline, and pins it in one transaction with whatever begin does. Begin returns the owner.
func (x *executor) track(ctx context.Context, lease string, caller Caller, begin func(*store.Tx) (owner string, err error)) (*tracking, error) {
	tree, err := x.baselineTree(ctx)
	if err != nil {
		return nil, err
	}
	before, err := tree.Take(ctx, func(pin *store.Pin) error {
		pin.Lease = lease
		pin.Source = caller.Source
		pin.Turn = caller.Turn
		return x.space.Update(ctx, func(tx *store.Tx) (err error) {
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
func (x *executor) uncovered(ctx context.Context, plan Plan) []string {
	if !plan.tracks() {
		return nil
	}
	tree, err := x.baselineTree(ctx)
	if err != nil {
		return nil // then no command can start
	}
	defer tree.Guard.Close()
	return shorten(tree.Uncovered(ctx))
}

func (p Plan) tracks() bool {
	return p.Command != nil && p.Command.Track || p.External != nil && p.External.Track
}

// TrackTurn records a tree before another agent works in it. The function that it returns finds what
// has changed since, apart from Kazma's own cards and saves. If anything has, it stores that as one
// finished card, which can be reviewed and undone.
func (q *Queue) TrackTurn(ctx context.Context, tree string, caller Caller) (end func() Result, err error) {
	lease, err := q.space.Store.Lease()
	if err != nil {
		return nil, err
	}
	x := q.executor(tree)
	t, err := x.track(ctx, lease, caller, func(*store.Tx) (string, error) { return turnOwner + rand.Text(), nil })
	if err != nil {
		return nil, err
	}
	return func() Result {
		return x.finishTracked(context.WithoutCancel(ctx), t, outcome{result: Result{Status: OK}})
	}, nil
}

// turnIsTracked reports whether TrackTurn has recorded the state before an agent's turn. If
// not, each request of that agent needs a baseline of its own, or the user's consent to run without undo.
func (q *Queue) turnIsTracked(ctx context.Context, source string) bool {
	pins, _ := q.space.Pins(ctx)
	return slices.ContainsFunc(pins, func(pin store.Pin) bool { return pin.Source == source && strings.HasPrefix(pin.Owner, turnOwner) })
}
