// Package tree holds one tree of files with what reads it: the path policy, the
// index, git and the language servers. A workspace has one queue of cards, and one
// or more trees. Front ends never get a tree, since it hands out what a write needs.
package tree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"kazma/core/config"
	"kazma/core/internal/sandbox"
	"kazma/core/internal/store"
	"kazma/core/lsp"
	"kazma/core/workspace"
	"kazma/gitread"
	"kazma/index"
)

// Options describes a tree.
type Options struct {
	// Name tells the tree from the others of its workspace. It must be usable in a file name.
	Name string
	// Root is its folder, with links resolved.
	Root   string
	Space  *store.Space
	Config config.Config
	Policy workspace.Policy
	// Live watches the files and keeps the index in memory.
	Live bool
	// Sandbox is set if the tree is a sandbox's copy.
	Sandbox *sandbox.Copy
}

// Tree is a folder in which tools work. It is safe for concurrent use.
type Tree struct {
	options  Options
	index    *index.Index
	language *lsp.Engine

	mu      sync.Mutex
	repo    *gitread.Repo
	repoErr error // why the last search for the repository failed
}

// Open opens a tree. It reads no file of it yet.
func Open(options Options) (*Tree, error) {
	t := &Tree{options: options}
	settings := options.Config
	indexing := index.Options{
		Root: options.Root, Exclude: options.Policy.Private(options.Root), Allow: t.allowRead, Env: settings.Env,
		MaxParseBytes: settings.Limits.ParseBytes, Live: options.Live, Log: settings.Log,
	}
	if settings.Log != nil {
		// If the log lies in the tree, each record would otherwise cause a git read, and so another record.
		indexing.Exclude = append(indexing.Exclude, settings.LogPath)
	}
	if settings.Index.Enabled {
		indexing.Database = options.Space.File("index" + options.Name + ".db")
		if options.Sandbox != nil {
			indexing.Database = options.Sandbox.File("index.db")
		}
	}
	var err error
	t.index, err = index.Open(indexing)
	if err != nil {
		return nil, err
	}
	t.language = lsp.New(lsp.Options{Root: options.Root, Config: settings, Index: t.index, Read: t.Read, Allowed: options.Space.EnabledServers, Confine: t.confineServer})
	return t, nil
}

// Close stops the language servers and the index.
func (t *Tree) Close() error {
	t.language.Stop()
	return t.index.Close()
}

// Name returns the name by which cards refer to the tree.
func (t *Tree) Name() string { return t.options.Name }

// Root returns the tree's folder.
func (t *Tree) Root() string { return t.options.Root }

// Index returns the tree's index.
func (t *Tree) Index() *index.Index { return t.index }

// Language returns the tree's language intelligence.
func (t *Tree) Language() *lsp.Engine { return t.language }

// Guard returns the path policy with the grants that hold now. The caller closes it.
func (t *Tree) Guard(ctx context.Context) (*workspace.Guard, error) {
	space := t.options.Space
	grants, err := space.Grants(ctx)
	// If the store has been removed, its grants went with it. The tree's own files need none.
	if err != nil && space.Store.CheckPresent() == nil {
		return nil, err
	}
	settings := t.options.Config
	guard := &workspace.Guard{
		Root: t.Root(), Home: settings.Home, Policy: t.options.Policy, Grants: grants,
		MaxBytes: settings.Limits.FileBytes, MaxDepth: settings.Limits.PathDepth, Umask: settings.Umask,
	}
	if err := t.guardSandbox(guard); err != nil {
		return nil, err
	}
	if repo, err := t.Repo(); err == nil {
		guard.GitDirs = []string{repo.GitDir(), repo.CommonDir()}
	}
	return guard, nil
}

// Read returns a file's bytes, if the path policy allows it.
func (t *Tree) Read(ctx context.Context, name string) ([]byte, error) {
	guard, err := t.Guard(ctx)
	if err != nil {
		return nil, err
	}
	defer guard.Close()
	return guard.ReadFile(name)
}

func (t *Tree) allowRead(abs string) error {
	guard, err := t.Guard(context.Background())
	if err != nil {
		return err
	}
	defer guard.Close()
	return guard.Check(abs, workspace.Read)
}

// Repo returns the repository around the tree. While there is none it looks
// again at each call, since one can be made at any time.
func (t *Tree) Repo() (*gitread.Repo, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.repo == nil {
		settings := t.options.Config
		t.repo, t.repoErr = gitread.Open(gitread.Options{Root: t.Root(), Env: settings.Env, Allow: t.allowRead, Log: settings.Log})
	}
	if t.repo != nil && t.Sandbox() != nil && !t.Sandbox().OwnsRepository(t.repo) {
		t.repo = nil
		t.repoErr = fmt.Errorf("the sandbox: %w of its own", gitread.ErrNotRepository)
	}
	return t.repo, t.repoErr
}

// KnownRepo is Repo for frequent callers. If the last search found no repository, it does not search again,
// unless one has since been made in the tree's own folder.
func (t *Tree) KnownRepo() (*gitread.Repo, error) {
	t.mu.Lock()
	err := t.repoErr
	t.mu.Unlock()
	if err == nil {
		return t.Repo()
	}
	if _, missing := os.Lstat(filepath.Join(t.Root(), ".git")); missing == nil && errors.Is(err, gitread.ErrNotRepository) {
		return t.Repo()
	}
	return nil, err
}

// Changed tells the index and the language servers of paths that were just written.
func (t *Tree) Changed(paths ...string) {
	t.index.Changed(paths...)
	t.language.Changed(paths...)
}
