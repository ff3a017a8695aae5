package index

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"kazma/gitread/gittest"
)

const manyFiles = saveEvery + 100

func manyFunctions(t *testing.T, files int) gittest.Dir {
	t.Parallel()
	d := gittest.Folder(t, "")
	for i := range files {
		d.Write(fmt.Sprintf("f%04d.go", i), goFile(fmt.Sprintf("Func%04d", i)))
	}
	return d
}

// update is one run of `kazma index`.
func update(d gittest.Dir, rebuild bool) Stats {
	d.T.Helper()
	stats, err := open(d, false).Update(d.T.Context(), rebuild, nil)
	d.Check(err)
	return stats
}

func TestUpdateParsesOnlyWhatChanged(t *testing.T) {
	d := manyFunctions(t, 3)
	d.Write("notes.txt", "x\n")
	same(t, update(d, false), Stats{Files: 4, Parsed: 3, Symbols: 3})
	same(t, update(d, false), Stats{Files: 4, Symbols: 3})
	d.Write("f0000.go", goFile("Changed"))
	d.Check(os.Chtimes(d.Abs("f0001.go"), time.Time{}, time.Now().Add(-time.Hour)))
	d.Check(os.Remove(d.Abs("f0002.go")))
	same(t, update(d, false), Stats{Files: 3, Parsed: 1, Symbols: 2})
	same(t, update(d, true), Stats{Files: 3, Parsed: 2, Symbols: 2})
}

func TestDamagedStoreIsMended(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"not a database": func([]byte) []byte { return bytes.Repeat([]byte("junk"), 5000) },
		"empty":          func([]byte) []byte { return nil },
		"cut short":      func(data []byte) []byte { return data[:len(data)/2+100] },
		"zeroed pages":   func(data []byte) []byte { clear(data[16<<10:]); return data },
		"changed value":  func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("Func0007"), []byte("Wrong007")) },
		"other schema":   func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("inode"), []byte("other")) },
	} {
		t.Run(name, func(t *testing.T) {
			d := manyFunctions(t, 20)
			update(d, false)
			data, err := os.ReadFile(database(d))
			d.Check(err)
			d.Check(os.RemoveAll(d.Abs("../index.snapshot")))
			d.Check(os.WriteFile(database(d), damage(data), 0o600))
			stats := update(d, false)
			same(t, []any{stats.Parsed > 0, stats.Symbols}, []any{true, 20})
			same(t, symbols(t, open(d, false), Query{Pattern: "Func0007"}), list("f0007.go Func0007"))
			same(t, update(d, false).Parsed, 0)
		})
	}
}

func TestUnwritableStoreStillAnswers(t *testing.T) {
	d := manyFunctions(t, 1)
	x := open(d, false, func(o *Options) { o.Database = d.Abs("../missing/index.db") })
	if _, err := x.Update(t.Context(), false, nil); err == nil || !strings.Contains(err.Error(), "index.db") {
		t.Errorf("got %v, want an error that names the file", err)
	}
	same(t, symbols(t, x, Query{Pattern: "Func"}), list("f0000.go Func0000"))
}

func TestInterruptedBuildIsContinued(t *testing.T) {
	d := manyFunctions(t, manyFiles)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	first, err := open(d, false).Update(ctx, false, func(p Progress) {
		if p.Done == 100 {
			cancel()
		}
	})
	same(t, []any{err, first.Parsed < manyFiles}, []any{context.Canceled, true})
	same(t, update(d, false), Stats{Files: manyFiles, Parsed: manyFiles - first.Parsed, Symbols: manyFiles})
}

func TestProcessesShareOneStore(t *testing.T) {
	if root := os.Getenv("KAZMA_TEST_INDEX_ROOT"); root != "" {
		d := gittest.Dir{T: t, Path: root}
		for range 2 {
			same(t, update(d, os.Getenv("KAZMA_TEST_INDEX_REBUILD") == "true").Symbols, manyFiles)
		}
		return
	}
	d := manyFunctions(t, manyFiles)
	for _, rebuild := range []bool{true, false} {
		if !rebuild { // all three find it damaged
			d.Write("../index.db", strings.Repeat("junk", 5000))
		}
		failures := make(chan string)
		for i := range 3 {
			cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
			cmd.Env = append(d.Env[:len(d.Env):len(d.Env)], "KAZMA_TEST_INDEX_ROOT="+d.Path, fmt.Sprint("KAZMA_TEST_INDEX_REBUILD=", rebuild && i > 0))
			go func() {
				out, err := cmd.CombinedOutput()
				if err == nil {
					out = nil
				}
				failures <- string(out)
			}()
		}
		for range 3 {
			same(t, <-failures, "")
		}
	}
	update(d, false) // one may have removed what another had just written
	same(t, update(d, false), Stats{Files: manyFiles, Symbols: manyFiles})
}
