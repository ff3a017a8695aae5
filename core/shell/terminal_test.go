//go:build unix

package shell

import (
	"os"
	"testing"

	"kazma/core/terminal"
)

func TestAPromptWorksWhereThereIsNoPseudoTerminal(t *testing.T) {
	term := terminal.New(40, 5)
	spec := Spec{Script: `read name; echo "hello"; echo "$name"`, Dir: t.TempDir(), Env: os.Environ(), Terminal: term.Connect()}
	j, err := prepare(spec, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	term.Paste("Adé\x7fa\n")
	outcome, err := runOnPipes(t.Context(), j, spec)
	term.Close()
	if got := term.Snapshot().Tail(100); err != nil || outcome.ExitCode != 0 || got != "Ada\nhello\nAda\n" {
		t.Errorf("got %q, %+v, %v", got, outcome, err)
	}
}

func TestWhichCommandsNeedPrivileges(t *testing.T) {
	for script, want := range map[string]bool{
		"sudo -v && make install": true, "time /usr/bin/sudo ls": true, "echo sudo": false, "go test ./...": false,
	} {
		if got := needsPrivileges(script, nil); got != want {
			t.Errorf("%q: got %v", script, got)
		}
	}
}
