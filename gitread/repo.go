// Package gitread reads a git repository that someone else may have configured.
//
// A read runs no program that the repository names, writes nothing in it, fetches nothing, and
// stays within the workspace's part of it. [Repo.Run] takes a command line and checks it
// against an allow-list. The other methods return typed results, with slash-separated paths
// relative to the workspace root.
package gitread

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// Options says where a workspace is and how to run git there.
type Options struct {
	// Root is the workspace root: absolute, with links resolved.
	Root string
	// Env is git's environment, and its PATH finds git. Nil means this process's.
	Env []string
	// Allow, if set, may refuse a path operand that lies inside Root.
	Allow func(abs string) error
	// Log, if set, gets a record of each git process.
	Log *slog.Logger
}

// Repo is the repository around one workspace. It is safe for concurrent use,
// and follows changes to the repository's configuration.
type Repo struct {
	root, top         string
	prefix            string // root below top: empty, or ending in a slash
	gitDir, commonDir string
	env               []string
	allow             func(string) error
	program           *program
	log               *slog.Logger

	mu     sync.Mutex
	links  gitlinks
	staged stagedCounts
	// hashes holds a hashedFile for each path that was compared with a Git LFS pointer.
	hashes sync.Map
}

// Open finds the nearest folder at or above the root that holds .git. It starts a process only
// if another user may own the repository. If git refuses the repository for that reason, the
// error is a [RefusedError].
func Open(o Options) (*Repo, error) {
	env := o.Env
	if env == nil {
		env = os.Environ()
	}
	root := filepath.Clean(o.Root)
	for top := root; ; top = filepath.Dir(top) {
		if r := openAt(top, root); r != nil {
			r.env = readEnv(env)
			r.allow = o.Allow
			r.log = o.Log
			r.program = &program{}
			if err := r.checkOwner(); err != nil {
				return nil, err
			}
			return r, nil
		}
		if top == filepath.Dir(top) {
			return nil, fmt.Errorf("%s: %w (git init makes one)", root, ErrNotRepository)
		}
	}
}

// Nested opens the submodule or embedded repository whose work tree is the
// folder at path. It fails with [ErrNotRepository] if none is checked out there.
func (r *Repo) Nested(path string) (*Repo, error) {
	if sub := r.nested(filepath.Join(r.root, filepath.FromSlash(path))); sub != nil {
		return sub, nil
	}
	return nil, fmt.Errorf("%s: %w", path, ErrNotRepository)
}

func (r *Repo) nested(dir string) *Repo {
	if dir == r.top || !within(r.top, dir) || resolve(dir) != dir {
		return nil
	}
	sub := openAt(dir, dir)
	if sub != nil {
		sub.env = r.env
		sub.allow = r.allow
		sub.log = r.log
		sub.program = r.program
	}
	return sub
}

// openAt returns nil unless top holds a .git that is, or points at, a git folder.
func openAt(top, root string) *Repo {
	gitDir := filepath.Join(top, ".git")
	if target, ok := strings.CutPrefix(readLine(gitDir), "gitdir: "); ok {
		gitDir = absolute(top, target)
	}
	if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); err != nil {
		return nil
	}
	r := &Repo{root: root, top: top, gitDir: resolve(gitDir)}
	r.commonDir = r.gitDir
	if common := readLine(filepath.Join(r.gitDir, "commondir")); common != "" {
		r.commonDir = resolve(absolute(r.gitDir, common))
	}
	if rel, err := filepath.Rel(top, root); err == nil && rel != "." {
		r.prefix = filepath.ToSlash(rel) + "/"
	}
	return r
}

// Top is the top folder of the work tree, which is the root or lies above it.
func (r *Repo) Top() string { return r.top }

// GitDir is the folder that holds this work tree's HEAD and index.
func (r *Repo) GitDir() string { return r.gitDir }

// CommonDir is the folder that holds refs and objects. It differs from
// [Repo.GitDir] in a linked worktree.
func (r *Repo) CommonDir() string { return r.commonDir }

// relativeToRoot turns a path relative to the top into one relative to the root.
func (r *Repo) relativeToRoot(path string) (string, bool) {
	path, ok := strings.CutPrefix(path, r.prefix)
	return path, ok && wellFormed(path)
}

// wellFormed reports whether a path from git is one that git could have
// stored. Git does not check the paths of an index when it reads one.
func wellFormed(path string) bool {
	for part := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		if part == "" || part == "." || part == ".." || strings.EqualFold(part, ".git") {
			return false
		}
	}
	return filepath.VolumeName(path) == ""
}

// readLine returns the text of one of git's small pointer files, or "".
func readLine(name string) string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<16 {
		return ""
	}
	data, _ := os.ReadFile(name)
	return strings.TrimRight(string(data), "\r\n")
}

func absolute(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// resolve follows the links in as much of a path as exists.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
