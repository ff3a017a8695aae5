package index

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"kazma/gitread"
	"kazma/index/internal/disk"
)

// listAndWatch lists the files, and with rewatch, makes sure that no later change goes unseen.
func (x *Index) listAndWatch(ctx context.Context, rewatch bool) ([]string, error) {
	t := &x.tree
	for round := 0; ; round++ {
		l := x.newLister(x.options.Root)
		if err := l.list(ctx, x.repository(), ""); err != nil {
			return nil, err
		}
		if !rewatch || round >= 2 && len(l.repos) == len(t.repos) {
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
		// A change made before a new watch or stamp existed raised no event, so list the files again.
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

// watchFolders watches the listed folders and git's state, and reports whether any watch is
// new. If the system runs out of watches, it drops all of them, since a partial set cannot show
// that nothing has changed.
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
	err = l.visitFolders(ctx, func(dir string) ([]string, error) {
		err := visit(l.abs(dir)) // before it is read, so that no new entry goes unseen
		return readFolder(l.abs(dir)).Notable, err
	})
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
