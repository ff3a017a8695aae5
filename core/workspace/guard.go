package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"kazma/core/config"
	"kazma/core/internal/remedy"
	"kazma/core/internal/store"
	"kazma/gitread"
)

// Mode is a kind of access. Write includes Read.
type Mode string

// The two modes of a grant.
const (
	Read  Mode = "read"
	Write Mode = "write"
)

// ParseMode checks a mode given by a user or an agent.
func ParseMode(text string) (Mode, error) {
	if mode := Mode(text); mode == Read || mode == Write {
		return mode, nil
	}
	return "", fmt.Errorf("the mode is %q; it must be read or write", text)
}

// ErrDenied marks every refusal of a path.
var ErrDenied = errors.New("denied")

// OutsideError is the refusal of a path that a grant or an extra root would allow. It wraps ErrDenied.
type OutsideError struct{ message string }

func (e *OutsideError) Error() string { return e.message }
func (e *OutsideError) Unwrap() error { return ErrDenied }

// Guard checks paths against one workspace and a snapshot of its grants. It keeps folders open
// for the targets that it returns, until Close.
type Guard struct {
	Root string
	// Home is what a leading "~/" stands for.
	Home   string
	Policy Policy
	Grants []store.Grant
	// GitDirs are the repository's own folders, which need not be called .git.
	GitDirs []string
	// MaxBytes is the size of the largest file that Load reads.
	MaxBytes int64
	// MaxDepth is how many parts a path that a caller gives may have, or 0 for any number.
	MaxDepth int64
	// Umask holds the permissions that new files and folders do not get.
	Umask fs.FileMode
	// Copy is set if Root lies in a sandbox.
	Copy *Copy

	gitWritable bool

	mu    sync.Mutex
	roots map[string]*os.Root
}

// AllowGitFolders lets the guard reach into .git, wherever that lies. It is for
// recording and putting back what a command did there, never for a tool's call.
func (g *Guard) AllowGitFolders() {
	g.gitWritable = true
	for _, dir := range g.GitDirs {
		g.Grants = append(g.Grants, store.Grant{Path: dir, Mode: string(Write)})
	}
}

// Target is a path that a Guard has allowed, with its links resolved.
type Target struct {
	// Name is slash-separated and relative to the root, or absolute outside it.
	Name string
	Abs  string
	// Dir is the workspace or grant that covers the target, and Rel the way from
	// there. All I/O goes through Dir, so a link swapped in later cannot lead out.
	Dir *os.Root
	Rel string
	// Linked says that a folder on the way to an Exact target is now a link. Such
	// a target does not exist.
	Linked bool
	// InLayer says that the target lies in a layer of a sandbox. Dir is then the side of the layer that has it.
	InLayer bool
}

// Resolve allows or denies what path finally points to.
func (g *Guard) Resolve(path string, mode Mode) (Target, error) {
	return g.target(g.OnDisk(path), mode, true)
}

// ResolveLink is Resolve for acting on a link itself, as delete and move do.
func (g *Guard) ResolveLink(path string, mode Mode) (Target, error) {
	return g.target(path, mode, false)
}

// Exact allows or denies the Name of an earlier target. It follows no link, so a card changes
// exactly the path that it shows.
func (g *Guard) Exact(name string, mode Mode) (Target, error) {
	abs := filepath.Clean(name)
	if !filepath.IsAbs(abs) {
		abs = filepath.Join(g.Root, abs)
	}
	t, err := g.allow(name, abs, mode)
	parent := filepath.Dir(abs)
	t.Linked = realOrSame(parent) != parent
	return t, err
}

// Check allows or denies a path that another program will open.
func (g *Guard) Check(path string, mode Mode) error {
	abs, err := g.Real(path)
	if err == nil {
		_, err = g.allowedBy(path, abs, mode)
	}
	return err
}

// Real returns the absolute path that path leads to, and refuses Kazma's own files.
func (g *Guard) Real(path string) (string, error) {
	abs, err := g.resolveLinks(path, true)
	if err != nil {
		return "", err
	}
	return abs, g.refuseKazmaPath(path, abs)
}

// Writable returns the workspace and the paths granted for writing.
func (g *Guard) Writable() []string {
	paths := []string{g.Root}
	for _, grant := range g.Grants {
		// A granted path that has since become a link is not what the user granted.
		if Mode(grant.Mode) == Write && realOrSame(grant.Path) == grant.Path {
			paths = append(paths, grant.Path)
		}
	}
	return paths
}

// Close releases the folders behind the targets.
func (g *Guard) Close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, root := range g.roots {
		_ = root.Close() // nothing is written through a folder's handle
	}
	g.roots = nil
}

// Absolute returns the path of a name as a Target has it: relative to root, or absolute. It checks nothing.
func Absolute(root, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(root, name)
}

