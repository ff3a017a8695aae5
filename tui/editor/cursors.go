package editor

import (
	"cmp"
	"slices"
	"strings"

	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/cells"
	"kazma/tui/internal/rope"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// addMatches selects the word at the cursor if nothing is selected. Otherwise it adds a cursor at the
// next match of the selection. If all is set, it does both and adds one at every match.
func (m *Model) addMatches(v *View, all bool) {
	if v.Selection().Empty() {
		from, to := wordAround(v.Text(), v.cursor())
		if from == to {
			m.Notify("Select some text, or put the cursor on a word")
			return
		}
		v.Select(from, to)
		v.matchedWord = v.Selection()
		if !all {
			return
		}
	}
	wholeWord := v.Selection() == v.matchedWord
	room := edit.MaxSelections - len(v.All())
	limit := 1
	if all {
		limit = room + 1
	}
	found := v.Occurrences(wholeWord, limit)
	switch {
	case len(found) == 0:
		m.Notify("There is no further match")
	case len(found) > room:
		m.refuseMoreCursors()
	case all:
		v.SelectMany(v.Selection(), slices.Concat(v.Extra(), found))
	default:
		v.SelectMany(found[0], v.All())
		if wholeWord {
			v.matchedWord = v.Selection()
		}
	}
	v.goal = noGoal
	m.reveal(true)
}

func (m *Model) refuseMoreCursors() {
	m.ShowError("That would make more than %d cursors: use %s to replace every match", edit.MaxSelections, m.keyOr(keymap.ReplaceText, "Replace"))
}

// wordAround returns the ends of the word at or just before an offset. They are equal if there is none.
func wordAround(t *rope.Text, offset int) (from, to int) {
	from = edit.WordStart(t, offset)
	_, to = edit.WordAt(t, from)
	if strings.ContainsFunc(t.Slice(from, to), func(r rune) bool { return !edit.IsWord(r) }) {
		return from, from
	}
	return from, to
}

// addCursorInColumn adds a cursor one row above (by -1) or below (by 1) the newest one. If there is one
// already, the user has turned back, so the newest is removed instead.
func (m *Model) addCursorInColumn(v *View, by int) {
	from, _ := m.locate(v, v.cursor())
	if to, _ := m.step(v, from, by); to == from {
		return
	}
	offset, goal := m.vertical(v, by)
	if at := slices.IndexFunc(v.Extra(), func(s edit.Selection) bool { return s.Head == offset }); at >= 0 {
		v.SelectMany(v.Extra()[at], v.Extra())
	} else {
		m.addCursor(v, offset)
	}
	v.goal = goal
	v.goals = nil
	m.reveal(false)
}

func (m *Model) addCursor(v *View, offset int) {
	if len(v.All()) >= edit.MaxSelections {
		m.refuseMoreCursors()
		return
	}
	v.SelectMany(edit.Selection{Anchor: offset, Head: offset}, v.All())
}

// moveCursors performs an action that moves or selects with every cursor, and reports whether
// it is such an action. A move by a page or to an end of the file keeps only one cursor.
func (m *Model) moveCursors(v *View, action keymap.Action) (moved bool) {
	plain, _ := withoutSelecting(action)
	together := []keymap.Action{
		keymap.CursorLeft, keymap.CursorRight, keymap.CursorUp, keymap.CursorDown,
		keymap.CursorWordLeft, keymap.CursorWordRight, keymap.CursorHome, keymap.CursorEnd,
	}
	if len(v.Extra()) == 0 || !slices.Contains(together, plain) {
		return m.moveCursor(v, action)
	}
	earlier := v.goals
	if v.goal == noGoal || len(earlier) != len(v.Extra())+1 {
		earlier = slices.Repeat([]int{noGoal}, len(v.Extra())+1)
	}
	v.goals = nil
	v.Each(func() {
		v.goal = earlier[len(v.goals)]
		m.moveCursor(v, action)
		v.goals = append(v.goals, v.goal)
	})
	return true
}

// copiedText returns the selected text, with a line for each cursor. If no cursor
// selects any, it returns the lines that have a cursor, and reports that.
func (v *View) copiedText() (text string, lines bool) {
	all := v.All()
	lines = !slices.ContainsFunc(all, func(s edit.Selection) bool { return !s.Empty() })
	var parts []string
	copiedUpTo := -1
	for _, s := range all {
		if !lines {
			parts = append(parts, v.Text().Slice(s.Range()))
		} else if line := v.Text().LineAt(s.Head); line.Start > copiedUpTo && line.Next > line.Start {
			parts = append(parts, line.String()+cmp.Or(line.Ending(), v.Ending()))
			copiedUpTo = line.Start
		}
	}
	if lines {
		return strings.Join(parts, ""), true
	}
	return strings.Join(parts, v.Ending()), false
}

// insertAtCursors pastes text at every cursor. If it has one line for each cursor, each gets its own.
func (v *View) insertAtCursors(text string, lines bool) {
	var parts []string
	if count := len(v.Extra()) + 1; count > 1 && !lines {
		parts = strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
		if len(parts) == count+1 && parts[count] == "" {
			parts = parts[:count]
		}
		if len(parts) != count {
			parts = nil
		}
	}
	v.Each(func() {
		switch {
		case len(parts) > 0:
			v.Insert(parts[0])
			parts = parts[1:]
		case lines && v.Selection().Empty():
			v.InsertLines(text)
		default:
			v.Insert(text)
		}
	})
}

// appendExtraCursors appends the spans that draw the extra selections between two offsets.
// The terminal has only one cursor, so an empty selection is drawn as a reversed cell.
func (m *Model) appendExtraCursors(spans []cells.Span, v *View, first, end int) []cells.Span {
	for _, s := range v.Extra() {
		from, to := s.Range()
		switch {
		case to < first || from > end:
		case s.Empty():
			spans = append(spans, cells.Span{From: from, To: from + 1, Style: theme.Style{Attr: theme.Reverse}})
		default:
			spans = append(spans, cells.Span{From: from, To: to, Style: m.Theme.Selection(m.hasKeys(v))})
		}
	}
	return spans
}
