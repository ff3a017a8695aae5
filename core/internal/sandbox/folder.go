package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"kazma/core/internal/confine"
	"kazma/core/internal/filestamp"
)

// All sandboxes lie in one folder. Beside each lies its lock, and a workspace may have one spare there. A
// spare is the copy of a removed sandbox, which the next one brings up to date in place of copying every file.

const (
	sparePrefix = "spare-"
	// fewestSpareFiles is the number of files below which a copy is too quick to be worth a spare.
	fewestSpareFiles = 1000
	// maxSpareAge is how long a spare is kept unused.
	maxSpareAge = 14 * 24 * time.Hour
)

// markerFile is empty, except for the commands in a sandbox.
func markerFile(folder string) string { return filepath.Join(folder, "inside") }

// Surrounding returns the folder that a sandbox's copy replaces for this process, or "" if it runs in no sandbox. Folder holds the sandboxes.
func Surrounding(folder string) string {
	original, _ := os.ReadFile(markerFile(folder)) // it does not exist before the first sandbox
	return string(original)
}

// Lock waits until no other goroutine or process makes, compares or removes the sandbox.
func (c *Copy) Lock(ctx context.Context) (unlock func(), err error) {
	folder := filepath.Dir(c.options.Dir)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, c.explain(err)
	}
	marker, err := os.OpenFile(markerFile(folder), os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, c.explain(err)
	}
	marker.Close()
	lock := flock.New(c.lockFile())
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, c.explain(err)
	}
	return func() {
		_ = lock.Close() // closing the file releases it in any case
		c.removeUnneededLock()
	}, nil
}

func (c *Copy) lockFile() string { return c.options.Dir + ".lock" }

// removeUnneededLock removes the lock's file if the sandbox has no folder.
func (c *Copy) removeUnneededLock() {
	if _, err := os.Lstat(c.options.Dir); errors.Is(err, fs.ErrNotExist) {
		_ = os.Remove(c.lockFile()) // it only takes room
	}
}

// AwaitPrograms returns once no program runs in the sandbox. A program outlives a killed Kazma by a few seconds at most.
func (c *Copy) AwaitPrograms(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	lock := flock.New(c.RunningFile(), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	_, err := lock.TryLockContext(ctx, 10*time.Millisecond)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("a program still runs in it: %w", err)
	}
	return nil
}

// Spare returns the folder of a workspace's spare. Folder holds the sandboxes.
func Spare(folder, workspace string) string { return filepath.Join(folder, sparePrefix+workspace) }

// TakeSpare makes a spare the sandbox's folder, if there is one and the sandbox has no folder yet. Fill must follow.
func (c *Copy) TakeSpare(spare string) {
	_ = os.Rename(spare, c.options.Dir) // without a spare, every file is copied
}

// Remove removes the sandbox's files. If spare is set, a large copy is kept there. It must then have no change.
func (c *Copy) Remove(ctx context.Context, spare string) error {
	// The lock's file goes while the sandbox still has its record. After a kill, nothing else would lead to it.
	defer c.removeUnneededLock()
	l, m, err := c.load()
	if err := os.Remove(c.File(layoutFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	removeOldSpares(filepath.Dir(c.options.Dir))
	_, noSpare := os.Lstat(spare)
	if err == nil && spare != "" && noSpare != nil && len(m) >= fewestSpareFiles && c.strip(ctx, l, m) == nil && os.Rename(c.options.Dir, spare) == nil {
		return nil
	}
	return confine.RemoveTree(c.options.Dir)
}

// strip removes from a copy what no later sandbox may inherit: its repositories, ignored folders, layers and special files.
func (c *Copy) strip(ctx context.Context, l Layout, m manifest) error {
	copied, err := c.list(ctx, l.Folder, decidedPaths(m, l))
	if err != nil {
		return err
	}
	paths := []string{c.File(viewFolder)}
	for _, name := range slices.Concat(copied.ignored, copied.special) {
		paths = append(paths, filepath.Join(l.Folder, name))
	}
	for _, name := range copied.repositories {
		paths = append(paths, filepath.Join(l.Folder, name, ".git"))
	}
	for _, path := range paths {
		err = errors.Join(err, confine.RemoveTree(path))
	}
	if err != nil {
		return err
	}
	return c.stampFolders(m, copied)
}

// stampFolders stores the stamps of a spare's folders, if the manifest has all that those hold.
func (c *Copy) stampFolders(m manifest, copied *listing) error {
	if slices.ContainsFunc(copied.names, func(name string) bool { return m[name] == entry{} }) || len(copied.unreadable) > 0 {
		return nil
	}
	reader := filestamp.Reader{Root: copied.root}
	defer reader.Close()
	for name, e := range m {
		if e.Mode.IsDir() {
			e.InCopy = reader.Stamp(name)
			m[name] = e
		}
	}
	return c.saveManifest(m)
}

func removeOldSpares(folder string) {
	entries, _ := os.ReadDir(folder) // then there are none
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && strings.HasPrefix(entry.Name(), sparePrefix) && time.Since(info.ModTime()) > maxSpareAge {
			_ = RemoveSpare(filepath.Join(folder, entry.Name())) // the next removal tries again
		}
	}
}

// RemoveSpare removes a spare, if it exists.
func RemoveSpare(spare string) error {
	// It gets another name first, so that no sandbox takes it while it is half removed.
	removed := spare + "-removed"
	if err := confine.RemoveTree(removed); err != nil {
		return err
	}
	if err := os.Rename(spare, removed); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return confine.RemoveTree(removed)
}

// Size returns the bytes of the files in a folder.
func Size(dir string) (bytes int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil // what cannot be read is not counted
		}
		if info, err := entry.Info(); err == nil {
			bytes += info.Size()
		}
		return nil
	})
	return bytes
}
