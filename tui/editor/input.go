package editor

import (
	"cmp"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/editor/internal/edit"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// input routes a key, paste, mouse event or action to whatever is taking input.
func (m *Model) input(msg tea.Msg) {
	if m.waits > 0 {
		m.held = append(m.held, msg)
		return
	}
	d := m.doc
	key, isKey := msg.(tea.KeyPressMsg)
	action, isAction := msg.(keymap.Action)
	if isKey {
		action = m.keys.Lookup(keymap.Editor, key)
	}
	mouse, isMouse := msg.(tea.MouseMsg)
	switch {
	case d == nil:
		if !m.navigate(action) && !isMouse {
			m.notify("No file is open: %s finds one, and %s goes to the tree", m.keys.Key(keymap.FindFile), m.keys.Key(keymap.FocusFiles))
		}
	case isMouse:
		m.mouse(d, mouse)
	case d.question != nil:
		q := d.question
		if m.navigate(action) {
			return
		}
		if isKey {
			m.answer(d, key)
		}
		if d.question == q && q.unasked {
			d.question = nil
			m.input(msg)
		}
	case m.goTo != nil && !isAction:
		m.goToInput(d, msg)
	case m.findInput(d, msg), isKey && m.menuKey(d, key):
	case action != "":
		m.perform(d, action)
	case isKey && key.Text != "":
		m.typeText(d, key.Text)
	default:
		if paste, ok := msg.(tea.PasteMsg); ok {
			// Terminals send a pasted line break as CR.
			m.paste(d, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(paste.Content), false)
		}
	}
}

func (m *Model) typeText(d *document, text string) {
	if m.accepts(d, text) {
		d.Type(text)
		d.goal, m.hover = -1, ""
		m.filterMenu(d)
		m.reveal(false)
	}
}

func (m *Model) goToInput(d *document, msg tea.Msg) {
	switch key, _ := msg.(tea.KeyPressMsg); key.Code {
	case tea.KeyEscape:
		m.goTo = nil
	case tea.KeyEnter:
		value := strings.TrimSpace(m.goTo.Value())
		m.goTo = nil
		lineText, columnText, _ := strings.Cut(value, ":")
		column, _ := strconv.Atoi(columnText)
		if line, err := strconv.Atoi(lineText); err == nil {
			m.leap(edit.Offset(d.Text(), max(line, 1)-1, max(column, 1)-1))
		} else if value != "" {
			m.complain("%q is not a line: type a number, or line:column", value)
		}
	default:
		m.goTo.Update(msg)
	}
}

// leap moves the cursor somewhere that jumping back returns from.
func (m *Model) leap(offset int) {
	m.rememberJump()
	m.doc.moveTo(offset)
	m.doc.goal = -1
	m.reveal(true)
}

// navigate performs the actions that leave the tab on show as it is, and reports whether action is one.
func (m *Model) navigate(action keymap.Action) bool {
	switch {
	case action == keymap.JumpBack:
		m.jump(&m.back, &m.forward)
	case action == keymap.JumpForward:
		m.jump(&m.forward, &m.back)
	case action == keymap.NextTab && m.doc != nil:
		m.cycleTab(1)
	case action == keymap.PreviousTab && m.doc != nil:
		m.cycleTab(-1)
	default:
		return false
	}
	return true
}

func (m *Model) perform(d *document, action keymap.Action) {
	m.hover, m.goTo = "", nil
	if action != keymap.DeleteLeft {
		m.menu = nil
	}
	switch {
	case m.navigate(action):
	case m.moveCursor(d, action):
		m.reveal(false)
	case m.editText(d, action):
		d.goal = -1
		m.filterMenu(d)
		m.reveal(action == keymap.Undo || action == keymap.Redo)
	default:
		m.command(d, action)
	}
}

// moveCursor performs the actions that move the cursor or select, and reports whether action is one.
func (m *Model) moveCursor(d *document, action keymap.Action) bool {
	sel := d.Selection()
	from, to := sel.Range()
	plain, extend := strings.CutPrefix(string(action), "editor.select_")
	if extend {
		action = keymap.Action("editor." + plain) // each Select action is named after its Cursor action
	}
	goal := -1
	text := d.Text()
	page := max(m.textHeight()-1, 1)
	switch action {
	case keymap.CursorLeft:
		sel.Head = from
		if extend || from == to {
			sel.Head = edit.Left(text, d.cursor())
		}
	case keymap.CursorRight:
		sel.Head = to
		if extend || from == to {
			sel.Head = edit.Right(text, d.cursor())
		}
	case keymap.CursorUp:
		sel.Head, goal = m.vertical(d, -1)
	case keymap.CursorDown:
		sel.Head, goal = m.vertical(d, 1)
	case keymap.CursorPageUp:
		sel.Head, goal = m.vertical(d, -page)
		m.scroll(d, -page)
	case keymap.CursorPageDown:
		sel.Head, goal = m.vertical(d, page)
		m.scroll(d, page)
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
	if !extend {
		sel.Anchor = sel.Head
	}
	d.Select(sel.Anchor, sel.Head)
	d.goal = goal
	return true
}

// editText performs the actions that work on the buffer alone, and reports whether action is one.
func (m *Model) editText(d *document, action keymap.Action) bool {
	switch action {
	case keymap.Undo:
		if !d.Undo() {
			m.notify("Nothing to undo")
		}
	case keymap.Redo:
		if !d.Redo() {
			m.notify("Nothing to redo")
		}
	case keymap.NewLine:
		d.NewLine()
	case keymap.Indent:
		d.Indent()
	case keymap.Outdent:
		d.Outdent()
	case keymap.ToggleComment:
		d.ToggleComment(cmp.Or(d.language.Comment, "#"), d.language.CommentEnd)
	case keymap.MoveLinesUp:
		d.MoveLines(-1)
	case keymap.MoveLinesDown:
		d.MoveLines(1)
	case keymap.DuplicateLines:
		d.DuplicateLines()
	case keymap.DeleteLines:
		d.DeleteLines()
	case keymap.DeleteLeft:
		d.Backspace()
	case keymap.DeleteRight:
		d.Delete(edit.Right)
	case keymap.DeleteWordLeft:
		d.Delete(edit.WordLeft)
	case keymap.DeleteWordRight:
		d.Delete(edit.WordRight)
	case keymap.SelectLine:
		d.SelectLine()
	case keymap.Copy, keymap.Cut:
		m.copy(d, action == keymap.Cut)
	default:
		return false
	}
	return true
}

func (m *Model) command(d *document, action keymap.Action) {
	switch action {
	case keymap.Save:
		m.save(d, false, func() {})
	case keymap.SaveAll:
		m.saveAll()
		if len(m.DirtyPaths()) == 0 {
			m.notify("No file has unsaved changes")
		}
	case keymap.Revert:
		if d.scratch == "" {
			m.reload(d, true)
		}
	case keymap.CloseTab:
		m.requestClose(d)
	case keymap.Paste:
		m.requestPaste()
	case keymap.SelectAll:
		d.Select(0, d.Text().Len())
	case keymap.Deselect:
		d.moveTo(d.cursor())
		m.find.lit = false
	case keymap.FindText, keymap.ReplaceText:
		m.openFind(d, action == keymap.ReplaceText)
	case keymap.FindNext, keymap.FindPrevious:
		m.findAgain(d, action == keymap.FindPrevious)
	case keymap.GoToLine:
		m.find.open = false
		m.goTo = theme.NewPrompt(" Go to line", "1 to "+strconv.Itoa(d.Text().Lines()))
	case keymap.GoToBracket:
		if _, partner, ok := edit.Partner(d.Text(), d.cursor(), 1<<20, d.quoted); ok {
			m.leap(partner)
		} else {
			m.notify("No matching bracket here")
		}
	case keymap.NextChange:
		m.nextChange(d)
	case keymap.ToggleWrap:
		d.wrap = !d.wrap
		d.left = 0
		d.top.row = 0
		d.goal = -1
		m.reveal(false)
	case keymap.Complete:
		if d.scratch == "" {
			m.send(CompleteMsg{d.location()})
		}
	}
}
