//go:build interop

package eval

import (
	"testing"
)

func TestEachTaskFailsUntilItIsSolved(t *testing.T) {
	eachTask(t, func(t *testing.T, k task) {
		f := k.open(t)
		if passed, _ := k.passes(f); passed {
			t.Error("the tests pass before any change")
		}
		f.Write(k.solution...)
		if passed, output := k.passes(f); !passed {
			t.Errorf("the solution fails: %s", output)
		}
	})
}
