package editor

import (
	"cmp"
	"strconv"
	"strings"

	"kazma/core/conflict"
	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// navigate performs the actions that go to another tab or place, and reports whether action is one of them.
func (m *Model) navigate(action keymap.Action) bool {
	switch {
	case action == keymap.JumpBack:
		m.jump(&m.back, &m.forward)
	case action == keymap.JumpForward:
		m.jump(&m.forward, &m.back)
	case action == keymap.NextTab && m.view != nil:
		m.cycleTab(1)
	case action == keymap.PreviousTab && m.view != nil:
		m.cycleTab(-1)
	default:
		return false
	}
	return true
}

func (m *Model) perform(v *View, action keymap.Action) {
	m.hover = ""
	m.goTo = nil
	if action != keymap.DeleteLeft {
		m.menu = nil
	}
	switch {
	case m.navigate(action):
	case m.moveCursors(v, action):
		m.reveal(false)
	case m.editText(v, action):
		v.goal = noGoal
		m.filterMenu(v)
		m.reveal(action == keymap.Undo || action == keymap.Redo)
	default:
		m.command(v, action)
	}
}

// withoutSelecting returns the Cursor action that a Select action is named after, and true. It returns any other action as it is.
func withoutSelecting(action keymap.Action) (plain keymap.Action, selects bool) {
	if move, ok := strings.CutPrefix(string(action), "editor.select_"); ok {
		return keymap.Action("editor." + move), true
	}
	return action, false
}

// moveCursor performs the actions that move the cursor or select, and reports whether action is one.
func (m *Model) moveCursor(v *View, action keymap.Action) bool {
	sel := v.Selection()
	from, to := sel.Range()
	action, extend := withoutSelecting(action)
	goal := noGoal
	text := v.Text()
	page := max(m.textHeight()-1, 1)
	switch action {
	case keymap.CursorLeft:
		sel.Head = from
		if extend || from == to {
			sel.Head = edit.Left(text, v.cursor())
		}
	case keymap.CursorRight:
		sel.Head = to
		if extend || from == to {
			sel.Head = edit.Right(text, v.cursor())
		}
	case keymap.CursorUp:
		sel.Head, goal = m.vertical(v, -1)
	case keymap.CursorDown:
		sel.Head, goal = m.vertical(v, 1)
	case keymap.CursorPageUp:
		sel.Head, goal = m.vertical(v, -page)
		m.scroll(v, -page)
	case keymap.CursorPageDown:
		sel.Head, goal = m.vertical(v, page)
		m.scroll(v, page)
	case keymap.CursorWordLeft:
		sel.Head = edit.WordLeft(text, sel.Head)
	case keymap.CursorWordRight:
		sel.Head = edit.WordRight(text, sel.Head)
	case keymap.CursorHome:
		sel.Head = edit.Home(text, sel.Head)
	case keymap.CursorEnd:
		sel.Head = text.LineAt(sel.Head).End
	case keymap.CursorTop:
		m.rememberJump()
		sel.Head = 0
	case keymap.CursorBottom:
		m.rememberJump()
		sel.Head = text.Len()
	default:
		return false
	}
	sel.Head = v.outsideFolds(sel.Head, sel.Head > v.cursor() && action != keymap.CursorBottom)
	if !extend {
		sel.Anchor = sel.Head
	}
	v.Select(sel.Anchor, sel.Head)
	v.goal = goal
	return true
}

// editText performs the actions that work on the buffer alone, and reports whether action is one.
func (m *Model) editText(v *View, action keymap.Action) bool {
	switch action {
	case keymap.Undo:
		if !v.Undo() {
			m.Notify("Nothing to undo")
		}
	case keymap.Redo:
		if !v.Redo() {
			m.Notify("Nothing to redo")
		}
	case keymap.NewLine:
		v.Each(v.NewLine)
	case keymap.Indent:
		v.Each(v.Indent)
	case keymap.Outdent:
		v.Each(v.Outdent)
	case keymap.ToggleComment:
		v.Each(func() { v.ToggleComment(cmp.Or(v.doc.syntax.language.Comment, "#"), v.doc.syntax.language.CommentEnd) })
	case keymap.MoveLinesUp:
		v.MoveAllLines(-1)
	case keymap.MoveLinesDown:
		v.MoveAllLines(1)
	case keymap.DuplicateLines:
		v.Each(v.DuplicateLines)
	case keymap.DeleteLines:
		v.Each(v.DeleteLines)
	case keymap.DeleteLeft:
		v.Each(v.Backspace)
	case keymap.DeleteRight:
		v.Each(func() { v.Delete(edit.Right) })
	case keymap.DeleteWordLeft:
		v.Each(func() { v.Delete(edit.WordLeft) })
	case keymap.DeleteWordRight:
		v.Each(func() { v.Delete(edit.WordRight) })
	case keymap.SelectLine:
		v.Each(v.SelectLine)
	case keymap.Copy, keymap.Cut:
		m.copy(v, action == keymap.Cut)
	default:
		return false
	}
	return true
}

func (m *Model) command(v *View, action keymap.Action) {
	switch action {
	case keymap.Save:
		m.save(v.doc, false, func() {})
	case keymap.SaveAll:
		m.saveAll()
		if len(m.DirtyPaths()) == 0 {
			m.Notify("No file has unsaved changes")
		}
	case keymap.Revert:
		if v.doc.scratch == nil {
			m.reload(v.doc, true)
		}
	case keymap.CloseTab:
		m.requestClose(v)
	case keymap.Paste:
		m.requestPaste()
	case keymap.SelectAll:
		v.Select(0, v.Text().Len())
	case keymap.Deselect:
		v.moveTo(v.cursor())
		m.find.highlight = false
	case keymap.FindText, keymap.ReplaceText:
		m.openFind(v, action == keymap.ReplaceText)
	case keymap.FindNext, keymap.FindPrevious:
		m.findAgain(v, action == keymap.FindPrevious)
	case keymap.GoToLine:
		m.find.open = false
		m.goTo = theme.NewPrompt(" Go to line", "1 to "+strconv.Itoa(v.Text().Lines()))
	case keymap.GoToBracket:
		if _, partner, ok := edit.MatchingBracket(v.Text(), v.cursor(), 1<<20, v.doc.quoted); ok {
			m.jumpTo(partner)
		} else {
			m.Notify("No matching bracket here")
		}
	case keymap.NextChange:
		m.nextChange(v)
	case keymap.NextConflict:
		m.stepConflict(v, 1)
	case keymap.PreviousConflict:
		m.stepConflict(v, -1)
	case keymap.KeepOurs:
		m.resolveConflict(v, "ours", conflict.Ours)
	case keymap.KeepTheirs:
		m.resolveConflict(v, "theirs", conflict.Theirs)
	case keymap.KeepBoth:
		m.resolveConflict(v, "both sides", conflict.Ours, conflict.Theirs)
	case keymap.KeepBase:
		m.resolveConflict(v, "the base", conflict.Base)
	case keymap.ToggleWrap:
		v.wrap = !v.wrap
		v.left = 0
		v.top.row = 0
		v.goal = noGoal
		m.reveal(false)
	case keymap.Split:
		m.toggleSplit()
	case keymap.SwitchSide:
		m.goToOtherSide()
	case keymap.AddNextMatch, keymap.AddAllMatches:
		m.addMatches(v, action == keymap.AddAllMatches)
	case keymap.AddCursorAbove:
		m.addCursorInColumn(v, -1)
	case keymap.AddCursorBelow:
		m.addCursorInColumn(v, 1)
	case keymap.Fold:
		m.toggleFold(v)
	case keymap.FoldAll:
		m.toggleAllFolds(v)
	case keymap.OpenOutside:
		m.requestOutsideEditor(v)
	case keymap.Complete:
		if v.doc.scratch == nil {
			m.Send(pane.CompleteMsg{})
		}
	}
}
