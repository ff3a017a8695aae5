package tui

import (
	"cmp"
	"slices"

	"kazma/tui/internal/viewer"
	"kazma/tui/keymap"
)

// place is a region of the screen, in which panes stand one above the other.
//
//	left | middle | right
//	     |     bottom
//
// The panes at the bottom stand side by side.
type place int

const (
	left place = iota
	middle
	right
	bottom
	places
)

const (
	// threeColumns is the width from which the right column has room. Below it, its panes join the left one.
	threeColumns = 110
	// twoAtTheBottom is the width from which two panes show at the bottom. Below it, they take turns.
	twoAtTheBottom = 150
	// twoColumns is the width below which only the focused pane shows.
	twoColumns = 40
	// shortScreen is the height below which a diff has too few rows beside the other panes.
	shortScreen = 30
	// leastHeight is the height of a frame below which its pane is of little use.
	leastHeight = 6
	// resizeStep is how many cells a key makes a pane grow.
	resizeStep = 3
)

// rect is the place of a frame. One that is not on the screen is empty.
type rect struct{ x, y, w, h int }

func (b rect) contains(x, y int) bool { return x >= b.x && x < b.x+b.w && y >= b.y && y < b.y+b.h }

// layout is the screen's size, and the user's adjustments to the sizes of the panes.
type layout struct {
	width, height  int
	sizeAdjustment [places]int
	zoomed         bool
	// reveals counts how often a pane was focused or revealed.
	reveals int
}

// pickPreview returns the preview to show in the editor's place, or nil. It is the focused
// pane's preview if that has one. If no file is open, it is the selected card.
func (r *root) pickPreview() *viewer.Model {
	if viewer := r.focusedViewer(); viewer != nil {
		return viewer
	}
	if _, open := r.editor.Status(); !open && r.focused != r.middle && !r.zoomed {
		return r.queue.Viewer()
	}
	return nil
}

func (r *root) placeOf(s *slot) place {
	if s.place == right && r.width < threeColumns {
		return left
	}
	return s.place
}

// arrange sets the size of every pane and overlay. It runs after every message, so SetSize must be cheap.
func (r *root) arrange() {
	preview := r.pickPreview()
	if r.preview != nil && r.preview != preview {
		r.preview.Preview.MarkUnseen()
	}
	r.preview = preview

	var groups [places][]*slot
	// On a small screen, a pane that shows a diff has the screen to itself, and a card's diff also takes the room of its list.
	reading := preview != nil && preview == r.focusedViewer()
	small := reading && (r.width < threeColumns || r.height < shortScreen)
	whole := reading && preview.WantsWholeScreen(small && r.focused.scope == keymap.Approvals && !r.zoomed)
	alone := r.zoomed || r.width < twoColumns || small || whole
	for _, s := range r.slots {
		s.rect = rect{}
		if s == r.focused && !whole || !alone && !s.hidden || s == r.middle && preview != nil {
			groups[r.placeOf(s)] = append(groups[r.placeOf(s)], s)
		}
	}
	groups[bottom] = r.usedLast(groups[bottom])
	regions := r.regions(groups)
	if len(groups[left]) > 1 && regions[left].h < leastHeight*len(groups[left]) && r.runSpansTheScreen(groups) {
		at := max(slices.Index(groups[left], r.focused), 0)
		groups[left] = groups[left][at : at+1]
	}
	for _, p := range []place{left, middle, right} {
		r.stack(groups[p], regions[p])
	}
	standSideBySide(groups[bottom], regions[bottom])
	for _, s := range r.slots {
		if s.w > 0 {
			s.SetSize(s.w-2, s.h-2)
		}
	}
	if preview != nil {
		preview.HasWholeScreen = whole
		preview.SetSize(r.middle.w-2, r.middle.h-2)
		preview.Preview.MarkVisible(len(r.overlays) > 0)
	}
	for _, o := range r.overlays {
		w, h := o.PreferredSize(max(r.width-2, 0), max(r.height-4, 0))
		if w+6 > r.width { // use the full width, since a narrow strip of the panes behind would be unreadable
			w = max(r.width-2, 0)
		}
		o.rect = rect{max(r.width-w-2, 0) / 2, 1 + max(r.height-h-4, 0)/3, w + 2, h + 2}
		o.SetSize(w, h)
	}
}

