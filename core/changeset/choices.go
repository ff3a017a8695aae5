package changeset

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Choices are what the user has made of a card so far.
type Choices struct {
	// Dropped are the numbers of the hunks that are left out.
	Dropped []int
	// Lines are the single lines that are left out of other hunks, as in Diff.DroppedLines.
	Lines map[int][]int
	// Edits replace the proposed content of files, by path.
	Edits map[string][]byte
}

// WithChoices returns a card's diffs with the given choices in place of those that they had.
func WithChoices(diffs []Diff, choices Choices) []Diff {
	dropped := map[int]bool{}
	for _, number := range choices.Dropped {
		dropped[number] = true
	}
	diffs = slices.Clone(diffs)
	for i := range diffs {
		d := &diffs[i]
		earlier := d.Edit
		d.Dropped, d.DroppedLines, d.Edit = nil, nil, nil
		for _, number := range d.Numbers() {
			if dropped[number] {
				d.Dropped = append(d.Dropped, number)
			} else if lines := choices.Lines[number]; len(lines) > 0 {
				if d.DroppedLines == nil {
					d.DroppedLines = map[int][]int{}
				}
				d.DroppedLines[number] = lines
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

// ChoicesOf returns the choices that diffs hold.
func ChoicesOf(diffs []Diff) Choices {
	choices := Choices{Lines: map[int][]int{}, Edits: map[string][]byte{}}
	for _, d := range diffs {
		choices.Dropped = append(choices.Dropped, d.Dropped...)
		maps.Copy(choices.Lines, d.DroppedLines)
		if d.Edit != nil {
			choices.Edits[d.Path] = d.Edit.After
		}
	}
	return choices
}

// Choice is one step in the user's review of a card. Its fields take effect in order.
type Choice struct {
	// Revert names the files whose edit is given up.
	Revert []string
	// Hunks, unless nil, are all of the hunks to take, by their numbers across the card. A file
	// that was edited is taken by naming all of its Taken hunks, or left out by naming none.
	Hunks []int
	// Drop leaves hunks or whole files out, and Take puts them back.
	Drop, Take []HunkRef
	// DropLines leaves lines of files out, by path, and TakeLines puts them back.
	DropLines, TakeLines map[string]Selection
	// Edits replace the proposed content of files, by path, whatever is said of their hunks.
	Edits map[string][]byte
}

// Apply returns a card's diffs with the choice made.
func (c Choice) Apply(diffs []Diff) ([]Diff, error) {
	choices := ChoicesOf(diffs)
	if len(c.Revert) > 0 {
		for _, name := range c.Revert {
			delete(choices.Edits, name)
		}
		diffs = WithChoices(diffs, choices)
	}
	for name, data := range c.Edits {
		if !slices.ContainsFunc(diffs, func(d Diff) bool { return d.Path == name && d.Editable }) {
			return nil, fmt.Errorf("the card proposes no text for %s, so it cannot be edited", name)
		}
		choices.Edits[name] = data
	}
	if c.Hunks != nil {
		if err := c.takeOnlyHunks(diffs, &choices); err != nil {
			return nil, err
		}
	}
	dropped, err := numbersOf(diffs, c.Drop)
	if err != nil {
		return nil, err
	}
	taken, err := numbersOf(diffs, c.Take)
	if err != nil {
		return nil, err
	}
	choices.Dropped = slices.AppendSeq(choices.Dropped, maps.Keys(dropped))
	choices.Dropped = slices.DeleteFunc(choices.Dropped, func(number int) bool { return taken[number] })
	maps.DeleteFunc(choices.Lines, func(number int, _ []int) bool { return taken[number] })
	if err := errors.Join(chooseLines(diffs, c.DropLines, true, &choices), chooseLines(diffs, c.TakeLines, false, &choices)); err != nil {
		return nil, err
	}
	return WithChoices(diffs, choices), nil
}

// numbersOf returns the numbers across a card of the hunks that references name.
func numbersOf(diffs []Diff, refs []HunkRef) (map[int]bool, error) {
	numbers := map[int]bool{}
	for _, ref := range refs {
		d, ref, err := Find(diffs, ref)
		if err != nil {
			return nil, err
		}
		if d.Edit != nil {
			return nil, errEdited(d.Path)
		}
		for i, number := range d.Numbers() {
			if ref.Number == 0 || ref.Number == i+1 {
				numbers[number] = true
			}
		}
	}
	return numbers, nil
}

func errEdited(name string) error {
	return fmt.Errorf("%s was edited on this card, so it goes in as a whole; drop the edit to choose among its hunks", name)
}

// takeOnlyHunks drops every hunk that c.Hunks does not name.
func (c Choice) takeOnlyHunks(diffs []Diff, choices *Choices) error {
	_, total := CountHunks(diffs)
	wanted := map[int]bool{}
	for _, number := range c.Hunks {
		if number < 1 || number > total {
			return fmt.Errorf("there is no hunk %d: the card's hunks are 1 to %d", number, total)
		}
		wanted[number] = true
	}
	choices.Dropped = nil
	for _, d := range diffs {
		dropped := slices.DeleteFunc(d.Numbers(), func(number int) bool { return wanted[number] })
		_, editedAgain := c.Edits[d.Path]
		if d.Edit != nil && !editedAgain {
			named := slices.DeleteFunc(d.Numbers(), func(number int) bool { return !wanted[number] })
			switch {
			case len(named) == 0:
				delete(choices.Edits, d.Path)
			case slices.Equal(named, d.Taken()):
				dropped = d.Dropped
			default:
				return fmt.Errorf("%s was edited on this card, so it goes in as a whole: name its %s, or none of them", d.Path, HunkList(d.Taken()))
			}
		}
		choices.Dropped = append(choices.Dropped, dropped...)
	}
	return nil
}

// CountHunks counts the hunks that are taken, and all of them. An edited file counts as at least one.
func CountHunks(diffs []Diff) (taken, total int) {
	for _, d := range diffs {
		total += d.Count
		if !d.LeftOut() {
			taken += max(d.Count-len(d.Dropped), 1)
		}
	}
	return taken, total
}

// CountLines counts the lines that are added and removed, after the user's choices.
func CountLines(diffs []Diff) (added, removed int) {
	for _, d := range diffs {
		if d.Edit != nil {
			d = *d.Edit
		}
		for i := range d.Hunks {
			if !d.IsDropped(d.First + i) {
				plus, minus := d.ChosenHunk(d.First + i).Counts()
				added = added + plus
				removed = removed + minus
			}
		}
	}
	return added, removed
}
