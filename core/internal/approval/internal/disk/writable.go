package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"syscall"

	"kazma/core/changeset"
	"kazma/core/workspace"
)

// CheckWritable refuses a change that the system would refuse. It also refuses to change the text of a
// read-only file, although replacing that file would work, since someone made it read-only for a
// reason.
func CheckWritable(guard *workspace.Guard, c changeset.Change) error {
	files := c.Before.IsRegular() && c.After.IsRegular()
	edited := files && !changeset.Same(c.Before, c.After)
	switch {
	case edited && (c.Before.Mode|c.After.Mode)&0o222 == 0:
		return fmt.Errorf("%s is read-only; make it writable (chmod u+w) to change it", c.Source())
	case !files || c.From != "":
		for _, name := range []string{c.Source(), c.Path} {
			if err := denied(guard, name, filepath.Dir(name)); err != nil {
				return err
			}
		}
	case edited && c.Before.Mode == c.After.Mode:
		return denied(guard, c.Path, c.Path)
	}
	return nil
}

// denied returns an error if the user may not write place, which changing name requires. If place does
// not exist yet, the nearest folder above it is checked.
func denied(guard *workspace.Guard, name, place string) error {
	if !filepath.IsAbs(place) {
		place = filepath.Join(guard.Root, place)
	}
	err := mayWrite(place)
	for errors.Is(err, fs.ErrNotExist) && place != filepath.Dir(place) {
		place = filepath.Dir(place)
		err = mayWrite(place)
	}
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return fmt.Errorf("cannot write %s: %w; make %s writable to change it", name, err, place)
	}
	return nil
}
