package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"kazma/gitread"
)

// lister finds the files that a search reads below one folder. Its paths are
// relative to that folder, and each dir is empty or ends in a slash.
type lister struct {
	base         string
	env          []string
	log          *slog.Logger
	excluded     []string // each ends in a slash
	skippedNames []string

	// paths may name links, and tracked files that are gone.
	paths []string
	repos map[string]*gitread.Repo // by dir
}

func (x *Index) newLister(base string) *lister {
	l := &lister{base: base, env: x.options.Env, log: x.options.Log, skippedNames: nonSourceFolders(), repos: map[string]*gitread.Repo{}}
	for _, abs := range x.options.Exclude {
		if target, err := filepath.EvalSymlinks(abs); err == nil {
			abs = target
		}
		if rel, ok := relative(base, abs); ok && rel != "" {
			l.excluded = append(l.excluded, rel+"/")
		}
	}
	return l
}

// relative returns abs as a slash-separated path below base, which is "" for base itself.
func relative(base, abs string) (string, bool) {
	rel, err := filepath.Rel(base, abs)
	if rel == "." {
		return "", true
	}
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

func (l *lister) abs(rel string) string { return filepath.Join(l.base, filepath.FromSlash(rel)) }

// list sets paths to the sorted files below dir. If repo is not nil, git decides which files count.
func (l *lister) list(ctx context.Context, repo *gitread.Repo, dir string) error {
	if _, err := os.Stat(l.abs(dir)); err != nil {
		return fmt.Errorf("cannot search: %w", err)
	}
	var err error
	if repo != nil {
		err = l.fromGit(ctx, repo, dir)
	}
	if repo == nil || errors.Is(err, gitread.ErrNotInstalled) {
		err = nil
		l.walk(ctx, dir)
	}
	slices.Sort(l.paths)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (l *lister) fromGit(ctx context.Context, repo *gitread.Repo, dir string) error {
	var untracked []string
	var group errgroup.Group
	group.Go(func() (err error) {
		patterns := nonSourceFolders()
		for i := range patterns {
			patterns[i] += "/"
		}
		untracked, err = repo.Untracked(ctx, patterns...)
		return err
	})
	entries, err := repo.IndexEntries(ctx)
	tracked := make([]string, 0, len(entries))
	var nested []string
	for _, e := range entries {
		if e.Submodule() {
			nested = append(nested, dir+e.Path+"/")
		} else {
			tracked = append(tracked, dir+e.Path)
		}
	}
	holdsTracked := func(folder string) bool {
		i, _ := slices.BinarySearchFunc(entries, folder[len(dir):], func(e gitread.IndexEntry, to string) int { return strings.Compare(e.Path, to) })
		return i < len(entries) && strings.HasPrefix(entries[i].Path, folder[len(dir):])
	}
	nested = l.dropSkipped(dir, nested, func(string) bool { return true })
	l.paths = append(l.paths, l.dropSkipped(dir, tracked, holdsTracked)...)
	if listed := group.Wait(); err != nil || listed != nil {
		return fmt.Errorf("list the files of %s: %w", repo.Top(), cmp.Or(err, listed))
	}
	if len(entries)+len(untracked) == 0 && repo.Top() != l.abs(dir) {
		// The repository ignores the whole workspace. The user opened it on purpose, so it is searched anyway.
		if ignored, _ := repo.MatchIgnored(ctx, []string{"."}); len(ignored) > 0 {
			l.walk(ctx, dir)
			return nil
		}
	}
	l.repos[dir] = repo
	for i := range untracked {
		untracked[i] = dir + untracked[i]
	}
	for _, name := range l.dropSkipped(dir, untracked, holdsTracked) {
		if strings.HasSuffix(name, "/") {
			nested = append(nested, name)
		} else {
			l.paths = append(l.paths, name)
		}
	}
	for _, folder := range nested {
		// A broken submodule should not keep the rest from being searched.
		if sub, err := repo.Nested(folder[len(dir):]); err == nil && l.fromGit(ctx, sub, folder) != nil {
			l.paths = slices.DeleteFunc(l.paths, func(name string) bool { return strings.HasPrefix(name, folder) })
			l.walk(ctx, folder)
		}
	}
	return nil
}

// dropSkipped drops from git's sorted list the paths in folders that a search skips.
func (l *lister) dropSkipped(dir string, paths []string, holdsTracked func(folder string) bool) []string {
	marked := map[string]bool{}
	for _, name := range paths {
		if folder, base := path.Split(name); isMarkerFile(base) {
			marked[folder] = true
		} else if outer, ok := strings.CutSuffix(folder, "/conda-meta/"); ok {
			marked[outer+"/"] = true
		}
	}
	last, skip := dir, false
	return slices.DeleteFunc(paths, func(name string) bool {
		if folder, _ := path.Split(name); folder != last {
			last, skip = folder, false
			for end := len(dir); end < len(folder) && !skip; {
				end += strings.IndexByte(folder[end:], '/') + 1
				skip = marked[folder[:end]] || l.alwaysSkipped(folder[:end]) || !holdsTracked(folder[:end]) && isOutput(l.abs(folder[:end]))
			}
		}
		return skip || l.isExcluded(name)
	})
}

// alwaysSkipped reports whether a folder is skipped even if git tracks files in it.
func (l *lister) alwaysSkipped(folder string) bool {
	return slices.Contains(l.skippedNames, path.Base(folder)) || slices.Contains(l.excluded, folder)
}

func (l *lister) isExcluded(file string) bool {
	return slices.ContainsFunc(l.excluded, func(excluded string) bool { return excluded[:len(excluded)-1] == file })
}

// walk lists a folder without git, until it meets a repository.
func (l *lister) walk(ctx context.Context, dir string) {
	entries, _ := os.ReadDir(l.abs(dir)) // what cannot be read is not searched
	l.walkEntries(ctx, dir, entries)
}

func (l *lister) walkEntries(ctx context.Context, dir string, entries []os.DirEntry) {
	for _, entry := range entries {
		name := dir + entry.Name()
		if entry.Type().IsRegular() && entry.Name() != ".git" && !l.isExcluded(name) {
			l.paths = append(l.paths, name)
		}
		if !entry.IsDir() || ctx.Err() != nil || l.alwaysSkipped(name+"/") || isOutput(l.abs(name)) {
			continue
		}
		inside, _ := os.ReadDir(l.abs(name))
		if hasMarkerFile(inside) {
			continue
		}
		if slices.ContainsFunc(inside, func(e os.DirEntry) bool { return e.Name() == ".git" }) {
			before := len(l.paths)
			repo, err := gitread.Open(gitread.Options{Root: l.abs(name), Env: l.env, Log: l.log})
			if err == nil && repo.Top() == l.abs(name) && l.fromGit(ctx, repo, name+"/") == nil {
				continue
			}
			l.paths = l.paths[:before]
		}
		l.walkEntries(ctx, name+"/", inside)
	}
}

func hasMarkerFile(entries []os.DirEntry) bool {
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return isMarkerFile(e.Name()) })
}

