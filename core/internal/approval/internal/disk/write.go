// Package disk writes change sets to a tree, wholly or not at all, and finds out
// how far an interrupted write got. It is the only code that changes a user's files,
// and only package approval can import it.
package disk

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"

	"kazma/core/changeset"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/parallel"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// NoCard takes the place of the card in the names of temporary files, for a write that has none.
const NoCard store.ID = 0

// concurrentSyncs is how many files are flushed at once. A filesystem commits flushes
// that wait together as one, which is what makes a large card quick.
const concurrentSyncs = 16

// step is the change of one path, and how it will be made.
type step struct {
	changeset.Change
	target workspace.Target
	info   fs.FileInfo // of what is there now, or nil
	// temp is the staged replacement, relative to target.Dir. A regular file
	// with none is written in place.
	temp string
	// unsynced is the staged file while it is open.
	unsynced *os.File
}

// Write makes changes on disk, durably. Whatever can run out of space is done
// first, to temporary files; only then is the workspace touched. After an
// error some changes may have been made, and the caller must finish them or roll them back.
func Write(guard *workspace.Guard, card store.ID, changes changeset.Set) error {
	steps, err := locateSteps(guard, changes.Flatten())
	if err != nil {
		return err
	}
	byPath := make(map[string]*step, len(steps))
	for _, s := range steps {
		byPath[s.Path] = s
	}
	if err := stageAll(card, steps, byPath); err != nil {
		return err
	}
	for _, s := range steps {
		if err := s.linkTo(byPath[s.LinkedTo]); err != nil {
			return s.fail(err)
		}
	}
	if err := verify(guard, steps); err != nil {
		return err
	}
	if err := commit(steps); err != nil {
		return err
	}
	return syncFolders(steps)
}

// locateSteps finds the target of each change. Read-only folders are opened up first, parents before
// children, and get their modes last.
func locateSteps(guard *workspace.Guard, changes changeset.Set) ([]*step, error) {
	steps := make([]*step, len(changes))
	errs := make([]error, len(changes))
	for i, c := range changes {
		steps[i] = &step{Change: c}
		if !c.Before.IsFolder() {
			continue
		}
		if err := steps[i].locate(guard); err != nil {
			return nil, err
		}
		if err := steps[i].openFolder(); err != nil {
			return nil, steps[i].fail(err)
		}
	}
	parallel.Each(len(steps), func(i int) {
		if !steps[i].Before.IsFolder() {
			errs[i] = steps[i].locate(guard)
		}
	})
	return steps, cmp.Or(errs...)
}

func (s *step) locate(guard *workspace.Guard) (err error) {
	s.target, err = guard.Exact(s.Path, workspace.Write)
	if err == nil {
		s.info, err = s.target.Stat()
	}
	return err
}

// openFolder lets the user write in a folder that is to be removed or to get another mode.
func (s *step) openFolder() error {
	const usable = 0o700
	if s.info == nil || !s.info.IsDir() || s.info.Mode()&usable == usable {
		return nil
	}
	return s.target.Dir.Chmod(s.target.Rel, s.info.Mode()|usable)
}

// setFolderMode gives a folder its mode. A new one keeps the set-group-ID bit that it has inherited.
func (s *step) setFolderMode() error {
	info, err := s.target.Stat()
	if info == nil {
		return err
	}
	mode := s.After.Mode
	if !s.Before.IsFolder() {
		mode |= info.Mode() & fs.ModeSetgid
	}
	if info.Mode() == mode {
		return nil
	}
	return s.target.Dir.Chmod(s.target.Rel, mode)
}

func (s *step) keepsFolder() bool {
	return s.Before.IsFolder() && s.After.IsFolder()
}

func (s *step) inPlace() bool { return s.After.IsRegular() && s.temp == "" }

// verify checks that no other program has changed a file while the new ones were staged.
func verify(guard *workspace.Guard, steps []*step) error {
	errs := make([]error, len(steps))
	parallel.Each(len(steps), func(i int) { errs[i] = steps[i].verify(guard) })
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	var shared []*step
	for _, s := range steps {
		if !s.inPlace() || !writtenInPlace(s.info) {
			continue
		}
		for _, other := range shared {
			if os.SameFile(s.info, other.info) && !changeset.Same(s.After, other.After) {
				return fmt.Errorf("%s and %s are hard links to one file and cannot get different text; change only one", other.Path, s.Path)
			}
		}
		shared = append(shared, s)
	}
	return nil
}

func (s *step) verify(guard *workspace.Guard) error {
	now, err := checkpoint.Current(guard, s.target, s.Change)
	if err == nil && !changeset.Same(now, s.Before) {
		return fmt.Errorf("%s was changed by another program just now; try again", s.Path)
	}
	return err
}

