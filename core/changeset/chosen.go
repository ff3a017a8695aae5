package changeset

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"kazma/core/patch"
)

// Numbers returns the numbers of the file's hunks.
func (d Diff) Numbers() []int {
	numbers := make([]int, d.Count)
	for i := range numbers {
		numbers[i] = d.First + i
	}
	return numbers
}

// IsDropped reports whether the user has left out the hunk with the given number.
func (d Diff) IsDropped(number int) bool {
	_, found := slices.BinarySearch(d.Dropped, number)
	return found
}

// LeftOut reports whether the user takes nothing of this file.
func (d Diff) LeftOut() bool { return d.Edit == nil && len(d.Dropped) == d.Count }

// Taken returns the numbers of the hunks that the user takes of this file. If the user dropped them
// all and then edited the file, it returns all of them, since the edit needs some number.
func (d Diff) Taken() []int {
	if d.Edit != nil && len(d.Dropped) == d.Count {
		return d.Numbers()
	}
	return slices.DeleteFunc(d.Numbers(), d.IsDropped)
}

// Chosen returns the proposed content without the dropped hunks and lines.
func (d Diff) Chosen() []byte {
	if len(d.Dropped)+len(d.DroppedLines) == 0 {
		return d.After
	}
	dropped := Selection{}
	for _, number := range d.Dropped {
		dropped[number-d.First+1] = nil
	}
	for number, lines := range d.DroppedLines {
		dropped[number-d.First+1] = lines
	}
	return dropped.revert(d.Before, d.After)
}

// Result returns the content that accepting gives the file: the user's edit, or else the chosen hunks.
func (d Diff) Result() []byte {
	if d.Edit != nil {
		return d.Edit.After
	}
	return d.Chosen()
}

// Edited returns the change with the user's own content in place of the proposed one. Its hunks have no numbers.
func (d Diff) Edited(content []byte) *Diff {
	edit := &Diff{Path: d.Path, From: d.From, Op: d.Op, Index: d.Index, Before: d.Before, After: content}
	edit.change = d.change
	edit.change.After = &File{Mode: cmp.Or(d.change.After, &File{}).Mode, Data: content}
	edit.Labels = append(slices.Clip(d.Labels), "edited by you")
	edit.setHunks(patch.Diff(d.Before, content))
	return edit
}

// HunkList words hunk numbers: "hunk 2", "hunks 1,3".
func HunkList(numbers []int) string {
	words := make([]string, len(numbers))
	for i, number := range numbers {
		words[i] = strconv.Itoa(number)
	}
	return english.PluralWord(len(numbers), "hunk", "") + " " + strings.Join(words, ",")
}
