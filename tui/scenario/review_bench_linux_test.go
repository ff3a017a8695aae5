package scenario

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"kazma/tui/screentest"
)

// changedRepository makes a repository in which each of some files has had some lines replaced.
// The first changed line says firstChange. The screen that it returns opens on the review.
func changedRepository(b *testing.B, files, lines int) *screentest.App {
	version := func(file int, verb string) string {
		var text strings.Builder
		text.WriteString("package p\n")
		for line := range lines {
			fmt.Fprintf(&text, "func f%d_%d() int { return %s(%[2]d) }\n", file, line, verb)
			if line%10 == 9 || line == lines-1 {
				for kept := range 12 {
					fmt.Fprintf(&text, "var v%d_%d = \"unchanged\"\n", line, kept)
				}
			}
		}
		return text.String()
	}
	name := func(file int) string { return fmt.Sprintf("pkg%03d/file%04d.go", file/20, file) }
	committed := screentest.Files{}
	for file := range files {
		committed[name(file)] = version(file, "before")
	}
	app := screentest.New(b, committed, screentest.Args("review"))
	for file := range files {
		app.Write(name(file), version(file, "after"))
	}
	return app
}

const firstChange = "f0_0() int { return before"

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}

// eachReviewSize runs a benchmark for many files and for many lines, each also at a tenth of the size.
func eachReviewSize(b *testing.B, run func(b *testing.B, app *screentest.App, linesInAFile int)) {
	for _, size := range []struct {
		name         string
		files, lines int
	}{{"200-files", 200, 2}, {"2000-files", 2000, 2}, {"10000-lines", 10, 500}, {"100000-lines", 100, 500}, {"100000-lines-in-one-file", 1, 50_000}} {
		b.Run(size.name, func(b *testing.B) {
			run(b, changedRepository(b, size.files, size.lines), size.lines)
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkOpenReview times from starting the program to the first change on the screen, and to
// the whole review being ready. It compares the former with the editor's first frame.
func BenchmarkOpenReview(b *testing.B) {
	editor := screentest.New(b, nil, screentest.In(tree(b)), screentest.Args("tui", longFile+":1"))
	eachReviewSize(b, func(b *testing.B, app *screentest.App, _ int) {
		var firstFrame, shown, complete []time.Duration
		for b.Loop() {
			for range 11 {
				start := time.Now()
				editor.Launch().Sees(opening)
				firstFrame = append(firstFrame, time.Since(start))
				editor.Kill()

				start = time.Now()
				app.Launch().Sees(firstChange)
				shown = append(shown, time.Since(start))
				app.NotSees("reading the rest")
				complete = append(complete, time.Since(start))
				app.Kill()
			}
		}
		b.ReportMetric(median(shown), "shown-ms")
		b.ReportMetric(median(complete), "complete-ms")
		b.ReportMetric(median(shown)/median(firstFrame), "x-first-frame")
	})
}

// BenchmarkScrollReview times a page down or up, and compares that with a small review whose first pages look the same.
func BenchmarkScrollReview(b *testing.B) {
	eachReviewSize(b, func(b *testing.B, app *screentest.App, linesInAFile int) {
		small := changedRepository(b, max(40/linesInAFile, 2), min(linesInAFile, 40))
		waitUntilIdle(b, small.Launch().Sees(firstChange))
		waitUntilIdle(b, app.Launch().Sees(firstChange))
		var times [2][]time.Duration
		for b.Loop() {
			for key := range 100 {
				for i, app := range []*screentest.App{app, small} {
					time.Sleep(20 * time.Millisecond)
					start := time.Now()
					if key%2 == 0 {
						app.Press("pgdown").NotSees(firstChange)
					} else {
						app.Press("pgup").Sees(firstChange)
					}
					times[i] = append(times[i], time.Since(start))
				}
			}
		}
		b.ReportMetric(median(times[0]), "page-ms")
		b.ReportMetric(median(times[0])/median(times[1]), "x-small")
	})
}
