//go:build unix

package tui

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/charmbracelet/x/vt"

	"kazma/core/config"
	"kazma/core/ide"
	"kazma/core/workspace"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/screentest"
	"kazma/tui/theme"
)

// faultVariable makes the test binary a screen whose file tree panics at a key.
const faultVariable = "KAZMA_TEST_FAULT"

type faulty struct {
	pane.Pane
	env *pane.Env
}

func (f faulty) Do(keymap.Action) {
	if os.Getenv(faultVariable) == "update" {
		panic("a fault")
	}
	f.env.Go(func(context.Context) func() { panic("a fault") })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func showFaulty() error {
	ctx := workspace.WithScope(context.Background(), must(os.Getwd()), "the test's")
	service := must(ide.Open(ctx, ide.Options{Config: must(config.Load(config.ThisHost()))}))
	defer service.Close()
	o := Options{Service: service, Workspace: must(service.Workspace(ctx)), Open: pane.Location{Path: "a.txt", Line: 1}}
	_, err := show(ctx, func(work context.Context) *root {
		r := newRoot(work, o, must(theme.New("dark", nil)), must(keymap.New(nil)))
		r.slots[0].Pane = faulty{r.tree, r.env}
		return r
	})
	return err
}

func TestAPanicRestoresTheTerminalAndKeepsTheWork(t *testing.T) {
	for _, where := range []string{"update", "background"} {
		t.Run(where, func(t *testing.T) {
			app := screentest.Start(t, screentest.Files{"a.txt": "one\n"},
				screentest.Program(must(os.Executable())), screentest.Args(), screentest.Env(faultVariable+"="+where))
			app.Sees("one").Type("mine ").Press("f2", "j")
			if code := app.ExitCode(); code != 1 || !strings.Contains(app.Output(), "a fault") {
				t.Errorf("exit status %d\n%s", code, app.Screen())
			}
			app.Inspect(func(screen *vt.Emulator) {
				if screen.IsAltScreen() {
					t.Error("the terminal was left on the alternate screen")
				}
			})
			app.Restart().Sees("Recovered unsaved changes", "mine one")
		})
	}
}

func init() {
	if os.Getenv(faultVariable) != "" {
		if showFaulty() != nil {
			os.Exit(1)
		}
		os.Exit(0)
	}
}
