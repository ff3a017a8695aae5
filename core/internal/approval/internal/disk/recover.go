package disk

import (
	"bytes"

	"kazma/core/changeset"
	"kazma/core/internal/checkpoint"
	"kazma/core/workspace"
)

// Progress says how much of an interrupted Write is on disk.
type Progress struct {
	// Begun says that some file is no longer as it was before.
	Begun bool
	// Left are the changes that would finish the write.
	Left changeset.Set
	// Edited are the paths that something else has changed since. They are left as they are.
	Edited []string
}

// Survey compares the files with the changes that an interrupted Write was making.
func Survey(guard *workspace.Guard, changes changeset.Set) (p Progress) {
	for _, c := range changes.Flatten() {
		target, err := guard.Exact(c.Path, workspace.Write)
		var now *changeset.File
		if err == nil {
			now, err = checkpoint.Current(guard, target, c)
		}
		replacing := now == nil && c.Before.IsFolder() != c.After.IsFolder()
		switch {
		case err != nil:
			p.Edited = append(p.Edited, c.Path)
		case changeset.Identical(now, c.Before):
			p.Left = append(p.Left, remainder(c, now)...)
		case changeset.Same(now, c.After) || changeset.Same(now, c.Before) || replacing || isTornWrite(now, c) || isTornWrite(now, changeset.Change{Before: c.After, After: c.Before}):
			p.Begun = true
			p.Left = append(p.Left, remainder(c, now)...)
		default:
			p.Edited = append(p.Edited, c.Path)
		}
	}
	// A later edit may build on the card's text, so its presence is a reason to finish the card.
	p.Begun = p.Begun || len(p.Edited) > 0
	fitted := checkpoint.Rebase(guard, p.Left)
	for _, conflict := range fitted.Conflicts {
		p.Edited = append(p.Edited, conflict.Path)
	}
	p.Left = fitted.Changes
	return p
}

// remainder returns the changes that take a path from its state now to where c leads.
func remainder(c changeset.Change, now *changeset.File) changeset.Set {
	changes := changeset.Transition(c.Path, now, c.After)
	for i := range changes {
		changes[i].Relinked = c.Relinked
	}
	return changes
}

// isTornWrite reports whether a file is exactly what an overwrite in place leaves
// when it stops early: some of the new bytes, then the rest of the old.
func isTornWrite(now *changeset.File, c changeset.Change) bool {
	if !now.IsRegular() || !c.Before.IsRegular() || !c.After.IsRegular() || now.IsBlob() {
		return false
	}
	before, after := c.Before.Data, c.After.Data
	written := 0
	for written < min(len(now.Data), len(after)) && now.Data[written] == after[written] {
		written++
	}
	// An interrupted write stops at the end of a block. Any other place means that someone edited the file.
	const block = 512
	if written < len(after) {
		written -= written % block
	}
	return written > 0 && bytes.Equal(now.Data[written:], before[min(written, len(before)):])
}

// PutBack restores any file that a full disk left half written in place.
func PutBack(guard *workspace.Guard, changes changeset.Set) error {
	for _, c := range changes {
		if !c.Before.IsRegular() {
			continue
		}
		now, err := Load(guard, c.Path)
		if err == nil && !changeset.Same(now, c.Before) {
			err = Write(guard, NoCard, changeset.Set{{Path: c.Path, Before: now, After: c.Before}})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
