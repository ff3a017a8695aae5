package secret

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"kazma/gitread"
	"kazma/index"
)

// maxFolders bounds the search for secret files, which goes from the top down.
// One that lies deeper is still refused by its name, but its values are not known.
const maxFolders = 20_000

// folder is what was found in a folder, which holds until its time of last change moves.
type folder struct {
	info           fs.FileInfo
	folders, files []string
}

// unchanged reports whether two looks found the same file, with the same time and size. Was may be nil.
func unchanged(was, now fs.FileInfo) bool {
	return was != nil && os.SameFile(was, now) && was.ModTime().Equal(now.ModTime()) && was.Size() == now.Size()
}

// stableInfo returns info, or nil if the file could change again within the same tick of its clock.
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
	for queue := []string{v.root}; len(queue) > 0 && len(known) < maxFolders; queue = queue[1:] {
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
	entries, _ := os.ReadDir(dir) // what cannot be read cannot leak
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

// trackedFiles is what one repository has said of its files, which holds until its index changes.
type trackedFiles struct {
	index     fs.FileInfo
	isTracked map[string]bool
}

// untracked returns those of the files that git does not track. In doubt, it does not.
func (v *Vault) untracked(ctx context.Context, files []string) []string {
	repos := map[string]*gitread.Repo{}
	members := map[string][]string{}
	for _, file := range files {
		repo, err := gitread.Open(gitread.Options{Root: filepath.Dir(file), Env: v.config.Env, Log: v.config.Log})
		if err == nil {
			repos[repo.Top()] = repo
			members[repo.Top()] = append(members[repo.Top()], file)
		}
	}
	tracked := map[string]bool{}
	for top, repo := range repos {
		t := v.lookUpTracked(ctx, repo, members[top])
		for _, file := range members[top] {
			tracked[file] = t.isTracked[file]
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return tracked[file] })
}

func (v *Vault) lookUpTracked(ctx context.Context, repo *gitread.Repo, files []string) *trackedFiles {
	info, err := os.Stat(filepath.Join(repo.GitDir(), "index"))
	if err != nil {
		return &trackedFiles{}
	}
	t := v.tracked[repo.Top()]
	// Git replaces its index whole, so the same file is the same index.
	if t == nil || !unchanged(t.index, info) {
		t = &trackedFiles{index: info, isTracked: map[string]bool{}}
		v.tracked[repo.Top()] = t
	}
	unknown := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		_, known := t.isTracked[file]
		return known
	})
	if len(unknown) == 0 {
		return t
	}
	tracked, err := repo.Tracked(ctx, unknown)
	for _, file := range unknown {
		if err == nil {
			t.isTracked[file] = tracked[file]
		}
	}
	return t
}
