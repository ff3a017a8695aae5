package finder

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// hitList is a list of hits, in which those of one file stand under a heading. Only
// hits can be selected. Moving and drawing cost the same however long the list is.
type hitList struct {
	hits    []hit
	current int
	// groups holds the index of each hit that has a heading above it.
	groups []int
	// rows counts the headings as well as the hits.
	rows   theme.List
	height int
}

// replaceHits sets the hits. It does not change them, so two lists may share them.
func (l *hitList) replaceHits(hits []hit) {
	l.hits = hits
	l.groups = l.groups[:0]
	for i := range hits {
		if hits[i].grouped && (i == 0 || !hits[i-1].grouped || hits[i-1].Path != hits[i].Path) {
			l.groups = append(l.groups, i)
		}
	}
	l.current = max(min(l.current, len(hits)-1), 0)
	l.rows.Resize(len(l.hits)+len(l.groups), l.height)
}

func (l *hitList) setHeight(height int) {
	if height != l.height {
		l.height = height
		l.rows.Resize(len(l.hits)+len(l.groups), height)
		l.selectHit(l.current)
	}
}

// headingsUpTo returns how many headings stand above a hit.
func (l *hitList) headingsUpTo(i int) int { return sort.SearchInts(l.groups, i+1) }

// hitOn returns the hit on a row. For a heading, it returns the hit below.
func (l *hitList) hitOn(row int) (i int, heading bool) {
	above := sort.Search(len(l.groups), func(g int) bool { return l.groups[g]+g >= row })
	return row - above, above < len(l.groups) && l.groups[above]+above == row
}

// selectHit selects a hit, or the nearest, and scrolls to it and to the row above it.
func (l *hitList) selectHit(i int) {
	l.current = max(min(i, len(l.hits)-1), 0)
	row := l.current + l.headingsUpTo(l.current)
	l.rows.Select(row - 1)
	l.rows.Select(row)
}

// navigate moves the selection, if the action is one that does.
func (l *hitList) navigate(action keymap.Action) {
	page := max(l.height-2, 1)
	row := l.rows.Index()
	group := l.headingsUpTo(l.current) - 1
	to := l.current
	switch action {
	case keymap.ListDown, keymap.PickerDown:
		to++
	case keymap.ListUp, keymap.PickerUp:
		to--
	case keymap.HitsPageDown, keymap.PickerPageDown:
		to, _ = l.hitOn(row + page)
	case keymap.HitsPageUp, keymap.PickerPageUp:
		to, _ = l.hitOn(row - page - 1)
	case keymap.ListTop:
		to = 0
	case keymap.ListBottom:
		to = len(l.hits)
	case keymap.HitsNextFile:
		if group+1 < len(l.groups) {
			to = l.groups[group+1]
		}
	case keymap.HitsPreviousFile:
		to = 0
		if group > 0 {
			to = l.groups[group-1]
		}
	}
	l.selectHit(to)
}

// handleMouse scrolls by the wheel, and returns the hit that was clicked, if one was. The list starts on row top.
func (l *hitList) handleMouse(msg tea.Msg, top int) (i int, clicked bool) {
	row, clicked := pane.HandleListMouse(&l.rows, msg, top)
	i, _ = l.hitOn(row)
	return i, clicked
}

// summary counts the hits that stand under headings, and their files.
func (l *hitList) summary(noun string) string {
	if len(l.groups) == 0 {
		return ""
	}
	return pane.Plural(len(l.hits)-l.groups[0], noun) + " in " + pane.Plural(len(l.groups), "file")
}

// draw returns the rows in view. The first row keeps the heading of its
// file when that has scrolled away, unless the selected hit is there.
func (l *hitList) draw(t *theme.Theme, width int, selected theme.Style, mode Mode) []string {
	first, _ := l.rows.Visible()
	return pane.Rows(t, &l.rows, width, l.height, selected, func(row int) string {
		i, heading := l.hitOn(row)
		if heading || row == first && l.hits[i].grouped && i != l.current {
			return l.drawHeading(t, l.headingsUpTo(i)-1, width)
		}
		return l.hits[i].draw(t, width, mode)
	})
}

func (l *hitList) drawHeading(t *theme.Theme, group, width int) string {
	first, end := l.groups[group], len(l.hits)
	if group+1 < len(l.groups) {
		end = l.groups[group+1]
	}
	count := "  " + strconv.Itoa(end-first)
	return " " + t.Accent.With(theme.Bold).Render(t.Tail(visible.Line(l.hits[first].Path), width-len(count)-2)) + t.Muted.Render(count)
}

func (h hit) draw(t *theme.Theme, width int, mode Mode) string {
	if h.grouped {
		number := fmt.Sprintf(" %5d  ", h.Line)
		return t.Muted.Render(number) + h.excerpt(t, width-len(number))
	}
	text := h.highlighted(t, 0, len(h.text))
	if mode == Files {
		return " " + t.Tail(text, width-2)
	}
	place := strconv.Itoa(h.Line)
	if mode != Outline {
		place = visible.Line(h.Path) + ":" + place
	}
	return t.Spread(" "+t.Fit(t.Keyword.Render(h.kind), 10)+text, " "+t.Muted.Render(t.Tail(place, width*2/5))+" ", width)
}

// excerpt returns a line without its indent. If the first match would not fit in width, it starts shortly before that.
func (h hit) excerpt(t *theme.Theme, width int) string {
	most := 4 * max(width, 1) // no more bytes than this are read of a long line
	from := len(h.text) - len(strings.TrimLeft(h.text, " \t"))
	prefix := ""
	if len(h.ranges) > 0 {
		start, end := h.ranges[0][0], h.ranges[0][1]
		from = min(from, start)
		near := startNear(h.text, start, max(width/4, 1))
		if near > from && (end-from > most || t.Width(h.highlighted(t, from, end)) >= width) {
			from = near
			prefix = t.Muted.Render("…")
		}
	}
	return prefix + h.highlighted(t, from, min(len(h.text), from+most))
}

// highlighted returns a part of the hit's text, safe to draw and with its matches highlighted.
func (h hit) highlighted(t *theme.Theme, from, to int) string {
	return pane.Highlighted(t, strings.ReplaceAll(h.text[from:to], "\t", " "), theme.Style{}, func(at int) bool {
		return slices.ContainsFunc(h.ranges, func(r [2]int) bool { return r[0] <= from+at && from+at < r[1] })
	})
}
