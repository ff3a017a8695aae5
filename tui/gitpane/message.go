package gitpane

import (
	"strings"

	"kazma/core/ide"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// message is a commit message that the user is writing. It is kept, through a failure, a quit or a
// crash, until it has been committed or its tab is closed.
type message struct {
	// name names it, both as a scratch tab and in the store.
	name string
	// text is the message, unless its tab is open.
	text string
	// original is the text that the user started from, and about what an existing message is being edited for.
	original, about string
	// title heads its prompt and its tab, and use returns the task that takes it.
	title string
	use   func(text string) task
	// closing counts the times that this pane has closed the tab, and has yet to be told so.
	closing int
}

// textOf returns the text of a message as the user has it now.
func (m *Model) textOf(msg *message) string {
	if text, open := m.editor.ScratchText(msg.name); open {
		return text
	}
	return msg.text
}

func (m *Model) isOpen(msg *message) bool {
	_, open := m.editor.ScratchText(msg.name)
	return open
}

// persistMessages keeps both messages in the store. The first line of the edited one says what it is for.
func (m *Model) persistMessages() {
	m.KeepUnsent(m.fresh.name, func() string { return m.textOf(&m.fresh) })
	m.RecoverUnsent(m.fresh.name, func(text string) {
		m.fresh.text = text
		m.Notify("Your unsent commit message is back: %s in the git pane shows it", m.Keys.Key(keymap.GitCommit))
	})
	m.KeepUnsent(m.edited.name, func() string {
		if text := m.textOf(&m.edited); text != "" && text != m.edited.original {
			return m.edited.about + "\n" + text
		}
		return ""
	})
	m.RecoverUnsent(m.edited.name, func(text string) {
		m.edited.about, m.edited.text, _ = strings.Cut(text, "\n")
		m.Notify("Your edit of a commit message is back: %s again to see it", m.edited.about)
	})
}

// editMessage asks for a new version of an existing message. An earlier edit for the same purpose goes on.
func (m *Model) editMessage(title, about, original string, inEditor bool, use func(string) task) {
	msg := &m.edited
	ask := func() {
		msg.original = original
		msg.title = title
		msg.use = use
		m.askFor(msg, "Change the message, or keep it.", inEditor)
	}
	begin := func() {
		m.forget(msg)
		msg.about = about
		msg.text = original
		ask()
	}
	switch text := m.textOf(msg); {
	case text == "" || text == msg.original:
		begin()
	case msg.about == about:
		ask()
	default:
		m.Ask(title, "You have edited another message, to "+msg.about+", and not used it:\n\n"+text,
			pane.Choice{Key: "k", Label: "use that text here", Do: func() {
				m.forget(msg)
				msg.about = about
				msg.text = text
				ask()
			}},
			pane.Choice{Key: "d", Label: "discard it", Do: begin})
	}
}

// askFor asks for a message on one line, or in the editor if it has several.
func (m *Model) askFor(msg *message, advice string, inEditor bool) {
	if inEditor || m.isOpen(msg) || strings.Contains(msg.text, "\n") {
		m.openTab(msg)
		return
	}
	more := m.Keys.Key(keymap.PickerEditor) + " opens it in the editor, for more lines."
	m.PromptText(pane.TextPrompt{
		Title: msg.title, Text: advice + " " + more, Value: msg.text, Selected: msg.text != msg.original && msg == &m.fresh,
		Edited: func(text string) { msg.text = text }, Answer: func(text string) { m.submit(msg, text) }, Expand: func() { m.openTab(msg) },
	})
}

func (m *Model) openTab(msg *message) {
	m.editor.OpenScratch(pane.Scratch{ID: msg.name, Title: msg.title + " message", Data: []byte(msg.text), Purpose: strings.ToLower(msg.title), Kept: true})
	m.Focus(keymap.Editor)
}

// submit runs the task that takes a message. If that fails, the message opens in the editor.
func (m *Model) submit(msg *message, text string) {
	if !m.isOpen(msg) {
		msg.text = text
	}
	t := msg.use(text)
	done, submitted := t.done, m.LastInput
	// When the tab closes, the keys for the next git action must not go to the file that was behind it.
	used := func() {
		if m.isOpen(msg) && m.LastInput.Equal(submitted) {
			m.Focus(keymap.Git)
		}
		m.forget(msg)
	}
	t.done = func() string {
		used()
		return done()
	}
	t.stopped = used // the commit was made, and a later step has conflicts
	t.failed = func(ide.Result) bool {
		if strings.TrimSpace(text) != "" && m.Focused {
			m.openTab(msg)
		}
		return false
	}
	m.run(t)
}

func (m *Model) forget(msg *message) {
	msg.text = ""
	if m.isOpen(msg) {
		msg.closing++
		m.editor.CloseScratch(msg.name)
	}
}

// tabClosed forgets a message whose tab the user has closed.
func (msg *message) tabClosed() {
	if msg.closing > 0 {
		msg.closing--
	} else {
		msg.text = ""
	}
}

// messageNamed returns the message of a scratch tab, or nil if the tab is not one of this pane's.
func (m *Model) messageNamed(name string) *message {
	for _, msg := range []*message{&m.fresh, &m.edited} {
		if msg.name == name {
			return msg
		}
	}
	return nil
}
