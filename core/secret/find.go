package secret

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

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
	for queue := append([]string{v.root}, v.layers...); len(queue) > 0 && len(known) < maxFolders; queue = queue[1:] {
		dir := queue[0]
		info, err := os.Lstat(dir)
		if err != nil {
			continue
		}
		f := v.folders[dir]
		if f == nil || !unchanged(f.info, info) {
			f = v.readFolder(dir, info)
		}
		known[dir] = f
		queue = append(queue, f.folders...)
		files = append(files, f.files...)
	}
	v.folders = known
	return files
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
