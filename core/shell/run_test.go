//go:build unix

package shell

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode/utf8"

	"kazma/gitread/waittest"
)

// script returns a Spec with a scratch folder and a scratch home.
func script(t testing.TB, text string) Spec {
	return Spec{Script: text, Dir: t.TempDir(), Env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}}
}

func run(t testing.TB, spec Spec) Outcome {
	t.Helper()
	out, err := Run(t.Context(), spec)
	must(t, err)
	return out
}

// runUntil cancels the command once it has printed text.
func runUntil(t *testing.T, spec Spec, text string) Outcome {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen strings.Builder
	spec.Output = func(chunk []byte) {
		seen.Write(chunk)
		if strings.Contains(seen.String(), text) {
			cancel()
		}
	}
	out, err := Run(ctx, spec)
	must(t, err)
	return out
}

// wantEnded checks that the count processes whose ids are in text have ended.
func wantEnded(t *testing.T, text string, count int) {
	t.Helper()
	for _, word := range strings.Fields(text) {
		if pid, err := strconv.Atoi(word); err == nil {
			count--
			waittest.Until(t, "process "+word+" ends", func() bool {
				stat, _ := os.ReadFile("/proc/" + word + "/stat") // an init that does not reap leaves zombies
				return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
			})
		}
	}
	if count != 0 {
		t.Errorf("wrong number of process ids in %q", text)
	}
}

func TestRunReportsOutputAndStatus(t *testing.T) {
	for text, want := range map[string]Outcome{
		"echo out; echo err >&2; exit 3":  {Output: "out\nerr\n", ExitCode: 3},
		"cat; read line || echo no input": {Output: "no input\n"},
		"kill -9 $$":                      {ExitCode: 137},
		"kill 0":                          {ExitCode: 143},
		"yes | head -1":                   {Output: "y\n"},
		"(: </dev/tty) 2>/dev/null || echo no terminal":     {Output: "no terminal\n"},
		"(: <&3 || : >&4) 2>/dev/null || echo nothing open": {Output: "nothing open\n"},
	} {
		if got := run(t, script(t, text)); got != want {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

func TestRunProgramWithInput(t *testing.T) {
	spec := script(t, "")
	spec.Argv = []string{"wc", "-c"}
	spec.Stdin = make([]byte, 1<<20)
	if got := run(t, spec); strings.TrimSpace(got.Output) != "1048576" {
		t.Errorf("got %+v", got)
	}
	spec.Argv = []string{"true"} // leaves its input unread
	if got := run(t, spec); got != (Outcome{}) {
		t.Errorf("got %+v", got)
	}
}

func TestRunErrors(t *testing.T) {
	spec := script(t, "")
	write(t, spec.Dir+"/local", "#!/bin/sh\n")
	t.Chdir(spec.Dir)
	spec.Env = []string{"PATH=.:"}
	for argv, want := range map[string]string{"": "either", "local": "not found on the PATH", "./missing": "cannot run ./missing"} {
		spec.Argv = strings.Fields(argv)
		_, err := Run(t.Context(), spec)
		wantError(t, err, want)
	}
	spec.Argv = []string{"x"}
	spec.Dir = spec.Dir + "/gone"
	_, err := Run(t.Context(), spec)
	wantError(t, err, "not a folder")
}

func TestRunHidesKeys(t *testing.T) {
	spec := script(t, "env")
	const key = "secret-0123456789abcdef"
	spec.Env = append(spec.Env, "KAZMA_API_KEY="+key, "COPY="+key, "OPENAI_API_KEY=secret", "ANTHROPIC_AUTH_TOKEN=secret",
		"GOOGLE_API_KEY=secret", "BASH_ENV=secret", "SHOP_API_KEY=kept")
	if got := run(t, spec).Output; strings.Contains(got, "secret") || !strings.Contains(got, "SHOP_API_KEY=kept") {
		t.Errorf("got %s", got)
	}
}

func wantGone(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Lstat(path); path == "" || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%q is there: %v", path, err)
	}
}

func TestTemporaryFolderIsRemoved(t *testing.T) {
	wantGone(t, run(t, script(t, `mkdir -p "$TMPDIR/a/b" && chmod 0 "$TMPDIR/a" && printf %s "$TMPDIR"`)).Output)
}

func TestCommandThatNeverEnds(t *testing.T) {
	t.Parallel()
	spec := script(t, "sleep 600")
	spec.Timeout = 50 * time.Millisecond
	if got := run(t, spec); !got.TimedOut || got.Cancelled || got.ExitCode == 0 {
		t.Errorf("got %+v", got)
	}
	got := runUntil(t, script(t, `trap "" TERM; sleep 600 & echo $$ $! ready; wait`), "ready")
	if got.TimedOut || !got.Cancelled || got.ExitCode != 137 {
		t.Errorf("got %+v", got)
	}
	wantEnded(t, got.Output, 2)
}

func TestChildrenEndWithTheCommand(t *testing.T) {
	got := run(t, script(t, "sleep 600 & echo $!; (sleep 600 & echo $!)"))
	if got.ExitCode != 0 || got.TimedOut {
		t.Errorf("got %+v", got)
	}
	wantEnded(t, got.Output, 2)
}

func TestFloodOfOutput(t *testing.T) {
	spec := script(t, "echo first; head -c 2000000000 /dev/zero; echo last")
	streamed := 0
	spec.Output = func(chunk []byte) { streamed += len(chunk) }
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := run(t, spec).Output
	runtime.ReadMemStats(&after)
	if !strings.HasPrefix(got, "first\n") || !strings.HasSuffix(got, "last\n") || !strings.Contains(got, "[… 19999") || len(got) > DefaultMaxOutput {
		t.Errorf("got %d bytes: %q", len(got), strings.ReplaceAll(got, "\x00", ""))
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 8<<20 || streamed != DefaultMaxOutput+len(streamCutNotice) {
		t.Errorf("allocated %d bytes and streamed %d", used, streamed)
	}
}

func TestCutKeepsCharactersWhole(t *testing.T) {
	text := strings.Repeat("日本語", 100)
	for limit := 1; limit < 120; limit++ {
		c := outputBuffer{limit: limit}
		for rest := text; rest != ""; rest = rest[min(7, len(rest)):] {
			c.add([]byte(rest[:min(7, len(rest))]))
		}
		parts := strings.Split(c.String(), "\n")
		if mark := fmt.Sprintf("[… %d bytes cut …]", len(text)-len(parts[0])-len(parts[2])); parts[1] != mark ||
			!utf8.ValidString(c.String()) || !strings.HasPrefix(text, parts[0]) || !strings.HasSuffix(text, parts[2]) {
			t.Fatalf("limit %d: got %q", limit, c.String())
		}
	}
}
