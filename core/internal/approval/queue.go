package approval

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/core/internal/sandbox"
	"kazma/core/internal/store"
	"kazma/core/workspace"
	"kazma/gitread"
)

// Tree is a tree of files in which plans are carried out.
type Tree interface {
	// Guard returns the path policy as it is now. The caller closes it.
	Guard(ctx context.Context) (*workspace.Guard, error)
	// Repo returns the repository around the tree.
	Repo() (*gitread.Repo, error)
	// Changed is told of the paths that were just written.
	Changed(paths ...string)
	// Diagnose names the problems that changes bring into their files.
	Diagnose(changes changeset.Set) []string
	// Sandbox returns the sandbox whose copy the tree is, or nil.
	Sandbox() *sandbox.Copy
}

// Workspace is what a queue needs of the workspace that it serves.
type Workspace interface {
	// Tree returns a tree by its name, and reports whether the workspace has it. It always has store.MainTree.
	Tree(name string) (Tree, bool)
	// Notify tells the user what recovery did.
	Notify(message string)
	// UpdateSandbox has a sandbox follow any decision on its card, and makes that card hold its change.
	UpdateSandbox(ctx context.Context, tree string)
}

// Queue holds the cards of one workspace, from all of its trees. It is safe for
// concurrent use, by any number of processes.
type Queue struct {
	space     *store.Space
	config    config.Config
	workspace Workspace

	waiters waiters
	jobs    jobList

	// postponed holds, by the owner of its pin, the outcome of each command that the store could not take.
	postponed sync.Map
	// notified holds the cards for which the user has been told that their changes are not recorded yet.
	notified sync.Map
}

// New returns the queue of a workspace.
func New(space *store.Space, settings config.Config, ws Workspace) *Queue {
	return &Queue{space: space, config: settings, workspace: ws}
}

// executor carries out a queue's plans in one tree.
type executor struct {
	*Queue
	tree     Tree
	treeName string
}

var errTreeGone = errors.New("the tree that it belongs to no longer exists")

// executor returns the executor of a tree. For a tree that has been removed, all its file access fails.
func (q *Queue) executor(name string) *executor {
	tree, found := q.workspace.Tree(name)
	if !found {
		tree = goneTree{}
	}
	return &executor{Queue: q, tree: tree, treeName: name}
}

type goneTree struct{}

func (goneTree) Guard(context.Context) (*workspace.Guard, error) { return nil, errTreeGone }
func (goneTree) Repo() (*gitread.Repo, error)                    { return nil, errTreeGone }
func (goneTree) Sandbox() *sandbox.Copy                          { return nil }
func (goneTree) Changed(...string)                               {}
func (goneTree) Diagnose(changeset.Set) []string                 { return nil }

// execute carries out a plan as its kind requires. A card with no ID is the user's own action, and is stored on the way.
func (x *executor) execute(ctx context.Context, card store.Card, plan Plan, decision Decision) Result {
	if !plan.Kind.HasHunks() && (decision.Hunks != nil || len(decision.Edits) > 0) {
		return failureOf(card.ID, errNoHunks(card.ID))
	}
	switch plan.Kind {
	case store.PlanChanges:
		return x.executeChanges(ctx, card, plan, decision)
	case store.PlanCommand:
		return x.executeCommand(ctx, card, plan, decision)
	case store.PlanReview:
		return x.executeReview(ctx, card, plan, decision)
	case store.PlanGrant:
		return x.executeGrant(ctx, card, plan, decision)
	case store.PlanExternal:
		return x.executeExternal(ctx, card, plan, decision)
	case store.PlanExternalEdit:
		return x.executeExternalEdit(ctx, card, plan, decision)
	}
	return failureOf(card.ID, fmt.Errorf("the plan is of the unknown kind %q; upgrade Kazma, or reject the card", plan.Kind))
}

// lock waits until no other process changes the workspace, then recovers any apply that was left half done.
func (q *Queue) lock(ctx context.Context) (unlock func(), err error) {
	unlock, err = q.space.Lock()
	if err != nil {
		return nil, err
	}
	if err := q.recoverApplies(ctx); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// locked runs work with the workspace's lock held.
func (x *executor) locked(ctx context.Context, work func(*workspace.Guard) Result) Result {
	unlock, err := x.lock(ctx)
	if err != nil {
		return Failure(err)
	}
	defer unlock()
	guard, err := x.tree.Guard(ctx)
	if err != nil {
		return Failure(err)
	}
	defer guard.Close()
	return work(guard)
}
