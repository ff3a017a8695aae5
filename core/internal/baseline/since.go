package baseline

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kazma/core/changeset"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/filestamp"
	"kazma/core/internal/parallel"
	"kazma/core/workspace"
)

// Since returns how the files have changed since the baseline, whoever changed them, sorted by path.
// It leaves out folders, git's own files and whatever git ignores. The notes name the changed files
// that cannot be shown. Contents that exceed the budget are blobs. The snapshot reads the files as they are now.
func (b *Baseline) Since(ctx context.Context, disk *workspace.Snapshot, budget *changeset.Budget) (changes changeset.Set, notes []string, err error) {
	if b.manifestErr != nil {
		return nil, nil, b.manifestErr
	}
	// The repository may be newer than the baseline, and its ignore rules count all the same.
	c := &comparison{Baseline: b, lister: b.tree.newLister(ctx, b.tree.Repo)}
	differences := c.changedFiles()
	slices.SortFunc(differences, func(a, b *difference) int { return strings.Compare(a.old.name, b.old.name) })
	errs := make([]error, len(differences))
	parallel.Each(len(differences), func(i int) {
		errs[i] = cmp.Or(ctx.Err(), c.loadWithin(differences[i], disk, budget))
	})
	for i, d := range differences {
		if errs[i] != nil {
			notes = append(notes, errs[i].Error())
		} else if !changeset.Identical(d.before, d.after) {
			changes = append(changes, changeset.Change{Path: d.old.name, Before: d.before, After: d.after})
		}
	}
	return changes, notes, ctx.Err()
}

// changedFiles returns the files and links that are new, or whose stamps have changed.
func (c *comparison) changedFiles() []*difference {
	var differences []*difference
	var added []entry
	root := c.tree.Guard.Root
	for i, now := range stampAll(root, c.entries) {
		old := &c.entries[i]
		if old.unchanged(now) || old.role == skipped || isGitFile(old.name) {
			continue
		}
		differences = append(differences, &difference{old: *old, now: now})
		if now.IsFolder() {
			added = c.findNew(added, old.name)
		}
	}
	for i, now := range stampAll(root, added) {
		differences = append(differences, &difference{old: entry{name: added[i].name}, now: now})
	}
	return slices.DeleteFunc(differences, func(d *difference) bool {
		switch {
		case isGitFile(d.old.name) || !d.old.stamp.HasContent() && !d.now.HasContent():
			return true
		case d.now.HasContent():
			return c.lister.ignored(d.old.name)
		}
		return d.old.role != required
	})
}

func isGitFile(name string) bool { return filepath.IsAbs(name) || checkpoint.InGitFolder(name) }

// loadWithin sets the states of a difference. A folder counts as a path that does not exist.
func (c *comparison) loadWithin(d *difference, disk *workspace.Snapshot, budget *changeset.Budget) (err error) {
	guard := c.tree.Guard
	if old := d.old; old.stamp.HasContent() {
		if !old.covered() {
			return fmt.Errorf("%s has changed, and its earlier version was not recorded", old.name)
		}
		d.before, err = old.content.File(c.tree.dir(), old.stamp.Mode, old.content.Size <= guard.MaxBytes && budget.Take(old.content.Size))
		if err != nil {
			return fmt.Errorf("%s: %w", old.name, err)
		}
	}
	if !d.now.HasContent() && d.now != filestamp.Unreadable {
		return nil
	}
	if !d.before.IsBlob() || d.before.Size() != d.now.Size {
		d.after, err = disk.Load(d.old.name)
		return err
	}
	// Only its hash can tell whether a large file was merely touched.
	target, err := guard.Exact(d.old.name, workspace.Read)
	if err == nil {
		d.after, err = guard.Inspect(target, 0)
	}
	return err
}
