package editor

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/cells"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/rope"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// maxSyncSearch is the largest text that is searched, and its matches counted, between two keystrokes.
const maxSyncSearch = 256 << 10

// findState is the find bar, and the search that it leaves behind.
type findState struct {
	query, replacement *theme.Prompt
	open, highlight    bool // the bar is shown; matches are highlighted
	replacing          bool // the second field is shown
	inReplacement      bool // and has the cursor
	regex, matchCase   bool

	pattern *edit.Pattern // nil if the query is empty or bad
	origin  int           // where the search began, to which typing returns
	found   edit.Selection
	status  string
	failed  bool
	cancel  context.CancelFunc
}

func (m *Model) openFind(v *View, replacing bool) {
	f := &m.find
	if f.query == nil {
		f.query = theme.NewPrompt(" Find   ", "")
		f.replacement = theme.NewPrompt(" Replace", "")
	}
	m.rememberJump()
	f.open = true
	f.replacing = replacing
	f.inReplacement = false
	from, to := v.Selection().Range()
	query := f.query.Value()
	if selected := v.Text().Slice(from, min(to, from+200)); from < to && to < from+200 && !strings.ContainsAny(selected, "\r\n\t") {
		query = selected
		if f.regex {
			query = regexp.QuoteMeta(selected)
		}
	}
	f.origin = from
	f.query.SetSelected(query)
	f.compile()
	m.reveal(false)
}

func (f *findState) compile() {
	if f.cancel != nil {
		f.cancel()
	}
	f.pattern = nil
	f.highlight = true
	f.status = ""
	f.failed = false
	if f.query.Value() == "" {
		return
	}
	var err error
	f.pattern, err = edit.Compile(f.query.Value(), f.regex, f.matchCase)
	if err != nil {
		f.status = "bad pattern"
		f.failed = true
		if bad, ok := errors.AsType[*syntax.Error](err); ok {
			f.status = string(bad.Code)
		}
	}
}

// findInput gives a message to the find bar if that is open, and reports whether it was taken.
func (m *Model) findInput(v *View, msg tea.Msg) bool {
	f := &m.find
	action, isAction := msg.(keymap.Action)
	if !f.open && action.Scope() == keymap.Find {
		m.openFind(v, false)
	}
	if !f.open || isAction && action.Scope() != keymap.Find {
		return false
	}
	if key, ok := msg.(tea.KeyPressMsg); ok {
		action = m.Keys.Lookup(keymap.Find, key)
		passOn := []keymap.Action{keymap.Save, keymap.Undo, keymap.Redo, keymap.Paste, keymap.GoToLine, keymap.NextTab, keymap.PreviousTab}
		if action == "" && slices.Contains(passOn, m.Keys.Lookup(keymap.Editor, key)) {
			return false
		}
	}
	changed := false
	switch action {
	case keymap.FindClose:
		f.open = false
		f.highlight = false
	case keymap.FindConfirm:
		if f.inReplacement {
			m.replaceOne(v)
		} else {
			m.findAgain(v, false)
		}
	case keymap.FindDown, keymap.FindUp:
		m.findAgain(v, action == keymap.FindUp)
	case keymap.FindSwitch:
		f.replacing = true
		f.inReplacement = !f.inReplacement
		m.reveal(false)
	case keymap.FindReplaceAll:
		m.replaceAll(v)
	case keymap.FindRegex:
		f.regex = !f.regex
		changed = true
	case keymap.FindCase:
		f.matchCase = !f.matchCase
		changed = true
	default:
		if f.inReplacement {
			f.replacement.Update(msg)
		} else {
			changed = f.query.Update(msg)
		}
	}
	if changed {
		f.compile()
		v.moveTo(f.origin)
		m.reveal(true)
		m.search(v, f.origin, false)
	}
	return true
}

func (m *Model) findAgain(v *View, backward bool) {
	f := &m.find
	if f.pattern == nil && !f.open {
		m.openFind(v, false)
		return
	}
	from, to := v.Selection().Range()
	f.highlight = true
	if !backward {
		from = to
		if v.Selection() == f.found && v.Selection().Empty() {
			from++ // past an empty match
		}
	}
	m.search(v, from, backward)
}

// runSearch runs w at once on a small text. On a large one it runs in the
// background, and counts only if the user has not moved on by its end.
func (m *Model) runSearch(v *View, w pane.Work) {
	f := &m.find
	text := v.Text()
	sel := v.Selection()
	if text.Len() <= maxSyncSearch {
		w(context.Background())()
		return
	}
	if f.cancel != nil {
		f.cancel()
	}
	ctx, cancel := context.WithCancel(m.Ctx)
	f.cancel = cancel
	f.status = "searching…"
	f.failed = false
	m.Go(func(context.Context) func() {
		then := w(ctx)
		return func() {
			if ctx.Err() == nil {
				f.status = ""
				if m.view == v && v.Text() == text && v.Selection() == sel {
					then()
				}
			}
			cancel()
		}
	})
}

