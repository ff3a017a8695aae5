package editor

import (
	"context"
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kazma/index/regex"
	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/cells"
	"kazma/tui/internal/rope"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// findState is the state of the find bar. The search stays active after the bar has closed.
type findState struct {
	query, replacement *theme.Prompt
	open, highlight    bool // whether the bar is shown, and whether matches are highlighted
	replacing          bool // the replacement field is shown
	inReplacement      bool // the replacement field has the cursor
	regex, matchCase   bool
	word               bool

	pattern *edit.Pattern // nil if the query is empty or bad
	origin  int           // where the search began; each change to the query searches from here again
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
	v.Select(v.Selection().Anchor, v.cursor()) // finding works with one cursor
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
	f.pattern, err = edit.Compile(f.query.Value(), regex.Options{Literal: !f.regex, IgnoreCase: !f.matchCase, Word: f.word})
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
	case keymap.FindWord:
		f.word = !f.word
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
	right := report.Render(f.status) + " " + toggle("Aa", f.matchCase) + toggle("W", f.word) + toggle(".*", f.regex) + " "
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
