package index

import (
	"errors"
	"os"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"kazma/gitread/gittest"
	"kazma/index/internal/watch"
)

// limitedWatcher simulates a system that has a limited number of watches left.
type limitedWatcher struct {
	*watch.Watcher
	left   *atomic.Int32
	closed *atomic.Bool
}

func (w limitedWatcher) Add(dir string) (bool, error) {
	added, err := w.Watcher.Add(dir)
	if added && w.left.Add(-1) < 0 {
		return false, errors.New("no space left on device")
	}
	return added, err
}

func (w limitedWatcher) Close() error {
	w.closed.Store(true)
	return w.Watcher.Close()
}

func openWithWatches(d gittest.Dir, watches int32) (*Index, limitedWatcher) {
	x, err := Open(Options{Root: d.Path, Database: database(d), Env: d.Env, Live: true})
	d.Check(err)
	d.T.Cleanup(func() { x.Close() })
	w := limitedWatcher{left: new(atomic.Int32), closed: new(atomic.Bool)}
	w.left.Store(watches)
	w.Watcher, err = watch.New(x.wakeUp)
	d.Check(err)
	x.startWith(func() (watcher, error) { return w, nil })
	awaitIdle(d.T, x)
	return x, w
}

// TestNextSearchSeesEveryChange never waits between a change and the search after it.
func TestNextSearchSeesEveryChange(t *testing.T) {
	for mode, start := range map[string]func(gittest.Dir) *Index{
		"watched":     func(d gittest.Dir) *Index { return open(d, true) },
		"not live":    func(d gittest.Dir) *Index { return open(d, false) },
		"few watches": func(d gittest.Dir) *Index { x, _ := openWithWatches(d, 2); return x },
		"new process": nil,
		// Each new process gets its list of files from a watching one.
		"beside a watcher": nil,
	} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			d := gittest.Folder(t, "").Init("a.go", goFile("First"), "pkg/b.go", goFile("Moved"))
			d.Sub("empty/inside")
			var x *Index
			if start != nil {
				x = start(d)
			} else if mode == "beside a watcher" {
				open(d, true)
			}
			finds := func(name string, paths ...string) {
				t.Helper()
				if start == nil {
					x = open(d, false)
				}
				var defined []string
				for _, path := range paths {
					defined = append(defined, path+" "+name)
				}
				same(t, filesWith(t, x, Query{Pattern: name}), paths)
				same(t, symbols(t, x, Query{Pattern: name}), defined)
				// The next change must be seen in spite of a snapshot and a listing that have this state.
				awaitSettled(d)
				update(d, false)
			}
			finds("First", "a.go")

			info, err := os.Stat(d.Abs("a.go"))
			d.Check(err)
			for _, name := range list("Again", "Other", "Third") { // the same size, and the same time
				d.Write("a.go", goFile(name))
				d.Check(os.Chtimes(d.Abs("a.go"), info.ModTime(), info.ModTime()))
				finds(name, "a.go")
			}
			finds("First")

			d.Write("a.tmp", goFile("Saved"))
			d.Check(os.Rename(d.Abs("a.tmp"), d.Abs("a.go")))
			finds("Saved", "a.go")

			d.Write("empty/inside/c.go", goFile("Fresh"))
			finds("Fresh", "empty/inside/c.go")
			d.Write("new/deep/d.go", goFile("Fresh"))
			finds("Fresh", "empty/inside/c.go", "new/deep/d.go")

			d.Check(os.Rename(d.Abs("pkg"), d.Abs("renamed")))
			finds("Moved", "renamed/b.go")
			d.Write("renamed/b.go", goFile("Later"))
			finds("Later", "renamed/b.go")

			d.Write(".gitignore", "new/\n")
			finds("Fresh", "empty/inside/c.go")
			d.Write(".git/info/exclude", "c.go\n")
			finds("Fresh")
			d.Git("add", "-f", "new")
			finds("Fresh", "new/deep/d.go")
			d.Write(".git/info/exclude", "")
			d.Write("../home/.config/git/ignore", "empty/\n")
			finds("Fresh", "new/deep/d.go")
			d.Check(os.Remove(d.Abs("../home/.config/git/ignore")))
			finds("Fresh", "empty/inside/c.go", "new/deep/d.go")

			d.Write("../ignored", "c.go\n", "../included", "")
			d.Git("config", "include.path", d.Abs("../included"))
			finds("Fresh", "empty/inside/c.go", "new/deep/d.go")
			d.Git("config", "--file", d.Abs("../included"), "core.excludesFile", d.Abs("../ignored"))
			finds("Fresh", "new/deep/d.go")
			d.Write("../ignored", "", "hidden/.gitignore", "*\n", "hidden/e.go", goFile("Hidden"))
			finds("Hidden")
			d.Write("hidden/.gitignore", "")
			finds("Hidden", "hidden/e.go")
			d.Write("hidden/CACHEDIR.TAG", "")
			finds("Hidden")
			d.Check(os.Remove(d.Abs("hidden/CACHEDIR.TAG")))
			finds("Hidden", "hidden/e.go")

			d.Git("checkout", "-qb", "side")
			d.Commit("side")
			d.Git("checkout", "-q", "main")
			finds("Saved")
			finds("First", "a.go")
			finds("Moved", "pkg/b.go")

			d.Check(os.RemoveAll(d.Abs("pkg")))
			finds("Moved")
			d.Write("pkg/b.go", goFile("Back"))
			finds("Back", "pkg/b.go")
		})
	}
}

