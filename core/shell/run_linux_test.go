package shell

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"kazma/core/internal/confine"
	"kazma/gitread/waittest"
)

// daemon starts a process that leaves the session and ignores SIGTERM, and prints its id and its child's.
const daemon = `mkfifo up; setsid sh -c 'trap "" TERM; sleep 600 & echo $$ $! >up; wait' & cat up`

func TestDaemonsEndWithTheCommand(t *testing.T) {
	t.Parallel()
	wantEnded(t, run(t, script(t, daemon)).Output, 2)
}

func TestCommandEndsWhenKazmaIsKilled(t *testing.T) {
	if dir := os.Getenv("SHELL_TEST_OWNER"); dir != "" {
		run(t, Spec{
			Script: daemon + `; echo $$; echo "$TMPDIR"; sleep 600`, Dir: dir, Env: os.Environ(),
			Output: func(chunk []byte) { _, _ = os.Stdout.Write(chunk) },
		})
		return
	}
	t.Parallel()
	owner := exec.Command(os.Args[0], "-test.run=^TestCommandEndsWhenKazmaIsKilled$")
	owner.Env = append(os.Environ(), "SHELL_TEST_OWNER="+t.TempDir())
	stdout, err := owner.StdoutPipe()
	must(t, err)
	must(t, owner.Start())
	var lines []string
	for scanner := bufio.NewScanner(stdout); len(lines) < 3 && scanner.Scan(); {
		lines = append(lines, scanner.Text())
	}
	must(t, owner.Process.Kill())
	_ = owner.Wait()
	wantEnded(t, strings.Join(lines, " "), 3)
	waittest.Until(t, "TMPDIR is removed", func() bool { _, err := os.Stat(lines[2]); return err != nil })
}

func TestCommandEndsWhenItsSupervisorIsKilled(t *testing.T) {
	got := run(t, script(t, "sleep 600 & echo $$ $!; kill -9 $PPID; wait"))
	wantEnded(t, got.Output, 2)
}

func confined(t *testing.T, text string) Spec {
	t.Helper()
	if ok, why := confine.LandlockAvailable(); !ok {
		t.Skip(why)
	}
	spec := script(t, text)
	spec.Sandbox = confine.Landlock{}
	return spec
}

func TestWritesOutsideAreRefused(t *testing.T) {
	for _, text := range []string{
		`echo x >"$OUT/new"`, `echo x >>"$OUT/f"`, `truncate -s0 "$OUT/f"`, `rm "$OUT/f"`, `mv "$OUT/f" .`, `mkdir "$OUT/d"`,
		`ln -s "$OUT/f" l && echo x >l`, `ln "$OUT/f" l && echo x >l`, `touch "$HOME/.bashrc"`,
	} {
		out := t.TempDir()
		spec := confined(t, text)
		write(t, out+"/f", "kept")
		spec.Env = append(spec.Env, "OUT="+out)
		got := run(t, spec)
		if data, _ := os.ReadFile(out + "/f"); got.ExitCode == 0 || !got.Confined || string(data) != "kept" {
			t.Errorf("%s: got %+v and %q", text, got, data)
		}
		// Kazma is not confined by having run it, and nor is the next command.
		write(t, out+"/f", "again")
		spec.Sandbox = nil
		spec.Dir = t.TempDir()
		if got := run(t, spec); got.ExitCode != 0 || got.Confined {
			t.Errorf("%s, not confined: got %+v", text, got)
		}
	}
}

func TestWritesInsideWork(t *testing.T) {
	out := t.TempDir()
	write(t, out+"/dir/f", "")
	write(t, out+"/file", "")
	spec := confined(t, `set -e; mkdir a; echo x >a/f; ln a/f g; mv a/f "$TMPDIR"; echo >/dev/null; echo ok >/dev/stdout
		echo x >"$OUT/dir/new"; echo x >"$OUT/file"; mktemp >/dev/null`)
	spec.Env = append(spec.Env, "OUT="+out)
	spec.Writable = []string{out + "/dir", out + "/file", out + "/missing"}
	if got := run(t, spec); got != (Outcome{Output: "ok\n", Confined: true}) {
		t.Errorf("got %+v", got)
	}
}

func TestGoAndGitWorkConfined(t *testing.T) {
	spec := confined(t, "go test ./... && git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm first")
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	must(t, err)
	spec.Env = append(spec.Env, "GOCACHE="+strings.TrimSpace(string(cache)), "CGO_ENABLED=0")
	write(t, spec.Dir+"/go.mod", "module m\n")
	write(t, spec.Dir+"/m_test.go", "package m\nimport \"testing\"\nfunc TestDir(t *testing.T) { t.TempDir() }\n")
	if got := run(t, spec); got.ExitCode != 0 || !got.Confined || !strings.HasPrefix(got.Output, "ok") {
		t.Errorf("got %+v", got)
	}
}
