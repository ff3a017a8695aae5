package sandbox

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"kazma/core/internal/filestamp"
	"kazma/core/internal/pack"
	"kazma/core/internal/parallel"
)

// copyFiles copies files and links of a listing into a folder, and adds their bases to a manifest. It skips
// those that are gone by now, and those that the user may not read.
func (c *Copy) copyFiles(ctx context.Context, original *listing, folder string, names []string, m manifest) error {
	// Neighbours go to one processor, since making a file locks its folder.
	const filesAtOnce = 256
	// The copy itself is not on the disk yet either, so durable bases would save nothing.
	packs := &pack.Writer{Dir: c.File(packsFolder), Volatile: true}
	entries := make([]entry, len(names))
	copying, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	parallel.Each(len(names)/filesAtOnce+1, func(part int) {
		one := fileCopier{original: original, packs: packs, copies: filestamp.Reader{Root: folder}}
		defer one.copies.Close()
		for i := part * filesAtOnce; i < min((part+1)*filesAtOnce, len(names)) && copying.Err() == nil; i++ {
			if err := one.copy(names[i], &entries[i]); err != nil {
				stop(fmt.Errorf("%s: %w", names[i], err))
			}
		}
	})
	for i, e := range entries {
		if e.Content.Pack != "" {
			m[names[i]] = e
		}
	}
	return errors.Join(context.Cause(copying), packs.Close())
}

// fileCopier copies one file after another.
type fileCopier struct {
	original *listing
	copies   filestamp.Reader
	packs    *pack.Writer
	content  bytes.Buffer
}

// copy copies a file or link, and sets its base.
func (c *fileCopier) copy(name string, base *entry) (err error) {
	stamp := c.original.stamps[name]
	source, target := filepath.Join(c.original.root, name), filepath.Join(c.copies.Root, name)
	if stamp.Mode&fs.ModeSymlink != 0 {
		base.Content, err = c.copyLink(source, target)
	} else {
		base.Content, err = c.copyRegular(source, target, stamp)
	}
	base.Mode = stamp.Mode
	// The copy has the original's time, so any write to it changes its stamp unless that time is recent.
	if stamp.Settled(c.original.taken) {
		base.InOriginal = stamp
		base.InCopy = c.copies.Stamp(name)
	}
	return err
}

func (c *fileCopier) copyLink(source, target string) (pack.Location, error) {
	link, err := os.Readlink(source)
	if err != nil {
		return pack.Location{}, unlessUnreadable(err)
	}
	if err := os.Symlink(link, target); err != nil {
		return pack.Location{}, err
	}
	return c.packs.Add([]byte(link), sha256.Sum256([]byte(link)))
}

func (c *fileCopier) copyRegular(source, target string, stamp filestamp.Stamp) (pack.Location, error) {
	file, err := openPlain(source, os.O_RDONLY)
	if err != nil {
		return pack.Location{}, unlessUnreadable(err)
	}
	defer file.Close()
	if stamp.Size > pack.LargeFile {
		if err := copyFile(source, target, stamp); err != nil {
			return pack.Location{}, err
		}
		return addLarge(c.packs, target)
	}
	c.content.Reset()
	c.content.Grow(int(stamp.Size) + bytes.MinRead)
	if _, err := c.content.ReadFrom(file); err != nil {
		return pack.Location{}, err
	}
	data := c.content.Bytes()
	if err := writeFile(target, bytes.NewReader(data), stamp); err != nil {
		return pack.Location{}, err
	}
	return c.packs.Add(data, sha256.Sum256(data))
}

// unlessUnreadable returns nil for the error of a file that is gone or may not be read.
func unlessUnreadable(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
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
	file, err := openPlain(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Chmod(stamp.Mode), file.Close(), os.Chtimes(path, time.Time{}, time.Unix(0, stamp.Modified)))
}
