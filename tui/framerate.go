package tui

import (
	"reflect"

	tea "charm.land/bubbletea/v2"
)

// frameRate limits how long a keystroke waits to be drawn, because Bubble Tea
// draws only on a tick. Its ticker stops when nothing changes, so a high rate
// costs nothing while the screen is idle.
const frameRate = 1000

// newProgram returns a Bubble Tea program that draws at frameRate.
func newProgram(model tea.Model, options ...tea.ProgramOption) *tea.Program {
	program := tea.NewProgram(model, append(options, tea.WithFPS(frameRate))...)
	setFrameRate(program)
	return program
}

// setFrameRate writes frameRate to the program's unexported field, because
// tea.WithFPS allows at most 120. At that rate, waiting for the tick takes longer
// than all other work on a keystroke: typing in a 5,000-line file as in
// BenchmarkKeystroke, the median was 7.3 ms at 120 and 2.9 ms at 1,000.
//
// If a later Bubble Tea has no such field, the rate stays at 120 and a test fails.
func setFrameRate(program *tea.Program) {
	fps := reflect.ValueOf(program).Elem().FieldByName("fps")
	if fps.Kind() == reflect.Int {
		reflect.NewAt(fps.Type(), fps.Addr().UnsafePointer()).Elem().SetInt(frameRate)
	}
}
