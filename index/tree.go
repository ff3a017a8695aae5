package index

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kazma/gitread"
	"kazma/index/internal/disk"
	"kazma/index/internal/watch"
)

// watcher is what the tree needs of a [watch.Watcher].
type watcher interface {
	Add(dir string) (added bool, err error)
	Keep(dirs map[string]bool)
	Drain() watch.Events
	Close() error
}

// tree is the list of files, and what is needed to keep it up to date. Its mutex guards all fields.
type tree struct {
	contextMutex
	files  []*file // sorted; replaced, never changed
	linked []*file // the files with several hard links, which can change without an event
	// upToDate says that files was right when the watcher was last drained.
	upToDate bool
	scanned  bool // files has been filled once
	watcher  watcher
	repos    []*gitread.Repo
	// reportedRepos is the number of repositories when subscribers were last notified.
	reportedRepos int
	// inputs are files that decide what git lists, and that no watch may cover.
	inputs map[string]disk.Stamp
	// newGitDirs have appeared, and may not hold a repository yet. Any change in one may complete it.
	newGitDirs []string
	// unlisted are files that changed but that git does not list, such as a log.
	unlisted map[string]bool
}

func (t *tree) unwatch() error {
	w := t.watcher
	t.watcher = nil
	if w == nil {
		return nil
	}
	return w.Close()
}

// refreshLevel says how much of the tree must be read again after some events.
type refreshLevel int

const (
	restat refreshLevel = iota // known files changed
	relist                     // there is a new file, which git may or may not list
	rescan                     // anything may have changed
)

// refresh returns the files as they are now.
func (x *Index) refresh(ctx context.Context) ([]*file, error) {
	t := &x.tree
	if err := t.lock(ctx); err != nil {
		return nil, err
	}
	defer t.unlock()
	reader := disk.NewReader(x.options.Root)
	defer reader.Close()
	dirty, needed := x.collectChanges(reader)
	if needed == restat && len(dirty) == 0 {
		return t.files, nil
	}
	t.upToDate = false // The events have been drained, so if this refresh fails, the next must rescan.
	if t.watcher != nil && watch.Exact {
		// This makes the background read the new versions, or try again after a failure.
		defer x.wakeUp()
	}
	var paths []string
	if needed == restat {
		paths = pathsOf(t.files)
	} else {
		var err error
		paths, err = x.listAndWatch(ctx, needed == rescan)
		if err != nil {
			return nil, err
		}
	}
	files, changed := t.merge(reader, paths, dirty, needed == rescan)
	if needed == rescan {
		t.unlisted = map[string]bool{}
	}
	for name, isFile := range dirty {
		if _, listed := slices.BinarySearch(paths, name); isFile && !listed && len(t.unlisted) < maxChangePaths {
			t.unlisted[name] = true
		}
	}
	if t.scanned && len(changed) > 0 {
		x.feed.publish(Change{Paths: changed, All: t.watcher == nil})
	}
	// A subscriber that looked when .git appeared may have found git init only half done.
	x.feed.publish(Change{Git: len(t.repos) != t.reportedRepos})
	t.reportedRepos = len(t.repos)
	t.files = files
	t.upToDate = true
	t.scanned = true
	t.linked = nil
	for _, f := range files {
		if f.stamp.Linked {
			t.linked = append(t.linked, f)
		}
	}
	return files, nil
}

func pathsOf(files []*file) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.path
	}
	return paths
}

// collectChanges drains the watcher and tells the subscribers. It returns the paths
// that changed, each with whether it is a file now.
func (x *Index) collectChanges(reader *disk.Reader) (dirty map[string]bool, needed refreshLevel) {
	t := &x.tree
	var events watch.Events
	if t.watcher != nil {
		events = t.watcher.Drain()
	}
	change := Change{All: events.Lost}
	if events.Lost || !t.upToDate || t.watcher == nil || !watch.Exact {
		needed = rescan
	}
	for name, stamp := range t.inputs {
		if disk.StatAt(name) != stamp {
			needed, change.Git = rescan, true
		}
	}
	dirty = map[string]bool{}
	for _, name := range x.feed.takeWritten() {
		events.Add(filepath.Join(x.options.Root, filepath.FromSlash(name)), false)
	}
	for _, f := range t.linked {
		if stamp, _ := reader.Stat(f.path); stamp != f.stamp {
			events.Add(x.absolute(f.path), false)
		}
	}
	for abs, isFolder := range events.Paths {
		if slices.Contains(x.options.Exclude, abs) {
			continue
		}
		if t.inGitDir(abs) {
			change.Git = change.Git || !strings.HasSuffix(abs, ".lock")
			if isFolder {
				needed = rescan
			}
			continue
		}
		if slices.Contains(t.newGitDirs, filepath.Dir(abs)) {
			needed, change.Git = rescan, true
			continue
		}
		name, ok := relative(x.options.Root, abs)
		if !ok {
			continue
		}
		if path.Base(name) == ".git" && !slices.Contains(t.newGitDirs, abs) {
			t.newGitDirs = append(t.newGitDirs, abs)
		}
		change.Paths = append(change.Paths, name)
		stamp, err := reader.Stat(name)
		dirty[name] = err == nil
		at, known := find(t.files, name)
		newLink := stamp.Linked && (known && !t.files[at].stamp.Linked || !known && !t.unlisted[name])
		if base := path.Base(name); isFolder || newLink || base == ".gitignore" || base == ".git" || isMarkerFile(base) || isManifest(base) {
			needed = rescan
		} else if !known && err == nil && !t.unlisted[name] {
			needed = max(needed, relist)
		}
	}
	x.feed.publish(change)
	return dirty, needed
}

func (t *tree) inGitDir(abs string) bool {
	return slices.ContainsFunc(t.repos, func(repo *gitread.Repo) bool {
		_, own := relative(repo.GitDir(), abs)
		_, common := relative(repo.CommonDir(), abs)
		return own || common
	})
}

// merge builds the new list of files from paths, and reuses the versions of unchanged files.
func (t *tree) merge(reader *disk.Reader, paths []string, dirty map[string]bool, statAll bool) (files []*file, changed []string) {
	now := time.Now()
	files = make([]*file, 0, len(paths))
	rest := t.files
	for _, name := range paths {
		for ; len(rest) > 0 && rest[0].path < name; rest = rest[1:] {
			changed = append(changed, rest[0].path)
		}
		var old *file
		if len(rest) > 0 && rest[0].path == name {
			old = rest[0]
			name = rest[0].path
			rest = rest[1:]
		}
		_, touched := dirty[name]
		if old != nil && !touched && !statAll {
			files = append(files, old)
			continue
		}
		stamp, err := reader.Stat(name)
		switch {
		case err != nil:
		case old == nil: // a copy, so as not to keep all of git's output alive
			files = append(files, newFile(strings.Clone(name), stamp, now, nil))
		case old.stamp == stamp && !touched && old.settled:
			files = append(files, old)
		default:
			files = append(files, newFile(name, stamp, now, old))
		}
		if t.scanned && !touched && (old == nil && err == nil || old != nil && old.stamp != stamp) {
			changed = append(changed, name)
		}
	}
	return files, append(changed, pathsOf(rest)...)
}
