package approval

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// Review returns what differs now between a checkpoint and the workspace.
func (q *Queue) Review(ctx context.Context, id store.ID) ([]changeset.Diff, error) {
	card, saved, err := q.loadCheckpoint(ctx, id)
	if err != nil {
		return nil, err
	}
	guard, err := q.executor(card.Tree).tree.Guard(ctx)
	if err != nil {
		return nil, err
	}
	defer guard.Close()
	guard.AllowGitFolders()
	since, err := checkpoint.Since(guard, saved.Changes, workspace.Read)
	return review(since), err
}

func review(since changeset.Set) []changeset.Diff {
	diffs := since.DescribeByFile()
	changeset.SetRevisions(diffs)
	return diffs
}

// Restore puts back a hunk or a file of a checkpoint, or all of it if the reference has no
// path. In that case its revision is the one that Review gave to the whole.
func (q *Queue) Restore(ctx context.Context, id store.ID, ref changeset.HunkRef) Result {
	card, _, err := q.load(ctx, id)
	if err != nil {
		return Failure(err)
	}
	done, err := q.useSandbox(ctx, card.Tree)
	if err != nil {
		return Failure(err)
	}
	defer done()
	x := q.executor(card.Tree)
	return x.locked(ctx, func(guard *workspace.Guard) Result {
		guard.AllowGitFolders()
		plan, err := x.planRestore(ctx, guard, id, ref)
		if err != nil {
			return Failure(err)
		}
		reversal := newCard(store.Reversal, origin{tool: store.RestoreTool, source: User}, plan)
		return x.change(ctx, guard, reversal, plan, User, report{lead: "Restored from checkpoint " + id.String()})
	})
}

func (x *executor) planRestore(ctx context.Context, guard *workspace.Guard, id store.ID, ref changeset.HunkRef) (Plan, error) {
	_, saved, err := x.loadCheckpoint(ctx, id)
	if err != nil {
		return Plan{}, err
	}
	if ref.Path == "" {
		if ref.Number != 0 {
			return Plan{}, errors.New("hunks are numbered in each file; name the file too")
		}
		since, err := checkpoint.Since(guard, saved.Changes, workspace.Read)
		if err == nil && ref.Revision != "" && !hasRevision(review(since), ref.Revision) {
			err = errReviewRevised("what differs from checkpoint " + id.String())
		}
		plan := x.changesPlan("Restore checkpoint "+id.String(), since.Reverse())
		plan.Undoes = id
		if err == nil && len(since) > 0 {
			plan.sideEffects, err = x.reverseSideEffects(ctx, id)
		}
		return plan, err
	}
	target, err := guard.Exact(ref.Path, workspace.Write)
	if err != nil {
		return Plan{}, err
	}
	held := saved.Changes.Flatten()
	if !slices.ContainsFunc(held, func(c changeset.Change) bool { return c.Path == target.Name }) {
		return Plan{}, fmt.Errorf("checkpoint %s does not hold %s; it holds %s", id, target.Name, joinNames(held.Paths()))
	}
	// The other files are left out, so that one which cannot be read does not make this restore fail.
	held = slices.DeleteFunc(held, func(c changeset.Change) bool { return c.Path != target.Name && !c.After.IsFolder() })
	for i := range held {
		held[i].From = ""
	}
	since, err := checkpoint.Since(guard, held, workspace.Read)
	if err != nil {
		return Plan{}, err
	}
	ref.Path = target.Name
	part, err := findShown(guard, saved.Changes, since, ref)
	if err != nil {
		return Plan{}, err
	}
	return x.changesPlan(fmt.Sprintf("Restore %s from checkpoint %s", target.Name, id), since.Revert(target.Name, part)), nil
}

// findShown returns the part of a file's changes that a reference names. Its revision may
// also be that of the whole review, which takes reading every file of the checkpoint.
func findShown(guard *workspace.Guard, saved, ofFile changeset.Set, ref changeset.HunkRef) (changeset.Selection, error) {
	diffs := review(ofFile)
	if ref.Revision == "" && !slices.ContainsFunc(diffs, func(d changeset.Diff) bool { return d.Path == ref.Path }) {
		return nil, nil // the file is as the checkpoint has it already
	}
	file, found, err := changeset.Find(diffs, ref)
	if errors.Is(err, changeset.ErrRevised) {
		all, _ := checkpoint.Since(guard, saved, workspace.Read) // after a failure, no revision matches
		whole := review(all)
		at := slices.IndexFunc(whole, func(d changeset.Diff) bool { return d.Path == ref.Path })
		if at >= 0 && hasRevision(whole, ref.Revision) {
			ref.Revision = whole[at].FileRevision
			file, found, err = changeset.Find(diffs, ref)
		}
	}
	switch {
	case errors.Is(err, changeset.ErrRevised):
		return nil, errReviewRevised(ref.Path)
	case err != nil:
		return nil, fmt.Errorf("%w; review the checkpoint to see them", err)
	case file.Count == 1:
		return nil, nil // a file's only hunk stands for its mode too
	}
	return found.Selection(), nil
}

func hasRevision(diffs []changeset.Diff, revision string) bool {
	return len(diffs) > 0 && diffs[0].Revision == revision
}

func errReviewRevised(what string) error {
	return fmt.Errorf("%s %w, so nothing was restored; review the checkpoint again", what, changeset.ErrRevised)
}
