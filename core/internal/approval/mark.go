package approval

import (
	"context"
	"errors"
	"fmt"
	"time"

	"kazma/core/changeset"
	"kazma/core/internal/baseline"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// markOwner owns the pin of the user's mark. No process holds that pin, and recovery leaves it alone.
const markOwner = "mark"

// MarkOf returns the mark of a queue's workspace.
func MarkOf(queue *Queue) Mark { return Mark{queue} }

// Mark is the state of the files that the user has marked, to review what changes after it.
type Mark struct{ queue *Queue }

// Set records the files as they are now, in place of any earlier mark.
func (m Mark) Set(ctx context.Context, by string) error {
	t, err := m.queue.executor(store.MainTree).track(ctx, "", Caller{Source: by}, func(tx *store.Tx) (string, error) {
		return markOwner, tx.Log(0, by, "marked", "the working tree")
	})
	if err == nil {
		t.tree.Guard.Close()
	}
	return err
}

// pin returns the pin of the mark, and reports whether there is one.
func (m Mark) pin(ctx context.Context) (pin store.Pin, found bool, err error) {
	pins, err := m.queue.space.Pins(ctx)
	for _, pin := range pins {
		if pin.Owner == markOwner {
			return pin, true, nil
		}
	}
	return pin, false, err
}

// IsSet reports whether a mark is set.
func (m Mark) IsSet(ctx context.Context) (bool, error) {
	_, found, err := m.pin(ctx)
	return found, err
}

// Clear removes the mark, and reports whether there was one.
func (m Mark) Clear(ctx context.Context, by string) (found bool, err error) {
	pin, found, err := m.pin(ctx)
	if !found {
		return false, err
	}
	t, err := m.queue.executor(store.MainTree).reopenPin(ctx, pin)
	if err != nil {
		return true, err
	}
	defer t.tree.Guard.Close()
	err = m.queue.space.Update(ctx, func(tx *store.Tx) error {
		return errors.Join(tx.RemovePin(markOwner), tx.Log(0, by, "cleared", "the mark"))
	})
	if err == nil {
		t.Release(ctx)
	}
	return true, err
}

// SinceMark is how the files have changed since the mark.
type SinceMark struct {
	// Marked is when the mark was set. It is zero if there is none.
	Marked  time.Time
	Changes changeset.Set
	// Notes name the changed files that cannot be shown.
	Notes []string
	// Files are for the next comparison to reuse.
	Files workspace.Remembered
}

// Since compares the files with the mark, if there is one. Known are the Files of an earlier comparison, or nil.
func (m Mark) Since(ctx context.Context, budget *changeset.Budget, known workspace.Remembered) (since SinceMark, err error) {
	pin, found, err := m.pin(ctx)
	if !found {
		return since, err
	}
	t, err := m.queue.executor(store.MainTree).reopenPin(ctx, pin)
	if err != nil {
		return since, err
	}
	defer t.tree.Guard.Close()
	since.Marked = pin.Taken
	disk := t.tree.Guard.Snapshot(budget, known)
	since.Changes, since.Notes, err = t.Since(ctx, disk, budget)
	since.Files = disk.Files()
	if errors.Is(err, baseline.ErrDamaged) {
		err = fmt.Errorf("the mark cannot be used: %w; set a new one with `kazma mark`, or remove it with `kazma mark --clear`", err)
	}
	return since, err
}
