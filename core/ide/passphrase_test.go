package ide_test

import (
	"testing"

	"kazma/core/ide/idetest"
)

func TestWhichCommandsMayAskForAPassphrase(t *testing.T) {
	b := idetest.New(t)
	check := func(want bool, commands ...string) {
		t.Helper()
		for _, command := range commands {
			if got := b.W.Git.MayAskPassphrase(b.Ctx, command); got != want {
				t.Errorf("%s: got %v", command, got)
			}
		}
	}
	b.Reopen("GPG_TTY=")
	check(false, "git commit -S")
	b.Reopen("GPG_TTY=/dev/pts/9", "SSH_AUTH_SOCK=")
	check(false, "git commit", "git push", "git tag v1", "go test ./pass ./gpg", "git log -S word")
	check(true, "git commit -S -m x", "git tag -s v1", "make && gpg --sign x", "git push --signed")
	b.Git("config", "commit.gpgSign", "true")
	check(true, "git commit", "git add . && git commit -m x")
	b.Git("config", "gpg.format", "ssh")
	check(false, "git commit")
	b.Reopen("SSH_AUTH_SOCK=/run/user/1/gnupg/S.gpg-agent.ssh")
	check(true, "git push", "ssh build make")
}
