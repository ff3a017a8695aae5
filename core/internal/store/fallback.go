package store

import (
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A fallbackDraft is a draft that the database could not take, in a file of its own
// outside the data folder. It is newer than the same process's draft in the database.
type fallbackDraft struct {
	Path, Lease string
	Base, Data  []byte
	// New is set where Base is nil, which gob does not tell from empty.
	New bool
	// Dropped says only that the draft in the database no longer counts.
	Dropped bool
}

// SetFallbackFolder names the folder for drafts that the database cannot take. Call it before any other use of the store.
func (s *Store) SetFallbackFolder(dir string) { s.fallbackFolder = dir }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:8])
}

// fallbackFile names the workspace both by its path and by its folder, so that the file is found when either has changed.
func (d Drafts) fallbackFile(path, lease string) string {
	folder := d.space.folder
	if folder == "" {
		folder = d.space.root
	}
	return filepath.Join(d.space.Store.fallbackFolder, strings.Join([]string{digest(d.space.root), digest(folder), digest(path), lease}, "-"))
}

// fallbackFiles lists the workspace's fallback drafts, by whichever process.
func (d Drafts) fallbackFiles() (files []string, err error) {
	entries, err := os.ReadDir(d.space.Store.fallbackFolder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		parts := strings.Split(entry.Name(), "-")
		if len(parts) == 4 && (parts[0] == digest(d.space.root) || parts[1] == digest(d.space.folder)) {
			files = append(files, filepath.Join(d.space.Store.fallbackFolder, entry.Name()))
		}
	}
	return files, err
}

func (d Drafts) writeFallback(s fallbackDraft) error {
	if err := os.MkdirAll(d.space.Store.fallbackFolder, 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(d.space.Store.fallbackFolder, "partial")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	if err := errors.Join(gob.NewEncoder(temp).Encode(s), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), d.fallbackFile(s.Path, s.Lease))
}

func readFallback(name string) (s fallbackDraft, err error) {
	file, err := os.Open(name)
	if err != nil {
		return s, err
	}
	defer file.Close()
	if err := gob.NewDecoder(file).Decode(&s); err != nil {
		return s, fmt.Errorf("%s is damaged: %w", name, err)
	}
	if s.Base == nil && !s.New {
		s.Base = []byte{}
	}
	return s, nil
}

// removeFallback removes a fallback draft, if there is one.
func (d Drafts) removeFallback(path, lease string) error {
	name := d.fallbackFile(path, lease)
	if _, err := os.Lstat(name); err != nil {
		return nil
	}
	return os.Remove(name)
}
