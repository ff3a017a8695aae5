//go:build unix

package scenario

import (
	"strings"
	"testing"

	"kazma/tui/screentest"
)

func TestKeysAndNotificationsComeFromTheConfig(t *testing.T) {
	t.Parallel()
	app := screentest.New(t, screentest.Files{"cart.go": cart})
	configure(t, app, "[keys]\n\"approvals.accept\" = [\"r\"]\n")
	if app.Launch().Sees("config.toml", "approvals.reject").ExitCode() != 1 {
		t.Error("a bad binding did not fail")
	}

	configure(t, app, "[screen]\nnotify = \"desktop\"\n[keys]\n\"approvals.accept\" = [\"y\"]\n")
	app.Restart().Sees("No cards waiting").Propose(taxPatch)
	app.Until("a notification", func() bool { return strings.Contains(app.Output(), "\x1b]9;Kazma: a card is waiting") })
	app.Press("f5").Sees("press y to", "y accept").Press("y").FileIs("cart.go", withBoth)
}
