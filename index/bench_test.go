package index

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"
)

const (
	rareWord   = "ListenAndServeTLS"
	commonWord = "error"
)

// benchTree is a git copy of Go's source tree, or of several.
func benchTree(b *testing.B) string {
	root := os.Getenv("KAZMA_BENCH_TREE")
	if root == "" {
		b.Skip("set KAZMA_BENCH_TREE to a git copy of GOROOT/src")
	}
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		b.Fatal(err)
	}
	return root
}

func benchIndex(b *testing.B, root string, live bool) *Index {
	x, err := Open(Options{Root: root, Database: filepath.Join(b.TempDir(), "index.db"), Live: live})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { x.Close() })
	return x
}

// compareWithPeer alternates between calling ours and running a peer program in root, and
// reports the ratio of their median times. The peer's output is read and discarded.
func compareWithPeer(b *testing.B, root string, peer []string, ours func() error) {
	if _, err := exec.LookPath(peer[0]); err != nil {
		b.Skip(err)
	}
	var own, theirs []time.Duration
	for b.Loop() {
		start := time.Now()
		if err := ours(); err != nil {
			b.Fatal(err)
		}
		middle := time.Now()
		cmd := exec.Command(peer[0], peer[1:]...)
		cmd.Dir, cmd.Stdout = root, io.Discard // a pipe: rg stops early if it writes to the null device
		if err := cmd.Run(); err != nil {
			b.Fatal(peer, err)
		}
		own = append(own, middle.Sub(start))
		theirs = append(theirs, time.Since(middle))
	}
	slices.Sort(own)
	slices.Sort(theirs)
	b.ReportMetric(float64(own[len(own)/2]), "ns/op")
	b.ReportMetric(float64(own[len(own)/2])/float64(theirs[len(theirs)/2]), "x-peer")
}

func ripgrepLine(q Query) []string {
	line := []string{"rg", "--no-config", "--line-number"}
	if !q.Regex {
		line = append(line, "--fixed-strings")
	}
	if q.IgnoreCase {
		line = append(line, "--ignore-case")
	}
	return append(line, "--", q.Pattern, ".")
}

func drain(b *testing.B, x *Index, q Query) error {
	count := 0
	err := x.Text(b.Context(), q, func(Hit) bool { count++; return true })
	if count == 0 {
		b.Fatalf("no hit for %s: %v", q.Pattern, err)
	}
	return err
}

type namedQuery struct {
	name string
	Query
}

func textQueries() []namedQuery {
	return []namedQuery{
		{"rare", Query{Pattern: rareWord}}, {"rare-ignoring-case", Query{Pattern: rareWord, IgnoreCase: true}},
		{"common", Query{Pattern: commonWord}},
		{"regex", Query{Pattern: `func \(\w+ \*Server\) \w+`, Regex: true}},
		{"regex-without-literal", Query{Pattern: `[A-Z]{12}[0-9]{3}`, Regex: true}},
	}
}

// BenchmarkWarm times queries in a long-lived process against ripgrep. A
// look-up or a keystroke is compared with ripgrep's search for a rare word.
func BenchmarkWarm(b *testing.B) {
	root := benchTree(b)
	x := benchIndex(b, root, true)
	x.Start()
	awaitIdle(b, x)
	for _, q := range textQueries() {
		b.Run(q.name, func(b *testing.B) {
			compareWithPeer(b, root, ripgrepLine(q.Query), func() error { return drain(b, x, q.Query) })
		})
	}
	peer := ripgrepLine(Query{Pattern: rareWord})
	for _, q := range []namedQuery{
		{"symbol-exact", Query{Pattern: rareWord, Limit: 50}}, {"symbol-prefix", Query{Pattern: "New", Limit: 50}},
		{"symbol-fuzzy-letter", Query{Pattern: "s", Fuzzy: true, Limit: 50}}, {"symbol-fuzzy", Query{Pattern: "lstnsrv", Fuzzy: true, Limit: 50}},
		{"symbol-fuzzy-common-letters", Query{Pattern: "tsre", Fuzzy: true, Limit: 50}},
	} {
		b.Run(q.name, func(b *testing.B) {
			compareWithPeer(b, root, peer, func() error { _, err := x.Symbols(b.Context(), q.Query); return err })
		})
	}
	for _, typed := range []string{"s", "tst", "httpserver"} {
		b.Run("find-file-"+typed, func(b *testing.B) {
			compareWithPeer(b, root, peer, func() error { _, err := x.FindFiles(b.Context(), typed, 50); return err })
		})
	}
	b.Run("heap", func(b *testing.B) {
		var stats runtime.MemStats
		for b.Loop() {
			runtime.GC()
			runtime.ReadMemStats(&stats)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(stats.HeapAlloc)/(1<<20), "MiB")
	})
}

// BenchmarkColdIndex is the work of a first `kazma index`, against Universal Ctags.
func BenchmarkColdIndex(b *testing.B) {
	root := benchTree(b)
	compareWithPeer(b, root, []string{"ctags", "-R", "-f", filepath.Join(b.TempDir(), "tags")}, func() error {
		_, err := benchIndex(b, root, false).Update(b.Context(), false, nil)
		return err
	})
}

// BenchmarkTypingWhileIndexing times the file finder's keystrokes during a first build.
func BenchmarkTypingWhileIndexing(b *testing.B) {
	root := benchTree(b)
	var took []time.Duration
	for b.Loop() {
		x := benchIndex(b, root, true)
		x.Start()
		for n := 0; n == 0 || x.firstBuild.Load(); n++ {
			start := time.Now()
			if _, err := x.FindFiles(b.Context(), "httpserver"[:1+n%10], 50); err != nil {
				b.Fatal(err)
			}
			if n > 0 { // the first waits for the list of files
				took = append(took, time.Since(start))
			}
			time.Sleep(30 * time.Millisecond)
		}
		x.Close()
	}
	slices.Sort(took)
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(took[len(took)*99/100].Seconds()*1000, "p99-ms")
}
