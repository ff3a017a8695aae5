package index

import (
	"context"
	"maps"
	"os"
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

// tree is the list of files, and what is needed to keep it current. Its gate guards it.
type tree struct {
	contextMutex
	files  []*file // sorted; replaced, never changed
	linked []*file // those of files that have other names, so that only a look shows a change
	// upToDate says that files was right when the watcher was last drained.
	upToDate bool
	scanned  bool // files has been filled once
	watcher  watcher
	repos    []*gitread.Repo
	// reportedRepos counts the repos that subscribers have heard of.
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

// refreshLevel is how much it takes to catch up with some events.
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
	t.upToDate = false // until this succeeds, since the events are spent
	if t.watcher != nil && watch.Exact {
		defer x.wakeUp() // new versions need reading, and a failure another try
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

// merge makes the new list from paths, keeping the versions that still hold.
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

// listAndWatch lists the files, and with rewatch, makes sure that no later change goes unseen.
func (x *Index) listAndWatch(ctx context.Context, rewatch bool) ([]string, error) {
	t := &x.tree
	for round := 0; ; round++ {
		l := x.newLister(x.options.Root)
		if err := l.list(ctx, x.repository(), ""); err != nil {
			return nil, err
		}
		if !rewatch || !x.options.Live || round >= 2 && len(l.repos) == len(t.repos) {
			return l.paths, nil
		}
		t.repos = slices.Collect(maps.Values(l.repos))
		if own := x.absolute(".git"); !slices.Contains(t.newGitDirs, own) { // it may have come before the first watch
			t.newGitDirs = append(t.newGitDirs, own)
		}
		moved, err := t.stampInputs(ctx)
		if err != nil {
			return nil, err
		}
		added, err := t.watchFolders(ctx, l)
		if err != nil {
			return nil, err
		}
		// What happened before a watch or a stamp was taken shows only in another listing.
		if !added && !moved {
			return l.paths, nil
		}
	}
}

// stampInputs records the state of the listing's inputs, and reports whether it differs from the last.
func (t *tree) stampInputs(ctx context.Context) (moved bool, err error) {
	inputs := map[string]disk.Stamp{}
	for _, repo := range t.repos {
		names, err := repo.ListingInputs(ctx)
		if err != nil {
			return false, err
		}
		if t.watcher == nil { // nothing else would show a commit or a checkout
			names = append(names, filepath.Join(repo.GitDir(), "HEAD"), filepath.Join(repo.GitDir(), "logs", "HEAD"))
		}
		for _, name := range names {
			inputs[name] = disk.StatAt(name)
		}
	}
	t.newGitDirs = slices.DeleteFunc(t.newGitDirs, func(dir string) bool {
		info, err := os.Lstat(dir)
		return err != nil || !info.IsDir() || t.inGitDir(dir)
	})
	for _, dir := range t.newGitDirs {
		head := filepath.Join(dir, "HEAD")
		inputs[head] = disk.StatAt(head)
	}
	moved = !maps.Equal(inputs, t.inputs)
	t.inputs = inputs
	return moved, nil
}

// watchFolders watches the listed tree and git's state, and reports whether any
// watch is new. If watches run out it drops them all: some prove nothing.
func (t *tree) watchFolders(ctx context.Context, l *lister) (added bool, err error) {
	if t.watcher == nil {
		return false, nil
	}
	dirs := map[string]bool{}
	visit := func(dir string) error {
		dirs[dir] = true
		isNew, err := t.watcher.Add(dir)
		added = added || isNew
		return err
	}
	err = l.visitFolders(ctx, visit)
	gitDirs := slices.Clone(t.newGitDirs)
	for _, repo := range t.repos {
		gitDirs = append(gitDirs, gitFolders(repo)...)
	}
	for _, dir := range gitDirs {
		if err == nil {
			err = visit(dir)
		}
	}
	if ctx.Err() != nil {
		return false, ctx.Err()
	} else if err != nil {
		return false, t.unwatch()
	}
	t.watcher.Keep(dirs)
	return added, nil
}

// gitFolders lists the folders in which HEAD, the index and refs change.
func gitFolders(repo *gitread.Repo) []string {
	common := repo.CommonDir()
	dirs := []string{repo.GitDir(), common, filepath.Join(common, "info"), filepath.Join(common, "reftable"), filepath.Join(repo.GitDir(), "reftable")}
	_ = filepath.WalkDir(filepath.Join(common, "refs"), func(name string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			dirs = append(dirs, name)
		}
		return nil
	})
	return dirs
}
