package tui

import (
	"reflect"

	tea "charm.land/bubbletea/v2"
)

// frameRate bounds how long a keystroke waits to be drawn: Bubble Tea draws
// only on a tick. Its ticker stops when nothing changes, so idling costs no more.
const frameRate = 1000

// quicken raises a program's frame rate past the 120 that tea.WithFPS allows, at
// which the wait for a tick is longer than all other work on a keystroke. There
// is no option for that, so it sets the field itself. It reports whether the field is still there.
func quicken(p *tea.Program) bool {
	fps := reflect.ValueOf(p).Elem().FieldByName("fps")
	if fps.Kind() != reflect.Int {
		return false
	}
	reflect.NewAt(fps.Type(), fps.Addr().UnsafePointer()).Elem().SetInt(frameRate)
	return true
}
