// Package checkpoint compares change sets with the files on disk. It fits a
// change onto a tree that has moved on, and finds what differs from a checkpoint.
// It writes nothing.
package checkpoint

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"kazma/core/changeset"
	"kazma/core/internal/parallel"
	"kazma/core/patch"
	"kazma/core/workspace"
)

// Conflict says why one file cannot take its change.
type Conflict struct {
	Path string
	Err  error
}

// Conflicts is every file that stands in the way of a list of changes.
type Conflicts []Conflict

func (all Conflicts) Error() string {
	lines := make([]string, len(all))
	for i, c := range all {
		lines[i] = c.Err.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap lets errors.Is and errors.As see each conflict.
func (all Conflicts) Unwrap() []error {
	errs := make([]error, len(all))
	for i, c := range all {
		errs[i] = c.Err
	}
	return errs
}

// Rebased is a list of changes fitted onto the workspace as it is now.
type Rebased struct {
	// Changes start from what is on disk and include the folders to make. Those
	// that are already true are left out.
	Changes changeset.Set
	// Merged are the paths that had changed, and took their change all the same.
	Merged []string
	// Unchanged are the files that were already as their change would leave them.
	Unchanged []string
	Conflicts Conflicts
}

// Rebase fits changes onto the workspace, merging three ways where a file is
// no longer what its change started from.
func Rebase(guard *workspace.Guard, changes changeset.Set) Rebased {
	r := &rebaser{guard: guard, vacated: map[string]bool{}, filled: map[string]*changeset.File{}}
	var leaving changeset.Set
	sources := r.loadSources(changes)
	for i, c := range changes {
		switch {
		case c.Before.IsFolder() && c.After.IsFolder():
			r.note(c.Path, r.changeMode(c))
		case c.Before.IsFolder():
			leaving = append(leaving, c)
		case c.Before == nil:
			r.Changes = append(r.Changes, c)
		default:
			r.note(c.Path, r.fromSource(c, sources[i]))
		}
	}
	needed := map[string]bool{}
	for _, c := range r.Changes {
		if c.After != nil {
			r.filled[c.Path] = c.After
			changeset.AddParents(needed, c.Path)
		}
	}
	slices.SortFunc(leaving, func(a, b changeset.Change) int { return cmp.Compare(b.Path, a.Path) })
	for _, c := range leaving {
		if !needed[c.Path] {
			r.note(c.Path, r.removeIfEmptied(c))
		}
	}
	placed := r.Changes
	r.Changes = nil
	for _, c := range placed {
		if c.After == nil || c.Before != nil && c.From == "" {
			r.Changes = append(r.Changes, c)
		} else {
			r.note(c.Path, r.place(c))
		}
	}
	return r.Rebased
}

type rebaser struct {
	Rebased
	guard   *workspace.Guard
	vacated map[string]bool
	filled  map[string]*changeset.File
}

func (r *rebaser) note(name string, err error) {
	if err != nil {
		r.Conflicts = append(r.Conflicts, Conflict{Path: name, Err: err})
	}
}

func (r *rebaser) load(name string, c changeset.Change) (workspace.Target, *changeset.File, error) {
	target, err := r.guard.Exact(name, workspace.Write)
	if err != nil {
		return target, nil, err
	}
	current, err := Current(r.guard, target, c)
	return target, current, err
}

// Current returns the state of a target, in order to compare it with a change.
// If that has a blob, or the file is too large to load, the state is a blob too.
func Current(guard *workspace.Guard, target workspace.Target, c changeset.Change) (*changeset.File, error) {
	if c.Before.IsBlob() || c.After.IsBlob() {
		return guard.Inspect(target, 0)
	}
	return guard.Inspect(target, guard.MaxBytes)
}

// source is the present state of the file or link from which a change starts.
type source struct {
	target  workspace.Target
	current *changeset.File
	err     error
}

// loadSources reads the source of each change that has one.
func (r *rebaser) loadSources(changes changeset.Set) []source {
	sources := make([]source, len(changes))
	parallel.Each(len(changes), func(i int) {
		c := changes[i]
		if c.Before == nil || c.Before.IsFolder() {
			return
		}
		target, current, err := r.load(c.Source(), c)
		if changeset.Same(current, c.Before) && !current.IsBlob() && !c.Before.IsBlob() {
			current.Data = c.Before.Data // rather than hold every file of a card once more
		}
		sources[i] = source{target, current, err}
	})
	return sources
}

// fromSource rebases a change of a file or link that existed.
func (r *rebaser) fromSource(c changeset.Change, from source) error {
	target, current, err := from.target, from.current, from.err
	switch {
	case err != nil:
		return err
	case target.Linked:
		return fmt.Errorf("%s: a folder on its way has become a symbolic link", target.Name)
	case c.From == "" && changeset.Identical(current, c.After):
		r.Unchanged = append(r.Unchanged, c.Path)
		return nil
	case current == nil:
		return fmt.Errorf("%s: conflict: the file has been deleted or moved", target.Name)
	case isGitIndex(c.Path) && current.IsRegular():
		c.Before = current // git rewrites it at every look, so it cannot be expected to be the same
	case isGitRecord(c.Path) && !changeset.Same(current, c.Before):
		return fmt.Errorf("%s: conflict: that repository has changed since", target.Name)
	case c.After == nil && !changeset.Same(current, c.Before):
		return fmt.Errorf("%s: conflict: the file has been edited%s, and deleting it would lose that", target.Name, firstDifference(c.Before, current))
	}
	if c.After != nil {
		c.After, err = changeset.Merge(c.Before, current, c.After, r.guard.MaxBytes)
		if err != nil {
			return fmt.Errorf("%s: %w", target.Name, err)
		}
		if !changeset.Same(current, c.Before) {
			r.Merged = append(r.Merged, c.Path)
		}
	}
	c.Before = current
	if c.From != "" || !changeset.Identical(c.Before, c.After) {
		r.vacated[c.Source()] = c.From != "" || c.After == nil
		r.Changes = append(r.Changes, c)
	} else {
		r.Unchanged = append(r.Unchanged, c.Path)
	}
	return nil
}

func firstDifference(before, current *changeset.File) string {
	if before.IsBlob() || current.IsBlob() {
		return ""
	}
	if hunks := patch.Diff(before.Data, current.Data); len(hunks) > 0 {
		_, line := hunks[0].FirstChange()
		return fmt.Sprintf(" at line %d", line)
	}
	return ""
}

// changeMode rebases the change of a folder's permissions.
func (r *rebaser) changeMode(c changeset.Change) error {
	_, current, err := r.load(c.Path, c)
	if current.IsFolder() && current.Mode != c.After.Mode {
		r.Changes = append(r.Changes, changeset.Change{Path: c.Path, Before: current, After: c.After})
	}
	return err
}

// removeIfEmptied keeps the removal of a folder only if nothing stays in it.
func (r *rebaser) removeIfEmptied(c changeset.Change) error {
	target, current, err := r.load(c.Path, c)
	if err != nil || !current.IsFolder() {
		return err
	}
	entries, err := target.Entries()
	if err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !r.vacated[target.Child(e.Name()).Name] }) {
		r.vacated[c.Path] = true
		r.Changes = append(r.Changes, changeset.Change{Path: c.Path, Before: current})
	}
	return err
}

