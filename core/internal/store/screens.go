package store

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"kazma/core/config"
)

// Screen is a screen or a web page on which the user can decide a workspace's cards. Each has a file in
// config.ScreensFolder, so that another agent's hook can find them without opening the database.
type Screen struct {
	Root string      `json:"root"`
	Mode config.Mode `json:"mode"`
	// Lease is that of the process which shows the screen.
	Lease string `json:"lease"`
	// Crashed says that the process has ended without closing the screen.
	Crashed bool `json:"-"`

	path string
}

// Screens returns the screens of a data folder, those of crashed processes included.
func Screens(dataDir string) ([]Screen, error) {
	folder := config.ScreensFolder(dataDir)
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var screens []Screen
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue // it is still being written
		}
		screen := Screen{path: filepath.Join(folder, entry.Name())}
		data, err := os.ReadFile(screen.path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		// A file that was damaged by a power cut names no root, and the next screen removes it.
		screen.Crashed = json.Unmarshal(data, &screen) != nil || !leaseIsHeld(dataDir, screen.Lease)
		if _, err := os.Stat(screen.path); err == nil { // it may have been closed meanwhile
			screens = append(screens, screen)
		}
	}
	return screens, nil
}

// NewScreen returns a screen of this process on the workspace. Others see it once it is saved.
func (w *Space) NewScreen() (Screen, error) {
	lease, err := w.Store.Lease()
	return Screen{Root: w.root, Lease: lease, path: filepath.Join(config.ScreensFolder(w.Store.dir), rand.Text())}, err
}

// Save writes the screen's file. It does not wait for the disk, which would delay the first frame.
func (s Screen) Save() error {
	data, _ := json.Marshal(s) // strings always encode
	folder, name := filepath.Split(s.path)
	temporary := filepath.Join(folder, "."+name)
	write := func() error {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		return os.WriteFile(temporary, data, 0o600)
	}
	err := write()
	if errors.Is(err, fs.ErrNotExist) { // another process has just removed the empty folder
		err = write()
	}
	if err == nil {
		err = os.Rename(temporary, s.path)
	}
	if err != nil {
		_ = os.Remove(temporary) // it need not exist
	}
	return err
}

// Remove removes the screen's file, and the folder if that was the last one.
func (s Screen) Remove() {
	_ = os.Remove(s.path)               // if it stays, it counts as crashed, which is the safe state
	_ = os.Remove(filepath.Dir(s.path)) // this fails while there are other screens
}
