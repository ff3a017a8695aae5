package display

import (
	"reflect"

	tea "charm.land/bubbletea/v2"
)

// tickRate limits how long the first frame waits, because Bubble Tea enters the alternate screen
// only on a tick. Its ticker stops when it has nothing to write, so a high rate costs nothing later.
const tickRate = 1000

// setTickRate writes tickRate to the program's unexported field, because tea.WithFPS allows at most 120.
//
// If a later Bubble Tea has no such field, the rate stays at its default and a test fails.
func setTickRate(program *tea.Program) {
	fps := reflect.ValueOf(program).Elem().FieldByName("fps")
	if fps.Kind() == reflect.Int {
		reflect.NewAt(fps.Type(), fps.Addr().UnsafePointer()).Elem().SetInt(tickRate)
	}
}