// place checks that a new path is free, and adds the folders on its way.
func (r *rebaser) place(c changeset.Change) error {
	target, current, err := r.load(c.Path, c)
	switch {
	case err != nil:
		return err
	case current == nil || r.vacated[c.Path]:
	case c.From == "" && changeset.Same(current, c.After):
		if !current.IsFolder() {
			r.Unchanged = append(r.Unchanged, c.Path)
		}
		return nil
	default:
		return fmt.Errorf("%s: conflict: a %s of that name exists now", c.Path, current.Noun())
	}
	r.Changes = append(r.Changes, c)
	for parent, _ := target.Parent(); parent.Rel != "." && !r.filled[parent.Name].IsFolder(); parent, _ = parent.Parent() {
		_, current, err := r.load(parent.Name, c)
		if r.filled[parent.Name] != nil {
			current = r.filled[parent.Name]
			err = nil
		} else if r.vacated[parent.Name] {
			current = nil
		}
		switch {
		case err != nil || current.IsFolder():
			return err
		case current != nil:
			return errors.New(c.Path + ": conflict: " + parent.Name + " is a " + current.Noun() + ", not a folder")
		}
		r.filled[parent.Name] = &changeset.File{Mode: fs.ModeDir | fs.ModePerm&^r.guard.Umask}
		r.Changes = append(r.Changes, changeset.Change{Path: parent.Name, After: r.filled[parent.Name]})
	}
	return nil
}
