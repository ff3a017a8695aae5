package baseline

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"kazma/core/internal/checkpoint"
	"kazma/core/workspace"
	"kazma/gitread"
	"kazma/index"
)

// lister finds the paths of a workspace, and gives each its role.
type lister struct {
	ctx  context.Context
	tree Tree
	// repo is the workspace's repository, of whose folder only gitEntries are recorded. It may be nil.
	repo    *gitread.Repo
	private []string
	folders map[string]*folder
}

// folder holds the properties that the paths in a folder inherit. They are functions, so that
// git runs only when an answer is needed.
type folder struct {
	contents []os.DirEntry
	// inGit says that it is, or lies in, a repository's own folder.
	inGit bool
	// generated reports whether it is, or lies in, a folder of dependencies, caches or build output.
	generated func() bool
	ignored   func() bool
	// ignores returns what the innermost repository around it ignores.
	ignores func() ignores
}

// ignores holds the names that a repository ignores. A folder's name stands for everything in
// it. The value is true for a folder that is ignored as build output.
type ignores map[string]bool

func alwaysFalse() bool { return false }

func (t Tree) newLister(ctx context.Context, repo *gitread.Repo) *lister {
	return &lister{ctx: ctx, tree: t, repo: repo, private: t.Guard.Policy.Private(t.Guard.Root), folders: map[string]*folder{}}
}

// absolute returns the path of an entry's name.
func (t Tree) absolute(name string) string { return workspace.Absolute(t.Guard.Root, name) }

// name is the reverse of absolute.
func (t Tree) name(abs string) string {
	if !workspace.Within(t.Guard.Root, abs) {
		return filepath.ToSlash(abs)
	}
	rel, _ := filepath.Rel(t.Guard.Root, abs) // both are absolute
	return filepath.ToSlash(rel)
}

// all returns every entry, sorted and stamped.
func (l *lister) all() []entry {
	entries := l.walk(nil, ".", true)
	for _, e := range l.gitEntries() {
		entries = l.walkGit(entries, e)
	}
	sortEntries(entries)
	entries = slices.CompactFunc(entries, func(a, b entry) bool { return a.name == b.name })
	for i, now := range stampAll(l.tree.Guard.Root, entries) {
		e := &entries[i]
		e.stamp = now
		if e.role == required && l.ignored(e.name) {
			e.role = optional
		}
	}
	return entries
}

// walk adds a path and all below it, unstamped. Each is required or skipped.
func (l *lister) walk(entries []entry, name string, isFolder bool) []entry {
	if l.skips(name, isFolder) {
		return append(entries, entry{name: name, role: skipped})
	}
	entries = append(entries, entry{name: name})
	if !isFolder || l.ctx.Err() != nil {
		return entries
	}
	for _, child := range l.children(name) {
		entries = l.walk(entries, path.Join(name, child.Name()), child.IsDir())
	}
	return entries
}

// children returns what a folder holds, without Kazma's own files and the repository's folder.
func (l *lister) children(name string) []os.DirEntry {
	abs := l.tree.absolute(name)
	return slices.DeleteFunc(slices.Clone(l.folder(name).contents), func(child os.DirEntry) bool {
		childPath := abs + string(filepath.Separator) + child.Name()
		return checkpoint.IsTempName(child.Name()) || slices.Contains(l.private, childPath) ||
			l.repo != nil && (childPath == l.repo.GitDir() || childPath == l.repo.CommonDir())
	})
}

func (l *lister) skips(name string, isFolder bool) bool {
	inside := path.Dir(name)
	if isFolder {
		inside = name
	}
	return l.folder(inside).generated() && l.ignored(name)
}

func (l *lister) ignored(name string) bool {
	if name == "." {
		return false
	}
	parent := l.folder(path.Dir(name))
	if parent.ignored() {
		return true
	}
	_, listed := parent.ignores()[name]
	return listed
}

func (l *lister) folder(name string) *folder {
	f := l.folders[name]
	if f != nil {
		return f
	}
	f = &folder{generated: alwaysFalse, ignored: alwaysFalse, ignores: func() ignores { return nil }}
	l.folders[name] = f
	abs := l.tree.absolute(name)
	f.contents, _ = os.ReadDir(abs) // a folder that cannot be read is recorded without its contents
	switch {
	case name == ".":
		f.ignores = l.ignoresOf(name, func() (*gitread.Repo, error) { return l.repo, nil })
	case filepath.IsAbs(name):
		f.inGit = true
	default:
		parent := l.folder(path.Dir(name))
		f.inGit = parent.inGit || path.Base(name) == ".git"
		f.generated = sync.OnceValue(func() bool {
			return parent.generated() || !f.inGit && (index.IsGenerated(abs, f.contents) || mayBeOutput(name) && parent.ignores()[name])
		})
		f.ignored = sync.OnceValue(func() bool { return l.ignored(name) })
		f.ignores = parent.ignores
		if slices.ContainsFunc(f.contents, func(e os.DirEntry) bool { return e.Name() == ".git" }) {
			f.ignores = l.ignoresOf(name, func() (*gitread.Repo, error) {
				return gitread.Open(gitread.Options{Root: abs, Env: l.tree.Env, Log: l.tree.Log})
			})
		}
	}
	return f
}

// ignoresOf returns a function that asks a repository, once, what it ignores below a folder.
// Where git gives no answer nothing counts as ignored, and so all is covered.
func (l *lister) ignoresOf(name string, open func() (*gitread.Repo, error)) func() ignores {
	return sync.OnceValue(func() ignores {
		repo, err := open()
		if repo == nil || err != nil {
			return nil
		}
		listed, _ := repo.Ignored(l.ctx)
		found := make(ignores, len(listed))
		var candidates []string
		for _, ignored := range listed {
			found[path.Join(name, ignored)] = false
			if strings.HasSuffix(ignored, "/") && mayBeOutput(ignored) {
				candidates = append(candidates, path.Clean(ignored))
			}
		}
		// Git also lists a source folder that happens to hold only ignored files, but no rule matches that.
		outputs, _ := repo.MatchIgnored(l.ctx, candidates)
		for _, output := range outputs {
			found[path.Join(name, output)] = true
		}
		return found
	})
}

// mayBeOutput reports whether a folder holds dependencies, a cache or build output
// if an ignore rule matches it. Source folders have these names too.
func mayBeOutput(folder string) bool {
	name := path.Base(folder)
	switch name {
	case "build", "_build", ".build", "dist", "target", "out", "bin", "obj", "coverage", "cache",
		"vendor", "deps", "bower_components", "Pods", ".yarn", ".pnpm-store":
		return true
	}
	return strings.HasPrefix(name, "cmake-build-")
}
