package tui

import (
	"slices"

	"kazma/core/ide"
	"kazma/tui/gitlog"
	"kazma/tui/history"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/viewer"
	"kazma/tui/keymap"
)

// active returns the pane or overlay that takes the keys, and where it is.
func (r *root) active() (pane.Pane, rect) {
	if n := len(r.overlays); n > 0 {
		return r.overlays[n-1].Overlay, r.overlays[n-1].rect
	}
	if viewer := r.focusedViewer(); viewer != nil && viewer.Typing() {
		return viewer, r.middle.rect
	}
	return r.focused.Pane, r.focused.rect
}

func (r *root) slotOf(scope keymap.Scope) *slot {
	if i := slices.IndexFunc(r.slots, func(s *slot) bool { return s.scope == scope }); i >= 0 {
		return r.slots[i]
	}
	return nil
}

// Focus implements pane.Root.
func (r *root) Focus(scope keymap.Scope) {
	r.closeOverlays()
	s := r.slotOf(scope)
	if s == r.focused {
		return
	}
	if r.focused != nil {
		r.focused.SetFocused(false)
	}
	r.focused = s
	r.zoomed = false
	r.Reveal(scope)
	s.SetFocused(true)
}

// Reveal implements pane.Root.
func (r *root) Reveal(scope keymap.Scope) {
	s := r.slotOf(scope)
	s.hidden = false
	r.zoomed = r.zoomed && s == r.focused
	r.reveals++
	s.revealed = r.reveals
}

// Zoom implements pane.Root.
func (r *root) Zoom() { r.zoomed = true }

// ShowCard implements pane.Root.
func (r *root) ShowCard(id ide.ID) {
	r.queue.Select(id, func(found bool) {
		if found {
			r.Focus(keymap.Approvals)
		} else {
			r.Push(history.New(r.env, id))
		}
	})
}

// Push implements pane.Root.
func (r *root) Push(o pane.Overlay) {
	r.overlays = append(r.overlays, &overlaySlot{Overlay: o})
	o.SetFocused(true)
}

// Close implements pane.Root.
func (r *root) Close(o pane.Overlay) {
	r.overlays = slices.DeleteFunc(r.overlays, func(f *overlaySlot) bool { return f.Overlay == o })
	o.SetFocused(false)
}

// dismissOverlay closes the top overlay, whatever is selected or searched for in it.
func (r *root) dismissOverlay() {
	if len(r.overlays) == 0 {
		return
	}
	top := r.overlays[len(r.overlays)-1].Overlay
	if review, ok := top.(*viewer.Review); ok {
		review.Dismiss()
		return
	}
	r.Close(top)
}

func (r *root) closeOverlays() {
	for len(r.overlays) > 0 {
		r.Close(r.overlays[0].Overlay)
	}
}

// closeDialogs closes the overlays, down to a review or a log.
func (r *root) closeDialogs() {
	for len(r.overlays) > 0 {
		switch top := r.overlays[len(r.overlays)-1].Overlay; top.(type) {
		case *viewer.Review, *gitlog.Log:
			return
		default:
			r.Close(top)
		}
	}
}

// focusedViewer returns the viewer in which the focused pane shows its selection, or nil.
func (r *root) focusedViewer() *viewer.Model {
	if owner, ok := r.focused.Pane.(interface{ Viewer() *viewer.Model }); ok {
		return owner.Viewer()
	}
	return nil
}
