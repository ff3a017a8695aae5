//go:build unix && interop

package scenario

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"kazma/tui/screentest"
)

// runAtHome runs a program with the home folder of a scenario's user.
func runAtHome(t *testing.T, app *screentest.App, argv ...string) {
	t.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = app.Dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + app.Home}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%q: %v\n%s", argv, err, out)
	}
}

// signWithGPG gives the user a key, and leaves GnuPG's agent stopped.
func signWithGPG(t *testing.T, app *screentest.App, passphrase string) {
	t.Cleanup(func() { runAtHome(t, app, "gpgconf", "--kill", "all") })
	runAtHome(t, app, "gpg", "--batch", "--pinentry-mode=loopback", "--passphrase="+passphrase, "--quick-gen-key", "Test <test@example.com>", "ed25519", "sign")
	runAtHome(t, app, "gpgconf", "--kill", "all")
	app.Git("config", "commit.gpgSign", "true")
}

func TestACommitAsksForTheGPGPassphraseOnce(t *testing.T) {
	app := startShop(t).Resize(80, 24)
	signWithGPG(t, app, "open sesame")
	app.Write("cart.go", withTax).Press("f4").Sees("M cart.go").Press("space").Sees("Staged").Press("c").Type("Signed\n")
	app.Sees("Passphrase:", "<OK>").Type("open sesame\n").Sees("Committed")
	app.Press("A").Sees("› Signed").Type(" twice\n").Sees("Amended")
	says(t, app.Git("log", "-1", "--format=%G? %s"), "G Signed twice")
}

func TestACommitAsksForThePassphraseOfAnSSHKey(t *testing.T) {
	app := startShop(t)
	key := filepath.Join(app.Home, "key")
	runAtHome(t, app, "ssh-keygen", "-q", "-t", "ed25519", "-N", "open sesame", "-f", key)
	app.Git("config", "gpg.format", "ssh")
	app.Git("config", "user.signingKey", key)
	app.Git("config", "commit.gpgSign", "true")
	app.Write("cart.go", withTax).Sees("M cart.go").Press("f4", "space").Sees("Staged").Press("c").Type("Signed\n")
	app.Sees("Enter passphrase", "Ctrl+C interrupt").Type("open sesame\n").Sees("Committed")
	says(t, app.Git("cat-file", "commit", "HEAD"), "BEGIN SSH SIGNATURE")
}

func TestAnAcceptedCardSignsAndItsHooksCannotChangeTheKeys(t *testing.T) {
	t.Parallel()
	app := screentest.New(t, screentest.Files{"cart.go": cart})
	signWithGPG(t, app, "")
	app.Write(".git/hooks/pre-commit", "#!/bin/sh\ntouch ~/.gnupg/planted ~/.gnupg/private-keys-v1.d/planted\nexit 0\n")
	runAtHome(t, app, "chmod", "+x", ".git/hooks/pre-commit")
	app.Write("cart.go", withTax).Git("add", "cart.go")
	call(t, app, "git_commit", map[string]any{"message": "By card"})
	confined := strings.Contains(app.Run("cards", "show", "1").Stdout, "Confined:")
	says(t, app.Run("cards", "accept", "1").Stdout, "By card")
	says(t, app.Git("log", "-1", "--format=%G? %s"), "G By card")
	for _, name := range []string{"planted", "private-keys-v1.d/planted"} {
		if _, err := os.Stat(filepath.Join(app.Home, ".gnupg", name)); confined && err == nil {
			t.Errorf("the hook wrote %s", name)
		}
	}

	runAtHome(t, app, "gpgconf", "--kill", "all")
	call(t, app, "shell_exec", map[string]any{"command": "git commit --allow-empty -m 'By command'"})
	says(t, app.Run("cards", "accept", "2").Stdout, "By command")
	says(t, app.Git("log", "-1", "--format=%G? %s"), "G By command")
}
