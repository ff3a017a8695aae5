// Command echo shows the last event that it received. With the argument
// "propose" it copies its input to its output.
package main

import (
	"fmt"
	"io"
	"os"

	tea "charm.land/bubbletea/v2"
)

type model string

func (m model) Init() tea.Cmd { return nil }

func (m model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if msg.String() == "ctrl+q" {
			return m, tea.Quit
		}
		m = model("key " + msg.String())
	case tea.PasteMsg:
		m = model(fmt.Sprintf("paste %q", msg.Content))
	case tea.MouseMsg:
		m = model(fmt.Sprintf("mouse %v %d,%d", msg, msg.Mouse().X, msg.Mouse().Y))
	case tea.WindowSizeMsg:
		m = model(fmt.Sprintf("size %dx%d", msg.Width, msg.Height))
	}
	return m, nil
}

func (m model) View() tea.View {
	return tea.View{Content: "\n日本 [" + string(m) + "]", AltScreen: true, MouseMode: tea.MouseModeCellMotion, Cursor: tea.NewCursor(2, 1)}
}

func main() {
	if os.Args[1] == "propose" {
		io.Copy(os.Stdout, os.Stdin)
	} else if _, err := tea.NewProgram(model("")).Run(); err != nil {
		os.Exit(1)
	}
}
