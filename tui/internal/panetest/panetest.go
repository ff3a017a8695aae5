// Package panetest runs a pane in a test without a terminal or a Bubble Tea program.
package panetest

import (
	"os"
	"path/filepath"
	"testing"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/theme"
)

// Run runs cmd, hands its messages to update, and goes on with the commands
// that gives until none is left. Inside a synctest bubble, timers cost no time.
func Run(cmd tea.Cmd, update func(tea.Msg) tea.Cmd) {
	for queue := []tea.Cmd{cmd}; len(queue) > 0; queue = queue[1:] {
		if queue[0] == nil {
			continue
		}
		switch msg := queue[0]().(type) {
		case nil:
		case tea.BatchMsg:
			queue = append(queue, msg...)
		default:
			queue = append(queue, update(msg))
		}
	}
}

// Exact fails the test unless rows are height rows of width cells.
func Exact(t testing.TB, th *theme.Theme, rows []string, width, height int) {
	t.Helper()
	if len(rows) != max(height, 0) {
		t.Fatalf("%d rows at %dx%d", len(rows), width, height)
	}
	for _, row := range rows {
		if w := th.Width(row); w != max(width, 0) {
			t.Fatalf("a row of %d cells at %dx%d: %q", w, width, height, row)
		}
	}
}

// Golden compares got with testdata/name.golden. With UPDATE_GOLDEN=1 it writes that file instead.
func Golden(t testing.TB, name, got string) {
	t.Helper()
	file := filepath.Join("testdata", name+".golden")
	if os.Getenv("UPDATE_GOLDEN") == "1" {
		if err := os.MkdirAll("testdata", 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(file); err != nil || string(want) != got {
		t.Errorf("%s differs (%v); if that is intended, run with UPDATE_GOLDEN=1\ngot:\n%s\nwant:\n%s", file, err, got, want)
	}
}
