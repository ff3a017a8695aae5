package tui

import (
	tea "charm.land/bubbletea/v2"

	"kazma/tui/internal/pane"
)

// pointer is the drag under way, if there is one.
type pointer struct{ drag func(tea.MouseMsg) }

func (r *root) mouse(msg tea.MouseMsg) {
	at := msg.Mouse()
	_, click := msg.(tea.MouseClickMsg)
	if _, wheel := msg.(tea.MouseWheelMsg); !click && !wheel {
		if r.drag != nil {
			r.drag(msg)
		}
		return
	}
	if click {
		r.drag = nil
		r.notice.dismiss()
	}
	if n := len(r.overlays); n > 0 {
		if top := r.overlays[n-1]; top.contains(at.X, at.Y) {
			if click && top.Overlay == pane.Overlay(r.review) {
				r.drag = func(msg tea.MouseMsg) { top.Update(top.relative(msg)) }
			}
			top.Update(top.relative(msg))
		} else if click && top.Overlay != pane.Overlay(r.review) {
			r.Close(top.Overlay)
		}
		return
	}
	for _, s := range r.slots {
		if s.contains(at.X, at.Y) {
			r.pointAt(s, msg, click)
		}
	}
}

func (r *root) pointAt(s *slot, msg tea.MouseMsg, click bool) {
	at := msg.Mouse()
	switch {
	case click && (s.place == left && at.X == s.x+s.w-1 || s.place == right && at.X == s.x || s.place == bottom && at.Y == s.y):
		from, grown := at, r.sizeAdjustment[s.place]
		r.drag = func(msg tea.MouseMsg) {
			to := msg.Mouse()
			r.sizeAdjustment[s.place] = grown + map[place]int{left: to.X - from.X, right: from.X - to.X, bottom: from.Y - to.Y}[s.place]
		}
	case s == r.middle && r.preview != nil:
		shown := r.preview
		if click {
			r.drag = func(msg tea.MouseMsg) { shown.Update(s.relative(msg)) }
		}
		shown.Update(s.relative(msg))
	default:
		if click {
			r.Focus(s.scope)
			r.drag = func(msg tea.MouseMsg) { s.Update(s.relative(msg)) }
		}
		s.Update(s.relative(msg))
	}
}

// relative counts a mouse event's position from the top left cell inside a frame.
func (b rect) relative(msg tea.MouseMsg) tea.Msg { return pane.Shift(msg, b.x+1, b.y+1) }
