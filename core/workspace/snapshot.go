package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"time"

	"kazma/core/changeset"
)

// Snapshot reads many files for showing, and remembers them, so that a later snapshot reads only those that
// have changed. It is safe for concurrent use.
type Snapshot struct {
	guard  *Guard
	budget *changeset.Budget
	began  time.Time
	// earlier is never changed.
	earlier Remembered

	mu    sync.Mutex
	files Remembered
	// linked says of each folder whether a link lies on the way to it.
	linked map[string]bool
}

// Remembered holds the files that a Snapshot has read, by name.
type Remembered map[string]rememberedFile

type rememberedFile struct {
	info fs.FileInfo
	file *changeset.File
}

// Snapshot starts reading files within a budget. Earlier may be nil.
func (g *Guard) Snapshot(budget *changeset.Budget, earlier Remembered) *Snapshot {
	return &Snapshot{guard: g, budget: budget, began: time.Now(), earlier: earlier, files: Remembered{}, linked: map[string]bool{}}
}

// Load is Exact followed by LoadWithin. The caller must not change the file.
func (s *Snapshot) Load(name string) (*changeset.File, error) {
	abs := Absolute(s.guard.Root, name)
	if known, found := s.earlier[name]; found && isUnchanged(abs, known.info) && s.budget.Take(known.file.Size()) {
		s.remember(name, known)
		return known.file, nil
	}
	target, err := s.guard.allow(name, abs, Read)
	if err != nil {
		return nil, err
	}
	target.Linked = s.isLinked(filepath.Dir(abs))
	file, err := s.guard.LoadWithin(target, s.budget)
	if err != nil || !file.IsRegular() || file.IsBlob() {
		return file, err
	}
	if info, err := os.Lstat(abs); err == nil && s.isSettled(info) {
		s.remember(name, rememberedFile{info, file})
	}
	return file, nil
}

// isUnchanged compares all that the system says of a file, which on Unix includes a time that no program can set back.
func isUnchanged(abs string, before fs.FileInfo) bool {
	now, err := os.Lstat(abs)
	return err == nil && reflect.DeepEqual(now.Sys(), before.Sys())
}

// isSettled reports whether a file was last written so long before the snapshot that any later write must change its time.
func (s *Snapshot) isSettled(info fs.FileInfo) bool {
	resolution := 50 * time.Millisecond
	if info.ModTime().Nanosecond() == 0 {
		resolution = 2 * time.Second // FAT, HFS+ and the like
	}
	return info.ModTime().Before(s.began.Add(-resolution))
}

func (s *Snapshot) isLinked(folder string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	linked, known := s.linked[folder]
	if !known {
		linked = realOrSame(folder) != folder
		s.linked[folder] = linked
	}
	return linked
}

func (s *Snapshot) remember(name string, file rememberedFile) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[name] = file
}

// Release says that a file which Load gave is not needed, so that it takes no memory and none of the budget.
func (s *Snapshot) Release(name string, file *changeset.File) {
	s.budget.Release(int64(len(file.Data)))
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.files, name)
}

// Files returns what a later snapshot can reuse. Call it once all calls of Load have returned.
func (s *Snapshot) Files() Remembered { return s.files }
