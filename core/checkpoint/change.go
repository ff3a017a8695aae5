// Package checkpoint reasons about changes to files without making any. It
// describes them as numbered hunks, fits them onto a workspace that has moved
// on, and reverses them.
package checkpoint

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"

	"kazma/core/store"
)

// Same reports whether two states have the same type and content. Permissions
// are left out: a change of mode never stands in the way of a change of text.
func Same(a, b *store.File) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Mode.Type() != b.Mode.Type() || a.Size() != b.Size() {
		return false
	}
	if a.IsBlob() || b.IsBlob() {
		return a.Hash() == b.Hash()
	}
	return bytes.Equal(a.Data, b.Data)
}

// Identical is Same, with the permissions of files and folders.
func Identical(a, b *store.File) bool {
	return Same(a, b) && (a == nil || IsLink(a) || a.Mode == b.Mode)
}

// IsFolder reports whether a state is a folder.
func IsFolder(f *store.File) bool { return f != nil && f.Mode.IsDir() }

// IsRegular reports whether a state is a regular file.
func IsRegular(f *store.File) bool { return f != nil && f.Mode.IsRegular() }

// IsLink reports whether a state is a symbolic link.
func IsLink(f *store.File) bool { return f != nil && f.Mode&fs.ModeSymlink != 0 }

// Content returns the data of a state, or nil where nothing exists or it is a blob.
func Content(f *store.File) []byte {
	if f == nil {
		return nil
	}
	return f.Data
}

// Transition returns the changes that turn one state of a path into another.
// Replacing a folder with anything else takes two changes.
func Transition(name string, from, to *store.File) []store.Change {
	switch {
	case Identical(from, to):
		return nil
	case from != nil && to != nil && IsFolder(from) != IsFolder(to):
		return []store.Change{{Path: name, Before: from}, {Path: name, After: to}}
	}
	return []store.Change{{Path: name, Before: from, After: to}}
}

// Reverse returns the changes that take the given ones back.
func Reverse(changes []store.Change) []store.Change {
	reversed := make([]store.Change, len(changes))
	for i, c := range changes {
		reversed[i] = store.Change{Path: Source(c), Before: c.After, After: c.Before, Relinked: c.Relinked}
		if c.From != "" {
			reversed[i].From = c.Path
		}
	}
	return reversed
}

// Flatten returns one change for each path, sorted, so parents come first. A
// move becomes a path that empties and one that fills; the latter keeps From.
func Flatten(changes []store.Change) []store.Change {
	byPath := map[string]store.Change{}
	for _, c := range changes {
		if c.Before != nil {
			flat := byPath[Source(c)]
			flat.Path = Source(c)
			flat.Before = c.Before
			flat.Uncertain = c.Uncertain
			byPath[flat.Path] = flat
		}
		if c.After != nil {
			flat := byPath[c.Path]
			flat.Path = c.Path
			flat.From = c.From
			flat.After = c.After
			flat.Uncertain = c.Uncertain
			flat.Relinked = c.Relinked
			flat.LinkedTo = c.LinkedTo
			byPath[flat.Path] = flat
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b store.Change) int { return cmp.Compare(a.Path, b.Path) })
}

// Source returns the path at which a change finds its Before.
func Source(c store.Change) string { return cmp.Or(c.From, c.Path) }

// Incidental returns a test for the folders that come or go only because of
// what is in them. They are never shown, counted or chosen.
func Incidental(changes []store.Change) func(store.Change) bool {
	parents := map[string]bool{}
	for _, c := range changes {
		addParents(parents, c.Path)
		addParents(parents, Source(c))
	}
	return func(c store.Change) bool { return IsFolder(c.Before) != IsFolder(c.After) && parents[c.Path] }
}

// Paths returns the paths of the changes that are not Incidental.
func Paths(changes []store.Change) []string {
	incidental := Incidental(changes)
	var paths []string
	for _, c := range changes {
		if !incidental(c) {
			paths = append(paths, c.Path)
		}
	}
	return paths
}

func addParents(parents map[string]bool, name string) {
	for dir := path.Dir(name); !parents[dir]; dir = path.Dir(dir) {
		parents[dir] = true
	}
}
