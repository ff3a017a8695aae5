//go:build unix

package scenario

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/vt"

	"kazma/tui/screentest"
)

// On SIGABRT, Go exits as it does after an unrecovered panic: it prints a report and runs no deferred calls.
func TestACrashOutsideTheScreenRestoresTheTerminal(t *testing.T) {
	// As the user's shell would, this one looks at the terminal the moment that Kazma is gone.
	const script = `sh -c 'echo $$ >"$HOME/pid"; exec "$0" tui a.txt' "$0"; stty -a | grep -c -e -icanon >"$HOME/raw"; echo ended; read -r line`
	app := screentest.Start(t, screentest.Files{"a.txt": "one\n"},
		screentest.Program("/bin/sh"), screentest.Args("-c", script, screentest.Build(t, "kazma/cmd/kazma")))
	app.Sees("one")
	read := func(path string) string {
		data, _ := os.ReadFile(path)
		return strings.TrimSpace(string(data))
	}
	pid, err := strconv.Atoi(read(app.Home + "/pid"))
	if err != nil {
		t.Fatal(err)
	}
	if err := syscall.Kill(pid, syscall.SIGABRT); err != nil {
		t.Fatal(err)
	}
	app.Sees("ended").Inspect(func(screen *vt.Emulator) {
		if screen.IsAltScreen() {
			t.Error("the terminal was left on the alternate screen")
		}
	})
	if read(app.Home+"/raw") != "0" {
		t.Error("the terminal was left raw")
	}
	_, said, _ := strings.Cut(app.Output(), "\x1b[?1002l")
	_, report, found := strings.Cut(said, "The whole report is in ")
	report, _, _ = strings.Cut(report, "\r")
	if !found {
		t.Fatalf("the mouse stayed on, or no report was named: %.300q", said)
	}
	app.Until("the report is saved", func() bool { return strings.Contains(read(report), "kazma/tui.Run") })
}
