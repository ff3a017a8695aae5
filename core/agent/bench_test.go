package agent_test

import (
	"os"
	"testing"
	"time"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
	"kazma/core/ide/idetest"
	"kazma/gitread/gittest"
)

// BenchmarkPromptToFirstRequest compares the time from a prompt until the
// model has the request, on a service just opened, with one `git status`.
func BenchmarkPromptToFirstRequest(b *testing.B) {
	tree := gittest.Folder(b, "")
	tree.Path = os.Getenv("KAZMA_BENCH_TREE")
	if tree.Path == "" {
		b.Skip("set KAZMA_BENCH_TREE to a git copy of the Go source tree")
	}
	model := agenttest.Serve(b, func(request) reply { return say("ok") })
	f := &fixture{Fixture: idetest.In(tree, model.Env("openai")...)}
	var ours, gits time.Duration
	for n := 0; b.Loop(); n++ {
		f.Reopen()
		start := time.Now()
		f.open(0).ask("hello", agent.Finished)
		ours += model.Request(n).Time.Sub(start)
		start = time.Now()
		tree.Git("--no-optional-locks", "status")
		gits += time.Since(start)
	}
	b.ReportMetric(float64(ours.Nanoseconds())/float64(b.N), "ns/op")
	b.ReportMetric(float64(ours)/float64(gits), "x-git-status")
}
