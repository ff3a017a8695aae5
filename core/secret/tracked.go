package secret

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"kazma/gitread"
)

// trackedFiles caches which files a repository tracks. It is valid until the repository's index changes.
type trackedFiles struct {
	index     fs.FileInfo
	isTracked map[string]bool
}

// untracked returns those of the files that git does not track. If git fails, a file counts as untracked.
func (v *Vault) untracked(ctx context.Context, files []string) []string {
	repos := map[string]*gitread.Repo{}
	members := map[string][]string{}
	for _, file := range files {
		file = v.inOriginal(file)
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
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return tracked[v.inOriginal(file)] })
}

// inOriginal returns the path that a file of a copy has in the original. Any other path stays as it is.
func (v *Vault) inOriginal(file string) string {
	rel, err := filepath.Rel(v.root, file)
	if v.original == "" || err != nil || !filepath.IsLocal(rel) {
		return file
	}
	return filepath.Join(v.original, rel)
}

func (v *Vault) lookUpTracked(ctx context.Context, repo *gitread.Repo, files []string) *trackedFiles {
	info, err := os.Stat(filepath.Join(repo.GitDir(), "index"))
	if err != nil {
		return &trackedFiles{}
	}
	t := v.tracked[repo.Top()]
	// Git replaces the index file on every change, so an unchanged file means an unchanged index.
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
