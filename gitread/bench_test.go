package gitread_test

import (
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"kazma/gitread/gittest"
)

// BenchmarkRead alternates a read with the same one by plain git, and reports the ratio of their medians.
func BenchmarkRead(b *testing.B) {
	d := gittest.Folder(b, "")
	d.Path = os.Getenv("KAZMA_BENCH_TREE")
	if d.Path == "" {
		b.Skip("set KAZMA_BENCH_TREE to a git copy of GOROOT/src")
	}
	repo := open(d)
	for _, line := range []string{"status", "diff", "diff --stat"} {
		b.Run(line, func(b *testing.B) {
			var ours, peer []time.Duration
			for b.Loop() {
				start := time.Now()
				d.Check(repo.Run(b.Context(), strings.Fields(line), io.Discard))
				middle := time.Now()
				d.Git(strings.Fields("--no-optional-locks " + line)...)
				ours = append(ours, middle.Sub(start))
				peer = append(peer, time.Since(middle))
			}
			slices.Sort(ours)
			slices.Sort(peer)
			b.ReportMetric(float64(ours[len(ours)/2]), "ns/op")
			b.ReportMetric(float64(ours[len(ours)/2])/float64(peer[len(peer)/2]), "x-peer")
		})
	}
}
