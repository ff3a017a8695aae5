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
	_, saved, err := q.loadCheckpoint(ctx, id)
	if err != nil {
		return nil, err
	}
	guard, err := q.ws.Guard(ctx)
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

// Part says what to restore of a checkpoint: all of it, one file, or one hunk of that file as Review numbers it.
type Part struct {
	File string
	Hunk int
	// Revision, if set, is one that Review gave: its own, the file's or the hunk's. The restore is refused
	// if what that names has changed. A hunk is found by its own revision, whatever its number has become.
	Revision string
}

// Restore puts back a part of what a checkpoint saved.
func (q *Queue) Restore(ctx context.Context, id store.ID, part Part) Result {
	return q.locked(ctx, func(guard *workspace.Guard) Result {
		guard.AllowGitFolders()
		plan, err := q.planRestore(ctx, guard, id, part)
		if err != nil {
			return Failure(err)
		}
		return q.change(ctx, guard, newCard(store.Reversal, Origin{Tool: store.RestoreTool, Source: User}, plan), plan, User,
			report{lead: "Restored from checkpoint " + id.String()})
	})
}

func (q *Queue) planRestore(ctx context.Context, guard *workspace.Guard, id store.ID, part Part) (Plan, error) {
	_, saved, err := q.loadCheckpoint(ctx, id)
	if err != nil {
		return Plan{}, err
	}
	if part.File == "" {
		if part.Hunk != 0 {
			return Plan{}, errors.New("hunks are numbered in each file; name the file too")
		}
		since, err := checkpoint.Since(guard, saved.Changes, workspace.Read)
		if err == nil && part.Revision != "" && !hasRevision(review(since), part.Revision) {
			err = errReviewRevised("what differs from checkpoint " + id.String())
		}
		plan := Plan{Summary: "Restore checkpoint " + id.String(), Changes: since.Reverse(), Undoes: id}
		if err == nil && len(since) > 0 {
			plan.sideEffects, err = q.reverseSideEffects(ctx, id)
		}
		return plan, err
	}
	target, err := guard.Exact(part.File, workspace.Write)
	if err != nil {
		return Plan{}, err
	}
	held := saved.Changes.Flatten()
	if !slices.ContainsFunc(held, func(c changeset.Change) bool { return c.Path == target.Name }) {
		return Plan{}, fmt.Errorf("checkpoint %s does not hold %s; it holds %s", id, target.Name, joinNames(held.Paths()))
	}
	// Trouble with another file of the checkpoint must not stand in the way.
	held = slices.DeleteFunc(held, func(c changeset.Change) bool { return c.Path != target.Name && !c.After.IsFolder() })
	for i := range held {
		held[i].From = ""
	}
	since, err := checkpoint.Since(guard, held, workspace.Read)
	if err != nil {
		return Plan{}, err
	}
	hunk, found := findShown(guard, saved.Changes, since, target.Name, part)
	if !found {
		return Plan{}, errReviewRevised(target.Name)
	}
	plan := Plan{Summary: fmt.Sprintf("Restore %s from checkpoint %s", target.Name, id)}
	plan.Changes, err = changeset.Restore(since, target.Name, hunk)
	return plan, err
}

// findShown returns the number that a part's hunk has now, or 0 for a whole file, and
// whether the part is still as its revision says. Since holds that file's changes.
func findShown(guard *workspace.Guard, saved, since changeset.Set, name string, part Part) (hunk int, found bool) {
	if part.Revision == "" {
		return part.Hunk, true
	}
	diffs := review(since)
	at := slices.IndexFunc(diffs, func(d changeset.Diff) bool { return d.Path == name })
	if at < 0 {
		return 0, false
	}
	file := diffs[at]
	if part.Revision == file.FileRevision {
		return part.Hunk, true
	}
	if i := slices.Index(file.HunkRevisions, part.Revision); i >= 0 && part.Hunk != 0 {
		return i + 1, true
	}
	all, err := checkpoint.Since(guard, saved, workspace.Read)
	if err != nil {
		return 0, false // the review that gave the revision could read every file
	}
	return part.Hunk, slices.ContainsFunc(review(all), func(d changeset.Diff) bool {
		return d.Revision == part.Revision && d.FileRevision == file.FileRevision
	})
}

func hasRevision(diffs []changeset.Diff, revision string) bool {
	return len(diffs) > 0 && diffs[0].Revision == revision
}

func errReviewRevised(what string) error {
	return fmt.Errorf("%s %w, so nothing was restored; review the checkpoint again", what, ErrRevised)
}
