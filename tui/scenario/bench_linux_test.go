package scenario

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"kazma/tui/screentest"
)

// longFile has about 5,000 lines, and starts with opening.
const longFile, opening = "cmd/compile/internal/ssa/rewriteWasm.go", "Code generated"

func tree(b *testing.B) string {
	dir := os.Getenv("KAZMA_BENCH_TREE")
	if dir == "" {
		b.Skip("set KAZMA_BENCH_TREE to a git copy of the Go source tree")
	}
	return dir
}

// pair returns Kazma and micro, each ready to open a file. Neither is ever told to save.
func pair(b *testing.B, dir, file string) [2]*screentest.App {
	micro, err := exec.LookPath("micro")
	if err != nil {
		b.Skip("micro is not installed")
	}
	return [2]*screentest.App{
		screentest.New(b, nil, screentest.In(dir), screentest.Args("tui", file+":1")),
		screentest.New(b, nil, screentest.In(dir), screentest.Args(file), screentest.Program(micro)),
	}
}

// hugeFile makes a workspace with one file of about size bytes.
func hugeFile(b *testing.B, line string, size int) (dir, file string) {
	text := "// " + opening + strings.Repeat(line, size/len(line))
	return screentest.New(b, screentest.Files{"huge.go": text}, screentest.NoGit()).Dir, "huge.go"
}

const codeLine = "\nfunc f(a, b int) string { return fmt.Sprint(a+b, \"text\") } // and a remark"

func compare(b *testing.B, name string, times [2][]time.Duration, quantile float64) {
	var ms [2]float64
	for i := range times {
		slices.Sort(times[i])
		ms[i] = times[i][int(float64(len(times[i])-1)*quantile)].Seconds() * 1000
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ms[0], name+"-ms")
	b.ReportMetric(ms[0]/ms[1], name+"-x-micro")
}

// BenchmarkFirstFrame times from starting the program to the file's text on the screen.
func BenchmarkFirstFrame(b *testing.B) {
	apps := pair(b, tree(b), longFile)
	var times [2][]time.Duration
	for b.Loop() {
		for range 15 {
			for i, app := range apps {
				start := time.Now()
				app.Launch().Sees(opening)
				times[i] = append(times[i], time.Since(start))
				app.Kill()
			}
		}
	}
	compare(b, "median", times, 0.5)
}

// BenchmarkKeystroke times from a key to its effect on the screen, at the pace of a very fast typist.
func BenchmarkKeystroke(b *testing.B) {
	measure := func(b *testing.B, dir, file string) {
		apps := pair(b, dir, file)
		for _, app := range apps {
			// Inside the comment, since a syntax error would show the typed letter a second time.
			waitUntilIdle(b, app.Launch().Sees(opening).Press("right", "right", "right"))
		}
		var times [2][]time.Duration
		for b.Loop() {
			for key := range 500 {
				for i, app := range apps {
					time.Sleep(10*time.Millisecond + rand.N(10*time.Millisecond))
					start := time.Now()
					if key%2 == 0 {
						app.Type("Ω").Sees("Ω")
					} else {
						app.Press("backspace").NotSees("Ω")
					}
					times[i] = append(times[i], time.Since(start))
				}
			}
		}
		compare(b, "median", times, 0.5)
		compare(b, "p99", times, 0.99)
	}
	b.Run("5000-lines", func(b *testing.B) { measure(b, tree(b), longFile) })
	b.Run("50MB", func(b *testing.B) {
		dir, file := hugeFile(b, codeLine, 50e6)
		measure(b, dir, file)
	})
}

