//go:build unix

package main

import (
	"fmt"
	"iter"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"kazma/gitread/gittest"
)

// bigTree clones $KAZMA_BENCH_TREE, so that a benchmark may change it.
func bigTree(b *testing.B) desk {
	tree := os.Getenv("KAZMA_BENCH_TREE")
	if tree == "" {
		b.Skip("set KAZMA_BENCH_TREE to a git copy of the Go source tree")
	}
	d := newDesk(gittest.Folder(b, ""))
	d.Git("clone", "--quiet", tree, ".")
	// Git reads again the files that are as new as its index, until it writes a later one.
	time.Sleep(1100 * time.Millisecond)
	d.Git("status")
	return d
}

// rounds is b.Loop with enough rounds for a median, however slow they are.
func rounds(b *testing.B) iter.Seq[int] {
	return func(yield func(int) bool) {
		for b.Loop() {
			for round := range 5 {
				if !yield(round) {
					return
				}
			}
		}
	}
}

// laps holds the times of repeated runs.
type laps []time.Duration

func (l *laps) time(run func()) {
	began := time.Now()
	run()
	*l = append(*l, time.Since(began))
}

func (l laps) median() float64 { return slices.Sorted(slices.Values(l))[len(l)/2].Seconds() * 1000 }

func report(b *testing.B, ours, theirs laps, peer string) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.median(), "ms")
	b.ReportMetric(ours.median()/theirs.median(), "x-"+peer)
}

func (d desk) peer(name string, args ...string) func() {
	path, err := exec.LookPath(name)
	if err != nil {
		d.T.Skip(name + " is not installed")
	}
	return func() {
		cmd := exec.Command(path, args...)
		cmd.Dir, cmd.Env = d.Path, d.Env
		if run := d.finish(cmd); run.code != 0 {
			d.T.Fatalf("%s: %+v", name, run)
		}
	}
}

func BenchmarkProposeAndAccept(b *testing.B) {
	d := bigTree(b)
	sources := slices.DeleteFunc(strings.Fields(d.Git("ls-files", "*.go")), func(name string) bool { return strings.Contains(name, "testdata") })
	for _, files := range []int{200, 2000} {
		b.Run(fmt.Sprint(files, "-files"), func(b *testing.B) {
			var ours, git laps
			for range rounds(b) {
				// New text each round, so that the store has never seen it.
				for i := range files {
					name := sources[i*len(sources)/files]
					data, err := os.ReadFile(d.Abs(name))
					d.Check(err)
					d.Write(name, strings.Replace(string(data), "\n", fmt.Sprintf("\n// round %d\n", len(ours)), 1))
				}
				d.Write(".git/change.diff", d.Git("diff")+"\n")
				d.Git("checkout", "--", ".")
				// Both start from files that are on the disk, which cost more to replace.
				d.peer("sync", "-f", ".")()
				git.time(d.peer("git", "apply", ".git/change.diff"))
				d.Git("checkout", "--", ".")
				d.peer("sync", "-f", ".")()
				d.Check(os.RemoveAll(d.data))
				d.must("", "cards")
				ours.time(func() {
					d.must("", "cards", "accept", strings.TrimSpace(d.must("", "propose", ".git/change.diff").stdout))
				})
				d.Git("checkout", "--", ".")
			}
			report(b, ours, git, "git-apply")
		})
	}
}

// BenchmarkCommand times `cards accept` on a command that changes one file.
// Tracking is what that takes beyond the same command in an empty folder.
func BenchmarkCommand(b *testing.B) {
	d, empty := bigTree(b), newDesk(gittest.Folder(b, ""))
	var whole, bare, git laps
	round := func(d desk, times *laps) {
		d.must(`{"command": "echo >> README.vendor"}`, "tool", "shell_exec", "-", "--no-wait")
		times.time(func() { d.must("", "cards", "accept", fmt.Sprint(len(*times)+1)) })
	}
	round(d, &whole)
	for range rounds(b) {
		round(d, &whole)
		round(empty, &bare)
		git.time(d.peer("git", "status"))
	}
	report(b, whole[1:], git, "git-status")
	b.ReportMetric((whole[1:].median()-bare.median())/git.median(), "x-git-status-tracking")
	b.ReportMetric(whole[:1].median()/git.median(), "x-git-status-first")
}

func BenchmarkOneShotSearch(b *testing.B) {
	d := bigTree(b)
	for name, word := range map[string]string{"rare": "ListenAndServeTLS", "common": "context"} {
		b.Run(name, func(b *testing.B) {
			var ours, rg laps
			for range rounds(b) {
				ours.time(func() { d.must("", "search", "--text", "--limit", "0", word) })
				rg.time(d.peer("rg", "--line-number", "--fixed-strings", word, "."))
			}
			report(b, ours, rg, "rg")
		})
	}
}

func BenchmarkColdIndex(b *testing.B) {
	d := bigTree(b)
	var ours, ctags laps
	for range rounds(b) {
		d.Check(os.RemoveAll(d.data))
		ours.time(func() { d.must("", "index") })
		ctags.time(d.peer("ctags", "-R", "-f", ".git/tags", "."))
	}
	report(b, ours, ctags, "ctags")
}
