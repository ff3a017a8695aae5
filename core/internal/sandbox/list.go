package sandbox

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"kazma/core/internal/checkpoint"
	"kazma/core/internal/filestamp"
	"kazma/gitread"
	"kazma/index"
)

// listing is what a folder holds. Its names are slash-separated and relative, and "." is the folder itself.
type listing struct {
	root  string
	taken time.Time
	// names are the compared files, links and folders. A folder comes before what it holds.
	names  []string
	stamps map[string]filestamp.Stamp
	// ignored are the ignored folders, and the ignored files that are too large to compare.
	ignored []string
	// repositories are the folders that hold a .git.
	repositories []string
	// unreadable are the folders whose contents are not known.
	unreadable []string
	// special are the pipes, sockets and devices, and the temporary files of Kazma.
	special []string
}

// lister makes a listing.
type lister struct {
	*listing
	ctx  context.Context
	copy *Copy
	// decided holds the paths that are compared (true) or ignored (false) whatever git now says. If it is nil, every path is compared.
	decided map[string]bool
	// rules holds the ignore rules that apply in each folder.
	rules map[string]func() ignores
}

// ignores holds the names that a repository ignores. The value is true for a folder that an ignore rule
// matches, and false for a file, or for a folder that only happens to hold nothing but ignored files. It
// is nil outside a repository.
type ignores map[string]bool

// list returns what a folder holds. Decided is as in a lister.
func (c *Copy) list(ctx context.Context, root string, decided map[string]bool) (*listing, error) {
	l := &lister{listing: &listing{root: root, taken: time.Now()}, ctx: ctx, copy: c, decided: decided, rules: map[string]func() ignores{}}
	entries, err := os.ReadDir(root)
	if err != nil {
		return nil, err
	}
	l.walk(".", entries, func() ignores { return nil })
	l.stamps = make(map[string]filestamp.Stamp, len(l.names))
	var kept []string
	for i, now := range l.stampAll() {
		name := l.names[i]
		switch {
		case now == filestamp.Unreadable:
			l.unreadable = append(l.unreadable, name)
		case !now.IsFolder() && !now.HasContent():
			l.special = append(l.special, name)
		case now.HasContent() && now.Size > c.options.Config.Limits.FileBytes && l.ignoresFile(name):
			l.ignored = append(l.ignored, name)
		default:
			l.stamps[name] = now
			kept = append(kept, name)
		}
	}
	l.names = kept
	return l.listing, ctx.Err()
}

func (l *listing) stampAll() []filestamp.Stamp {
	return filestamp.All(l.root, len(l.names), func(i int) string { return l.names[i] })
}

func (l *lister) walk(folder string, entries []fs.DirEntry, rules func() ignores) {
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" }) {
		l.repositories = append(l.repositories, folder)
		rules = sync.OnceValue(func() ignores { return l.readIgnores(folder) })
	}
	l.names = append(l.names, folder)
	l.rules[folder] = rules
	var folders []string
	for _, e := range entries {
		name := path.Join(folder, e.Name())
		compared, isDecided := l.decided[name]
		switch {
		case e.Name() == ".git":
		case checkpoint.IsTempName(e.Name()):
			l.special = append(l.special, name)
		case isDecided && !compared:
			l.ignored = append(l.ignored, name)
		case e.IsDir():
			folders = append(folders, name)
		case !isDecided && l.isPrivate(name):
		default:
			l.names = append(l.names, name)
		}
	}
	for _, name := range folders {
		if l.ctx.Err() == nil && !l.isPrivate(name) {
			l.visit(name, rules)
		}
	}
}

func (l *lister) isPrivate(name string) bool {
	return slices.ContainsFunc(l.copy.options.Private, func(private string) bool {
		return strings.HasSuffix(private, path.Base(name)) && private == filepath.Join(l.root, name)
	})
}

