package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"kazma/core/changeset"
	"kazma/core/internal/confine"
	"kazma/core/internal/filestamp"
	"kazma/core/internal/pack"
	"kazma/core/internal/parallel"
	"kazma/core/secret"
	"kazma/core/workspace"
	"kazma/gitread"
)

// Fill makes the copy. If the sandbox's folder is a spare, only the files that differ are copied.
func (c *Copy) Fill(ctx context.Context) error {
	l, err := c.newLayout()
	if err != nil {
		return err
	}
	if err := c.fill(ctx, &l); err != nil {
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
	old := c.spareManifest(l.Folder)
	if err := errors.Join(os.MkdirAll(l.Folder, 0o700), os.MkdirAll(c.File(packsFolder), 0o700)); err != nil {
		return err
	}
	var original, present *listing
	var secrets []string
	var group errgroup.Group
	group.Go(func() (err error) {
		original, err = c.list(ctx, l.Original, foldersTo(l.Prefix))
		return err
	})
	group.Go(func() (err error) {
		present, err = c.list(ctx, l.Folder, nil)
		return err
	})
	group.Go(func() error {
		l.Support = Probe(ctx, c.File(viewFolder), c.options.Config)
		secrets = c.secretFiles(ctx, *l)
		return nil
	})
	if err := group.Wait(); err != nil {
		return err
	}
	m, err := c.mirror(ctx, original, present, old)
	if err != nil {
		return err
	}
	if err := c.addIgnored(ctx, l, original.ignored); err != nil {
		return err
	}
	if err := c.copyRepositories(ctx, l, original.repositories); err != nil {
		return err
	}
	l.addSecrets(secrets)
	if err := c.saveManifest(m); err != nil {
		return err
	}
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

// mirror makes the copy hold just what the original does, and returns the bases. Nothing may run in the sandbox meanwhile.
func (c *Copy) mirror(ctx context.Context, original, present *listing, old manifest) (manifest, error) {
	m := make(manifest, len(original.names))
	unchanged := func(name string) bool {
		e, source, copied := old[name], original.stamps[name], present.stamps[name]
		return source.IsFolder() && copied.IsFolder() || source.Exists() && copied.Exists() && e.InOriginal == source && e.InCopy == copied
	}
	for _, name := range slices.Concat(present.unreadable, slices.DeleteFunc(slices.Clone(present.names), unchanged)) {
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
	packs := &pack.Writer{Dir: c.File(packsFolder)}
	copying, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var mu sync.Mutex
	parallel.Each(len(files), func(i int) {
		if copying.Err() != nil {
			return
		}
		e, err := copyWithBase(original, files[i], present.root, packs)
		if err != nil {
			stop(err)
		}
		mu.Lock()
		defer mu.Unlock()
		if e != nil {
			m[files[i]] = *e
		}
	})
	return m, errors.Join(context.Cause(copying), packs.Close())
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

// copyWithBase copies a file or link with its time, and stores its base. It returns nil for one that is gone, or that the user may not read.
func copyWithBase(original *listing, name, folder string, packs *pack.Writer) (*entry, error) {
	stamp := original.stamps[name]
	source, target := filepath.Join(original.root, name), filepath.Join(folder, name)
	e := &entry{Mode: stamp.Mode}
	var data []byte
	var err error
	switch {
	case stamp.Mode&fs.ModeSymlink != 0:
		var link string
		link, err = os.Readlink(source)
		data = []byte(link)
	case stamp.Size > pack.LargeFile:
		err = checkReadable(source)
	default:
		data, err = os.ReadFile(source)
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil, nil
	}
	switch {
	case err != nil:
	case stamp.Mode&fs.ModeSymlink != 0:
		err = os.Symlink(string(data), target)
	case data == nil:
		err = copyFile(source, target, stamp)
	default:
		err = writeFile(target, bytes.NewReader(data), stamp)
	}
	switch {
	case err != nil:
	case data == nil:
		e.Content, err = addLarge(packs, target)
	default:
		e.Content, err = packs.Add(data, sha256.Sum256(data))
	}
	// The copy has the original's time, so any write to it changes its stamp unless that time is recent.
	if stamp.Settled(original.taken) {
		reader := filestamp.Reader{Root: folder}
		defer reader.Close()
		e.InOriginal = stamp
		e.InCopy = reader.Stamp(name)
	}
	return e, err
}

func checkReadable(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return file.Close()
}

func addLarge(packs *pack.Writer, path string) (pack.Location, error) {
	file, err := os.Open(path)
	if err != nil {
		return pack.Location{}, err
	}
	defer file.Close()
	return packs.AddLarge(file)
}

// copyFile copies a regular file. Where the disk can, the two share their blocks.
func copyFile(source, target string, stamp filestamp.Stamp) error {
	if cloneFile(source, target, stamp) == nil {
		return nil
	}
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	return writeFile(target, file, stamp)
}

// writeFile makes a new file with the mode and the time of a stamp. Build tools and git go by that time.
func writeFile(path string, content io.Reader, stamp filestamp.Stamp) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return cmp.Or(errors.Join(err, file.Chmod(stamp.Mode), file.Close()), os.Chtimes(path, time.Time{}, time.Unix(0, stamp.Modified)))
}

// secretFiles returns the names of the original's secret files.
func (c *Copy) secretFiles(ctx context.Context, l Layout) (names []string) {
	for _, file := range secret.NewVault(l.Original, c.options.Config).Files(ctx) {
		name, _ := filepath.Rel(l.Original, file) // both are absolute
		names = append(names, filepath.ToSlash(name))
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
