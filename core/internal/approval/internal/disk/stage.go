package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/store"
)

// stagedAtOnce is how many temporary files are written before they are flushed. Each stays open until then.
const stagedAtOnce = 100

// stageAll writes the temporary files and flushes them. It writes a batch before it flushes
// any of those, so that the folders and tables which they share go to the disk only once.
func stageAll(card store.ID, steps []*step, byPath map[string]*step) error {
	for batch := range slices.Chunk(steps, stagedAtOnce) {
		err := forEach(runtime.GOMAXPROCS(0), batch, func(s *step) error { return s.stage(card, byPath) })
		if err == nil {
			err = forEach(concurrentSyncs, batch, (*step).sync)
		}
		for _, s := range batch {
			s.close()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *step) stage(card store.ID, steps map[string]*step) error {
	edit := s.Before.IsRegular() && s.After.IsRegular() && s.From == "" && s.info != nil
	if s.After == nil || s.After.Mode.IsDir() || edit && !s.Relinked && (writtenInPlace(s.info) || changeset.Same(s.Before, s.After)) {
		return nil
	}
	// The folders that this card makes or removes cannot hold the temporary file.
	dir, _ := s.target.Parent()
	for steps[dir.Name] != nil && !steps[dir.Name].keepsFolder() && dir.Rel != "." {
		dir, _ = dir.Parent()
	}
	s.temp = filepath.Join(dir.Rel, checkpoint.TempName(card, s.Path))
	root := s.target.Dir
	if s.After.IsLink() {
		return root.Symlink(string(s.After.Data), s.temp)
	}
	// A move without an edit links the same file under its new name, which keeps its other names, its
	// owner and its times.
	if from := steps[s.From]; from != nil && from.target.Dir == root && changeset.Identical(from.Before, s.After) &&
		root.Link(from.target.Rel, s.temp) == nil {
		return nil
	}
	file, err := root.OpenFile(s.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		s.unsynced = file
		if edit {
			err = inherit(file, s.target, s.info)
		}
	}
	if s.Relinked && file != nil && errors.Is(err, fs.ErrPermission) {
		err = nil // the new file is the user's, since it cannot be given to the old one's owner
	}
	if edit && !s.Relinked && errors.Is(err, fs.ErrPermission) {
		// The user cannot write the folder, or cannot give a new file this owner, so the file is written in place.
		s.close()
		_ = root.Remove(s.temp)
		s.temp = ""
		return nil
	}
	if err != nil {
		return err
	}
	if _, err := s.After.WriteTo(file); err != nil {
		return err
	}
	startWriteback(file)
	return file.Chmod(s.After.Mode)
}

func (s *step) sync() error {
	if s.unsynced == nil {
		return nil
	}
	return s.unsynced.Sync()
}

func (s *step) close() {
	if s.unsynced != nil {
		_ = s.unsynced.Close() // it has been flushed, or will be removed
		s.unsynced = nil
	}
}

// linkTo makes the staged file a hard link to that of the step which LinkedTo names, if any.
func (s *step) linkTo(other *step) error {
	root := s.target.Dir
	if other == nil || other.target.Dir != root {
		return nil
	}
	if err := root.Remove(s.temp); err != nil {
		return err
	}
	return root.Link(other.temp, s.temp)
}
