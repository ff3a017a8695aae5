//go:build unix

package index

import (
	"bytes"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"kazma/gitread/gittest"
	"kazma/index/internal/grep"
)

// filesToRead returns how many files a new process opens to search for a word.
func filesToRead(d gittest.Dir, word string) int {
	d.T.Helper()
	x := open(d, false)
	files, err := x.refresh(d.T.Context())
	d.Check(err)
	pattern, err := grep.Compile(word, Query{}.Options())
	d.Check(err)
	return len(x.targets(pattern, selection{files: files}, nil))
}

func TestANewProcessReadsOnlyWhatCouldMatch(t *testing.T) {
	d := manyFunctions(t, 300)
	d.Write("rare.go", goFile("SeldomWrittenName"), "utf16.txt", "\xff\xfex\x00\n\x00")
	awaitSettled(d)
	same(t, filesToRead(d, "SeldomWrittenName"), 302)
	same(t, filesWith(t, open(d, false), Query{Pattern: "SeldomWrittenName"}), list("rare.go"))
	same(t, filesToRead(d, "SeldomWrittenName"), 2) // a file in UTF-16 is always read

	// One change is not worth a new snapshot.
	d.Write("f0001.go", goFile("SeldomWrittenName"))
	awaitSettled(d)
	same(t, filesWith(t, open(d, false), Query{Pattern: "SeldomWrittenName"}), list("f0001.go", "rare.go"))
	d.Write("f0002.go", goFile("Other"))
	same(t, filesToRead(d, "SeldomWrittenName"), 4)

	// The definitions join the filters, and the filters survive that.
	awaitSettled(d)
	same(t, symbols(t, open(d, false), Query{Pattern: "Seldom"}), list("f0001.go SeldomWrittenName", "rare.go SeldomWrittenName"))
	same(t, filesToRead(d, "SeldomWrittenName"), 3)
	d.Check(os.Remove(database(d)))
	same(t, update(d, false), Stats{Files: 302, Symbols: 301})

	// So do the definitions, when a search for text replaces the snapshot.
	for i := range 20 {
		d.Write(fmt.Sprintf("f%04d.go", 100+i), goFile("Changed"))
	}
	awaitSettled(d)
	same(t, len(filesWith(t, open(d, false), Query{Pattern: "Changed"})), 20)
	same(t, filesToRead(d, "SeldomWrittenName"), 3)
	same(t, update(d, false), Stats{Files: 302, Parsed: 20, Symbols: 301})
}

func TestADamagedSnapshotChangesNoResult(t *testing.T) {
	d := manyFunctions(t, 20)
	d.Write("long.txt", strings.Repeat("some filler\n", 5000)+"Func0007\n")
	awaitSettled(d)
	update(d, false)
	path := d.Abs("../index.snapshot")
	whole, err := os.ReadFile(path)
	d.Check(err)
	random := rand.New(rand.NewPCG(23, 1))
	for round := range 60 {
		data := bytes.Clone(whole)
		switch at := random.IntN(len(data)); round % 3 {
		case 0:
			data = data[:at]
		case 1:
			clear(data[at:min(at+random.IntN(len(data)), len(data))])
		case 2:
			data[at] ^= 1 << random.IntN(8)
		}
		d.Check(os.WriteFile(path, data, 0o600))
		x := open(d, round%4 == 0)
		if round%5 == 0 { // it is damaged while it is open
			same(t, len(hits(t, x, Query{Pattern: "Func0007"})), 2)
			d.Check(os.WriteFile(path, data[:len(data)/2], 0o600))
		}
		same(t, symbols(t, x, Query{Pattern: "Func0007"}), list("f0007.go Func0007"))
		same(t, filesWith(t, x, Query{Pattern: "Func0007"}), list("f0007.go", "long.txt"))
		d.Check(x.Close())
	}
}

func TestALiveIndexLeavesItsFiltersInTheSnapshot(t *testing.T) {
	d := manyFunctions(t, 5)
	awaitSettled(d)
	x := open(d, true)
	files, err := x.refresh(t.Context())
	d.Check(err)
	for _, f := range files {
		same(t, f.filter.Load(), nil)
	}
	update(d, true) // another process replaces the file
	same(t, filesWith(t, x, Query{Pattern: "Func0003"}), list("f0003.go"))
}

func TestANewProcessRunsGitOnlyIfTheListMayHaveChanged(t *testing.T) {
	t.Parallel()
	d := gittest.Folder(t, "").Init("a.txt", "needle\n", "sub/b.txt", "other\n")
	search := func(want ...string) (ranGit bool) {
		t.Helper()
		awaitSettled(d)
		var log bytes.Buffer
		x := open(d, false, func(o *Options) {
			o.Log = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
		})
		same(t, filesWith(t, x, needleIn("")), want)
		return log.Len() > 0
	}
	same(t, search("a.txt"), true)
	same(t, search("a.txt"), false)
	d.Write("sub/b.tmp", "needle\n")
	d.Check(os.Rename(d.Abs("sub/b.tmp"), d.Abs("sub/b.txt")))
	same(t, search("a.txt", "sub/b.txt"), false)
	d.Write("sub/nested/c.txt", "needle\n", "sub/nested/.git/description", "")
	same(t, search("a.txt", "sub/b.txt", "sub/nested/c.txt"), true)
	d.Git("init", "-q", "sub/nested")
	d.Write("sub/nested/.git/info/exclude", "c.txt\n")
	same(t, search("a.txt", "sub/b.txt"), true)
	same(t, search("a.txt", "sub/b.txt"), false)
	d.Write("sub/nested/.git/info/exclude", "")
	same(t, search("a.txt", "sub/b.txt", "sub/nested/c.txt"), true)
	d.Write("../index.listing", "damaged")
	same(t, search("a.txt", "sub/b.txt", "sub/nested/c.txt"), true)
}
