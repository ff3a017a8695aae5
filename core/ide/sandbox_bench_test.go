//go:build unix

package ide_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"
	"time"

	"kazma/core/config"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/gitread/gittest"
)

// BenchmarkCommandInSandbox times an agent's `true` from its call to its result: cut off in a sandbox, and confined under a rule in the workspace.
func BenchmarkCommandInSandbox(b *testing.B) {
	for name, source := range map[string]string{"one-file": "", "go-tree": os.Getenv("KAZMA_BENCH_TREE")} {
		b.Run(name, func(b *testing.B) {
			dir := gittest.Folder(b, "")
			switch {
			case name == "one-file":
				dir.Init("a.txt", "a\n")
			case source == "":
				b.Skip("set KAZMA_BENCH_TREE to a git copy of the Go source tree")
			default:
				dir.Git("clone", "--quiet", source, ".")
			}
			dir.Write(".git/info/exclude", "node_modules/\n", "node_modules/p/index.js", "\n")
			compareCommands(b, idetest.In(dir))
		})
	}
}

func compareCommands(b *testing.B, f *idetest.Fixture) {
	if !f.CutsOff() {
		b.Skip("this system cannot cut a command off")
	}
	f.Is(f.W.Cards.Accept(f.Ctx, f.Card("shell_exec", "command", "true"), ide.Decision{Always: true}), ide.OK)
	box, err := f.W.Sandboxes.Enter(f.Ctx, ide.SandboxOptions{Source: "agent"})
	f.Check(err)
	run := func(w *ide.Workspace) float64 {
		began := time.Now()
		f.Is(w.Tools.Call(f.Ctx, ide.Caller{Source: "agent", Mode: config.ModeSandbox}, "shell_exec", json.RawMessage(`{"command": "true"}`)), ide.OK)
		return time.Since(began).Seconds() * 1000
	}
	var ours, confined []float64
	for b.Loop() {
		for range 21 {
			ours = append(ours, run(box.Workspace))
			confined = append(confined, run(f.W))
		}
	}
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours), "ms")
	b.ReportMetric(ours[0], "ms-first")
	b.ReportMetric(median(ours)/median(confined), "x-confined")
}
