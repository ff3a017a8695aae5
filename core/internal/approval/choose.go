package approval

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"kazma/core/changeset"
	"kazma/core/internal/store"
	"kazma/core/patch"
)

var errNoneChosen = errors.New("no hunk is chosen; choose at least one, or reject the card")

// report is what the proposer is told of a change: a first line, then details.
type report struct {
	lead    string
	details []string
	// taken are the card's files, with the choices that were decided on.
	taken []changeset.Diff
}

// withChoices returns a card's diffs with the given choices in place of those that they had.
func withChoices(diffs []changeset.Diff, choices store.Choices) []changeset.Diff {
	dropped := map[int]bool{}
	for _, number := range choices.Dropped {
		dropped[number] = true
	}
	diffs = slices.Clone(diffs)
	for i := range diffs {
		d := &diffs[i]
		earlier := d.Edit
		d.Dropped, d.Edit = nil, nil
		for _, number := range d.Numbers() {
			if dropped[number] {
				d.Dropped = append(d.Dropped, number)
			}
		}
		switch data, edited := choices.Edits[d.Path]; {
		case !edited || !d.Editable || bytes.Equal(data, d.Chosen()):
		case earlier != nil && bytes.Equal(data, earlier.After):
			d.Edit = earlier
		default:
			d.Edit = d.Edited(data)
		}
	}
	return diffs
}

// choicesOf returns the choices that diffs hold.
func choicesOf(diffs []changeset.Diff) store.Choices {
	choices := store.Choices{Edits: map[string][]byte{}}
	for _, d := range diffs {
		choices.Dropped = append(choices.Dropped, d.Dropped...)
		if d.Edit != nil {
			choices.Edits[d.Path] = d.Edit.After
		}
	}
	return choices
}

// revise returns a card's diffs with the hunks to take replaced, unless hunks is nil, and with more edits.
func revise(diffs []changeset.Diff, hunks []int, edits map[string][]byte) ([]changeset.Diff, error) {
	choices := choicesOf(diffs)
	for name, data := range edits {
		if !slices.ContainsFunc(diffs, func(d changeset.Diff) bool { return d.Path == name && d.Editable }) {
			return nil, fmt.Errorf("the card proposes no text for %s, so it cannot be edited", name)
		}
		choices.Edits[name] = data
	}
	if hunks == nil {
		return withChoices(diffs, choices), nil
	}
	total := 0
	for _, d := range diffs {
		total += d.Count
	}
	wanted := map[int]bool{}
	for _, number := range hunks {
		if number < 1 || number > total {
			return nil, fmt.Errorf("there is no hunk %d: the card's hunks are 1 to %d", number, total)
		}
		wanted[number] = true
	}
	choices.Dropped = nil
	for _, d := range diffs {
		dropped := slices.DeleteFunc(d.Numbers(), func(number int) bool { return wanted[number] })
		if _, replaced := edits[d.Path]; d.Edit != nil && !replaced {
			named := slices.DeleteFunc(d.Numbers(), func(number int) bool { return !wanted[number] })
			switch {
			case len(named) == 0:
				delete(choices.Edits, d.Path)
			case slices.Equal(named, d.Taken()):
				dropped = d.Dropped
			default:
				return nil, fmt.Errorf("%s was edited on this card, so it goes in as a whole: name its %s, or none of them", d.Path, changeset.HunkList(d.Taken()))
			}
		}
		choices.Dropped = append(choices.Dropped, dropped...)
	}
	return withChoices(diffs, choices), nil
}

// choose returns the part of a card's changes that a decision takes, given the
// diffs that hold its stored choices. A move or a change of mode goes with any hunk of its file.
func choose(changes changeset.Set, diffs []changeset.Diff, decision Decision) (changeset.Set, report, error) {
	diffs, err := revise(diffs, decision.Hunks, decision.Edits)
	if err != nil {
		return nil, report{}, err
	}
	incidental := changes.Incidental()
	chosen := slices.DeleteFunc(slices.Clone(changes), func(c changeset.Change) bool { return !incidental(c) })
	told := report{taken: diffs}
	var dropped []string
	for _, d := range diffs {
		for _, number := range d.Dropped {
			dropped = append(dropped, fmt.Sprintf("hunk %d (%s)", number, d.Place(number)))
		}
		if d.LeftOut() {
			continue
		}
		if d.Edit != nil {
			told.details = append(told.details, fmt.Sprintf("The user edited %s before accepting. From the proposal to what was applied:\n%s",
				d.Path, strings.TrimSuffix(patch.Unified(patch.Diff(d.Chosen(), d.Edit.After)), "\n")))
		}
		c := changes[d.Index]
		if c.After != nil {
			c.After = &changeset.File{Mode: c.After.Mode, Data: d.Result()}
		}
		chosen = append(chosen, c)
	}
	taken, total := countHunks(diffs)
	if taken == 0 {
		return nil, report{}, errNoneChosen
	}
	told.lead = fmt.Sprintf("Applied %d of %s", taken, english.Plural(total, "hunk", ""))
	if len(dropped) > 0 {
		told.details = slices.Insert(told.details, 0, "The user dropped "+strings.Join(dropped, ", ")+".")
	}
	return chosen, told, nil
}

// countHunks counts the hunks that are taken, and all of them. An edited file counts as at least one.
func countHunks(diffs []changeset.Diff) (taken, total int) {
	for _, d := range diffs {
		total += d.Count
		if !d.LeftOut() {
			taken += max(d.Count-len(d.Dropped), 1)
		}
	}
	return taken, total
}

// countLines counts the lines that are added and removed, after the user's choices.
func countLines(diffs []changeset.Diff) (added, removed int) {
	for _, d := range diffs {
		if d.Edit != nil {
			d = *d.Edit
		}
		for i, hunk := range d.Hunks {
			if !d.IsDropped(d.First + i) {
				plus, minus := hunk.Counts()
				added = added + plus
				removed = removed + minus
			}
		}
	}
	return added, removed
}
