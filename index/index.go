// Package index searches a workspace: it knows which files count, what they
// define and where text occurs in them, and its answers are never stale.
//
// Every query first brings the list of files up to date. In a long-lived
// process a watcher makes that nearly free, and commands can ask it for its list.
// Filters spare a text search most of its reading. Each file's definitions
// go into a disposable SQLite file as soon as it is parsed. Now and then the filters
// and definitions of the whole tree go into a snapshot, which is quicker to search.
package index

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"kazma/gitread"
	"kazma/index/internal/disk"
	"kazma/index/internal/grep"
	"kazma/index/internal/symtab"
)

const defaultMaxParseBytes = 2 << 20

// Options says what to index.
type Options struct {
	// Root is the workspace root: absolute, with links resolved.
	Root string
	// Database is the path of the SQLite file, in a folder that exists. The snapshot lies beside it.
	// With "" there are no symbols, and nothing is stored.
	Database string
	// Exclude lists absolute paths that are never read. Changes to them are not reported.
	Exclude []string
	// Allow may refuse the path that a query names. Without it, all outside Root is refused.
	Allow func(abs string) error
	// Env is the environment of git. Nil means this process's.
	Env []string
	// MaxParseBytes is the size of the largest file parsed for symbols; 0 means 2 MiB.
	MaxParseBytes int64
	// Live is for a process that will search many times; see [Index.Start].
	Live bool
	// Log, if set, gets a record of each git process.
	Log *slog.Logger
}

// Index searches one workspace. It is safe for concurrent use.
type Index struct {
	options   Options
	store     symtab.Store
	scanners  sync.Pool
	hitSlices sync.Pool // of *[hitsAtOnce]Hit

	repoMu sync.Mutex
	repo   *gitread.Repo

	tree      tree
	snapshots snapshots

	building contextMutex
	loaded   bool    // the store has been read; guarded by building
	built    []*file // a list of which every file has been read; guarded by building

	// firstBuild is true from Start until the background has read every file once.
	firstBuild atomic.Bool
	progress   atomic.Pointer[Progress]
	feed       feed
	wake       chan struct{}
	lifetime   context.Context
	cancel     context.CancelFunc
	start      sync.Once
	background sync.WaitGroup
}

// Open prepares an index. It reads nothing until it is asked something or started.
func Open(o Options) (*Index, error) {
	if !filepath.IsAbs(o.Root) {
		return nil, fmt.Errorf("the workspace root %q is not an absolute path", o.Root)
	}
	o.Root = filepath.Clean(o.Root)
	if o.Env == nil {
		o.Env = os.Environ()
	}
	if o.MaxParseBytes <= 0 {
		o.MaxParseBytes = defaultMaxParseBytes
	}
	x := &Index{options: o, store: symtab.Store(o.Database), building: newContextMutex(), wake: make(chan struct{}, 1)}
	x.tree.contextMutex = newContextMutex()
	x.snapshots.usable = sync.OnceValue(func() bool { return o.Database != "" && disk.HasChangeTime && !disk.OnNetwork(o.Root) })
	x.scanners.New = func() any { return new(grep.Scanner) }
	x.hitSlices.New = func() any { return new([hitsAtOnce]Hit) }
	x.progress.Store(&Progress{})
	x.lifetime, x.cancel = context.WithCancel(context.Background())
	return x, nil
}

// Close stops the background work and closes the subscribers' channels.
func (x *Index) Close() error {
	x.cancel()
	x.start.Do(func() {}) // This waits for a running Start, and makes any later Start do nothing.
	x.background.Wait()
	x.feed.close()
	_ = x.tree.lock(context.Background()) // cannot fail without a deadline
	defer x.tree.unlock()
	x.snapshots.opening.Do(func() {}) // This waits for one that is being opened.
	if last := x.snapshots.current.Swap(nil); last != nil {
		_ = last.Close() // it was only read
	}
	return x.tree.unwatch()
}

// repository returns the repository around the root, or nil. It looks for one each time, since
// git init may have run. If the repository is the same as before, it returns the same Repo, to
// keep its caches.
func (x *Index) repository() *gitread.Repo {
	found, err := gitread.Open(gitread.Options{Root: x.options.Root, Env: x.options.Env, Log: x.options.Log})
	x.repoMu.Lock()
	defer x.repoMu.Unlock()
	if err != nil || x.repo == nil || x.repo.GitDir() != found.GitDir() {
		x.repo = found
	}
	return x.repo
}
