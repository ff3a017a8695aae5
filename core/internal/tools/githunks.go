package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/approval"
	"kazma/core/patch"
	"kazma/gitread"
)

// shownChange is a file's difference in git, and the part of it that the user has pointed at.
type shownChange struct {
	change changeset.Change
	diff   changeset.Diff
	ref    changeset.HunkRef
}

// findShown finds a hunk in the staged or the unstaged difference as it is now.
func (g *gitCall) findShown(ctx context.Context, ref changeset.HunkRef, staged bool) (shownChange, error) {
	at := slices.IndexFunc(g.status.Entries, func(e gitread.Entry) bool {
		return e.Path == ref.Path && (staged && e.Staged != 0 || !staged && isUnstaged(e))
	})
	if at < 0 {
		return shownChange{}, errNoChange
	}
	entry := g.status.Entries[at]
	changes, err := g.Entry(ctx, entry, staged)
	if err != nil {
		return shownChange{}, err
	}
	diffs := changes.Describe()
	changeset.SetRevisions(diffs)
	diff, ref, err := changeset.Find(diffs, ref)
	if err != nil {
		return shownChange{}, fmt.Errorf("%w; look at the difference again", err)
	}
	return shownChange{change: changes[diff.Index], diff: diff, ref: ref}, nil
}

// StageHunk moves a hunk into the index for the user, or with unstage takes a staged one out.
func (r *Registry) StageHunk(ctx context.Context, ref changeset.HunkRef, unstage bool) approval.Result {
	return r.perform(ctx, "git_stage", func(c *call) (approval.Plan, error) {
		g, err := c.git(ctx)
		if err != nil {
			return approval.Plan{}, err
		}
		shown, err := g.findShown(ctx, ref, unstage)
		if err != nil {
			return approval.Plan{}, err
		}
		if shown.ref.Number == 0 || shown.diff.Count == 1 {
			return g.stage(ctx, stageArgs{Paths: []string{ref.Path}, Unstage: unstage})
		}
		return g.stageHunk(ctx, shown, unstage)
	})
}

func (g *gitCall) stageHunk(ctx context.Context, shown shownChange, unstage bool) (approval.Plan, error) {
	path := shown.ref.Path
	verb := "Stage"
	indexed := shown.change.Before
	result := shown.change.Apply
	if unstage {
		verb = "Unstage"
		indexed = shown.change.After
		result = shown.change.Revert
	} else if err := refuseFiltered(ctx, g.Repo, path, "stage the whole file"); err != nil {
		return approval.Plan{}, err
	}
	entry, err := g.indexEntry(ctx, path, indexed.Content())
	if err != nil {
		return approval.Plan{}, err
	}
	content := result(shown.ref.Selection()).Content()
	summary := verb + " the hunk at " + shown.diff.Place(shown.diff.First+shown.ref.Number-1)
	return g.plan(ctx, summary, approval.Command{Stdin: content, Steps: [][]string{
		{"hash-object", "-w", "--stdin", "--no-filters"},
		{"update-index", "--cacheinfo", fmt.Sprintf("%o,%s,%s", entry.Mode, gitread.BlobID(content, len(entry.ID)), g.Repo.Prefix()+path)},
	}})
}

// refuseFiltered refuses a file that git stores through a filter. Working on its raw form would put an
// LFS pointer or encrypted text into the work tree, or unencrypted text into the index.
func refuseFiltered(ctx context.Context, repo *gitread.Repo, path, remedy string) error {
	filtered, err := repo.Filtered(ctx, path)
	if filtered {
		return fmt.Errorf("git stores %s through a filter, such as Git LFS, and what was shown is the raw difference; %s", path, remedy)
	}
	return err
}

// indexEntry returns a path's entry, if the index still holds what was shown.
func (g *gitCall) indexEntry(ctx context.Context, path string, shown []byte) (gitread.IndexEntry, error) {
	entries, err := g.Repo.IndexEntries(ctx)
	if err != nil {
		return gitread.IndexEntry{}, err
	}
	at := slices.IndexFunc(entries, func(e gitread.IndexEntry) bool { return e.Path == path })
	if at < 0 || entries[at].ID != gitread.BlobID(shown, len(entries[at].ID)) {
		return gitread.IndexEntry{}, errors.New("the index no longer holds the " + path + " that was shown; look at the difference again, or stage the whole file")
	}
	return entries[at], nil
}

// Discard takes back an unstaged hunk or file for the user. It can be undone like any change.
func (r *Registry) Discard(ctx context.Context, ref changeset.HunkRef) approval.Result {
	return r.perform(ctx, "git_discard", func(c *call) (approval.Plan, error) {
		g, err := c.git(ctx)
		if err != nil {
			return approval.Plan{}, err
		}
		if slices.ContainsFunc(g.status.Entries, func(e gitread.Entry) bool { return e.Path == ref.Path && (e.Submodule || e.Conflicted) }) {
			return approval.Plan{}, errors.New(ref.Path + " is a submodule or has a merge conflict, so it has no one version to go back to; edit it, or use git")
		}
		shown, err := g.findShown(ctx, ref, false)
		if err != nil {
			return approval.Plan{}, err
		}
		change := shown.change
		change.Before, err = g.restorable(ctx, change)
		if err != nil {
			return approval.Plan{}, err
		}
		d := c.draft()
		p, err := d.entry(ref.Path)
		if err == nil {
			err = d.discard(p, change, shown.ref.Selection())
		}
		if err != nil {
			return approval.Plan{}, err
		}
		plan, err := d.plan()
		plan.Summary = "Discard changes to " + ref.Path
		return plan, err
	})
}

// restorable returns the version that a discard goes back to.
func (g *gitCall) restorable(ctx context.Context, change changeset.Change) (*changeset.File, error) {
	if !change.Before.IsRegular() {
		return change.Before, nil
	}
	const remedy = "discard it with git restore"
	if err := refuseFiltered(ctx, g.Repo, change.Path, remedy); err != nil {
		return nil, err
	}
	if _, err := g.indexEntry(ctx, change.Path, change.Before.Data); err != nil {
		return nil, fmt.Errorf("the staged version of %s could not be read whole, as when it is past limits.file_bytes; %s", change.Path, remedy)
	}
	if change.After.IsRegular() {
		return change.Before, nil
	}
	data, err := g.Repo.CheckedOut(ctx, change.Path)
	return &changeset.File{Mode: change.Before.Mode, Data: data}, err
}

func (d *draft) discard(p *draftFile, change changeset.Change, part changeset.Selection) error {
	if !change.Before.IsRegular() || !change.After.IsRegular() {
		p.after = change.Before
		return nil
	}
	// The file on disk may have other line endings than git would store.
	data, err := patch.Merge(change.After.Data, p.after.Data, change.Revert(part).Data)
	d.set(p, data)
	if part == nil && change.Before.Mode != change.After.Mode {
		p.after.Mode = d.mode(p.after.Mode, patch.File{NewMode: uint32(change.Before.Mode)})
	}
	return err
}
