package gitread_test

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"kazma/gitread"
	"kazma/gitread/gittest"
)

// besideGit alternates a read with a command of plain git, and reports the ratio of their medians.
func besideGit(b *testing.B, d gittest.Dir, line string, read func() error) {
	var ours, peer []time.Duration
	for b.Loop() {
		start := time.Now()
		d.Check(read())
		middle := time.Now()
		d.Git(strings.Fields("--no-optional-locks " + line)...)
		ours = append(ours, middle.Sub(start))
		peer = append(peer, time.Since(middle))
	}
	slices.Sort(ours)
	slices.Sort(peer)
	b.ReportMetric(float64(ours[len(ours)/2]), "ns/op")
	b.ReportMetric(float64(ours[len(ours)/2])/float64(peer[len(peer)/2]), "x-peer")
}

func benchTree(b *testing.B) gittest.Dir {
	d := gittest.Folder(b, "")
	d.Path = os.Getenv("KAZMA_BENCH_TREE")
	if d.Path == "" {
		b.Skip("set KAZMA_BENCH_TREE to a git copy of GOROOT/src")
	}
	return d
}

func BenchmarkRead(b *testing.B) {
	d := benchTree(b)
	repo := open(d)
	for _, line := range []string{"status", "diff", "diff --stat"} {
		b.Run(line, func(b *testing.B) {
			besideGit(b, d, line, func() error { return repo.Run(b.Context(), strings.Fields(line), io.Discard) })
		})
	}
}

// BenchmarkPaneRefresh times all that the git pane reads for its list, with ten staged and ten unstaged files.
func BenchmarkPaneRefresh(b *testing.B) {
	d := gittest.Folder(b, "")
	d.Git("clone", "-q", benchTree(b).Path, ".")
	tracked := strings.Fields(d.Git("ls-files", "net/*.go"))
	for _, name := range tracked[:20] {
		d.Write(name, "package changed\n")
	}
	d.Git(append([]string{"add"}, tracked[:10]...)...)
	// Git reads every file that is as new as the index, so the index is written again a second later.
	time.Sleep(time.Second)
	d.Git("status")
	repo := open(d)
	refresh := func() error {
		_, err := repo.CountedStatus(b.Context())
		return err
	}
	b.Run("plain", func(b *testing.B) { besideGit(b, d, "status", refresh) })
	// A new Repo has nothing cached, as after a change to the index.
	b.Run("first", func(b *testing.B) {
		besideGit(b, d, "status", func() error {
			_, err := open(d).CountedStatus(b.Context())
			return err
		})
	})
	d.Git("config", "--global", "filter.lfs.clean", "git-lfs clean -- %f")
	b.Run("with Git LFS installed", func(b *testing.B) { besideGit(b, d, "status", refresh) })
}

// BenchmarkLog reads from a history of 100,000 commits.
func BenchmarkLog(b *testing.B) {
	const commits = 100_000
	d := gittest.Folder(b, "").Init()
	var stream strings.Builder
	for n := range commits {
		message := fmt.Sprintf("Change number %d\n\nIt has a reason.\n", n)
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Author %d <a@example.com> %d +0000\ndata %d\n%s\n", n%50, 1_000_000_000+n*60, len(message), message)
		if n%100 == 0 {
			fmt.Fprintf(&stream, "M 644 inline a.txt\ndata 7\n%06d\n\nreset refs/tags/v%d\nfrom refs/heads/main\n\n", n, n/1000)
		}
	}
	importer := d.Command("fast-import", "--quiet")
	importer.Stdin = strings.NewReader(stream.String())
	d.Check(importer.Run())
	d.Git("pack-refs", "--all")
	repo := open(d)
	for _, c := range []struct {
		name, line string
		options    gitread.LogOptions
	}{
		{"first page", "log -100", gitread.LogOptions{Limit: 100}},
		{"first page of all branches", "log -100 --all", gitread.LogOptions{Limit: 100, AllBranches: true}},
		{"search that finds nothing", "log -100 -i --grep=absent", gitread.LogOptions{Limit: 100, Search: "absent"}},
		{"every commit", "log", gitread.LogOptions{}},
	} {
		b.Run(c.name, func(b *testing.B) {
			besideGit(b, d, c.line, func() error {
				_, err := repo.Log(b.Context(), c.options)
				return err
			})
		})
	}
}
