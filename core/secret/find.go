package secret

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"kazma/core/internal/parallel"
	"kazma/index"
)

// maxFolders limits the breadth-first search for secret files. A secret file beyond the limit is still
// refused by its name, but its values are not masked.
const maxFolders = 20_000

// folder caches the subfolders and secret files of a folder. It is valid until the folder's modification time changes.
type folder struct {
	info           fs.FileInfo
	folders, files []string
}

// unchanged reports whether was and now describe the same file, with the same time and size. Was may be nil.
func unchanged(was, now fs.FileInfo) bool {
	return was != nil && os.SameFile(was, now) && was.ModTime().Equal(now.ModTime()) && was.Size() == now.Size()
}

// stableInfo returns info, or nil if the file changed so recently that another change might get the
// same modification time.
func stableInfo(info fs.FileInfo) fs.FileInfo {
	const tick = 2 * time.Second
	if time.Since(info.ModTime()) <= tick {
		return nil
	}
	return info
}

// findFiles returns the paths in the workspace that have a secret file's name. It reads only the folders that have changed.
func (v *Vault) findFiles() (files []string) {
	known := make(map[string]*folder, len(v.folders))
	for level := append([]string{v.root}, v.layers...); len(level) > 0 && len(known) < maxFolders; {
		level = level[:min(len(level), maxFolders-len(known))]
		folders := make([]*folder, len(level))
		parallel.Each(len(level), func(i int) { folders[i] = v.currentFolder(level[i]) })
		var below []string
		for i, f := range folders {
			if f != nil {
				known[level[i]] = f
				below = append(below, f.folders...)
				files = append(files, f.files...)
			}
		}
		level = below
	}
	v.folders = known
	return files
}

// currentFolder returns what a folder holds now, or nil if it is gone.
func (v *Vault) currentFolder(dir string) *folder {
	info, err := os.Lstat(dir)
	if err != nil {
		return nil
	}
	if f := v.folders[dir]; f != nil && unchanged(f.info, info) {
		return f
	}
	return v.readFolder(dir, info)
}

func (v *Vault) readFolder(dir string, info fs.FileInfo) *folder {
	f := &folder{info: stableInfo(info)}
	entries, _ := os.ReadDir(dir) // an agent cannot list an unreadable folder either
	if dir != v.root && (dir == v.config.DataDir || index.IsGenerated(dir, entries)) {
		return f
	}
	for _, entry := range entries {
		path := dir + string(filepath.Separator) + entry.Name()
		if entry.IsDir() {
			f.folders = append(f.folders, path)
		} else if v.HasSecretName(path) {
			f.files = append(f.files, path)
		}
	}
	return f
}
