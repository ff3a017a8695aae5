package agent_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
	"kazma/core/ide"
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

// BenchmarkTurnAndRewind has a model edit many files in one reply, in mode edits, then rewinds that turn and tells the model.
func BenchmarkTurnAndRewind(b *testing.B) {
	for _, count := range []int{200, 2000} {
		b.Run(fmt.Sprint(count, "-files"), func(b *testing.B) {
			var files []string
			var edits calls
			for i := range count {
				name := fmt.Sprintf("d%d/f%d.txt", i%20, i)
				files = append(files, name, tenLines)
				edits = append(edits, replace(name, "5", "five"))
			}
			model := agenttest.Serve(b, func(r request) reply {
				if strings.HasSuffix(r.Last().Text, "edit them all") {
					return reply{Calls: edits}
				}
				return say("Done.")
			})
			f := newFixture(b, model.Env("openai"), files...).configure("[agent]\nmode = 'edits'\n[model]\ncontext_tokens = 10000000")
			var turn, rewind, news time.Duration
			timed := func(total *time.Duration, work func()) {
				started := time.Now()
				work()
				*total += time.Since(started)
			}
			for b.Loop() {
				var done agent.Event
				timed(&turn, func() { done = f.open(0).ask("edit them all", agent.Finished) })
				equal(b, "files", done.Change.Files, count)
				timed(&rewind, func() { f.Is(f.W.Turns.Rewind(f.Ctx, done.Turn, ide.OnlyFiles).Result, ide.OK) })
				timed(&news, func() { f.ask("and now?", agent.Finished) })
			}
			for unit, total := range map[string]time.Duration{"turn-ms": turn, "rewind-ms": rewind, "next-turn-ms": news} {
				b.ReportMetric(total.Seconds()*1000/float64(b.N), unit)
			}
		})
	}
}
