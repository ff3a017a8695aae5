package editor

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/keymap"
)

const (
	// clipboardWait is how long a paste waits for the terminal's clipboard.
	clipboardWait = 150 * time.Millisecond
	// maxOSC52 is about the most that terminals take.
	maxOSC52 = 1 << 20
)

// clipboard is Kazma's own, for terminals that will not share theirs.
type clipboard struct {
	text  string
	lines bool // whole lines, copied with nothing selected
	// local is set when the text was too large to hand to the terminal.
	local bool
	// asking numbers the request that awaits the terminal, and is 0 if none does.
	asking, asked int
	// silent is set once the terminal has ignored a request.
	silent bool
	// guess is the paste that was made in place of an answer, which may yet come.
	guess *guess
}

// guess is a paste of Kazma's own clipboard. Some terminals ask their user
// before they answer, and a slow link delays the answer too.
type guess struct {
	text string
	// doc is nil if the text did not go into a tab. State and cursor are as the paste left them.
	doc           *document
	state, cursor int
}

func (m *Model) copy(d *document, cut bool) {
	c := &m.clipboard
	text, lines := d.Selected(), d.Selection().Empty()
	if lines {
		text = d.Text().Slice(d.LineRange())
	}
	if text == "" {
		return
	}
	if lines && !strings.HasSuffix(text, "\n") {
		text += d.Ending()
	}
	c.text = text
	c.lines = lines
	c.local = len(text) > maxOSC52
	if c.local {
		m.notify("Too large for the terminal's clipboard: it can be pasted only in Kazma")
	} else {
		m.cmds = append(m.cmds, tea.SetClipboard(text))
	}
	if cut && lines {
		d.DeleteLines()
	} else if cut {
		d.Insert("")
	}
}

func (m *Model) requestPaste() {
	c := &m.clipboard
	c.guess = nil
	if c.local {
		m.pasteClipboard("")
		return
	}
	m.cmds = append(m.cmds, tea.ReadClipboard)
	if c.silent {
		m.pasteGuess()
		return
	}
	c.asked++
	c.asking = c.asked
	m.waits++
	request := c.asking
	m.after(clipboardWait, func() {
		if c.asking == request {
			c.asking, c.silent = 0, true
			m.waits--
			m.pasteGuess()
		}
	})
}

// pasteGuess pastes Kazma's own clipboard as an undo step of its own.
func (m *Model) pasteGuess() {
	c, d := &m.clipboard, m.doc
	c.guess = &guess{text: c.text}
	if d == nil || m.find.open {
		m.pasteClipboard("")
		return
	}
	d.Seal()
	before := d.State()
	m.pasteClipboard("")
	d.Seal()
	if d.State() == before {
		c.guess.text = ""
	}
	c.guess.doc = d
	c.guess.state = d.State()
	c.guess.cursor = d.cursor()
}

func (m *Model) clipboardAnswered(text string) {
	c := &m.clipboard
	guess := c.guess
	c.silent, c.guess = false, nil
	switch d := m.doc; {
	case c.asking != 0:
		c.asking = 0
		m.waits--
		m.pasteClipboard(text)
	case guess == nil || text == "" || text == guess.text:
	case d != nil && d == guess.doc && d.State() == guess.state && d.cursor() == guess.cursor && d.question == nil && !m.find.open:
		if guess.text != "" {
			d.Undo()
		}
		m.paste(d, text, false)
		m.notify("Pasted the terminal's clipboard")
	default:
		c.text, c.lines = text, false
		m.complain("The terminal's clipboard came too late for that paste: %s now pastes it", m.keys.Key(keymap.Paste))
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
		m.notify("Nothing copied yet. To paste from another program, use the terminal's paste key")
	case m.doc != nil && !m.findInput(m.doc, tea.PasteMsg{Content: text}):
		m.paste(m.doc, text, c.lines && text == c.text)
	}
}

func (m *Model) paste(d *document, text string, lines bool) {
	if !m.accepts(d, text) {
		return
	}
	if lines && d.Selection().Empty() {
		d.InsertLines(text)
	} else {
		d.Insert(text)
	}
	d.goal = -1
	m.closePopups()
	m.reveal(false)
}
