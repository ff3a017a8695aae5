package tui

import (
	"slices"

	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// palette offers the global actions, those of the focused pane, then those of the other panes.
func (r *root) palette() {
	r.closeDialogs()
	active, _ := r.active()
	inReview := len(r.overlays) > 0
	var own, global, others []pane.Item
	for _, section := range r.env.Keys.Sections() {
		group, prefix := &others, section.Title+": "
		switch {
		case section.Scope == keymap.Global:
			group = &global
			prefix = ""
		case section.Scope == r.focused.scope && r.focused != r.middle && !inReview,
			(r.preview != nil || inReview) && slices.Contains(active.Scopes(), section.Scope):
			group = &own
		case r.slotOf(section.Scope) == nil:
			continue
		}
		for _, b := range section.Bindings {
			*group = append(*group, pane.Item{Label: prefix + b.Help, Detail: r.env.Keys.Key(b.Action), Keywords: string(b.Action), Do: func() { r.Perform(b.Action) }})
		}
	}
	r.env.Pick("Commands", "What do you want to do?", slices.Concat(global, own, others), nil)
}
