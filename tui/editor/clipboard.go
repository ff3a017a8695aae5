package editor

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/keymap"
)

const (
	// clipboardWait is how long a paste waits for the terminal's clipboard.
	clipboardWait = 150 * time.Millisecond
	// maxOSC52 is roughly the most text that terminals accept in one clipboard sequence.
	maxOSC52 = 1 << 20
)

// clipboard is Kazma's own clipboard. It is used when the terminal does not share the system's.
type clipboard struct {
	text  string
	lines bool // the text is whole lines, copied with nothing selected
	// tooLarge is set when the text was too large to send to the terminal.
	tooLarge bool
	// pending is the request that is waiting for the terminal's answer, or nil.
	pending *clipboardRequest
	// terminalSilent is set once the terminal has ignored a request. Later pastes do not wait for it.
	terminalSilent bool
	// fallback is the last paste that was made without the terminal's answer, or nil.
	fallback *fallbackPaste
}

// clipboardRequest is a request for the terminal's clipboard. Input is held until release is called.
type clipboardRequest struct{ release func() }

// fallbackPaste records a paste from Kazma's own clipboard, so that it can be
// replaced if the terminal answers late. Some terminals ask their user before
// they answer, and a slow connection also delays the answer.
type fallbackPaste struct {
	text string
	// view is nil if the text did not go into a tab. State and cursor are its values just after the paste.
	view          *View
	state, cursor int
}

// isUntouchedIn reports whether v is exactly as the paste left it.
func (p *fallbackPaste) isUntouchedIn(v *View) bool {
	return v != nil && v == p.view && v.State() == p.state && v.cursor() == p.cursor && v.question == nil
}

func (m *Model) copy(v *View, cut bool) {
	c := &m.clipboard
	text, lines := v.copiedText()
	if text == "" {
		return
	}
	c.text = text
	c.lines = lines
	c.tooLarge = len(text) > maxOSC52
	if c.tooLarge {
		m.Notify("Too large for the terminal's clipboard: it can be pasted only in Kazma")
	} else {
		m.Cmd(tea.SetClipboard(text))
	}
	if cut && lines {
		v.Each(v.DeleteLines)
	} else if cut {
		v.Each(func() { v.Insert("") })
	}
}

// requestPaste asks the terminal for its clipboard, and uses Kazma's own if no answer comes in time.
func (m *Model) requestPaste() {
	c := &m.clipboard
	c.fallback = nil
	if c.tooLarge {
		m.pasteClipboard("")
		return
	}
	m.Cmd(tea.ReadClipboard)
	if c.terminalSilent {
		m.pasteFallback()
		return
	}
	c.endRequest()
	request := &clipboardRequest{}
	c.pending = request
	m.After(clipboardWait, func() {
		if c.pending == request {
			c.endRequest()
			c.terminalSilent = true
			m.pasteFallback()
		}
	})
	request.release = m.Hold()
}

func (c *clipboard) endRequest() {
	if c.pending != nil {
		c.pending.release()
		c.pending = nil
	}
}

// pasteFallback pastes Kazma's own clipboard as a separate undo step.
func (m *Model) pasteFallback() {
	c, v := &m.clipboard, m.view
	c.fallback = &fallbackPaste{text: c.text}
	if v == nil || m.find.open {
		m.pasteClipboard("")
		return
	}
	v.EndUndoStep()
	before := v.State()
	m.pasteClipboard("")
	v.EndUndoStep()
	if v.State() == before {
		c.fallback.text = ""
	}
	c.fallback.view = v
	c.fallback.state = v.State()
	c.fallback.cursor = v.cursor()
}

// clipboardAnswered pastes the terminal's answer. A late answer replaces the
// fallback paste, provided that the user has done nothing since.
func (m *Model) clipboardAnswered(text string) {
	c := &m.clipboard
	fallback := c.fallback
	c.terminalSilent = false
	c.fallback = nil
	switch {
	case c.pending != nil:
		c.endRequest()
		m.pasteClipboard(text)
	case fallback == nil || text == "" || text == fallback.text:
	case fallback.isUntouchedIn(m.view) && !m.find.open:
		if fallback.text != "" {
			m.view.Undo()
		}
		m.paste(m.view, text, false)
		m.Notify("Pasted the terminal's clipboard")
	default:
		c.text = text
		c.lines = false
		m.ShowError("The terminal's clipboard came too late for that paste: %s now pastes it", m.Keys.Key(keymap.Paste))
	}
}

// pasteClipboard pastes the terminal's clipboard, or Kazma's if that is empty.
func (m *Model) pasteClipboard(text string) {
	c := &m.clipboard
	if text == "" {
		text = c.text
	}
	switch {
	case text == "":
		m.Notify("Nothing copied yet. To paste from another program, use the terminal's paste key")
	case m.view != nil && !m.findInput(m.view, tea.PasteMsg{Content: text}):
		m.paste(m.view, text, c.lines && text == c.text)
	}
}

func (m *Model) paste(v *View, text string, lines bool) {
	if !m.accepts(v.doc, text) {
		return
	}
	v.insertAtCursors(text, lines)
	v.goal = noGoal
	m.closePopups()
	m.reveal(false)
}