func TestRepositoryMadeLater(t *testing.T) {
	eachMode(t, func(t *testing.T, d gittest.Dir, live bool) {
		d.Write(".gitignore", "*.log\n", "a.log", "needle\n")
		x := open(d, live)
		same(t, filesWith(t, x, needleIn("")), list("a.log"))
		d.Check(os.Mkdir(d.Abs(".git"), 0o755)) // a search may come while git is still filling it
		same(t, filesWith(t, x, needleIn("")), list("a.log"))
		d.Init()
		same(t, filesWith(t, x, needleIn("")), nil)
		d.Check(os.RemoveAll(d.Abs(".git")))
		same(t, filesWith(t, x, needleIn("")), list("a.log"))
	})
}

// A write through one name of a file raises no event for its other names.
func TestWriteThroughAHardLink(t *testing.T) {
	eachMode(t, func(t *testing.T, d gittest.Dir, live bool) {
		d.Init("a.txt", "old\n")
		d.Check(os.Link(d.Abs("a.txt"), d.Abs("b.txt")))
		x := open(d, live)
		d.Write("a.txt", "needle\n")
		same(t, filesWith(t, x, needleIn("")), list("a.txt", "b.txt"))

		d.Check(os.Link(d.Abs("a.txt"), d.Abs("../outside.txt")))
		d.Write("../outside.txt", "from outside\n", "c.txt", "old\n")
		same(t, filesWith(t, x, Query{Pattern: "outside"}), list("a.txt", "b.txt"))

		d.Check(os.Link(d.Abs("c.txt"), d.Abs("d.txt")))
		d.Write("d.txt", "linked later\n")
		same(t, filesWith(t, x, Query{Pattern: "later"}), list("c.txt", "d.txt"))
	})
}

func awaitChange(t *testing.T, changes <-chan Change, wanted func(Change) bool) {
	t.Helper()
	for deadline := time.After(time.Minute); ; {
		select {
		case c := <-changes:
			if wanted(c) {
				return
			}
		case <-deadline:
			t.Fatal("the change was not reported")
		}
	}
}

func TestSubscribersHearOfChanges(t *testing.T) {
	for _, runOut := range []bool{false, true} {
		t.Run(map[bool]string{false: "watched", true: "watches run out"}[runOut], func(t *testing.T) {
			t.Parallel()
			d := gittest.Folder(t, "").Init("a.txt", "one\n")
			x, w := openWithWatches(d, 100)
			changes, _ := x.Subscribe()
			if runOut {
				w.left.Store(0)
			}
			for _, name := range list("new/b.txt", "new/c.txt") {
				writeNeedles(d, name)
				awaitChange(t, changes, func(c Change) bool { return slices.Contains(c.Paths, name) })
			}
			same(t, w.closed.Load(), runOut)
			d.Commit("second")
			awaitChange(t, changes, func(c Change) bool { return c.Git })
			d.Check(x.Close())
			for range changes { // ends only if Close closed it
			}
		})
	}
}

func TestWritesToAnIgnoredFileAreReportedApart(t *testing.T) {
	t.Parallel()
	d := gittest.Folder(t, "").Init(".gitignore", "*.log\n", "dev.log", "one\n")
	x := open(d, true)
	changes, _ := x.Subscribe()
	appendLine := func() {
		log, err := os.OpenFile(d.Abs("dev.log"), os.O_WRONLY|os.O_APPEND, 0)
		d.Check(err)
		_, err = log.WriteString("needle\n")
		d.Check(errors.Join(err, log.Close()))
		same(t, filesWith(t, x, needleIn("")), nil)
	}
	isChanged := func(c Change) bool { return slices.Contains(c.Paths, "dev.log") }
	if watch.Exact {
		appendLine()
		awaitChange(t, changes, func(c Change) bool { return slices.Contains(c.Ignored, "dev.log") })
		d.Write("dev.log", "with no search after it\n")
		awaitChange(t, changes, func(c Change) bool { return slices.Contains(c.Ignored, "dev.log") && !isChanged(c) })
	}
	d.Check(os.Remove(d.Abs("dev.log"))) // a file tree must hear of that
	awaitChange(t, changes, isChanged)
	d.Write(".gitignore", "", "dev.log", "needle\n")
	same(t, filesWith(t, x, needleIn("")), list("dev.log"))
	d.Write("dev.log", "no longer ignored\n")
	same(t, filesWith(t, x, Query{Pattern: "longer"}), list("dev.log"))
}

func TestANewFileInABuildFolderThatGitTracks(t *testing.T) {
	eachMode(t, func(t *testing.T, d gittest.Dir, live bool) {
		d.Init("package.json", "{}", "build/cache/CACHEDIR.TAG", "", "build/cache/old.txt", "needle\n")
		awaitSettled(d)
		x := open(d, live)
		same(t, filesWith(t, x, needleIn("")), nil)
		writeNeedles(d, "build/cache/new.txt", "build/new.txt")
		same(t, filesWith(t, x, needleIn("")), list("build/new.txt"))
	})
}
