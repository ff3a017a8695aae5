package editor

import (
	"context"
	"os"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/internal/pane"
)

// requestOutsideEditor opens the current file in the user's own editor. That reads the file from
// disk, so if there are unsaved edits, it first asks whether to save them.
func (m *Model) requestOutsideEditor(v *View) {
	d := v.doc
	switch {
	case d.scratch != nil:
		m.Notify("This text is not a file, so another editor cannot open it")
	case !d.dirty():
		m.openOutside(v)
	default:
		v.question = &question{text: d.name() + " has unsaved changes, which the other editor would not see.", choices: []choice{
			{'s', "save and open", func() { m.save(d, false, func() { m.openOutside(v) }) }},
			{'o', "open without them", func() { m.openOutside(v) }},
		}}
	}
}

// openOutside gives the terminal to the user's editor until that ends. Afterwards every open file is
// read again as after any change on disk, so unsaved edits are merged and neither version is overwritten.
func (m *Model) openOutside(v *View) {
	release := m.Hold()
	m.StoreDrafts() // the other editor may run for hours, and nothing is autosaved meanwhile
	m.Enqueue(func() pane.Work {
		at := v.location()
		return func(context.Context) func() {
			command, err := m.service.OutsideEditor(at.Path, at.Line, at.Column)
			return func() {
				release()
				if err != nil {
					m.ShowError("Cannot open another editor: %v", err)
					return
				}
				command.Stdout = os.Stdout // Bubble Tea's output is not a file, so the editor would get a pipe
				m.Cmd(tea.ExecProcess(command, func(err error) tea.Msg {
					return pane.Done(func() { m.backFromOutside(command.Args[0], err) })
				}))
			}
		}
	})
}

func (m *Model) backFromOutside(program string, err error) {
	if err != nil {
		m.ShowError("%s failed: %v", program, err)
	}
	release := m.Hold()
	for _, d := range m.files() {
		m.reload(d, false)
	}
	m.Enqueue(func() pane.Work {
		release()
		m.reveal(false)
		return nil
	})
}
