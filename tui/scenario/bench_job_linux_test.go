package scenario

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"kazma/tui/screentest"
)

// BenchmarkKeystrokeBesideAJob types while a job prints 10 MB a second, and compares that with
// typing while the job is silent. It also reports how much memory the output takes.
func BenchmarkKeystrokeBesideAJob(b *testing.B) {
	const bytesPerSecond, tick = 10e6, 10 * time.Millisecond
	const line = "\x1b[32mok\x1b[m compiling one more of the many files in this rather large project\n"
	chunk := strings.Repeat(line, int(bytesPerSecond*tick.Seconds())/len(line))
	pipe := b.TempDir() + "/output"
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		b.Fatal(err)
	}
	app := screentest.Start(b, screentest.Files{"a.go": "// " + opening + strings.Repeat(codeLine, 5000)}, screentest.Args("tui", "a.go"))
	app.Sees(opening).Press("right", "right", "right", "alt+!").Type("cat " + pipe + "\n").Sees("running").Press("f3")
	output, err := os.OpenFile(pipe, os.O_WRONLY, 0)
	if err != nil {
		b.Fatal(err)
	}
	defer output.Close()
	waitUntilIdle(b, app)

	typeSome := func(times []time.Duration) []time.Duration {
		for key := range 200 {
			time.Sleep(10*time.Millisecond + rand.N(10*time.Millisecond))
			start := time.Now()
			if key%2 == 0 {
				app.Type("Ω").Sees("Ω")
			} else {
				app.Press("backspace").NotSees("Ω")
			}
			times = append(times, time.Since(start))
		}
		return times
	}
	var silent, flooded []time.Duration
	var printed int
	var printing time.Duration
	silent = typeSome(silent)
	before := memory(b, app, "VmRSS")
	for b.Loop() {
		for range 4 {
			stop, stopped := make(chan struct{}), make(chan struct{})
			go func() {
				defer close(stopped)
				start := time.Now()
				for due := start; ; due = due.Add(tick) {
					n, _ := output.WriteString(chunk)
					printed += n
					select {
					case <-stop:
						printing += time.Since(start)
						return
					case <-time.After(time.Until(due)):
					}
				}
			}()
			flooded = typeSome(flooded)
			close(stop)
			<-stopped
			silent = typeSome(silent)
		}
	}
	slices.Sort(silent)
	slices.Sort(flooded)
	for name, percent := range map[string]int{"median": 50, "p99": 99} {
		slow, quick := flooded[len(flooded)*percent/100], silent[len(silent)*percent/100]
		b.ReportMetric(slow.Seconds()*1000, name+"-ms")
		b.ReportMetric(float64(slow)/float64(quick), name+"-x-silent")
	}
	b.ReportMetric(float64(printed)/1e6/printing.Seconds(), "printed-MB/s")
	b.ReportMetric(float64(printed)/1e6, "printed-MB")
	b.ReportMetric((memory(b, app, "VmHWM")-before)/1e6, "peak-growth-MB")
	b.ReportMetric(0, "ns/op")
}
