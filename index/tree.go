package index

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kazma/gitread"
	"kazma/index/internal/disk"
	"kazma/index/internal/watch"
)

// watcher is what the tree needs of a [watch.Watcher].
type watcher interface {
	Add(dir string) (added bool, err error)
	Keep(dirs map[string]bool)
	Drain() watch.Events
	Quieten(file string)
	QuietenNone()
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
	dirty, needed := x.collectChanges()
	if needed == restat && len(dirty) == 0 {
		return t.files, nil
	}
	t.upToDate = false // The events have been drained, so if this refresh fails, the next must rescan.
	if t.watcher != nil && watch.Exact {
		// This makes the background read the new versions, or try again after a failure.
		defer x.wakeUp()
	}
	versions, err := x.look(ctx, needed, dirty)
	if err != nil {
		return nil, err
	}
	var files []*file
	var changed []string
	if t.scanned || x.options.Live {
		files, changed = t.merge(versions, dirty, needed == rescan)
	} else {
		files = filesFromVersions(versions)
	}
	t.updateUnlisted(files, dirty, needed == rescan)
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
		if f.Stamp.Linked {
			t.linked = append(t.linked, f)
		}
	}
	return files, nil
}

func pathsOf(files []*file) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	return paths
}

// collectChanges drains the watcher and tells the subscribers. It returns the paths
// that changed, each with whether it is a file now.
func (x *Index) collectChanges() (dirty map[string]bool, needed refreshLevel) {
	t := &x.tree
	reader := disk.NewReader(x.options.Root)
	defer reader.Close()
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
		events.Add(x.absolute(name), watch.Replaced)
	}
	for _, f := range t.linked {
		if stamp, _ := reader.Stat(f.Path); stamp != f.Stamp {
			events.Add(x.absolute(f.Path), watch.Written)
		}
	}
	for abs, kind := range events.Paths {
		isFolder := kind == watch.Folder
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
		stamp, err := reader.Stat(name)
		at, known := find(t.files, name)
		// A file that is not new was there when git last listed the files.
		if !known && kind == watch.Written && err == nil && !stamp.Linked && !decidesListing(name) {
			change.Ignored = append(change.Ignored, name)
			continue
		}
		change.Paths = append(change.Paths, name)
		dirty[name] = err == nil
		newLink := stamp.Linked && (known && !t.files[at].Stamp.Linked || !known && !t.unlisted[name])
		if isFolder || newLink || decidesListing(name) {
			needed = rescan
		} else if !known && err == nil && !t.unlisted[name] {
			needed = max(needed, relist)
		}
	}
	if needed == rescan { // The rules may have changed, so those files may be ignored no longer.
		change.Paths, change.Ignored = append(change.Paths, change.Ignored...), nil
	}
	if t.watcher != nil {
		for _, name := range change.Ignored {
			t.watcher.Quieten(x.absolute(name))
		}
	}
	x.feed.publish(change)
	return dirty, needed
}

// decidesListing reports whether a change to a file can change which other files are listed.
func decidesListing(name string) bool {
	base := path.Base(name)
	return base == ".gitignore" || base == ".git" || isMarkerFile(base) || isManifest(base)
}

func (t *tree) inGitDir(abs string) bool {
	return slices.ContainsFunc(t.repos, func(repo *gitread.Repo) bool {
		_, own := relative(repo.GitDir(), abs)
		_, common := relative(repo.CommonDir(), abs)
		return own || common
	})
}

// updateUnlisted remembers which of the changed files git does not list.
func (t *tree) updateUnlisted(files []*file, dirty map[string]bool, rulesMayDiffer bool) {
	if rulesMayDiffer {
		t.unlisted = map[string]bool{}
		if t.watcher != nil {
			t.watcher.QuietenNone()
		}
	}
	for name, isFile := range dirty {
		if _, listed := find(files, name); isFile && !listed && len(t.unlisted) < maxChangePaths {
			t.unlisted[name] = true
		}
	}
}

// merge builds the new list of files, and keeps those that have not changed. It
// returns the paths that changed without an event too.
func (t *tree) merge(versions []disk.Version, dirty map[string]bool, rescanned bool) (files []*file, changed []string) {
	files = make([]*file, 0, len(versions))
	rest := t.files
	for _, v := range versions {
		for ; len(rest) > 0 && rest[0].Path < v.Path; rest = rest[1:] {
			changed = append(changed, rest[0].Path)
		}
		var old *file
		if len(rest) > 0 && rest[0].Path == v.Path {
			old = rest[0]
			rest = rest[1:]
		}
		_, touched := dirty[v.Path]
		sameStamp := old != nil && old.Stamp == v.Stamp
		if sameStamp && !touched && (old.Settled || !rescanned) {
			files = append(files, old)
			continue
		}
		if sameStamp && touched { // The stamp has missed a write, so nothing that is stored under it can be trusted.
			v.Settled = false
		}
		files = append(files, newFile(v, old))
		if !touched && !sameStamp {
			changed = append(changed, v.Path)
		}
	}
	changed = append(changed, pathsOf(rest)...)
	return files, slices.DeleteFunc(changed, func(name string) bool {
		_, touched := dirty[name]
		return touched
	})
}