func (l *lister) visit(folder string, rules func() ignores) {
	abs := filepath.Join(l.root, folder)
	entries, err := os.ReadDir(abs)
	switch {
	case l.decided != nil && !l.decided[folder] && isIgnoredFolder(rules(), folder, abs, entries):
		l.ignored = append(l.ignored, folder)
	case err != nil && !os.IsNotExist(err):
		l.unreadable = append(l.unreadable, folder)
	default:
		l.walk(folder, entries, rules)
	}
}

// isIgnoredFolder reports whether git ignores a folder. Outside a repository, folders of dependencies, caches and build output count.
func isIgnoredFolder(rules ignores, name, abs string, entries []fs.DirEntry) bool {
	matched, listed := rules[name]
	return matched || (listed || rules == nil) && index.IsGenerated(abs, entries)
}

func (l *lister) ignoresFile(name string) bool {
	if l.decided == nil || l.decided[name] {
		return false
	}
	rules := l.rules[path.Dir(name)]()
	for ; name != "."; name = path.Dir(name) {
		if _, listed := rules[name]; listed {
			return true
		}
	}
	return false
}

// readIgnores asks the repository in a folder what it ignores. It returns nil if git gives no answer.
func (l *lister) readIgnores(folder string) ignores {
	repo := l.copy.repositoryAt(filepath.Join(l.root, folder))
	if repo == nil {
		return nil
	}
	listed, err := repo.Ignored(l.ctx)
	if err != nil {
		return nil
	}
	found := make(ignores, len(listed))
	var candidates []string
	for _, name := range listed {
		found[path.Join(folder, name)] = false
		if strings.HasSuffix(name, "/") {
			candidates = append(candidates, path.Clean(name))
		}
	}
	// A folder that no rule matches may still hold ignored folders, which git then does not list.
	for len(candidates) > 0 {
		matched, _ := repo.MatchIgnored(l.ctx, candidates) // after a failure, their files are compared
		for _, name := range matched {
			found[path.Join(folder, name)] = true
		}
		candidates = l.unmatchedSubfolders(folder, candidates, found)
	}
	return found
}

// unmatchedSubfolders lists the folders in those candidates that are not ignored as a whole, and adds them to found.
func (l *lister) unmatchedSubfolders(repository string, candidates []string, found ignores) (next []string) {
	for _, candidate := range candidates {
		name := path.Join(repository, candidate)
		if found[name] {
			continue
		}
		abs := filepath.Join(l.root, name)
		entries, _ := os.ReadDir(abs) // the walk reports one that cannot be read
		if index.IsGenerated(abs, entries) {
			continue
		}
		for _, e := range entries {
			if e.IsDir() {
				found[path.Join(name, e.Name())] = false
				next = append(next, path.Join(candidate, e.Name()))
			}
		}
	}
	return next
}

// repositoryAt returns the repository whose work tree is a folder, or nil.
func (c *Copy) repositoryAt(dir string) *gitread.Repo {
	repo, err := gitread.Open(gitread.Options{Root: dir, Env: c.options.Config.Env, Log: c.options.Config.Log})
	if err != nil || repo.Top() != dir {
		return nil
	}
	return repo
}

// isUnknown reports whether a path lies where the listing could not look.
func (l *listing) isUnknown(name string) bool {
	return slices.ContainsFunc(l.unreadable, func(folder string) bool { return isWithin(folder, name) })
}

// isWithin reports whether a name is a folder's, or lies below it.
func isWithin(folder, name string) bool {
	rest, found := strings.CutPrefix(name, folder)
	return folder == "." || found && (rest == "" || rest[0] == '/')
}

// decidedPaths returns the paths that stay compared or ignored for as long as the sandbox exists. If
// they did not, a new ignore rule would look like the deletion of the files that it matches.
func decidedPaths(m manifest, l Layout) map[string]bool {
	decided := make(map[string]bool, len(m))
	for name := range m {
		decided[name] = true
	}
	for _, name := range l.ignored() {
		decided[name] = false
	}
	return decided
}
