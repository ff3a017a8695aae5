package workspace

import (
	"fmt"
	"io/fs"
	"path"
	"slices"

	"kazma/core/internal/remedy"
)

// Entry is one thing in a folder.
type Entry struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// Folder is also set for a link to a folder that may be read.
	Folder bool `json:"folder,omitempty"`
	// Link is the target of a symbolic link.
	Link string `json:"link,omitempty"`
}

// List returns the entries of a folder, folders first, without .git and
// Kazma's own files.
func (g *Guard) List(folder string) ([]Entry, error) {
	dir, err := g.Resolve(folder, Read)
	if err != nil {
		return nil, err
	}
	if info, _ := dir.Stat(); info != nil && !info.IsDir() {
		return nil, &remedy.Error{
			Cause:  fmt.Errorf("%s is a file", dir.Name),
			Person: "; name a folder",
			Model:  "; name a folder, or read the file with file_read",
		}
	}
	found, err := g.entries(dir)
	var folders, files []Entry
	for _, item := range found {
		target := dir.Child(item.Name())
		if item.Name() == ".git" || g.Policy.isKazmaPath(target.Abs) {
			continue
		}
		entry := Entry{Name: item.Name(), Path: path.Join(folder, item.Name()), Folder: item.IsDir()}
		if item.Type()&fs.ModeSymlink != 0 {
			entry.Link, _ = target.Dir.Readlink(target.Rel) // it may be gone already
			if end, err := g.Resolve(target.Name, Read); err == nil {
				info, _ := end.Stat()
				entry.Folder = info != nil && info.IsDir()
			}
		}
		if entry.Folder {
			folders = append(folders, entry)
		} else {
			files = append(files, entry)
		}
	}
	return slices.Concat(folders, files), err
}
