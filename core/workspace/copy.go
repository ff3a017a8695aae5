package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kazma/core/internal/remedy"
)

// Copy tells a Guard how commands see a sandbox, so that a path means the same file for a tool as for them.
type Copy struct {
	// Folder is the private copy. A path in Original stands for the same path in it.
	Folder, Original string
	// SamePath says that commands see the copy at Original too.
	SamePath bool
	Layers   []Layer
}

// Layer is an ignored folder that commands see through a copy-on-write layer. In the copy itself it is empty.
type Layer struct {
	// Folder is its path in the copy. Lower holds the user's files, and Upper those that commands have written.
	Folder, Lower, Upper string
}

// split is split for a path that may lie in the copy. The copy's own path may lead through the original.
func (c *Copy) split(path string) (top string, parts []string) {
	if c == nil || !Within(c.Folder, path) {
		return split(path)
	}
	_, parts = split(path[len(c.Folder):])
	return c.Folder, parts
}

// step returns the path of a name in a folder. The original leads into the copy, and the way up from the copy leads to the original's neighbours.
func (c *Copy) step(folder, name string) string {
	next := filepath.Join(folder, name)
	switch {
	case c == nil:
	case next == c.Original:
		return c.Folder
	case folder == c.Folder && name == "..":
		return filepath.Dir(c.Original)
	}
	return next
}

func (c *Copy) layerOf(path string) *Layer {
	for i := 0; c != nil && i < len(c.Layers); i++ {
		if Within(c.Layers[i].Folder, path) {
			return &c.Layers[i]
		}
	}
	return nil
}

// InOriginal returns the user's path for a path in the copy. Any other path stays as it is. The copy may be nil.
func (c *Copy) InOriginal(path string) string {
	if c == nil || !Within(c.Folder, path) {
		return path
	}
	return c.Original + path[len(c.Folder):]
}

// Stored returns where the content of a path lies, which is elsewhere only for a path in a layer. The copy may be nil.
func (c *Copy) Stored(path string) string {
	layer := c.layerOf(path)
	if layer == nil {
		return path
	}
	rest := path[len(layer.Folder):]
	return layer.side(rest) + rest
}

// side returns Lower or Upper, whichever decides what a path in the layer holds. The path starts with a separator.
func (l Layer) side(path string) string {
	if _, err := os.Lstat(l.Upper + path); errors.Is(err, fs.ErrNotExist) {
		return l.Lower
	}
	return l.Upper
}

// isDeletion reports whether a file in Upper is the device with which the system marks a deleted path.
func isDeletion(mode fs.FileMode) bool { return mode&fs.ModeCharDevice != 0 }

func (g *Guard) targetInLayer(t Target, layer Layer, mode Mode) (_ Target, err error) {
	if mode == Write {
		return Target{}, &remedy.Error{
			Cause:  fmt.Errorf("%w: %s is in an ignored folder, which only commands can change in a sandbox", ErrDenied, t.Name),
			Person: "; change it with a command",
			Model:  "; use shell_exec. Changes to that folder stay in the sandbox, and the user does not get them",
		}
	}
	rest := t.Abs[len(layer.Folder):]
	side := layer.side(rest)
	if info, err := os.Lstat(side + rest); err == nil && isDeletion(info.Mode()) {
		return t, nil // the path does not exist in the copy itself either
	}
	t.InLayer = true
	t.Rel = filepath.Join(".", rest)
	t.Dir, err = g.open(side)
	return t, t.describeError(err)
}

// entries returns what a folder holds. In a layer, that is what both of its sides hold.
func (g *Guard) entries(dir Target) ([]fs.DirEntry, error) {
	found, err := dir.Entries()
	layer := g.Copy.layerOf(Absolute(g.Root, dir.Name))
	if layer == nil || err != nil {
		return found, err
	}
	lower, _ := os.ReadDir(filepath.Join(layer.Lower, dir.Rel)) // commands may have made the folder
	found = append(found, lower...)
	slices.SortStableFunc(found, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	found = slices.CompactFunc(found, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() })
	return slices.DeleteFunc(found, func(entry fs.DirEntry) bool { return isDeletion(entry.Type()) }), nil
}

// ShownPath returns the path at which a command sees one of the guard's paths.
func (g *Guard) ShownPath(path string) string {
	if g.Copy == nil || !g.Copy.SamePath {
		return path
	}
	return g.Copy.InOriginal(path)
}
