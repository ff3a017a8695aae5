package changeset

import (
	"fmt"
	"strings"

	"kazma/core/patch"
)

// CarryChoices returns the choices that were made in some diffs, as they apply to a later version of the same card. A
// hunk keeps its choices if its lines are the same, and a file that was left out as a whole stays so. An
// edit is merged with what has changed in its file. If the two conflict, the edit stays as it is.
func CarryChoices(earlier, later []Diff) Choices {
	choices := Choices{Lines: map[int][]int{}, Edits: map[string][]byte{}}
	byPath := map[string]Diff{}
	for _, d := range earlier {
		if d.Edit != nil || len(d.Dropped)+len(d.DroppedLines) > 0 {
			byPath[d.Path] = d
		}
	}
	for _, d := range later {
		if old, found := byPath[d.Path]; found {
			choices.carryHunks(old, d)
		}
	}
	for _, d := range WithChoices(later, choices) {
		old := byPath[d.Path]
		if old.Edit == nil {
			continue
		}
		merged, err := patch.Merge(old.Chosen(), old.Edit.After, d.Chosen())
		if err != nil {
			merged = old.Edit.After
		}
		choices.Edits[d.Path] = merged
	}
	return choices
}

func (c *Choices) carryHunks(old, d Diff) {
	if old.LeftOut() {
		c.Dropped = append(c.Dropped, d.Numbers()...)
		return
	}
	oldNumbers := map[string][]int{}
	for i, hunk := range old.Hunks {
		oldNumbers[hunkBody(hunk)] = append(oldNumbers[hunkBody(hunk)], old.First+i)
	}
	for i, hunk := range d.Hunks {
		same := oldNumbers[hunkBody(hunk)]
		if len(same) == 0 {
			continue
		}
		oldNumbers[hunkBody(hunk)] = same[1:]
		if old.IsDropped(same[0]) {
			c.Dropped = append(c.Dropped, d.First+i)
		} else if lines := old.DroppedLines[same[0]]; len(lines) > 0 {
			c.Lines[d.First+i] = lines
		}
	}
}

// hunkBody returns a hunk's lines without its place.
func hunkBody(hunk patch.Hunk) string {
	_, body, _ := strings.Cut(patch.Unified([]patch.Hunk{hunk}), "\n")
	return body
}

// Version returns a hash of the paths of a set and of their states before and after.
func (s Set) Version() string {
	var all strings.Builder
	for _, c := range s {
		fmt.Fprintf(&all, "%q %q %s", c.Path, c.From, c.Version())
		if c.After != nil {
			fmt.Fprintf(&all, " %o", c.After.Mode)
		}
	}
	return digest(all.String())
}
