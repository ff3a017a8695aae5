package approval

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"kazma/core/checkpoint"
	"kazma/core/patch"
	"kazma/core/store"
)

var errNoneChosen = errors.New("no hunk is chosen; choose at least one, or reject the card")

// report is what the proposer is told of a change: a first line, then details.
type report struct {
	lead    string
	details []string
}

// choose returns the part of a card's changes that a decision takes. A move or
// a change of mode goes with any hunk of its file.
func choose(changes []store.Change, decision Decision) ([]store.Change, report, error) {
	diffs := checkpoint.Describe(changes)
	total := 0
	for _, d := range diffs {
		total += d.Count
	}
	wanted := map[int]bool{}
	for _, number := range decision.Hunks {
		if number < 1 || number > total {
			return nil, report{}, fmt.Errorf("there is no hunk %d: the card's hunks are 1 to %d", number, total)
		}
		wanted[number] = true
	}
	for name := range decision.Edits {
		if !slices.ContainsFunc(diffs, func(d checkpoint.Diff) bool { return d.Path == name && d.Editable }) {
			return nil, report{}, fmt.Errorf("the card proposes no text for %s, so it cannot be edited", name)
		}
	}

	incidental := checkpoint.Incidental(changes)
	chosen := slices.DeleteFunc(slices.Clone(changes), func(c store.Change) bool { return !incidental(c) })
	var told report
	var dropped []string
	taken := 0
	for _, d := range diffs {
		c, kept := changes[d.Index], 0
		keep := func(i int) bool { return decision.Hunks == nil || wanted[d.First+i] }
		for i := range d.Count {
			if keep(i) {
				kept++
			} else {
				dropped = append(dropped, fmt.Sprintf("hunk %d (%s)", d.First+i, d.Place(d.First+i)))
			}
		}
		content := d.After
		if kept < d.Count {
			content = patch.Select(d.Before, d.After, keep)
		}
		if edited, ok := decision.Edits[d.Path]; ok && d.Editable && !bytes.Equal(edited, content) {
			told.details = append(told.details, fmt.Sprintf("The user edited %s before accepting. From the proposal to what was applied:\n%s",
				d.Path, strings.TrimSuffix(patch.Unified(patch.Diff(content, edited)), "\n")))
			content = edited
		} else if kept == 0 {
			continue
		}
		if c.After != nil {
			c.After = &store.File{Mode: c.After.Mode, Data: content}
		}
		chosen, taken = append(chosen, c), taken+max(kept, 1)
	}
	if taken == 0 {
		return nil, report{}, errNoneChosen
	}
	told.lead = fmt.Sprintf("Applied %d of %s", taken, english.Plural(total, "hunk", ""))
	if len(dropped) > 0 {
		told.details = slices.Insert(told.details, 0, "The user dropped "+strings.Join(dropped, ", ")+".")
	}
	return chosen, told, nil
}
