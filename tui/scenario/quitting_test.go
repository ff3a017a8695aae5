//go:build unix

package scenario

import (
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/vt"

	"kazma/tui/screentest"
)

func exitsCleanly(t *testing.T, app *screentest.App) {
	t.Helper()
	if code := app.ExitCode(); code != 0 {
		t.Errorf("exit status %d\n%s", code, app.Screen())
	}
	app.Inspect(func(screen *vt.Emulator) {
		if screen.IsAltScreen() {
			t.Error("the terminal was left on the alternate screen")
		}
	})
	for _, mode := range []string{"1002", "2004"} { // the mouse, and bracketed paste
		if out := app.Output(); strings.LastIndex(out, mode+"l") < strings.LastIndex(out, mode+"h") {
			t.Errorf("mode %s was left on", mode)
		}
	}
}

func TestQuitAsksAboutUnsavedWork(t *testing.T) {
	app := startShop(t, "docs/notes.txt")
	app.Type("x").Press("ctrl+q").Sees("unsaved changes in docs/notes.txt").Press("esc").Type("y").Press("ctrl+q", "s")
	exitsCleanly(t, app)
	app.FileIs("docs/notes.txt", "xyone\n")

	exitsCleanly(t, app.Restart("tui", "docs/notes.txt:1").Type("z").Press("ctrl+q", "d"))
	exitsCleanly(t, app.Restart().Sees("xyone").Type("w").Press("ctrl+s", "ctrl+q"))
	app.FileIs("docs/notes.txt", "wxyone\n")
}

func TestSignalsRestoreTheTerminalAndKeepTheWork(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGTERM, syscall.SIGINT} {
		t.Run(signal.String(), func(t *testing.T) {
			app := startShop(t, "docs/notes.txt")
			exitsCleanly(t, app.Type("mine ").Sees("mine one").Signal(signal))
			app.Restart().Sees("Recovered unsaved changes", "mine one")
		})
	}
}
