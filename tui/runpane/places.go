package runpane

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"kazma/core/ide"
	"kazma/core/place"
	"kazma/core/terminal"
	"kazma/tui/internal/pane"
)

// mention is a place of the workspace, where the output names it.
type mention struct {
	pane.Place
	// line is the number of the output's line, and from and to are byte offsets in it.
	line, from, to int
}

// scheduleScan searches a running job's output for places once that pauses. While the pane has the focus, it does not wait for a pause.
func (m *Model) scheduleScan(t *tab) {
	if t.scanPlanned {
		return
	}
	t.scanPlanned = true
	before := t.shot
	m.After(300*time.Millisecond, func() {
		switch {
		case !t.job.Running(): // finish searches it
		case t.shot != before && (!m.Focused || t != m.current):
			t.scanPlanned = false
			m.scheduleScan(t)
		default:
			before = t.shot
			m.scan(t, func() {
				t.scanPlanned = false
				if t.shot != before {
					m.scheduleScan(t)
				}
			})
		}
	})
}

// scan updates a tab's places from the lines that are new or may have changed.
func (m *Model) scan(t *tab, then func()) {
	shot, from, command := t.shot, max(t.scanned, t.shot.First), t.job.Command
	if !t.job.Running() {
		from = shot.First // a later line may tell which file an earlier one means
	}
	t.scanning.Go(m.Env, func(ctx context.Context) func() {
		found := m.findMentions(ctx, shot, from, command)
		return func() {
			t.mentions = slices.DeleteFunc(t.mentions, func(at mention) bool { return at.line < shot.First || at.line >= from })
			t.mentions = append(t.mentions, found...)
			t.scanned = shot.Settled()
			m.updatePlaces(t)
			then()
		}
	})
}

// findMentions goes from the last line to the first, because `go test` names a package after its failures.
func (m *Model) findMentions(ctx context.Context, shot *terminal.Snapshot, from int, command string) (found []mention) {
	finder := m.NewPlaceFinder()
	var goPackage string
	for number := shot.End() - 1; number >= from && ctx.Err() == nil; number-- {
		text, _ := shot.Line(number)
		goPackage = cmp.Or(place.GoPackage(text), goPackage)
		for _, p := range slices.Backward(place.InLine(text)) {
			if at, ok := finder.Find(ctx, p, text, goPackage, command); ok {
				found = append(found, mention{Place: at, line: number, from: p.Start, to: p.End})
			}
		}
	}
	slices.Reverse(found)
	return found
}

// updatePlaces lists a tab's places again. They become the hits if the user is looking at the job, if they
// are its first, or if it has just ended. So a server that logs places does not replace the hits of a search.
func (m *Model) updatePlaces(t *tab) {
	before := t.places.Items
	t.listPlaces()
	changed := !slices.EqualFunc(before, t.places.Items, func(a, b pane.Place) bool { return a.Location == b.Location })
	succeededElsewhere := t.adoption != nil && !t.job.Running() && t.job.Result().Status == ide.OK
	wanted := t == m.current && !t.places.Empty() && !t.replaced && !succeededElsewhere && (m.Focused || t.job.Typed && len(before) == 0 || !t.job.Running())
	if held := m.Hits.Places() == &t.places; held && changed || !held && wanted {
		m.Hits.SetPlaces(&t.places)
	}
}

// listPlaces makes the list of places from the mentions. Python prints the innermost frame of a
// traceback last. Its frames are reversed, so that the list starts where the error is.
func (t *tab) listPlaces() {
	ordered := slices.Clone(t.mentions)
	for from := 0; from < len(ordered); {
		to := from
		for to < len(ordered) && strings.HasPrefix(strings.TrimSpace(ordered[to].Text), `File "`) {
			to++
		}
		slices.Reverse(ordered[from:to])
		from = to + 1
	}
	listed := map[pane.Location]bool{}
	t.places.Items = nil
	for _, at := range ordered {
		if !listed[at.Location] {
			listed[at.Location] = true
			t.places.Items = append(t.places.Items, at.Place)
		}
	}
}

// mentionsOn returns the mentions on a line of output.
func (t *tab) mentionsOn(line int) []mention {
	return t.mentions[t.firstMention(line):t.firstMention(line+1)]
}

// firstMention returns the index of the first mention on a line or after it.
func (t *tab) firstMention(line int) int {
	index, _ := slices.BinarySearchFunc(t.mentions, line, func(at mention, line int) int { return cmp.Compare(at.line, line) })
	return index
}

// selectPlace selects the next line that has a place, or with -1 the previous one.
func (m *Model) selectPlace(direction int) {
	t := m.current
	if len(t.mentions) == 0 {
		m.sayNoPlace()
		return
	}
	index := min(direction, 0)
	if t.reading && direction > 0 {
		index = t.firstMention(t.cursor + 1)
	} else if t.reading {
		index = t.firstMention(t.cursor) - 1
	}
	m.centerLine(t.mentions[(index+len(t.mentions))%len(t.mentions)].line)
}

// openSelected opens the place on the selected line, or else the next one. With no line selected, it opens the first of the list.
func (m *Model) openSelected() {
	t := m.current
	switch {
	case t.places.Empty():
		m.sayNoPlace()
	case !t.reading:
		m.Hits.OpenPlace(&t.places, t.places.Items[0].Location)
	default:
		m.open(t.mentions[t.firstMention(t.cursor)%len(t.mentions)])
	}
}

func (m *Model) sayNoPlace() { m.Notify("The output names no place in the workspace") }

func (m *Model) open(at mention) {
	t := m.current
	m.selectLine(at.line)
	m.Hits.OpenPlace(&t.places, at.Location)
}

// showPlace scrolls to the line that names a location, unless the selected line does.
func (m *Model) showPlace(t *tab, location pane.Location) {
	names := func(at mention) bool { return at.Location == location }
	first := slices.IndexFunc(t.mentions, names)
	if t == m.current && first >= 0 && (!t.reading || !slices.ContainsFunc(t.mentionsOn(t.cursor), names)) {
		m.centerLine(t.mentions[first].line)
	}
}

// click opens the place at a cell. In the output of a command that has ended, a click elsewhere selects the line.
func (m *Model) click(x, y int) {
	t, rows := m.current, m.visibleRows()
	if y < 0 || y >= len(rows) {
		return
	}
	clicked := rows[y]
	offset := clicked.Offset + m.metrics().OffsetAt(clicked.Text, clicked.Col, clicked.Col+x)
	for _, at := range t.mentionsOn(clicked.line) {
		if at.from <= offset && offset < at.to {
			m.open(at)
			return
		}
	}
	if !m.TakesKeys() {
		m.selectLine(clicked.line)
	}
}
