package edit

import (
	"strings"

	"kazma/tui/internal/rope"
)

// Selection is the text between two offsets. Head is the cursor.
type Selection struct{ Anchor, Head int }

// Range returns the selection's ends in order.
func (s Selection) Range() (from, to int) { return min(s.Anchor, s.Head), max(s.Anchor, s.Head) }

// Empty reports whether the selection is only a cursor.
func (s Selection) Empty() bool { return s.Anchor == s.Head }

// Change replaces the bytes from From up to To.
type Change struct {
	From, To int
	Text     string
}

// Map returns where an offset lies after changes, which must be sorted and must
// not overlap. An offset inside replaced text keeps its distance from the start
// of that text, or moves to the end of a replacement that is too short for that.
func Map(offset int, changes ...Change) int {
	shift := 0
	for _, c := range changes {
		if offset < c.To {
			return shift + min(offset, c.From+len(c.Text))
		}
		shift += len(c.Text) - (c.To - c.From)
	}
	return offset + shift
}

// Compact joins a long list of changes into one, because every change copies a piece of the rope.
func Compact(t *rope.Text, changes []Change) []Change {
	if len(changes) <= 64 {
		return changes
	}
	var out strings.Builder
	at := changes[0].From
	for _, c := range changes {
		out.WriteString(t.Slice(at, c.From))
		out.WriteString(c.Text)
		at = c.To
	}
	return []Change{{changes[0].From, at, out.String()}}
}

// mapped returns the selection with both ends moved by changes.
func (s Selection) mapped(changes ...Change) Selection {
	return Selection{Map(s.Anchor, changes...), Map(s.Head, changes...)}
}

func (c Change) isEmpty() bool { return c.From == c.To && c.Text == "" }
