package changeset

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"kazma/core/patch"
)

// This file deals with selections of single lines of a Diff.

// Change returns the change that the diff describes, without the user's choices.
func (d Diff) Change() Change { return d.change }

// Outcome returns the change that accepting a card makes to this file, after the user's choices.
// It means nothing for a file that is LeftOut.
func (d Diff) Outcome() Change {
	c := d.change
	switch {
	case d.Edit != nil:
		return d.Edit.change
	case len(d.Dropped)+len(d.DroppedLines) > 0:
		c.After = &File{Mode: cmp.Or(c.After, c.Before).Mode, Data: d.Chosen()}
	}
	return c
}

// Divisible reports whether single lines of the change can be chosen.
func (d Diff) Divisible() bool {
	return len(d.Hunks) > 0 && d.change.divisible() && patch.Divisible(d.Before, d.After)
}

// changedLines returns the indexes of the lines that a hunk adds or removes.
func changedLines(hunk patch.Hunk) (indexes []int) {
	for i, line := range hunk.Lines {
		if line.Kind != patch.Context {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// Resolve checks a selection against the diff, and returns it with the changed lines of each hunk listed in
// order. It returns nil, the whole change, for a selection of all of a file that is created, deleted or not Divisible.
func (d Diff) Resolve(part Selection) (Selection, error) {
	if part == nil {
		return nil, nil
	}
	resolved := Selection{}
	for number, indexes := range part {
		if number < 1 || number > d.Count {
			return nil, fmt.Errorf("%s has no hunk %d: its hunks are 1 to %d", d.Path, number, d.Count)
		}
		if len(d.Hunks) == 0 {
			return nil, nil
		}
		hunk := d.Hunks[number-1]
		if slices.ContainsFunc(indexes, func(i int) bool { return i < 0 || i >= len(hunk.Lines) }) {
			return nil, fmt.Errorf("hunk %d of %s has only %d lines", number, d.Path, len(hunk.Lines))
		}
		lines := changedLines(hunk)
		if len(indexes) > 0 {
			lines = slices.DeleteFunc(sortedSet(indexes), func(i int) bool { return hunk.Lines[i].Kind == patch.Context })
		}
		if len(lines) > 0 {
			resolved[number] = lines
		}
	}
	all := resolved.Count() == d.Added+d.Removed
	switch {
	case len(resolved) == 0:
		return nil, errors.New("no changed line is chosen; choose a line that is added or removed")
	case all && (!d.Divisible() || d.change.Before == nil || d.change.After == nil):
		return nil, nil
	case !d.Divisible():
		return nil, fmt.Errorf("the change of %s cannot be divided into lines; choose all of it", d.Path)
	}
	return resolved, nil
}

func sortedSet(lists ...[]int) []int {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// Whole returns the selection that lists every changed line of the diff.
func (d Diff) Whole() Selection {
	whole := Selection{}
	for i, hunk := range d.Hunks {
		whole[i+1] = changedLines(hunk)
	}
	return whole
}

// Count counts the lines that a selection lists.
func (s Selection) Count() (lines int) {
	for _, indexes := range s {
		lines += len(indexes)
	}
	return lines
}

// Union returns the lines that either of two selections lists.
func (s Selection) Union(other Selection) Selection {
	union := Selection{}
	maps.Copy(union, s)
	for number, indexes := range other {
		union[number] = sortedSet(s[number], indexes)
	}
	return union
}

// NumberedLine is a changed line with its number: in the old file if it is removed, and otherwise in the new one.
type NumberedLine struct {
	patch.Line
	Number int
}

// Lines returns the lines that a resolved selection lists, in order.
func (d Diff) Lines(part Selection) (lines []NumberedLine) {
	for _, number := range slices.Sorted(maps.Keys(part)) {
		hunk := d.Hunks[number-1]
		wanted := part[number]
		oldLine, newLine := hunk.OldStart, hunk.NewStart
		for i, line := range hunk.Lines {
			numbered := NumberedLine{Line: line, Number: newLine}
			if line.Kind == patch.Removed {
				numbered.Number = oldLine
			}
			if len(wanted) > 0 && wanted[0] == i {
				lines = append(lines, numbered)
				wanted = wanted[1:]
			}
			if line.Kind != patch.Added {
				oldLine++
			}
			if line.Kind != patch.Removed {
				newLine++
			}
		}
	}
	return lines
}

// Part returns a resolved selection as numbers of lines.
func (d Diff) Part(part Selection) patch.Part {
	numbers := patch.Part{Removed: map[int]bool{}, Added: map[int]bool{}}
	for _, line := range d.Lines(part) {
		if line.Kind == patch.Removed {
			numbers.Removed[line.Number] = true
		} else {
			numbers.Added[line.Number] = true
		}
	}
	return numbers
}

// DescribePart words a resolved selection: "2 lines at cart.go:42", or "the change of cart.go".
func (d Diff) DescribePart(part Selection) string {
	lines := d.Lines(part)
	if len(lines) == 0 {
		return "the change of " + d.Path
	}
	return fmt.Sprintf("%s at %s:%d", english.Plural(len(lines), "line", ""), d.Path, lines[0].Number)
}

// IsLineDropped reports whether the user has left a line out of a pending card, by itself or with its
// hunk. Number is the hunk's across the card, and index is into its Lines.
func (d Diff) IsLineDropped(number, index int) bool {
	_, found := slices.BinarySearch(d.DroppedLines[number], index)
	return found || d.IsDropped(number)
}

// ChosenHunk returns a hunk without the single lines that the user has left out: a line that is not
// added is missing, and one that is not removed is context. Number is the hunk's across the card.
func (d Diff) ChosenHunk(number int) patch.Hunk {
	hunk := d.Hunks[number-d.First]
	if len(d.DroppedLines[number]) == 0 {
		return hunk
	}
	return hunk.Select(func(index int) bool { return !d.IsLineDropped(number, index) })
}

// DroppedLinesText lists the single lines that are left out of a hunk, one on each line, with their numbers.
func (d Diff) DroppedLinesText(number int) string {
	var text strings.Builder
	for _, line := range d.Lines(Selection{number - d.First + 1: d.DroppedLines[number]}) {
		fmt.Fprintf(&text, "%d: %c%s\n", line.Number, line.Kind, strings.TrimRight(line.Text, "\r\n"))
	}
	return text.String()
}

// chooseLines leaves the selected lines of files out of a card, or with drop false puts them back.
func chooseLines(diffs []Diff, parts map[string]Selection, drop bool, choices *Choices) error {
	dropped := map[int]bool{}
	for _, number := range choices.Dropped {
		dropped[number] = true
	}
	for name, part := range parts {
		d, _, err := Find(diffs, HunkRef{Path: name})
		if err != nil {
			return err
		}
		if d.Edit != nil {
			return errEdited(name)
		}
		part, err = d.Resolve(part)
		if err != nil {
			return err
		}
		for i, number := range d.Numbers() {
			if part == nil {
				dropped[number] = drop
				delete(choices.Lines, number)
			} else if chosen := part[i+1]; len(chosen) > 0 {
				dropped[number], choices.Lines[number] = toggleLines(d.Hunks[i], dropped[number], choices.Lines[number], chosen, drop)
			}
		}
	}
	maps.DeleteFunc(dropped, func(_ int, isDropped bool) bool { return !isDropped })
	choices.Dropped = slices.Sorted(maps.Keys(dropped))
	return nil
}

// toggleLines returns what is left out of a hunk after a choice of its lines: all of it, or some lines.
func toggleLines(hunk patch.Hunk, whole bool, lines, chosen []int, drop bool) (bool, []int) {
	all := changedLines(hunk)
	if whole {
		lines = all
	}
	if drop {
		lines = sortedSet(lines, chosen)
	} else {
		lines = slices.DeleteFunc(slices.Clone(lines), func(index int) bool {
			_, found := slices.BinarySearch(chosen, index)
			return found
		})
	}
	if len(lines) == len(all) {
		return true, nil
	}
	return false, lines
}
