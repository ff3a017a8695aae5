package sandbox

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"kazma/core/internal/confine"
	"kazma/core/internal/filestamp"
	"kazma/core/workspace"
)

// A layer is a mount, which a command can empty but not remove. Builds often remove their output
// folder, so small ignored folders are copied, up to these totals.
const (
	mostCopiedFiles = 1000
	mostCopiedBytes = 32 << 20
)

// bytecodeFolder is left out of every sandbox. There can be thousands, and Python makes them again.
const bytecodeFolder = "__pycache__"

func (l Layout) ignored() []string {
	return slices.Concat(l.Layers, l.Missing, slices.Collect(maps.Keys(l.Copied)))
}

// addIgnored gives the sandbox those of the original's ignored folders and large ignored files that it does not have yet.
func (c *Copy) addIgnored(ctx context.Context, l *Layout, names []string) error {
	known := l.ignored()
	budget := copyBudget{files: mostCopiedFiles, bytes: mostCopiedBytes}
	for _, name := range names {
		source, target := filepath.Join(l.Original, name), filepath.Join(l.Folder, name)
		if path.Base(name) == bytecodeFolder || slices.Contains(known, name) || !isFreePlace(target) {
			continue
		}
		info, err := os.Lstat(source)
		if err != nil {
			continue // it has just been removed
		}
		switch {
		case !info.IsDir() && info.Size() <= c.options.Config.Limits.CheckpointBytes:
			err = c.copyTree(ctx, source, target, copyFile)
		case info.IsDir() && (!l.SamePath || !holdsDependencies(source)) && budget.take(source):
			err = c.copyTree(ctx, source, target, copyFile)
		case info.IsDir() && l.SamePath && !c.holdsPrivate(source):
			l.Layers = append(l.Layers, name)
			if err := os.Mkdir(target, 0o755); err != nil {
				return err
			}
			continue
		default:
			err = c.copyTree(ctx, source, target, cloneFile)
		}
		if err == nil {
			l.Copied[name] = time.Now()
			continue
		}
		l.Missing = append(l.Missing, name)
		if err := errors.Join(ctx.Err(), lackOfRoom(err), confine.RemoveTree(target)); err != nil {
			return err
		}
	}
	return nil
}

// isFreePlace reports whether nothing is at a path, and its parent is a folder that no link leads to.
func isFreePlace(path string) bool {
	parent, _ := filepath.EvalSymlinks(filepath.Dir(path)) // it is "" if there is none
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist) && parent == filepath.Dir(path)
}

// holdsDependencies reports whether a folder is one that is nearly always large, and so is not worth measuring.
func holdsDependencies(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, "pyvenv.cfg"))
	return err == nil || filepath.Base(folder) == "node_modules"
}

func (c *Copy) holdsPrivate(folder string) bool {
	return slices.ContainsFunc(c.options.Private, func(private string) bool { return workspace.Within(folder, private) })
}

// copyBudget is how much may still be copied.
type copyBudget struct{ files, bytes int64 }

// take reports whether a folder fits, and if so deducts it. It stops looking as soon as it does not.
func (b *copyBudget) take(folder string) bool {
	left := *b
	err := filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		left.files--
		left.bytes -= info.Size()
		if left.files < 0 || left.bytes < 0 {
			return errors.New("it is too large")
		}
		return nil
	})
	if err == nil {
		*b = left
	}
	return err == nil
}

// copyTree copies a file, or a folder with its files and links. It makes each regular file with copyOne.
func (c *Copy) copyTree(ctx context.Context, source, target string, copyOne func(source, target string, stamp filestamp.Stamp) error) error {
	return filepath.WalkDir(source, func(from string, entry fs.DirEntry, err error) error {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		info, err := entry.Info()
		to := target + from[len(source):]
		isPrivate := slices.Contains(c.options.Private, from)
		switch {
		case err != nil:
			return err
		case isPrivate && info.IsDir():
			return fs.SkipDir
		case isPrivate:
		case info.IsDir():
			return os.Mkdir(to, info.Mode().Perm()|0o700)
		case info.Mode().IsRegular():
			return copyOne(from, to, stampOf(info))
		case info.Mode()&fs.ModeSymlink != 0:
			link, err := os.Readlink(from)
			if err != nil {
				return err
			}
			return os.Symlink(link, to)
		}
		return nil
	})
}

// stampOf returns the parts of a stamp that a copy takes over.
func stampOf(info fs.FileInfo) filestamp.Stamp {
	return filestamp.Stamp{Mode: info.Mode().Perm(), Modified: info.ModTime().UnixNano()}
}

// changedIgnored returns the ignored folders and large ignored files that have been written in the sandbox.
func (c *Copy) changedIgnored(l Layout, copied *listing) (names []string) {
	for _, name := range copied.ignored {
		when, wasCopied := l.Copied[name]
		changed := path.Base(name) != bytecodeFolder
		if slices.Contains(l.Layers, name) {
			written, _ := os.ReadDir(confine.UpperFolder(c.File(viewFolder), name)) // it does not exist before the first command
			changed = len(written) > 0
		} else if wasCopied {
			changed = changedSince(filepath.Join(l.Folder, name), when)
		}
		if changed {
			names = append(names, name)
		}
	}
	return names
}

func changedSince(top string, when time.Time) (changed bool) {
	var reader filestamp.Reader
	defer reader.Close()
	_ = filepath.WalkDir(top, func(path string, _ fs.DirEntry, _ error) error {
		changed = reader.Stamp(filepath.ToSlash(path)).Changed > when.UnixNano()
		if changed {
			return fs.SkipAll
		}
		return nil
	})
	return changed
}
