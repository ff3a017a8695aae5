// Package display runs a full-screen Bubble Tea model and draws its views itself.
//
// Bubble Tea draws only on a tick, and parses every cell of a view to do so. Here a view is
// drawn as soon as the model returns it, and only the rows that changed are parsed. Bubble Tea
// still reads the input and sets the terminal's modes, but it is given no text to draw.
package display

import (
	"os"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// frameGap is the least time between two frames, so that a flood of messages is not drawn one by one.
const frameGap = time.Millisecond

// NewProgram returns a program that shows a model on the alternate screen of a terminal.
//
// The output that the program gives to a tea.ExecCommand is not an *os.File,
// so a child process that needs the terminal must be given it explicitly.
func NewProgram(model tea.Model, output File, options ...tea.ProgramOption) *tea.Program {
	d := &display{Model: model, terminal: newTerminal(output, os.Environ())}
	d.program = tea.NewProgram(d, append(options, tea.WithOutput(d.terminal), tea.WithFilter(hideResize))...)
	setTickRate(d.program)
	return d.program
}

// display is the model that Bubble Tea runs in place of the real one.
type display struct {
	tea.Model
	program  *tea.Program
	terminal *terminal
	// lastFrame is when the last frame was written.
	lastFrame time.Time
	// waiting is set while a gapEnded message is on its way.
	waiting bool
}

// resized carries a tea.WindowSizeMsg past Bubble Tea, which would erase the screen at its next tick.
type resized tea.WindowSizeMsg

// gapEnded says that a view which came too soon after the last frame can be drawn now.
type gapEnded struct{}

func hideResize(_ tea.Model, msg tea.Msg) tea.Msg {
	if size, ok := msg.(tea.WindowSizeMsg); ok {
		return resized(size)
	}
	return msg
}

func (d *display) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch report := msg.(type) {
	case gapEnded:
		d.waiting = false
		return d, nil
	case resized:
		d.terminal.resize(report.Width, report.Height)
		msg = tea.WindowSizeMsg(report)
	case tea.ColorProfileMsg:
		d.terminal.setProfile(report.Profile)
	case tea.ModeReportMsg:
		d.followMode(report)
	}
	var cmd tea.Cmd
	d.Model, cmd = d.Model.Update(msg)
	return d, cmd
}

// followMode uses a mode that the terminal says it has, under the same conditions as Bubble Tea.
func (d *display) followMode(report tea.ModeReportMsg) {
	switch {
	case report.Mode == ansi.ModeSynchronizedOutput && report.Value == ansi.ModeReset:
		d.terminal.synchronize()
	case report.Mode == ansi.ModeUnicodeCore && (report.Value.IsSet() || report.Value == ansi.ModeReset):
		d.terminal.measureGraphemes()
	}
}

// View draws the model's view, and returns it without its text and cursor.
func (d *display) View() tea.View {
	view := d.Model.View()
	wait := frameGap - time.Since(d.lastFrame)
	switch {
	case wait <= 0:
		if d.terminal.show(view.Content, view.Cursor) {
			d.lastFrame = time.Now()
		}
	case !d.waiting:
		d.waiting = true
		time.AfterFunc(wait, func() { d.program.Send(gapEnded{}) })
	}
	view.Content = ""
	view.Cursor = nil
	view.AltScreen = true
	return view
}
