//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os/exec"
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/gitread/gittest"
	"kazma/tui/screentest"
)

func TestMain(m *testing.M) { screentest.Main(m) }

// driver runs the real program in one workspace, with a data folder of its own.
type driver struct {
	gittest.Dir
	program, data string
}

func newDriver(dir gittest.Dir) driver {
	d := driver{Dir: dir, program: screentest.Build(dir.T, "kazma/cmd/kazma"), data: dir.T.TempDir()}
	d.Env = append(d.Env[:len(d.Env):len(d.Env)], "KAZMA_DATA_DIR="+d.data)
	return d
}

func (d driver) command(stdin string, args ...string) *exec.Cmd {
	cmd := exec.Command(d.program, args...)
	cmd.Dir = d.Path
	cmd.Env = d.Env
	cmd.Stdin = strings.NewReader(stdin)
	return cmd
}

// runResult is how a run of the program ended.
type runResult struct {
	stdout, stderr string
	code           int
}

func (d driver) finish(cmd *exec.Cmd) runResult {
	d.T.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		d.Check(err)
	}
	return runResult{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// must runs a subcommand that must succeed.
func (d driver) must(stdin string, args ...string) runResult {
	d.T.Helper()
	run := d.finish(d.command(stdin, args...))
	if run.code != 0 {
		d.T.Fatalf("kazma %q: status %d\n%s%s", args, run.code, run.stdout, run.stderr)
	}
	return run
}

func (d driver) propose(diff string) string {
	d.T.Helper()
	return strings.TrimSpace(d.must(diff, "propose").stdout)
}

func (d driver) cards(args ...string) (cards []ide.Card) {
	d.T.Helper()
	d.Check(json.Unmarshal([]byte(d.must("", append([]string{"cards", "--json"}, args...)...).stdout), &cards))
	return cards
}
