// Package baseline records the state of a workspace, and later finds out what has changed
// since, with the content that each changed file had.
//
// A baseline consists of a manifest and of packs. The manifest lists every path with its stamp,
// which is its size, times, inode and mode. The packs hold copies of files. A path is covered
// if the baseline can restore it. Both lie in the data folder and do not depend on git, so they
// survive a kill, a `git gc` and the deletion of the repository. Baselines share their copies,
// so a recording reads only the files that have changed since the previous one.
//
// An owner, such as a running command, keeps its baseline with a store.Pin. The workspace also
// keeps its latest baseline, to make the next recording quick.
package baseline

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"kazma/core/internal/store"
	"kazma/core/internal/writelog"
	"kazma/core/workspace"
	"kazma/gitread"
)

// Tree is a tree of files whose state can be recorded.
type Tree struct {
	Space *store.Space
	// Name tells the tree from the others of its workspace. It must be usable in a file name.
	Name string
	// Guard must allow git's folders, and stay open while a Report's files are read.
	Guard *workspace.Guard
	// Repo is nil outside a git repository.
	Repo *gitread.Repo
	// Env is git's environment in nested repositories.
	Env []string
	// Log is the debug log, or nil.
	Log *slog.Logger
	// Budget limits the size of optional data: the copies of ignored files, the new contents in
	// one Report, and the latest baselines of all other workspaces together.
	Budget int64
	// SandboxDir is set if the tree is a sandbox's copy. Its baselines then lie in that folder, and
	// every change counts as their owner's, since the user's programs do not write there.
	SandboxDir string
}

// The names in a workspace's folder of baselines, beside packs.
const (
	folderName     = "baselines"
	lockName       = "lock"
	latestName     = "latest" // holds the name of the latest manifest
	manifestSuffix = ".manifest"
	logSuffix      = ".writes"
)

func (t Tree) dir() string {
	if t.SandboxDir != "" {
		return filepath.Join(t.SandboxDir, folderName)
	}
	return t.Space.File(folderName + t.Name)
}

// Baseline is the state of a workspace at one moment.
type Baseline struct {
	// OwnGit says that the owner is a git action of the user's. All changes to git's state then count as its own.
	OwnGit bool

	*manifest
	tree Tree
	pin  store.Pin
	// manifestErr is why there is no manifest, or nil.
	manifestErr error
}

// Open returns the baseline that a pin keeps. If that cannot be read, Report says so.
func (t Tree) Open(pin store.Pin) *Baseline {
	m, err := readManifest(t.dir(), pin.Manifest)
	return &Baseline{manifest: m, tree: t, pin: pin, manifestErr: err}
}

func readManifest(dir, name string) (*manifest, error) {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if errors.Is(err, os.ErrNotExist) {
		return nil, ErrDamaged
	}
	if err != nil {
		return nil, err
	}
	return decodeManifest(data)
}

// Pin returns the pin that keeps the baseline.
func (b *Baseline) Pin() store.Pin { return b.pin }

// repository returns the workspace's repository, or nil if there was none when the baseline was taken.
func (b *Baseline) repository() *gitread.Repo {
	if b.gitDir == "" {
		return nil
	}
	return b.tree.Repo
}

// WriteLog returns the file in which to log the writes of the owner's command, and the paths
// that the log must cover. Writable lists the paths that the command is allowed to write.
func (b *Baseline) WriteLog(writable []string) (string, writelog.Scope) {
	scope := writelog.Scope{Roots: []string{b.tree.Guard.Root}, Since: b.pin.Taken}
	for _, place := range writable {
		if !workspace.Within(b.tree.Guard.Root, place) {
			scope.Outside = append(scope.Outside, place)
		}
	}
	for i := range b.entries {
		if e := &b.entries[i]; e.role != stampOnly && !e.covered() {
			scope.Opaque = append(scope.Opaque, b.tree.absolute(e.name))
		}
	}
	if repo := b.repository(); repo != nil {
		scope.Roots = append(scope.Roots, repo.GitDir(), repo.CommonDir())
		scope.Opaque = append(scope.Opaque, filepath.Join(repo.CommonDir(), "objects"))
	}
	return b.logFile(), scope
}

func (b *Baseline) logFile() string { return filepath.Join(b.tree.dir(), b.pin.Owner+logSuffix) }

// AwaitCommand returns once the processes of the owner's command have ended.
// They outlive a killed Kazma by a few seconds at most.
func (b *Baseline) AwaitCommand(ctx context.Context) error {
	const timeout = 20 * time.Second
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	lock := flock.New(b.logFile(), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	_, err := lock.TryLockContext(ctx, 10*time.Millisecond)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return err
}
