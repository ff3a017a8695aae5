package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"

	"kazma/core/changeset"
	"kazma/core/internal/approval"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// Shown is a part of one file's change, as a review showed it.
type Shown struct {
	Diff changeset.Diff
	// Part is nil for all of the change.
	Part changeset.Selection
	// OnDisk is the file of the working tree, if the diff shows it in the form in which git would store it.
	OnDisk *changeset.File
	// FromGit says that the diff holds what git has stored.
	FromGit bool
	// Turn is the turn whose change it is, or 0.
	Turn store.ID
}

// TakeBack reverses a part of a change in the file as it is now, for the user. It can be undone like any change.
func (r *Registry) TakeBack(ctx context.Context, shown Shown) approval.Result {
	return r.perform(ctx, store.TakeBackTool, func(c *call) (approval.Plan, error) {
		part, err := shown.Diff.Resolve(shown.Part)
		if err != nil {
			return approval.Plan{}, err
		}
		change := shown.Diff.Change()
		if err := c.checkRestorable(change, shown.FromGit); err != nil {
			return approval.Plan{}, err
		}
		record := store.TakenBack{Path: change.Path, Version: change.Version(), Lines: part}
		reversal, err := c.reversal(shown, record)
		if err != nil {
			return approval.Plan{}, err
		}
		return approval.Plan{
			Kind: store.PlanChanges, Summary: "Take back " + shown.Diff.DescribePart(part),
			Changes: withEmptiedFolders(reversal), TakenBack: &record, Turn: shown.Turn,
		}, nil
	})
}

// checkRestorable refuses a change whose earlier state cannot be written to the file.
func (c *call) checkRestorable(change changeset.Change, fromGit bool) error {
	if change.Before.IsSubmodule() || change.After.IsSubmodule() {
		return errors.New(change.Path + " is a submodule; take its change back with git")
	}
	for _, file := range []*changeset.File{change.Before, change.After} {
		if file.IsBlob() && file.Blob.Open == nil {
			return fmt.Errorf("%s is too large to be taken back in a review; use git, or undo the card that changed it", change.Path)
		}
	}
	if !fromGit || !change.Before.IsRegular() {
		return nil
	}
	repo, err := c.tree.Repo()
	if err != nil {
		return err
	}
	return refuseFiltered(c.ctx, repo, change.Source(), "take it back with git restore")
}

// reversal returns the change that takes back some lines. The queue merges it into the file as it is now.
func (c *call) reversal(shown Shown, record store.TakenBack) (changeset.Change, error) {
	change := shown.Diff.Change()
	target, err := c.guard.Exact(change.Path, workspace.Write)
	if err != nil {
		return change, err
	}
	current, err := checkpoint.Current(c.guard, target, change)
	if err != nil {
		return change, err
	}
	earlier, err := c.takenBackEarlier(change, record, current)
	if err != nil {
		return change, err
	}
	reversal := changeset.Change{Path: change.Path, Before: change.After, After: change.Before}
	if earlier != nil {
		reversal.Before = change.Revert(earlier)
	}
	if record.Lines != nil {
		reversal.After = change.Revert(record.Lines.Union(earlier))
	} else if change.From != "" {
		reversal.Path, reversal.From = change.From, change.Path
	}
	// A merge allows for other line endings, but a deletion needs the very bytes of the file.
	if reversal.After == nil && shown.FromGit && (sameButForEndings(reversal.Before, current) || shown.OnDisk != nil && changeset.Same(current, shown.OnDisk)) {
		reversal.Before = current
	}
	if current == nil && shown.FromGit && reversal.After.IsRegular() && c.checkoutUsesCRLF(change) {
		reversal.After = &changeset.File{Mode: reversal.After.Mode, Data: bytes.ReplaceAll(withLF(reversal.After.Data), []byte("\n"), []byte("\r\n"))}
	}
	return reversal, nil
}

// checkoutUsesCRLF reports whether git would convert the line endings of a deleted file as it restores it.
func (c *call) checkoutUsesCRLF(change changeset.Change) bool {
	repo, err := c.tree.Repo()
	if err != nil || change.After != nil {
		return false
	}
	git, err := repo.Comparer(c.ctx)
	if err != nil {
		return false
	}
	data, err := git.CheckedOut(c.ctx, change.Path, change.Before.Data)
	return err == nil && !bytes.Equal(data, change.Before.Data) && bytes.Equal(withLF(data), withLF(change.Before.Data))
}

// takenBackEarlier returns the lines of the same change that are taken back in the file already, or nil.
// Without knowing them, a merge could not tell in which order adjacent lines go.
func (c *call) takenBackEarlier(change changeset.Change, record store.TakenBack, current *changeset.File) (changeset.Selection, error) {
	if changeset.Same(current, change.After) {
		return nil, nil
	}
	records, err := c.space.Reviews.TakenBack(c.ctx)
	var earlier changeset.Selection
	for _, other := range records {
		if other.Path == record.Path && other.Version == record.Version && other.Lines != nil {
			earlier = earlier.Union(other.Lines)
		}
	}
	if earlier == nil {
		return nil, err
	}
	// If taking those lines back again would change the file, something has put them in again since.
	again, conflict := changeset.MergeStates(change.After, current, change.Revert(earlier), c.guard.MaxBytes)
	if conflict == nil && !changeset.Same(again, current) {
		return nil, nil
	}
	return earlier, nil
}

func sameButForEndings(a, b *changeset.File) bool {
	return a.IsRegular() && b.IsRegular() && !a.IsBlob() && !b.IsBlob() && bytes.Equal(withLF(a.Data), withLF(b.Data))
}

func withLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

// withEmptiedFolders adds the removal of the folders above a file that goes. The queue keeps those that still hold something.
func withEmptiedFolders(change changeset.Change) changeset.Set {
	changes := changeset.Set{change}
	if change.After != nil && change.From == "" || !filepath.IsLocal(change.Source()) {
		return changes
	}
	for dir := path.Dir(change.Source()); dir != "."; dir = path.Dir(dir) {
		changes = append(changes, changeset.Change{Path: dir, Before: &changeset.File{Mode: fs.ModeDir}})
	}
	return changes
}
