// Package changeset holds changes to files as plain data: each path before and
// after. It describes them as numbered hunks, takes parts of them, merges and
// reverses them. It reads and writes nothing.
package changeset

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
)

// Change is one path before and after. In a move, Before is the file at From.
type Change struct {
	Path, From    string
	Before, After *File
	// Uncertain says that the change happened while a command ran, and that
	// something else may have made it.
	Uncertain bool
	// Relinked says that the path has hard links which must not change with it,
	// so it is replaced and never written in place.
	Relinked bool
	// LinkedTo is another such path, with which it is to share the new file. It is not stored.
	LinkedTo string
}

// Set is the changes of several paths that belong together: a card, a checkpoint,
// or the difference between two states in git.
type Set []Change

// Same reports whether two states have the same type and content. Permissions
// are left out: a change of mode never stands in the way of a change of text.
func Same(a, b *File) bool {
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
func Identical(a, b *File) bool {
	return Same(a, b) && (a == nil || a.IsLink() || a.Mode == b.Mode)
}

// Transition returns the changes that turn one state of a path into another.
// Replacing a folder with anything else takes two changes.
func Transition(name string, from, to *File) Set {
	switch {
	case Identical(from, to):
		return nil
	case from != nil && to != nil && from.IsFolder() != to.IsFolder():
		return Set{{Path: name, Before: from}, {Path: name, After: to}}
	}
	return Set{{Path: name, Before: from, After: to}}
}

// Reverse returns the changes that take the given ones back.
func (s Set) Reverse() Set {
	reversed := make(Set, len(s))
	for i, c := range s {
		reversed[i] = Change{Path: c.Source(), Before: c.After, After: c.Before, Relinked: c.Relinked}
		if c.From != "" {
			reversed[i].From = c.Path
		}
	}
	return reversed
}

// Flatten returns one change for each path, sorted, so parents come first. A
// move becomes a path that empties and one that fills; the latter keeps From.
func (s Set) Flatten() Set {
	byPath := map[string]Change{}
	for _, c := range s {
		if c.Before != nil {
			flat := byPath[c.Source()]
			flat.Path = c.Source()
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
	return slices.SortedFunc(maps.Values(byPath), func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
}

// Source returns the path at which a change finds its Before.
func (c Change) Source() string { return cmp.Or(c.From, c.Path) }

// Version returns a hash of the states before and after.
func (c Change) Version() string { return digest(c.Before.Version(), c.After.Version()) }

// Incidental returns a test for the folders that come or go only because of
// what is in them. They are never shown, counted or chosen.
func (s Set) Incidental() func(Change) bool {
	parents := map[string]bool{}
	for _, c := range s {
		AddParents(parents, c.Path)
		AddParents(parents, c.Source())
	}
	return func(c Change) bool { return c.Before.IsFolder() != c.After.IsFolder() && parents[c.Path] }
}

// Paths returns the paths of the changes that are not Incidental.
func (s Set) Paths() []string {
	incidental := s.Incidental()
	var paths []string
	for _, c := range s {
		if !incidental(c) {
			paths = append(paths, c.Path)
		}
	}
	return paths
}

// AddParents adds the folders above a path to a set.
func AddParents(parents map[string]bool, name string) {
	for dir := path.Dir(name); !parents[dir]; dir = path.Dir(dir) {
		parents[dir] = true
	}
}
