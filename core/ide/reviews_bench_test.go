package ide_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

// BenchmarkReviewScaling compares reviews of two sizes that are a factor of ten apart. It also
// gives the time to reopen the larger one after one file has changed, as a share of the time to open it.
func BenchmarkReviewScaling(b *testing.B) {
	for name, sizes := range map[string][2][2]int{"2000-files": {{200, 50}, {2000, 50}}, "100000-lines": {{10, 1000}, {10, 10000}}} {
		b.Run(name, func(b *testing.B) {
			small, large := changedFiles(b, sizes[0][0], sizes[0][1]), changedFiles(b, sizes[1][0], sizes[1][1])
			var smallTimes, largeTimes, reopenTimes []time.Duration
			timed := func(times *[]time.Duration, f *idetest.Fixture, shown ide.Review) ide.Review {
				began := time.Now()
				review, err := f.W.Reviews.Reopen(f.Ctx, shown)
				f.Check(err)
				*times = append(*times, time.Since(began))
				return review
			}
			for b.Loop() {
				timed(&smallTimes, small, ide.Review{})
				review := timed(&largeTimes, large, ide.Review{})
				large.Write("0/0.txt", fmt.Sprintln(len(reopenTimes)))
				timed(&reopenTimes, large, review)
			}
			median := func(times []time.Duration) float64 {
				return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(largeTimes), "ms")
			b.ReportMetric(median(largeTimes)/median(smallTimes), "x-tenth")
			b.ReportMetric(median(reopenTimes)/median(largeTimes), "reopen-x-open")
		})
	}
}

// changedFiles makes a repository in whose files every other line has changed since HEAD.
func changedFiles(b *testing.B, files, length int) *idetest.Fixture {
	f := idetest.New(b, "README", "")
	write := func(word string) {
		for i := range files {
			var text strings.Builder
			for line := 0; line < length; line += 2 {
				fmt.Fprintf(&text, "\tkeep(%d, %d)\n\t%s(%[1]d, %[2]d)\n", i, line, word)
			}
			f.Write(fmt.Sprintf("%d/%d.txt", i/50, i), text.String())
		}
	}
	write("before")
	f.Commit("before")
	write("after")
	return f
}