// usedLast narrows the panes at the bottom down to as many as have room: the focused one, and then those that were used last.
func (r *root) usedLast(group []*slot) []*slot {
	room := 1
	if r.width >= twoAtTheBottom {
		room = 2
	}
	for len(group) > room {
		others := slices.DeleteFunc(slices.Clone(group), func(s *slot) bool { return s == r.focused })
		oldest := slices.MinFunc(others, func(a, b *slot) int { return cmp.Compare(a.revealed, b.revealed) })
		group = slices.DeleteFunc(group, func(s *slot) bool { return s == oldest })
	}
	return group
}

// runSpansTheScreen reports whether the run pane also takes the room below the left column.
// It does on a narrow screen, since programs write for about 80 columns.
func (r *root) runSpansTheScreen(groups [places][]*slot) bool {
	return r.width < threeColumns && slices.Contains(groups[bottom], r.slotOf(keymap.Run))
}

func standSideBySide(slots []*slot, region rect) {
	for i, s := range slots {
		w := region.w / (len(slots) - i)
		s.rect = rect{region.x, region.y, w, region.h}
		region.x += w
		region.w -= w
	}
}

// regions shares the space between the header and the status line among the places that have panes.
func (r *root) regions(groups [places][]*slot) (regions [places]rect) {
	all := rect{0, 1, r.width, max(r.height-2, 0)}
	if len(groups[middle]) == 0 {
		regions[r.placeOf(r.focused)] = all
		return regions
	}
	size := func(p place, usual, least, most int) int {
		if len(groups[p]) == 0 {
			return 0
		}
		cells := min(max(usual+r.sizeAdjustment[p], least), most)
		if r.width >= twoColumns && r.sizeAdjustment[p] != 0 {
			r.sizeAdjustment[p] = cells - usual // clamp the stored value too, so that the next shrink has an effect at once
		}
		return cells
	}
	l := size(left, min(max(all.w/5, 26), 32), 12, all.w*2/5)
	rt := size(right, min(max(all.w/4, 30), 36), 16, all.w*2/5)
	usualHeight := all.h / 3
	if slices.Contains(groups[bottom], r.slotOf(keymap.Run)) {
		usualHeight = all.h * 5 / 12
	}
	if r.height < shortScreen && r.focused.scope == keymap.Chat {
		usualHeight = all.h * 2 / 3 // a third would leave three rows for the conversation
	}
	b := size(bottom, usualHeight, 4, all.h*3/4)
	regions = [places]rect{
		left:   {0, 1, l, all.h},
		middle: {l, 1, all.w - l - rt, all.h - b},
		right:  {all.w - rt, 1, rt, all.h - b},
		bottom: {l, 1 + all.h - b, all.w - l, b},
	}
	if r.runSpansTheScreen(groups) {
		regions[left].h -= b
		regions[bottom] = rect{0, 1 + all.h - b, all.w, b}
	}
	return regions
}

// stack divides a region's height among panes by weight. In a short region, the focused pane's weight is doubled.
func (r *root) stack(slots []*slot, region rect) {
	short := region.h < 12*len(slots)
	weight := func(s *slot) int {
		if s == r.focused && short {
			return s.weight * 2
		}
		return s.weight
	}
	total := 0
	for _, s := range slots {
		total += weight(s)
	}
	for _, s := range slots {
		h := region.h * weight(s) / total
		s.rect = rect{region.x, region.y, region.w, h}
		region.y += h
		region.h -= h
		total -= weight(s)
	}
}

// resize grows the focused pane, or with -1 shrinks it. The editor grows at the cost of all the others.
func (r *root) resize(sign int) {
	for _, p := range []place{left, right, bottom} {
		if r.focused == r.middle {
			r.sizeAdjustment[p] -= sign * resizeStep
		} else if p == r.placeOf(r.focused) {
			r.sizeAdjustment[p] += sign * resizeStep
		}
	}
}

func (r *root) hide() {
	s := r.focused
	if s == r.middle {
		r.env.Notify("The editor always shows; %s hides all the other panes", r.env.Keys.Key(keymap.ZoomPane))
		return
	}
	r.Focus(keymap.Editor)
	s.hidden = true
	r.env.Notify("%s brings the pane back", r.env.Keys.Key(s.focus))
}
