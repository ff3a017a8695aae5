//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"kazma/core/ide"
	"kazma/gitread/gittest"
)

// bigTree clones $KAZMA_BENCH_TREE, so that a benchmark may change it.
func bigTree(b *testing.B) driver {
	tree := os.Getenv("KAZMA_BENCH_TREE")
	if tree == "" {
		b.Skip("set KAZMA_BENCH_TREE to a git copy of the Go source tree")
	}
	d := newDriver(gittest.Folder(b, ""))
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

// timings holds the times of repeated runs.
type timings []time.Duration

func (l *timings) time(run func()) {
	began := time.Now()
	run()
	*l = append(*l, time.Since(began))
}

func (l timings) median() float64 { return slices.Sorted(slices.Values(l))[len(l)/2].Seconds() * 1000 }

func report(b *testing.B, ours, theirs timings, peer string) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.median(), "ms")
	b.ReportMetric(ours.median()/theirs.median(), "x-"+peer)
}

func (d driver) peer(name string, args ...string) func() {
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

// BenchmarkCommand times `cards accept` on a command that changes nothing, and on one that changes a file.
func BenchmarkCommand(b *testing.B) {
	for name, command := range map[string]string{"true": "true", "one-file": "echo >> README.vendor"} {
		b.Run(name, func(b *testing.B) {
			d := bigTree(b)
			var ours, git timings
			round := func() {
				id := d.proposeCommand(command)
				ours.time(func() { d.must("", "cards", "accept", id) })
			}
			round()
			for range rounds(b) {
				round()
				git.time(d.peer("git", "status"))
			}
			report(b, ours[1:], git, "git-status")
			b.ReportMetric(ours[:1].median()/git.median(), "x-git-status-first")
		})
	}
}

func (d driver) proposeCommand(command string) string {
	args, err := json.Marshal(map[string]any{"command": command, "timeout": 3600})
	d.Check(err)
	var card ide.Result
	d.Check(json.Unmarshal([]byte(d.must(string(args), "tool", "shell_exec", "-", "--no-wait").stdout), &card))
	return card.Card.String()
}

// BenchmarkCleanBuild times a build with an empty cache as an accepted command, beside the same build alone.
func BenchmarkCleanBuild(b *testing.B) {
	d := bigTree(b)
	cache := d.Abs("../go-cache")
	d.Env = append(d.Env, "GOCACHE="+cache, "CGO_ENABLED=0", "GOTOOLCHAIN=local")
	build := []string{"build", "-C", "..", "-o", d.Abs("gofmt.out"), "cmd/gofmt"}
	d.must("", "cards", "accept", d.proposeCommand("true"))
	var ours, alone timings
	for range rounds(b) {
		d.Check(errors.Join(os.RemoveAll(cache), os.RemoveAll(d.Abs("gofmt.out"))))
		id := d.proposeCommand(`go build -C "${PWD%/*}" -o "$PWD/gofmt.out" cmd/gofmt`)
		ours.time(func() { d.must("", "cards", "accept", id) })
		d.Check(errors.Join(os.RemoveAll(cache), os.Remove(d.Abs("gofmt.out"))))
		alone.time(d.peer("go", build...))
	}
	report(b, ours, alone, "alone")
}

func BenchmarkColdIndex(b *testing.B) {
	d := bigTree(b)
	var ours, ctags timings
	for range rounds(b) {
		d.Check(os.RemoveAll(d.data))
		ours.time(func() { d.must("", "index") })
		ctags.time(d.peer("ctags", "-R", "-f", ".git/tags", "."))
	}
	report(b, ours, ctags, "ctags")
}

// BenchmarkReview times `review --patch` and `review --json` beside `git diff`. Each changed file has one line in 50 edited.
func BenchmarkReview(b *testing.B) {
	for _, files := range []int{200, 2000} {
		d := bigTree(b)
		sources := slices.DeleteFunc(strings.Fields(d.Git("ls-files", "*.go")), func(name string) bool { return strings.Contains(name, "testdata") })
		editAll := func() {
			for i := range files {
				name := sources[i*len(sources)/files]
				data, err := os.ReadFile(d.Abs(name))
				d.Check(err)
				lines := strings.Split(string(data), "\n")
				for n := 0; n < len(lines); n += 50 {
					lines[n] += " // edited"
				}
				d.Write(name, strings.Join(lines, "\n"))
			}
		}
		compare := func(name string, ours, theirs []string) {
			b.Run(fmt.Sprint(files, "-files/", name), func(b *testing.B) {
				var kazma, git timings
				for range rounds(b) {
					kazma.time(func() { d.must("", ours...) })
					git.time(d.peer("git", theirs...))
				}
				report(b, kazma, git, "git-diff")
			})
		}
		d.must("", "mark")
		editAll()
		compare("mark", []string{"review", "--patch"}, []string{"diff"})
		d.must("", "mark", "--clear")
		compare("head", []string{"review", "--patch"}, []string{"diff"})
		compare("json", []string{"review", "--json"}, []string{"diff"})
		d.Git("commit", "-qam", "edit")
		compare("range", []string{"review", "--patch", "HEAD~1..HEAD"}, []string{"diff", "HEAD~1..HEAD"})
	}
}
