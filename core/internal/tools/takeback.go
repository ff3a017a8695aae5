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
	"kazma/core/internal/gitdiff"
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
	// StoredForm says that its files are at least in the form in which git would store them, as in what is new since a file was seen.
	StoredForm bool
	// Turn is the turn whose change it is, or 0.
	Turn store.ID
}

func (s Shown) inStoredForm() bool { return s.FromGit || s.StoredForm }

// TakeBack reverses a part of a change in the file as it is now, for the user. It can be undone like any change.
func (r *Registry) TakeBack(ctx context.Context, shown Shown) approval.Result {
	return r.perform(ctx, store.TakeBackTool, func(c *call) (approval.Plan, error) {
		part, err := shown.Diff.Resolve(shown.Part)
		if err != nil {
			return approval.Plan{}, err
		}
		change := shown.Diff.Change()
		if err := checkRestorable(change); err != nil {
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
func checkRestorable(change changeset.Change) error {
	if change.Before.IsSubmodule() || change.After.IsSubmodule() {
		return errors.New(change.Path + " is a submodule; take its change back with git")
	}
	for _, file := range []*changeset.File{change.Before, change.After} {
		if file.IsBlob() && file.Blob.Open == nil {
			return fmt.Errorf("%s is too large to be taken back in a review; use git, or undo the card that changed it", change.Path)
		}
	}
	return nil
}

// reversal returns the change that takes back some lines. The queue merges it into the file as it is now.
func (c *call) reversal(shown Shown, record store.TakenBack) (changeset.Change, error) {
	change := shown.Diff.Change()
	reversal := changeset.Change{Path: change.Path, Before: change.After, After: change.Before}
	if change.From == "" {
		reversal = c.queue.FollowMove(c.ctx, c.guard, reversal)
	}
	target, err := c.guard.Exact(reversal.Path, workspace.Write)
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
	if !shown.inStoredForm() || !change.Before.IsRegular() && record.Lines == nil {
		return reversal, nil
	}
	return c.inWorkTreeForm(reversal, current, record.Lines == nil)
}

// inWorkTreeForm converts a change between files as git stores them into one between files of
// the work tree. Current is the file on disk, and whole says that all of the file's change is reversed.
func (c *call) inWorkTreeForm(change changeset.Change, current *changeset.File, whole bool) (changeset.Change, error) {
	const remedy = "take it back with git restore"
	repo, err := c.tree.Repo()
	if err != nil {
		return change, err
	}
	converter, err := gitdiff.Reader{Repo: repo, Guard: c.guard}.Converter(c.ctx, change.Path)
	switch {
	case err != nil:
		return change, err
	case converter.LFS() && !whole:
		return change, converter.RefuseFiltered("take back the whole file")
	case current == nil && change.Before == nil && change.After.IsRegular() && converter.Filter == "":
		change.After, err = converter.CheckedOut(c.ctx, change.After)
		return change, err
	case gitdiff.IsPointerTo(change.Before, current):
		change.Before = &changeset.File{Mode: change.Before.Mode, Data: current.Data, Blob: current.Blob}
	case converter.LFS() && changeset.Same(change.Before, current): // the pointer itself is checked out, or the file is empty
	default:
		change.Before, err = converter.InWorkTree(c.ctx, change.Before, remedy)
		if err != nil {
			return change, err
		}
	}
	change.After, err = converter.InWorkTree(c.ctx, change.After, remedy)
	return change, err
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
