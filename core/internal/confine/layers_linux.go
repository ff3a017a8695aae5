package confine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// mountInCopy mounts the layers and the shared folders. It skips any whose place in the copy is gone.
func (s setup) mountInCopy() error {
	for _, name := range s.Layers {
		err := s.atPlaceInCopy(name, func(place string) error { return s.overlay(filepath.Join(s.Original, name), name, place) })
		if err != nil {
			return fmt.Errorf("add a copy-on-write layer to %s: %w", name, err)
		}
	}
	for name, source := range s.Shared {
		err := s.atPlaceInCopy(name, func(place string) error { return bindReadOnly(source, place) })
		if err != nil && !errors.Is(err, unix.ENOENT) {
			return fmt.Errorf("show %s: %w", source, err)
		}
	}
	return nil
}

// atPlaceInCopy calls mount with a path that leads to a folder of the copy. Earlier commands
// could write the copy, so no link on the way is followed.
func (s setup) atPlaceInCopy(name string, mount func(place string) error) error {
	how := unix.OpenHow{Flags: unix.O_PATH | unix.O_DIRECTORY | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS}
	fd, err := unix.Openat2(unix.AT_FDCWD, filepath.Join(s.Copy, name), &how)
	switch {
	case errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP):
		return nil
	case err != nil:
		return err
	}
	defer unix.Close(fd)
	return mount(pathOf(fd))
}

func pathOf(fd int) string { return fmt.Sprintf("/proc/self/fd/%d", fd) }

// overlay shows a folder at a place, and sends the writes to the upper folder of a layer.
func (s setup) overlay(lower, layer, place string) error {
	upper := UpperFolder(s.Store, layer)
	work := filepath.Join(s.Scratch, filepath.Base(upper))
	if err := errors.Join(os.MkdirAll(upper, 0o755), os.MkdirAll(work, 0o700)); err != nil {
		return err
	}
	// The folders are named by their descriptors, since the options cannot hold every path.
	var paths []any
	for _, folder := range []string{lower, upper, work} {
		fd, err := unix.Open(folder, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if folder == lower && (errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR)) {
			return s.overlayOnNothing(layer, place)
		}
		if err != nil {
			return err
		}
		defer unix.Close(fd)
		paths = append(paths, pathOf(fd))
	}
	// Without "volatile", the end of each command would wait until the whole disk is synchronised.
	options := fmt.Sprintf("lowerdir=%s,upperdir=%s,workdir=%s,userxattr,index=off,volatile", paths...)
	return unix.Mount("overlay", place, "overlay", 0, options)
}

// overlayOnNothing mounts a layer whose original folder does not exist.
func (s setup) overlayOnNothing(layer, place string) error {
	empty := filepath.Join(s.Scratch, "nothing")
	if err := os.MkdirAll(empty, 0o755); err != nil {
		return err
	}
	return s.overlay(empty, layer, place)
}

// cloneMount returns a descriptor of a new mount of a path, with the mounts below it, that is not attached anywhere yet.
func cloneMount(source string, readOnly bool) (int, error) {
	fd, err := unix.OpenTree(unix.AT_FDCWD, source, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
	if err != nil || !readOnly {
		return fd, err
	}
	err = unix.MountSetattr(fd, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
	if err != nil {
		unix.Close(fd)
	}
	return fd, err
}

// attach puts a mount from cloneMount at a path, and closes its descriptor.
func attach(fd int, place string) error {
	defer unix.Close(fd)
	return unix.MoveMount(fd, "", unix.AT_FDCWD, place, unix.MOVE_MOUNT_F_EMPTY_PATH|unix.MOVE_MOUNT_T_SYMLINKS)
}

func bindReadOnly(source, place string) error {
	fd, err := cloneMount(source, true)
	if err != nil {
		return err
	}
	return attach(fd, place)
}
