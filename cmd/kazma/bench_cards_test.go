//go:build unix

package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"kazma/gitread/gittest"
)

// BenchmarkProposeAndAccept times `propose` and `cards accept` together, beside `git apply`.
func BenchmarkProposeAndAccept(b *testing.B) {
	b.Run("200-short-files", func(b *testing.B) {
		d := newDriver(gittest.Folder(b, ""))
		d.Git("init", "--quiet")
		writeShortFiles(d, "first")
		d.Git("add", "--all")
		d.Git("commit", "--quiet", "--message", "Start")
		compareWithGitApply(b, d, func(round int) { writeShortFiles(d, fmt.Sprint("round ", round)) })
	})
	for _, files := range []int{200, 2000} {
		b.Run(fmt.Sprint(files, "-files"), func(b *testing.B) {
			d := bigTree(b)
			sources := slices.DeleteFunc(strings.Fields(d.Git("ls-files", "*.go")), func(name string) bool { return strings.Contains(name, "testdata") })
			compareWithGitApply(b, d, func(round int) {
				for i := range files {
					name := sources[i*len(sources)/files]
					data, err := os.ReadFile(d.Abs(name))
					d.Check(err)
					d.Write(name, strings.Replace(string(data), "\n", fmt.Sprintf("\n// round %d\n", round), 1))
				}
			})
		})
	}
}

// writeShortFiles writes 200 Go files of 200 short lines. Two lines of each hold the word.
func writeShortFiles(d driver, word string) {
	for file := range 200 {
		var text strings.Builder
		text.WriteString("package short\n")
		for line := 2; line <= 200; line++ {
			if line == 50 || line == 150 {
				fmt.Fprintf(&text, "var v%d_%d = %q\n", file, line, word)
			} else {
				fmt.Fprintf(&text, "var v%d_%d = %d\n", file, line, line)
			}
		}
		d.Write(fmt.Sprintf("part%d/file%d.go", file/20, file), text.String())
	}
}

// compareWithGitApply makes a patch of what edit changes in each round, and times both ways to apply it.
func compareWithGitApply(b *testing.B, d driver, edit func(round int)) {
	var ours, git timings
	for range rounds(b) {
		edit(len(ours))
		d.Write(".git/change.diff", d.Git("diff")+"\n")
		d.Git("checkout", "--", ".")
		// Both start from files that are on the disk, which cost more to replace.
		d.peer("sync", "-f", ".")()
		git.time(d.peer("git", "apply", ".git/change.diff"))
		d.Git("checkout", "--", ".")
		d.peer("sync", "-f", ".")()
		// The store must not hold the files' text already.
		d.Check(os.RemoveAll(d.data))
		d.must("", "cards")
		ours.time(func() {
			d.must("", "cards", "accept", strings.TrimSpace(d.must("", "propose", ".git/change.diff").stdout))
		})
		d.Git("checkout", "--", ".")
	}
	report(b, ours, git, "git-apply")
}