// BenchmarkHugeFile opens, scrolls and edits a large file. It reports the memory
// used beyond that for a small file, divided by the file's size.
func BenchmarkHugeFile(b *testing.B) {
	use := func(b *testing.B, line string, size int) (now, peak float64) {
		dir, file := hugeFile(b, line, size)
		app := screentest.Start(b, nil, screentest.In(dir), screentest.Args("tui", file))
		defer app.Kill()
		app.Sees(opening).Press("pgdown", "pgdown", "ctrl+end").Type("Ω").Sees("Ω")
		time.Sleep(time.Second + time.Duration(size>>20)*250*time.Millisecond)
		waitUntilIdle(b, app)
		now = memory(b, app, "VmRSS")
		peak = memory(b, app, "VmHWM")
		app.Kill().Restart().Sees("Recovered unsaved changes") // confirms that the figures include the writing of a draft
		return now, peak
	}
	for _, c := range []struct {
		name, line string
		size       int
	}{{"50MB", codeLine, 50e6}, {"5MB-line", " word", 5e6}} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				base, basePeak := use(b, c.line, 1000)
				now, peak := use(b, c.line, c.size)
				b.ReportMetric((now-base)/float64(c.size), "x-size")
				b.ReportMetric((peak-basePeak)/float64(c.size), "peak-x-size")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkIndexedAndIdle lets the screen index the tree and search it, and then leaves it alone for a minute.
func BenchmarkIndexedAndIdle(b *testing.B) {
	for b.Loop() {
		app := screentest.Start(b, nil, screentest.In(tree(b)), screentest.Args("tui", longFile))
		waitUntilIdle(b, app.Sees(opening))
		app.Press("ctrl+t").Type("ListenAndServeTLS").Sees("Server.ListenAndServeTLS").Press("enter").Sees("func ListenAndServeTLS")
		waitUntilIdle(b, app)
		b.ReportMetric(memory(b, app, "VmRSS")/(1<<20), "MiB")
		b.ReportMetric(memory(b, app, "VmHWM")/(1<<20), "peak-MiB")
		used := cpu(b, app)
		written := len(app.Output())
		time.Sleep(time.Minute)
		b.ReportMetric(100*(cpu(b, app)-used).Minutes(), "idle-%core")
		b.ReportMetric(float64(len(app.Output())-written), "idle-bytes")
		app.Kill()
	}
	b.ReportMetric(0, "ns/op")
}

// waitUntilIdle waits until the program has used almost no processor time for a second.
func waitUntilIdle(b *testing.B, app *screentest.App) {
	for {
		before := cpu(b, app)
		time.Sleep(time.Second)
		if cpu(b, app)-before <= 20*time.Millisecond {
			return
		}
	}
}

// proc returns a number from a file in the program's /proc folder: the field with the given index after the label.
func proc(b *testing.B, app *screentest.App, file, label string, field int) float64 {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", app.Pid(), file))
	if err != nil {
		b.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(data), label)
	n, err := strconv.ParseFloat(strings.Fields(rest)[field], 64)
	if err != nil {
		b.Fatal(err)
	}
	return n
}

func memory(b *testing.B, app *screentest.App, kind string) (bytes float64) {
	return proc(b, app, "status", kind+":", 0) * 1024
}

func cpu(b *testing.B, app *screentest.App) time.Duration {
	const user, system, tick = 11, 12, 10 * time.Millisecond
	return time.Duration(proc(b, app, "stat", ")", user)+proc(b, app, "stat", ")", system)) * tick
}

// BenchmarkIdleBesideALog measures an idle screen and its children while an ignored log gets 10 or 1,000 lines a second.
func BenchmarkIdleBesideALog(b *testing.B) {
	dir := filepath.Join(b.TempDir(), "tree")
	app := screentest.New(b, nil, screentest.In(dir))
	app.Git("clone", "--quiet", tree(b), ".")
	app.Write(".git/info/exclude", "*.log\n").Write("dev.log", "")
	waitUntilIdle(b, app.Restart("tui", longFile).Sees(opening))
	log, err := os.OpenFile(filepath.Join(dir, "dev.log"), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		b.Fatal(err)
	}
	defer log.Close()
	withChildren := func() time.Duration {
		const user, system, tick = 13, 14, 10 * time.Millisecond
		return cpu(b, app) + time.Duration(proc(b, app, "stat", ")", user)+proc(b, app, "stat", ")", system))*tick
	}
	for b.Loop() {
		for _, lines := range []int{10, 1000} {
			const length = 30 * time.Second
			used := withChildren()
			for end := time.Now().Add(length); time.Now().Before(end); time.Sleep(time.Second / time.Duration(lines)) {
				fmt.Fprintln(log, "GET / 200")
			}
			b.ReportMetric(100*(withChildren()-used).Seconds()/length.Seconds(), fmt.Sprintf("%%core-at-%d", lines))
		}
	}
	b.ReportMetric(0, "ns/op")
}