// search selects the next or previous match from an offset.
func (m *Model) search(v *View, from int, backward bool) {
	f := &m.find
	text := v.Text()
	pattern := m.find.pattern
	if pattern == nil {
		return
	}
	seek := pattern.Next
	if backward {
		seek = pattern.Previous
	}
	m.runSearch(v, func(ctx context.Context) func() {
		match, found := seek(ctx, text, from)
		return func() {
			f.status = "no matches"
			f.failed = !found
			if found {
				v.Select(match.Anchor, match.Head)
				f.found = v.Selection()
				f.status = matchPosition(pattern, text, match.Anchor)
				v.goal = noGoal
				m.reveal(true)
			} else if !f.open {
				m.Notify("No matches for %s", f.query.Value())
			}
		}
	})
}

// matchPosition says which of the matches starts at an offset, if the text is small enough to count them.
func matchPosition(pattern *edit.Pattern, text *rope.Text, at int) string {
	if text.Len() > maxSyncSearch {
		return ""
	}
	index, total := 0, 0
	for c := range pattern.Changes(context.Background(), text, 0, text.Len(), "", "") {
		total++
		if c.From == at {
			index = total
		}
	}
	return fmt.Sprintf("%d of %d", index, total)
}

// replaceOne replaces the selected match, if one is selected, and goes to the next.
func (m *Model) replaceOne(v *View) {
	f := &m.find
	if f.pattern == nil || !m.accepts(v.doc, f.replacement.Value()) {
		return
	}
	from, to := v.Selection().Range()
	for c := range f.pattern.Changes(m.Ctx, v.Text(), from, from+1, f.replacement.Value(), v.Ending()) {
		if c.From == from && c.To == to {
			v.Apply(c)
			from += len(c.Text)
			if c.From == c.To {
				from++
			}
			v.moveTo(c.From + len(c.Text))
			break
		}
	}
	f.origin = from
	m.search(v, from, false)
}

func (m *Model) replaceAll(v *View) {
	f := &m.find
	if !f.replacing { // never with a replacement that is not on show
		f.replacing = true
		f.inReplacement = true
		return
	}
	text := v.Text()
	pattern := f.pattern
	with := f.replacement.Value()
	ending := v.Ending()
	if pattern == nil || !m.accepts(v.doc, with) {
		return
	}
	cursor := v.cursor()
	m.runSearch(v, func(ctx context.Context) func() {
		changes := slices.Collect(pattern.Changes(ctx, text, 0, text.Len(), with, ending))
		count := len(changes)
		cursor := edit.Map(cursor, changes...)
		changes = edit.Compact(text, changes)
		return func() {
			v.Apply(changes...)
			v.moveTo(cursor)
			f.status = fmt.Sprintf("replaced %d", count)
			f.failed = count == 0
			m.reveal(true)
		}
	})
}

// appendMatches appends a span for each match on a row.
func (m *Model) appendMatches(spans []cells.Span, line rope.Line, row cells.Row) []cells.Span {
	if !m.find.highlight || m.find.pattern == nil {
		return spans
	}
	text, offset := row.Text, row.Offset
	if line.Len() < 4*longLine {
		text = line.String()
		offset = line.Start
	}
	for _, match := range m.find.pattern.In(text) {
		spans = append(spans, cells.Span{From: offset + match[0], To: offset + match[1], Style: m.Theme.Match})
	}
	return spans
}

func (m *Model) findBar() bar {
	f, t := &m.find, m.Theme
	toggle := func(label string, on bool) string {
		if on {
			return t.Badge.Render("[" + label + "]")
		}
		return t.Muted.Render(" " + label + " ")
	}
	report := t.Muted
	if f.failed {
		report = t.Error
	}
	right := report.Render(f.status) + " " + toggle("Aa", f.matchCase) + toggle(".*", f.regex) + " "
	room := max(m.Width-t.Width(right), m.Width/2)
	row, x := f.query.View(t, room)
	b := bar{rows: []string{row + right}, typing: true, x: x}
	if f.replacing {
		row, x = f.replacement.View(t, m.Width)
		b.rows = append(b.rows, row)
		if f.inReplacement {
			b.x = x
			b.y = 1
		}
	}
	return b
}
