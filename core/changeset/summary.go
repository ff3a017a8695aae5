package changeset

import (
	"fmt"
	"slices"
	"strings"
)

// Summary names what the changes do: "Edit a.go, b.go", "Move a → b".
func (s Set) Summary() string {
	const named = 3
	incidental := s.Incidental()
	var verbs, names []string
	for _, c := range s {
		verb, name := "Edit", c.Path
		switch {
		case incidental(c):
			continue
		case c.Before == nil:
			verb = "Create"
		case c.After == nil:
			verb = "Delete"
		case c.From != "":
			verb = "Move"
			name = c.From + " → " + c.Path
		}
		verbs = append(verbs, verb)
		names = append(names, name)
	}
	verbs = slices.Compact(verbs)
	if len(verbs) == 0 {
		return "Change nothing"
	}
	if len(verbs) > 1 {
		verbs[0] = "Change"
	}
	if len(names) > named {
		return fmt.Sprintf("%s %s and %d more", verbs[0], strings.Join(names[:named-1], ", "), len(names)-named+1)
	}
	return verbs[0] + " " + strings.Join(names, ", ")
}
