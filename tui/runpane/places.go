package runpane

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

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
			t.listPlaces()
			then()
		}
	})
}

// findMentions goes from the last line to the first, because `go test` names a package after its failures.
func (m *Model) findMentions(ctx context.Context, shot *terminal.Snapshot, from int, command string) (found []mention) {
	var resolver *place.Resolver
	var goPackage string
	for number := shot.End() - 1; number >= from && ctx.Err() == nil; number-- {
		text, _ := shot.Line(number)
		goPackage = cmp.Or(place.GoPackage(text), goPackage)
		for _, p := range slices.Backward(place.InLine(text)) {
			if resolver == nil {
				resolver, _ = m.Workspace.Search.Resolver(ctx) // after an error it knows no file
			}
			if path := resolver.Resolve(p.Path, goPackage, command); path != "" {
				at := pane.Place{Location: pane.Location{Path: path, Line: p.Line, Column: p.Column}, Label: text}
				found = append(found, mention{Place: at, line: number, from: p.Start, to: p.End})
			}
		}
	}
	slices.Reverse(found)
	return found
}

// listPlaces makes the list of places from the mentions. Python prints the innermost frame of a
// traceback last. Its frames are reversed, so that the list starts where the error is.
func (t *tab) listPlaces() {
	ordered := slices.Clone(t.mentions)
	for from := 0; from < len(ordered); {
		to := from
		for to < len(ordered) && strings.HasPrefix(strings.TrimSpace(ordered[to].Label), `File "`) {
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
		m.OpenPlace(&t.places, 0)
	default:
		m.open(t.mentions[t.firstMention(t.cursor)%len(t.mentions)])
	}
}

func (m *Model) sayNoPlace() { m.Notify("The output names no place in the workspace") }

func (m *Model) open(at mention) {
	t := m.current
	m.selectLine(at.line)
	m.OpenPlace(&t.places, slices.IndexFunc(t.places.Items, func(p pane.Place) bool { return p.Location == at.Location }))
}

// showPlace scrolls to the line that names an item of a tab's list, unless the selected line does.
func (m *Model) showPlace(t *tab, item int) {
	names := func(at mention) bool { return at.Location == t.places.Items[item].Location }
	if t == m.current && (!t.reading || !slices.ContainsFunc(t.mentionsOn(t.cursor), names)) {
		m.centerLine(t.mentions[slices.IndexFunc(t.mentions, names)].line)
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
