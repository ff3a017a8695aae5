package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"kazma/core/changeset"
	"kazma/core/internal/confine"
	"kazma/core/internal/filestamp"
	"kazma/core/secret"
	"kazma/core/workspace"
	"kazma/gitread"
	"kazma/index"
)

// Fill makes the copy. If the sandbox's folder is a spare, only the files that differ are copied.
func (c *Copy) Fill(ctx context.Context) error {
	l, err := c.newLayout()
	if err != nil {
		return err
	}
	if err := c.fill(ctx, &l); err != nil {
		_ = confine.RemoveTree(c.options.Dir) // at once, since on a full disk the store could not even record its removal
		return fmt.Errorf("the sandbox could not be made: %w", c.explain(err))
	}
	return nil
}

// newLayout chooses the folder to copy.
func (c *Copy) newLayout() (Layout, error) {
	root, settings := c.options.Root, c.options.Config
	home, _ := filepath.EvalSymlinks(settings.Home) // there need not be one
	tooWide := func(dir string) bool { return dir == filepath.Dir(dir) || home != "" && workspace.Within(dir, home) }
	if tooWide(root) {
		return Layout{}, fmt.Errorf("%s holds the home folder, which is too much to copy into a sandbox; work in a project's folder", root)
	}
	l := emptyLayout()
	l.Original = root
	l.Prefix = "."
	repo, err := gitread.Open(gitread.Options{Root: root, Env: settings.Env, Log: settings.Log})
	switch {
	case errors.Is(err, gitread.ErrNotRepository):
	case err != nil:
		return l, err
	case !tooWide(repo.Top()):
		l.Original = repo.Top()
		l.Prefix = filepath.ToSlash(filepath.Clean(repo.Prefix()))
	}
	l.Folder = c.File(treeFolder, filepath.Base(l.Original))
	return l, nil
}

func (c *Copy) fill(ctx context.Context, l *Layout) error {
	if err := os.MkdirAll(c.File(packsFolder), 0o700); err != nil {
		return err
	}
	var old manifest
	var original, present *listing
	var secrets []string
	var group errgroup.Group
	group.Go(func() (err error) {
		original, err = c.list(ctx, l.Original, foldersTo(l.Prefix))
		return err
	})
	group.Go(func() (err error) {
		old = c.spareManifest(l.Folder)
		if err := os.MkdirAll(l.Folder, 0o700); err != nil {
			return err
		}
		present, err = c.listSpare(ctx, l.Folder, old)
		return err
	})
	group.Go(func() error {
		l.Support = Probe(ctx, c.File(viewFolder), c.options.Config)
		return nil
	})
	if err := group.Wait(); err != nil {
		return err
	}
	group.Go(func() error {
		secrets = c.secretFiles(ctx, original)
		return nil
	})
	m, err := c.mirror(ctx, original, present, old)
	if err != nil {
		return errors.Join(err, group.Wait())
	}
	group.Go(func() error { return c.saveManifest(m) })
	err = c.addIgnored(ctx, l, original.ignored)
	if err == nil {
		err = c.copyRepositories(ctx, l, original.repositories)
	}
	if err := errors.Join(err, group.Wait()); err != nil {
		return err
	}
	l.addSecrets(secrets)
	return save(c.File(layoutFile), l)
}

// foldersTo marks a folder and those above it as compared, so that a workspace which its repository ignores is copied all the same.
func foldersTo(prefix string) map[string]bool {
	decided := map[string]bool{}
	changeset.AddParents(decided, prefix+"/.keep")
	return decided
}

// spareManifest returns the manifest that a spare has brought along. If that is of no use, it empties the folder.
func (c *Copy) spareManifest(folder string) manifest {
	const slack = 8 << 20
	m, err := c.manifest()
	var used int64
	for _, e := range m {
		used += e.Content.Length
	}
	_, missing := os.Lstat(folder)
	size := Size(c.File(packsFolder))
	if err == nil && missing == nil && used <= size && size <= 2*used+slack {
		return m
	}
	_ = confine.RemoveTree(c.File(treeFolder)) // whatever stays is compared with the original next
	return nil
}

// listSpare returns what a spare holds. It reads no folder if the stamps show that those are as strip left them.
func (c *Copy) listSpare(ctx context.Context, folder string, m manifest) (*listing, error) {
	if len(m) == 0 {
		return c.list(ctx, folder, nil)
	}
	known := &listing{root: folder, names: slices.Sorted(maps.Keys(m)), stamps: make(map[string]filestamp.Stamp, len(m))}
	for i, now := range known.stampAll() {
		name := known.names[i]
		if e := m[name]; e.Mode.IsDir() && e.InCopy != now || !now.Exists() {
			return c.list(ctx, folder, nil)
		}
		known.stamps[name] = now
	}
	return known, nil
}

// mirror makes the copy hold just what the original does, and returns the bases. Nothing may run in the sandbox meanwhile.
func (c *Copy) mirror(ctx context.Context, original, present *listing, old manifest) (manifest, error) {
	m := make(manifest, len(original.names))
	unchanged := func(name string) bool {
		e, source, copied := old[name], original.stamps[name], present.stamps[name]
		return source.IsFolder() && copied.IsFolder() || source.Exists() && copied.Exists() && e.InOriginal == source && e.InCopy == copied
	}
	for _, name := range slices.Concat(present.unreadable, present.special, slices.DeleteFunc(slices.Clone(present.names), unchanged)) {
		if err := confine.RemoveTree(filepath.Join(present.root, name)); err != nil {
			return nil, err
		}
	}
	var files []string
	for _, name := range original.names {
		switch source := original.stamps[name]; {
		case source.IsFolder():
			m[name] = entry{Mode: fs.ModeDir}
			if err := makeFolder(filepath.Join(present.root, name), source.Mode, present.stamps[name]); err != nil {
				return nil, err
			}
		case unchanged(name):
			m[name] = old[name]
		default:
			files = append(files, name)
		}
	}
	return m, c.copyFiles(ctx, original, present.root, files, m)
}

// makeFolder makes a folder that its owner can write, unless it is there already with that mode.
func makeFolder(path string, mode fs.FileMode, present filestamp.Stamp) error {
	mode = mode.Perm() | 0o700
	switch {
	case !present.IsFolder():
		return os.Mkdir(path, mode)
	case present.Mode.Perm() != mode:
		return os.Chmod(path, mode)
	}
	return nil
}

// secretFiles returns the names of the original's secret files. Like the tools, it does not search folders of dependencies, caches and build output.
func (c *Copy) secretFiles(ctx context.Context, original *listing) (names []string) {
	var files, found []string
	for _, name := range original.names {
		if !original.stamps[name].IsFolder() {
			files = append(files, original.root+string(filepath.Separator)+filepath.FromSlash(name))
		}
	}
	for _, name := range original.ignored {
		path := filepath.Join(original.root, name)
		if index.IsGenerated(path, nil) {
			continue
		}
		entries, err := os.ReadDir(path)
		if err != nil {
			files = append(files, path)
		} else if !index.IsGenerated(path, entries) {
			found = append(found, secret.NewVault(path, c.options.Config).Files(ctx)...)
		}
	}
	for _, file := range append(found, secret.NewVault(original.root, c.options.Config).Among(ctx, files)...) {
		names = append(names, filepath.ToSlash(file[len(original.root)+1:]))
	}
	return names
}

func (l *Layout) addSecrets(names []string) {
	reader := filestamp.Reader{Root: l.Folder}
	defer reader.Close()
	for _, name := range names {
		if _, known := l.Secrets[name]; !known {
			l.Secrets[name] = reader.Stamp(name).Inode
		}
	}
}
