package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"kazma/core/changeset"
	"kazma/core/workspace"
)

// A file with several hard links is written in place, so that all of its names
// get the change. Package managers such as pnpm and uv link one file into many
// projects, though. If a name lies outside the workspace, the names inside get a
// new file instead, and the others keep the old one.

// linkedFile is a file with several names that a list of changes would write in place.
type linkedFile struct {
	info fs.FileInfo
	// missing is how many of its names have not been found.
	missing int
	names   []string
	// changes are the places in the list of those that edit it.
	changes []int
}

// DetachLinks marks the changes of files that also have a name outside the workspace, so that those
// are replaced and not written in place. It adds the same change for their other names inside the
// workspace, and returns the marked paths too.
func DetachLinks(guard *workspace.Guard, changes changeset.Set) (detached changeset.Set, paths []string) {
	files := linkedFiles(guard, changes)
	if len(files) == 0 {
		return changes, nil
	}
	findNames(guard, files)
	detached = slices.Clone(changes)
	planned := map[string]bool{}
	for _, c := range changes {
		planned[c.Path] = true
		planned[c.From] = true
	}
	for _, file := range files {
		if file.missing <= 0 {
			continue
		}
		first := changes[file.changes[0]]
		for _, i := range file.changes {
			detached[i].Relinked = true
			if i != file.changes[0] && changeset.Identical(changes[i].After, first.After) {
				detached[i].LinkedTo = first.Path
			}
			paths = append(paths, changes[i].Path)
		}
		for _, name := range file.names {
			if _, err := guard.Exact(name, workspace.Write); err == nil && !planned[name] {
				detached = append(detached, changeset.Change{Path: name, Before: first.Before, After: first.After, Relinked: true, LinkedTo: first.Path})
			}
		}
	}
	return detached, paths
}

func linkedFiles(guard *workspace.Guard, changes changeset.Set) []*linkedFile {
	var files []*linkedFile
	bySize := map[int64][]*linkedFile{}
	for i, c := range changes {
		if c.Relinked || c.From != "" || !c.Before.IsRegular() || !c.After.IsRegular() {
			continue
		}
		info, names := hardLinks(guard, c.Path)
		if names < 2 {
			continue
		}
		alike := bySize[info.Size()]
		at := slices.IndexFunc(alike, func(file *linkedFile) bool { return os.SameFile(file.info, info) })
		if at < 0 {
			file := &linkedFile{info: info, missing: names}
			files = append(files, file)
			at = len(alike)
			alike = append(alike, file)
			bySize[info.Size()] = alike
		}
		alike[at].changes = append(alike[at].changes, i)
	}
	return files
}

// hardLinks describes a file, and says how many names it has.
func hardLinks(guard *workspace.Guard, name string) (fs.FileInfo, int) {
	abs := workspace.Absolute(guard.Root, name)
	info, err := os.Lstat(abs)
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0
	}
	return info, linkCount(abs, info)
}

// findNames looks through the workspace and its write grants, until it has found every name.
func findNames(guard *workspace.Guard, files []*linkedFile) {
	bySize := map[int64][]*linkedFile{}
	missing := 0
	for _, file := range files {
		bySize[file.info.Size()] = append(bySize[file.info.Size()], file)
		missing += file.missing
	}
	visit := func(path string, entry fs.DirEntry, err error) error {
		if missing == 0 {
			return fs.SkipAll
		}
		if err != nil || !entry.Type().IsRegular() {
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return nil
		}
		name := filepath.ToSlash(path)
		if workspace.Within(guard.Root, path) {
			name = filepath.ToSlash(path[len(guard.Root)+1:])
		}
		for _, file := range bySize[info.Size()] {
			if os.SameFile(file.info, info) && !slices.Contains(file.names, name) {
				file.names = append(file.names, name)
				file.missing--
				missing--
			}
		}
		return nil
	}
	for _, place := range guard.Writable() {
		_ = filepath.WalkDir(place, visit) // a name that cannot be found counts as outside
	}
}