// CheckDepth refuses a path that is nested too deeply, before any work is spent on its parts.
func (g *Guard) CheckDepth(path string) error {
	below := filepath.ToSlash(strings.TrimPrefix(path, g.Root))
	if g.MaxDepth > 0 && int64(strings.Count(strings.Trim(below, "/"), "/")) >= g.MaxDepth {
		return config.TooMany(fmt.Sprintf("the path %.60s…", path), "path_depth", g.MaxDepth, "levels")
	}
	return nil
}

func (g *Guard) resolveLinks(path string, followLast bool) (string, error) {
	if err := g.CheckDepth(path); err != nil {
		return "", err
	}
	if strings.ContainsRune(path, 0) {
		return "", fmt.Errorf("the path %q holds a NUL byte, which no file name can", path)
	}
	if g.onOtherShare(path) {
		return "", fmt.Errorf("%w: %s is on a network share, which only the user can open, with `kazma workspace roots add`", ErrDenied, path)
	}
	full := path
	if !filepath.IsAbs(path) {
		full = g.Root + string(filepath.Separator) + path
	}
	return g.Copy.realPath(full, followLast)
}

func (g *Guard) onOtherShare(path string) bool {
	return gitread.OnOtherShare(path, g.Root) && !slices.ContainsFunc(g.Grants, func(grant store.Grant) bool { return !gitread.OnOtherShare(path, grant.Path) })
}

func (g *Guard) refuseKazmaPath(path, abs string) error {
	if g.Policy.isKazmaPath(abs) {
		return fmt.Errorf("%w: %s is part of Kazma's own data or config, which no tool may read or write", ErrDenied, path)
	}
	return nil
}

func (g *Guard) target(path string, mode Mode, followLast bool) (Target, error) {
	abs, err := g.resolveLinks(g.expandHome(path), followLast)
	if err != nil {
		return Target{}, err
	}
	t, err := g.allow(path, abs, mode)
	if layer := g.Copy.layerOf(abs); layer != nil && err == nil {
		return g.targetInLayer(t, *layer, mode)
	}
	return t, err
}

func (g *Guard) allow(path, abs string, mode Mode) (Target, error) {
	if err := g.refuseKazmaPath(path, abs); err != nil {
		return Target{}, err
	}
	base, err := g.allowedBy(path, abs, mode)
	if err != nil {
		return Target{}, err
	}
	t := Target{Name: filepath.ToSlash(abs), Abs: abs}
	if mode == Write && !g.gitWritable && g.inGitDir(abs) {
		return Target{}, &remedy.Error{
			Cause:  fmt.Errorf("%w: %s is inside .git, where file tools never write", ErrDenied, path),
			Person: "; change it with git, or with another editor",
			Model:  "; use the git tools, such as git_stage and git_commit",
		}
	}
	if base != g.Root {
		// A grant may name a file, or a folder that is yet to be made.
		for !isFilesystemRoot(base) {
			info, err := os.Lstat(base)
			if err == nil && info.IsDir() {
				break
			}
			base = filepath.Dir(base)
		}
	}
	t.Rel, err = filepath.Rel(base, abs)
	if err != nil {
		return Target{}, err
	}
	if Within(g.Root, abs) {
		t.Name = filepath.ToSlash(t.Rel)
	}
	t.Dir, err = g.open(base)
	return t, err
}

// allowedBy returns the workspace or grant that allows abs.
func (g *Guard) allowedBy(path, abs string, mode Mode) (string, error) {
	if Within(g.Root, abs) {
		return g.Root, nil
	}
	problem := "is outside the workspace " + g.ShownPath(g.Root)
	for _, grant := range g.Grants {
		if Within(grant.Path, abs) {
			if mode == Read || Mode(grant.Mode) == Write {
				return grant.Path, nil
			}
			problem = "is outside the workspace and granted for reading only"
		}
	}
	if path != abs {
		path += " (" + abs + ")"
	}
	return "", &remedy.Error{
		Cause:  &OutsideError{fmt.Sprintf("%v: %s %s", ErrDenied, path, problem)},
		Person: fmt.Sprintf("; add its folder with `kazma workspace roots add FOLDER --mode %s`, or with \"Show access\" in the screen's palette", mode),
		Model:  fmt.Sprintf("; call request_path_access with this path and mode %q, then try again", mode),
	}
}

func (g *Guard) inGitDir(abs string) bool {
	_, parts := split(abs)
	return withinAny(g.GitDirs, abs) || slices.ContainsFunc(parts, func(part string) bool {
		// Windows drops trailing dots and spaces, and knows .git by a short name too.
		part = strings.TrimRight(part, ". ")
		return strings.EqualFold(part, ".git") || strings.EqualFold(part, "git~1")
	})
}

func (g *Guard) open(base string) (*os.Root, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if root := g.roots[base]; root != nil {
		return root, nil
	}
	root, err := os.OpenRoot(base)
	if err != nil {
		return nil, err
	}
	if g.roots == nil {
		g.roots = map[string]*os.Root{}
	}
	g.roots[base] = root
	return root, nil
}
