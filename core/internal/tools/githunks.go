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
	} else if err := g.refuseFiltered(ctx, path); err != nil {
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

// refuseFiltered refuses to stage a part of a file that git stores through a filter.
func (g *gitCall) refuseFiltered(ctx context.Context, path string) error {
	converter, err := g.Converter(ctx, path)
	if err != nil {
		return err
	}
	return converter.RefuseFiltered("stage the whole file")
}

// indexEntry returns a path's entry, if the index still holds what was shown.
func (g *gitCall) indexEntry(ctx context.Context, path string, shown []byte) (gitread.IndexEntry, error) {
	entries, err := g.Repo.IndexEntriesOf(ctx, path)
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
		d := c.draft()
		file, err := d.entry(ref.Path)
		if err == nil {
			err = g.discard(ctx, d, file, shown)
		}
		if err != nil {
			return approval.Plan{}, err
		}
		plan, err := d.plan()
		plan.Summary = "Discard changes to " + ref.Path
		return plan, err
	})
}

// discard gives a file of a draft the content that it has without the shown part of its unstaged change.
func (g *gitCall) discard(ctx context.Context, d *draft, file *draftFile, shown shownChange) error {
	const remedy = "discard it with git restore"
	change, part := shown.change, shown.ref.Selection()
	if !change.Before.IsRegular() {
		file.after = change.Before
		return nil
	}
	if _, err := g.indexEntry(ctx, change.Path, change.Before.Data); err != nil {
		return fmt.Errorf("the staged version of %s could not be read whole, as when it is past limits.file_bytes; %s", change.Path, remedy)
	}
	converter, err := g.Converter(ctx, change.Path)
	if err != nil {
		return err
	}
	if !change.After.IsRegular() && converter.Filter == "" {
		file.after, err = converter.CheckedOut(ctx, change.Before)
		return err
	}
	goal, err := converter.InWorkTree(ctx, change.Revert(part), remedy)
	if err != nil {
		return err
	}
	if !change.After.IsRegular() {
		file.after = goal
		return nil
	}
	data := goal.Data
	// The file on disk may have other line endings than git would store. Those of the lines that stay are kept.
	if converter.Conversion == (gitread.Conversion{}) || converter.Filter == "" && part != nil && shown.diff.Count > 1 {
		base, err := converter.InWorkTree(ctx, change.After, remedy)
		if err != nil {
			return err
		}
		data, err = patch.Merge(base.Data, file.after.Data, goal.Data)
		if err != nil {
			return err
		}
	}
	d.set(file, data)
	if part == nil && change.Before.Mode != change.After.Mode {
		file.after.Mode = d.mode(file.after.Mode, patch.File{NewMode: uint32(change.Before.Mode)})
	}
	return nil
}
