package changeset

import (
	"errors"
	"fmt"
	"slices"
)

// ErrRevised reports an action on something that has changed since it was shown.
var ErrRevised = errors.New("has changed since it was shown")

// HunkRef names a hunk as it was shown, on a card, in a checkpoint or in git.
type HunkRef struct {
	Path string `json:"file"`
	// Number counts from 1 in the file. 0 is the whole file.
	Number int `json:"hunk"`
	// Revision is a hash of the hunk or the file. If it is set, the hunk is found by it,
	// whatever its number has become, and is refused if its content has changed.
	Revision string `json:"revision"`
}

// Selection returns the part of its file that the reference names.
func (r HunkRef) Selection() Selection {
	if r.Number == 0 {
		return nil
	}
	return Selection{r.Number: nil}
}

// Ref returns the reference to one of the file's hunks, counted from 1, or with 0 to all of the file.
func (d Diff) Ref(number int) HunkRef {
	d = d.withRevisions()
	if number == 0 {
		return HunkRef{Path: d.Path, Revision: d.FileRevision}
	}
	return HunkRef{Path: d.Path, Number: number, Revision: d.HunkRevisions[number-1]}
}

func (d Diff) withRevisions() Diff {
	if d.HunkRevisions != nil {
		return d
	}
	alone := []Diff{d}
	SetRevisions(alone)
	return alone[0]
}

// Find returns the file that a reference names, and the reference with the number
// that its hunk has now. If the revision no longer matches, the error wraps ErrRevised.
func Find(diffs []Diff, ref HunkRef) (Diff, HunkRef, error) {
	for _, d := range diffs {
		if d.Path != ref.Path {
			continue
		}
		if ref.Revision != "" {
			hashed := d.withRevisions()
			at := slices.Index(hashed.HunkRevisions, ref.Revision)
			if at >= 0 && ref.Number != 0 {
				ref.Number = at + 1
			} else if ref.Revision != hashed.FileRevision {
				continue
			}
		}
		if ref.Number < 0 || ref.Number > d.Count {
			return d, ref, fmt.Errorf("%s has no hunk %d: its hunks are 1 to %d", d.Path, ref.Number, d.Count)
		}
		return d, ref, nil
	}
	if ref.Revision == "" {
		return Diff{}, ref, fmt.Errorf("%s is not among the changed files", ref.Path)
	}
	return Diff{}, ref, fmt.Errorf("%s %w", ref.Path, ErrRevised)
}