func commit(steps []*step) error {
	for _, s := range steps {
		if s.inPlace() {
			if err := s.overwrite(); err != nil {
				return s.fail(err)
			}
		}
	}
	for _, s := range slices.Backward(steps) {
		if s.Before != nil && (s.After == nil || s.After.Mode.IsDir() != s.Before.Mode.IsDir()) {
			if err := s.target.Dir.Remove(s.target.Rel); err != nil {
				return s.fail(err)
			}
		}
	}
	if err := replaceAll(steps); err != nil {
		return err
	}
	for _, s := range steps {
		var err error
		if s.temp != "" && !s.replaces() {
			err = s.place()
		} else if s.After.IsFolder() && !s.Before.IsFolder() {
			err = s.target.Dir.Mkdir(s.target.Rel, s.After.Mode.Perm()|0o700)
		}
		if err != nil {
			return s.fail(err)
		}
	}
	for _, s := range slices.Backward(steps) {
		if s.After.IsFolder() {
			if err := s.setFolderMode(); err != nil {
				return s.fail(err)
			}
		}
	}
	return nil
}

// replaces reports whether the step renames a staged file over a regular file. No other step depends on that.
func (s *step) replaces() bool { return s.temp != "" && s.Before.IsRegular() }

// replaceAll places the files that replace others. Freeing an old file may wait for the disk, so several are placed at once.
func replaceAll(steps []*step) error {
	return forEach(concurrentSyncs, steps, func(s *step) error {
		if s.replaces() {
			return s.place()
		}
		return nil
	})
}

// forEach works on several steps at once, and returns the error of the first that fails. After a failure it begins no more.
func forEach(goroutines int, steps []*step, work func(*step) error) error {
	errs := make([]error, len(steps))
	var failed atomic.Bool
	parallel.EachOn(goroutines, len(steps), func(i int) {
		if !failed.Load() {
			errs[i] = steps[i].fail(work(steps[i]))
		}
		if errs[i] != nil {
			failed.Store(true)
		}
	})
	return cmp.Or(errs...)
}

// place renames the staged file to its real name. A new file must not replace anything, because on a
// disk that ignores case, this card may just have made a file of the same name.
func (s *step) place() error {
	if s.Before == nil {
		if info, _ := s.target.Stat(); info != nil {
			return errors.New("its name has just been taken, perhaps by one that differs only in case; choose another")
		}
	}
	return s.target.Dir.Rename(s.temp, s.target.Rel)
}

// overwrite writes a file in place. It truncates only at the end, so that putting the old bytes back
// after a failure needs no free space.
func (s *step) overwrite() error {
	root, name := s.target.Dir, s.target.Rel
	if s.Before.Mode != s.After.Mode {
		if err := root.Chmod(name, s.After.Mode); err != nil {
			return err
		}
	}
	if changeset.Same(s.Before, s.After) {
		return nil
	}
	file, err := root.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := s.After.WriteTo(file); err != nil {
		return err
	}
	if err := file.Truncate(s.After.Size()); err != nil {
		return err
	}
	return file.Sync()
}

// syncFolders makes the renames and removals durable.
func syncFolders(steps []*step) error {
	var onePerFolder []*step
	seen := map[string]bool{}
	for _, s := range steps {
		if dir, _ := s.target.Parent(); !s.inPlace() && !seen[dir.Abs] {
			seen[dir.Abs] = true
			onePerFolder = append(onePerFolder, s)
		}
	}
	return forEach(concurrentSyncs, onePerFolder, func(s *step) error {
		dir, _ := s.target.Parent()
		return syncFolder(dir)
	})
}

// RemoveTemporaries removes the temporary files of a card, wherever they were staged.
func RemoveTemporaries(guard *workspace.Guard, card store.ID, changes changeset.Set) {
	for _, c := range changes {
		target, err := guard.Exact(c.Path, workspace.Write)
		for err == nil && target.Rel != "." {
			target, _ = target.Parent()
			_ = target.Dir.Remove(filepath.Join(target.Rel, checkpoint.TempName(card, c.Path))) // most of these never existed
		}
	}
}

// fail words an error with the step's own path in place of a temporary one, and adds the remedy.
func (s *step) fail(err error) error {
	var errno syscall.Errno
	if errors.As(err, &errno) {
		err = errno
	}
	switch {
	case err == nil:
		return nil
	case OutOfSpace(err):
		return fmt.Errorf("cannot write %s: %w; free some space and try again", s.Path, err)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("cannot write %s: %w; check the permissions of the file and its folder", s.Path, err)
	}
	return fmt.Errorf("cannot write %s: %w", s.Path, err)
}

// OutOfSpace reports whether an error means a full disk, or a quota or size limit.
func OutOfSpace(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
}
