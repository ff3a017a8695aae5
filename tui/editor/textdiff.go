package editor

import (
	"kazma/core/patch"
	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/rope"
)

// maxDiff is the size of the largest text that is compared line by line.
const maxDiff = 4 << 20

// changesBetween returns small changes that turn one text into another, so that the cursor and view keep their place.
func changesBetween(from, to *rope.Text) []edit.Change {
	if max(from.Len(), to.Len()) <= maxDiff {
		var changes []edit.Change
		size := from.Len()
		// An empty first line is added to both texts, so that Diff does not take their first bytes for a byte order mark.
		for _, r := range patch.DifferingLines(from.Replace(0, 0, "\n").Bytes(), to.Replace(0, 0, "\n").Bytes()) {
			c := edit.Change{From: from.LineStart(r.OldFrom - 1), To: from.LineStart(r.OldTo - 1), Text: to.Slice(to.LineStart(r.NewFrom-1), to.LineStart(r.NewTo-1))}
			changes = append(changes, c)
			size += len(c.Text) - (c.To - c.From)
		}
		if len(changes) > 0 && size == to.Len() {
			return changes
		}
	}
	const step = 1 << 10
	head := 0
	tail := 0
	limit := min(from.Len(), to.Len())
	for head+step <= limit && from.Slice(head, head+step) == to.Slice(head, head+step) {
		head += step
	}
	ending := func(t *rope.Text) string { return t.Slice(t.Len()-tail-step, t.Len()-tail) }
	for head+tail+step <= limit && ending(from) == ending(to) {
		tail += step
	}
	return []edit.Change{{From: head, To: from.Len() - tail, Text: to.Slice(head, to.Len()-tail)}}
}
