package changeset

import (
	"errors"
	"fmt"

	"kazma/core/config"
	"kazma/core/patch"
)

// Merge returns current with the change from base to proposed made in it. All
// three exist. Contents of more than most bytes are never merged.
func Merge(base, current, proposed *File, most int64) (*File, error) {
	merged := *proposed
	if Same(base, proposed) && current.IsRegular() {
		merged = *current
	}
	merged.Mode = proposed.Mode
	if base.Mode == proposed.Mode {
		merged.Mode = current.Mode
	}
	if Same(base, current) || Same(current, proposed) {
		return &merged, nil
	}
	if !base.IsRegular() || !current.IsRegular() || !proposed.IsRegular() {
		return nil, fmt.Errorf("conflict: it has changed, and is now a %s", current.Noun())
	}
	if Same(base, proposed) {
		return &merged, nil
	}
	var texts [3][]byte
	for i, file := range []*File{base, current, proposed} {
		if file.Size() > most {
			return nil, fmt.Errorf("conflict: it has changed, and cannot be merged: %w", config.TooLarge("its size", "file_bytes", most))
		}
		loaded, err := file.InMemory()
		if err != nil {
			return nil, errors.New("conflict: it has changed, and the version to merge against was not kept")
		}
		texts[i] = loaded.Data
	}
	data, err := patch.Merge(texts[0], texts[1], texts[2])
	return &File{Mode: merged.Mode, Data: data}, err
}

// MergeStates returns current with the change from base to changed made in it.
// Any of them may be nil. Contents of more than most bytes are never merged.
func MergeStates(base, current, changed *File, most int64) (*File, error) {
	switch {
	case Identical(base, current):
		return changed, nil
	case Identical(base, changed):
		return current, nil
	case base == nil || current == nil || changed == nil:
		return nil, errors.New("conflict: one side has created or deleted the file")
	}
	return Merge(base, current, changed, most)
}

// MergeLater returns the state of a file with a later change made in it. If the two conflict, the
// later change wins, so that restoring the result does not undo that change.
func MergeLater(state *File, later Change, most int64) *File {
	merged, err := MergeStates(later.Before, state, later.After, most)
	if err != nil {
		return later.After
	}
	return merged
}
