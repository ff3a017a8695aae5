//go:build unix

package main

import (
	"fmt"
	"os"
	"testing"
)

// timeToProgram adds the time that `kazma run` takes to start its program, and lets it finish.
func (d driver) timeToProgram(times *timings) {
	d.peer("sync", "-f", ".")()
	var wait func() error
	times.time(func() {
		cmd, _ := d.startInSandbox("echo started")
		wait = cmd.Wait
	})
	d.Check(wait())
}

// BenchmarkSandbox times how long a program waits for its sandbox: the first one of a workspace, and a later one after an edit.
func BenchmarkSandbox(b *testing.B) {
	for _, dependencies := range []int{0, 5000, 50000} {
		b.Run(fmt.Sprint(dependencies, "-files-in-node_modules"), func(b *testing.B) {
			d := bigTree(b)
			d.Write(".git/info/exclude", "node_modules/\n")
			for i := range dependencies {
				d.Write(fmt.Sprintf("node_modules/p%d/%d.js", i/20, i), "module.exports = 1\n")
			}
			var first, later, git timings
			for round := range rounds(b) {
				d.peer("sync", "-f", ".")()
				git.time(d.peer("git", "worktree", "add", "--quiet", "--detach", "../worktree"))
				d.Git("worktree", "remove", "../worktree")
				d.Check(os.RemoveAll(d.data))
				d.must("", "cards")
				d.timeToProgram(&first)
				d.Write("README.vendor", fmt.Sprintln(round))
				d.timeToProgram(&later)
			}
			report(b, first, git, "git-worktree-first")
			b.ReportMetric(later.median(), "ms-later")
			b.ReportMetric(later.median()/git.median(), "x-git-worktree-later")
		})
	}
}
