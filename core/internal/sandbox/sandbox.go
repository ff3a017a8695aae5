// Package sandbox keeps a private copy of a working tree. It makes the copy, finds what has changed in
// it, and brings the user's later edits into it. It never writes the working tree, and knows nothing of cards.
//
// Each compared path has a base, which is the state that the working tree had when the copy last
// followed it. The change of a sandbox is the difference between the bases and the copy. Ignored
// folders are not compared. They are copied if they are small, and otherwise shown through a layer.
package sandbox

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"kazma/core/config"
	"kazma/core/internal/filestamp"
	"kazma/core/internal/pack"
)

// The names in a sandbox's folder.
const (
	treeFolder    = "tree"
	packsFolder   = "packs"
	viewFolder    = "view"
	layoutFile    = "layout"
	manifestFile  = "manifest"
	runningFile   = "running"
	followLogFile = "following"
)

// Options describes a sandbox.
type Options struct {
	// Dir holds all of the sandbox's files.
	Dir string
	// Root is the workspace's folder.
	Root   string
	Config config.Config
	// Private are Kazma's own folders, which are never copied or shown to a command that is cut off.
	Private []string
}

// Copy is the files of one sandbox. Fill, Changes, Follow and RenewGit must not run at the same time in any
// processes, so the caller holds a lock. The other methods are safe for concurrent use.
type Copy struct {
	options Options
	// toolchains is computed for the first command that is cut off.
	toolchains func() []string

	mu sync.Mutex
	// seen and seenGit are those of the last Report that was stored.
	seen    *listing
	seenGit string
}

// Open returns the sandbox in a folder, which need not be filled yet. It reads nothing.
func Open(options Options) *Copy {
	c := &Copy{options: options}
	c.toolchains = sync.OnceValue(c.findToolchains)
	return c
}

// Layout says where a sandbox's files are, and what commands see of them. Its names are slash-separated
// and relative to Folder.
type Layout struct {
	Support
	// Folder is the copy, and Original the folder that was copied. That is the top of the
	// workspace's repository, so that git and the workspace's neighbours work.
	Folder, Original string
	// Prefix is the workspace's folder within them, or ".".
	Prefix string
	// Layers are the ignored folders that commands see through a copy-on-write layer.
	Layers []string
	// Copied maps the ignored folders and large ignored files that were copied to the time when that was done.
	Copied map[string]time.Time
	// Missing are those that the sandbox does not have.
	Missing []string
	// Repositories maps each folder that has a repository to the user's object store, which its copy borrows.
	Repositories map[string]string
	// Secrets maps the user's secret files to the inodes of their copies.
	Secrets map[string]uint64
	// Head is the copy's commit at the time Since. Commits after it go on the card.
	Head  string
	Since time.Time
	// OriginalGit stands for the state that the user's repository had when it was copied.
	OriginalGit string
}

func emptyLayout() Layout {
	return Layout{Copied: map[string]time.Time{}, Repositories: map[string]string{}, Secrets: map[string]uint64{}}
}

// Root returns the workspace's folder in the copy.
func (l Layout) Root() string { return filepath.Join(l.Folder, l.Prefix) }

// ErrNotFilled reports a sandbox that has no complete copy.
var ErrNotFilled = errors.New("the sandbox has no copy of the files")

// Layout returns the sandbox's layout as it is now.
func (c *Copy) Layout() (Layout, error) {
	l := emptyLayout()
	err := load(c.File(layoutFile), &l)
	if errors.Is(err, fs.ErrNotExist) {
		return l, ErrNotFilled
	}
	// The workspace and the data folder may have moved since.
	l.Folder = c.File(treeFolder, filepath.Base(l.Folder))
	l.Original = c.options.Root
	for prefix := l.Prefix; prefix != "." && prefix != ""; prefix = filepath.Dir(prefix) {
		l.Original = filepath.Dir(l.Original)
	}
	return l, err
}

// File returns a path in the sandbox's folder. Whatever lies there goes with the sandbox.
func (c *Copy) File(names ...string) string {
	return filepath.Join(c.options.Dir, filepath.Join(names...))
}

// WorkspaceRoot returns the folder of the workspace that the sandbox belongs to.
func (c *Copy) WorkspaceRoot() string { return c.options.Root }

// RunningFile returns the file that a program in the sandbox keeps locked while any of its processes runs.
func (c *Copy) RunningFile() string { return c.File(runningFile) }

// entry is the base of one path.
type entry struct {
	Mode fs.FileMode
	// Content is where a copy of the file or link lies.
	Content pack.Location
	// InOriginal and InCopy are stamps that show the path to be still as its base. Each is zero if none is known.
	InOriginal, InCopy filestamp.Stamp
}

// manifest holds the base of every compared path, by name.
type manifest map[string]entry

// set gives a path a base, or none if that is zero.
func (m manifest) set(name string, base entry) {
	if base == (entry{}) {
		delete(m, name)
	} else {
		m[name] = base
	}
}

func (c *Copy) manifest() (m manifest, err error) {
	err = load(c.File(manifestFile), &m)
	return m, err
}

// saveManifest stores a manifest, and removes the packs that it does not need.
func (c *Copy) saveManifest(m manifest) error {
	if err := save(c.File(manifestFile), m); err != nil {
		return err
	}
	needed := map[string]bool{}
	for _, e := range m {
		needed[e.Content.Pack] = true
	}
	packs, err := os.ReadDir(c.File(packsFolder))
	for _, file := range packs {
		if !needed[file.Name()] {
			_ = os.Remove(c.File(packsFolder, file.Name())) // it only takes room
		}
	}
	return err
}

func load(name string, value any) error {
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(value); err != nil {
		return fmt.Errorf("%s is damaged: %w", name, err)
	}
	return nil
}

// save replaces a file, wholly or not at all.
func save(name string, value any) error {
	file, err := os.OpenFile(name+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	err = errors.Join(gob.NewEncoder(file).Encode(value), file.Sync(), file.Close())
	if err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}

// explain adds the remedy to an error that a full disk caused.
func (c *Copy) explain(err error) error {
	if cause := lackOfRoom(err); cause != nil {
		return fmt.Errorf("there is no room in %s: %w; free some space, or set KAZMA_DATA_DIR to a folder on another disk", c.options.Config.DataDir, cause)
	}
	return err
}

// lackOfRoom returns the cause of an error if that is a full disk, a quota or a size limit, and otherwise nil.
func lackOfRoom(err error) error {
	for _, errno := range []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG} {
		if errors.Is(err, errno) {
			return errno
		}
	}
	return nil
}
