//go:build interop

package scenario

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"kazma/tui/screentest"
)

func TestTheKeyGoesToARealKeyring(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	// The bus lives until its input is closed, and the keyring ends with the bus.
	session := exec.Command("dbus-run-session", "--", "sh", "-c",
		`printf secret | gnome-keyring-daemon --unlock --components=secrets >/dev/null && echo "$DBUS_SESSION_BUS_ADDRESS" && cat`)
	session.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "XDG_RUNTIME_DIR=" + home}
	input, _ := session.StdinPipe()
	output, _ := session.StdoutPipe()
	if err := session.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = input.Close()
		_ = session.Wait()
	})
	address, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	setUpModel(t, "the system's keyring", screentest.Env("DBUS_SESSION_BUS_ADDRESS="+strings.TrimSpace(address)))
}
