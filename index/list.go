package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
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
	// repos has each repository by its dir, and entries what it tracks.
	repos   map[string]*gitread.Repo
	entries map[string][]gitread.IndexEntry
}

func (x *Index) newLister(base string) *lister {
	l := &lister{base: base, env: x.options.Env, log: x.options.Log, skippedNames: nonSourceFolders()}
	l.repos = map[string]*gitread.Repo{}
	l.entries = map[string][]gitread.IndexEntry{}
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
	marked := markedFolders(tracked)
	nested = l.dropSkipped(dir, nested, func(string) bool { return false })
	l.paths = append(l.paths, l.dropSkipped(dir, tracked, func(folder string) bool { return marked[folder] })...)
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
	l.entries[dir] = entries
	for i := range untracked {
		untracked[i] = dir + untracked[i]
	}
	maps.Copy(marked, markedFolders(untracked))
	isGenerated := func(folder string) bool {
		return marked[folder] || !l.holdsTracked(folder) && (isOutput(l.abs(folder)) || l.isMarkedOnDisk(folder))
	}
	for _, name := range l.dropSkipped(dir, untracked, isGenerated) {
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

// markedFolders returns the folders in which one of some paths is a marker file.
func markedFolders(paths []string) map[string]bool {
	marked := map[string]bool{}
	for _, name := range paths {
		if folder, base := path.Split(name); isMarkerFile(base) {
			marked[folder] = true
		} else if outer, ok := strings.CutSuffix(folder, "/conda-meta/"); ok {
			marked[outer+"/"] = true
		}
	}
	return marked
}

// isMarkedOnDisk reports whether a folder holds a marker file, which git may ignore.
func (l *lister) isMarkedOnDisk(folder string) bool {
	return slices.ContainsFunc(markerFiles(), func(name string) bool {
		_, err := os.Lstat(l.abs(folder + name))
		return err == nil
	})
}

// dropSkipped drops from git's sorted list the paths below dir that are in a folder that is always skipped, or that skips accepts.
func (l *lister) dropSkipped(dir string, paths []string, skips func(folder string) bool) []string {
	skipped := map[string]bool{dir: false}
	var isSkipped func(folder string) bool
	isSkipped = func(folder string) bool {
		if _, known := skipped[folder]; !known {
			parent, _ := path.Split(folder[:len(folder)-1])
			skipped[folder] = isSkipped(parent) || l.alwaysSkipped(folder) || skips(folder)
		}
		return skipped[folder]
	}
	return slices.DeleteFunc(paths, func(name string) bool {
		folder, _ := path.Split(name)
		return isSkipped(folder) || l.isExcluded(name)
	})
}

// holdsTracked reports whether the repository around a folder tracks anything in it.
func (l *lister) holdsTracked(folder string) bool {
	parent, _ := path.Split(folder[:len(folder)-1])
	owner := l.repoDirOf(parent)
	entries, inside := l.entries[owner], folder[len(owner):]
	i, _ := slices.BinarySearchFunc(entries, inside, func(e gitread.IndexEntry, to string) int { return strings.Compare(e.Path, to) })
	return i < len(entries) && strings.HasPrefix(entries[i].Path, inside)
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

// repoDirOf returns the dir of the innermost repository that holds dir, or "".
func (l *lister) repoDirOf(dir string) string {
	for dir != "" && l.repos[dir] == nil {
		dir, _ = path.Split(dir[:len(dir)-1])
	}
	return dir
}