// hasFilesUnder reports whether any listed file is below dir.
func (l *lister) hasFilesUnder(dir string) bool {
	i, _ := slices.BinarySearch(l.paths, dir)
	return i < len(l.paths) && strings.HasPrefix(l.paths[i], dir)
}

// visitFolders calls visit for each folder in which a new file would be listed. This includes empty
// folders, and those that hold only ignored files. Visit returns the folder's notable entries, as readFolder does.
func (l *lister) visitFolders(ctx context.Context, visit func(dir string) ([]string, error)) error {
	for level := []string{""}; len(level) > 0; {
		var next []string
		doubtful := map[string][]string{} // by the dir of their repository
		for _, dir := range level {
			entries, err := visit(dir)
			if err := cmp.Or(ctx.Err(), err); err != nil {
				return err
			}
			isMarked := slices.ContainsFunc(entries, func(name string) bool { return isMarkerFile(strings.TrimSuffix(name, "/")) })
			if dir != "" && isMarked && !l.hasFilesUnder(dir) {
				continue
			}
			for _, entry := range entries {
				if !strings.HasSuffix(entry, "/") {
					continue
				}
				if sub := dir + entry; l.hasFilesUnder(sub) {
					next = append(next, sub)
				} else if !l.alwaysSkipped(sub) && !isOutput(l.abs(sub)) {
					owner := l.repoDirOf(dir)
					doubtful[owner] = append(doubtful[owner], sub[len(owner):len(sub)-1])
				}
			}
		}
		for owner, names := range doubtful {
			ignored := map[string]bool{}
			if repo := l.repos[owner]; repo != nil {
				// If this fails, ignored folders are watched too, which is harmless.
				matched, _ := repo.MatchIgnored(ctx, names)
				for _, name := range matched {
					ignored[name] = true
				}
			}
			for _, name := range names {
				if !ignored[name] {
					next = append(next, owner+name+"/")
				}
			}
		}
		level = next
	}
	return nil
}

// repoDirOf returns the dir of the innermost repository that holds dir, or "".
func (l *lister) repoDirOf(dir string) string {
	for dir != "" && l.repos[dir] == nil {
		dir, _ = path.Split(dir[:len(dir)-1])
	}
	return dir
}
