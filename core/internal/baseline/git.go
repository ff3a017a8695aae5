package baseline

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"kazma/core/changeset"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/gitstate"
	"kazma/core/internal/writelog"
	"kazma/gitread"
)

// gitEntries returns the paths to record in and around the repository's own
// folder, whether or not they exist. A folder stands for all that it holds.
func (l *lister) gitEntries() []entry {
	if l.repo == nil {
		return nil
	}
	var entries []entry
	add := func(role role, dir string, names ...string) {
		for _, name := range names {
			entries = append(entries, entry{name: l.tree.name(filepath.Join(dir, name)), role: role})
		}
	}
	common, own := l.repo.CommonDir(), l.repo.GitDir()
	// These decide which programs git runs and where it pushes. The folder modules holds the
	// histories of submodules.
	add(required, common, "config", "hooks", "info/exclude", "info/attributes")
	add(required, own, "config.worktree", "info/sparse-checkout", "modules")
	// These mark an operation in progress. If an undo left them, the next commit would complete that operation.
	add(required, own, "MERGE_HEAD", "MERGE_MODE", "MERGE_MSG", "MERGE_AUTOSTASH", "SQUASH_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD",
		"REBASE_HEAD", "rebase-merge", "rebase-apply", "sequencer")

	add(stampOnly, own, "HEAD", "index", "reftable")
	add(stampOnly, common, "packed-refs", "refs/heads", "refs/stash", "logs/refs/stash", "reftable")
	inputs, _ := l.repo.ListingInputs(l.ctx) // without git, nothing is ignored
	for _, input := range inputs {
		name := l.tree.name(input)
		if filepath.IsAbs(name) && !strings.HasPrefix(input, common) {
			entries = append(entries, entry{name: name, role: stampOnly})
		}
	}
	return entries
}

// walkGit adds one of gitEntries, and all below it in the same role.
func (l *lister) walkGit(entries []entry, top entry) []entry {
	info, err := os.Lstat(l.tree.absolute(top.name))
	first := len(entries)
	entries = l.walk(entries, top.name, err == nil && info.IsDir())
	for i := first; i < len(entries); i++ {
		entries[i].role = top.role
	}
	return entries
}

// gitEffect returns what a command did to HEAD, the branches, the stash and the index.
func (b *Baseline) gitEffect(ctx context.Context, log *writelog.Log, changes changeset.Set, later []laterCard) (changeset.Set, error) {
	repo := b.repository()
	if repo == nil || b.git.Pack == "" {
		return nil, nil
	}
	after, err := gitstate.Read(ctx, repo)
	if err != nil {
		return nil, ctx.Err() // the command has broken the repository, which is reported as not covered
	}
	encoded, err := b.git.File(b.tree.dir(), 0, true)
	if err != nil {
		return nil, ErrDamaged
	}
	before := gitstate.Decode(encoded.Data)
	wrote := func(part gitstate.Part, key string) bool { return wroteGit(log, repo, part, key) }
	if log == nil {
		wrote = func(gitstate.Part, string) bool { return true }
		for _, card := range later {
			before.Apply(card.git)
		}
	}
	changed := map[string]bool{}
	for _, name := range changes.Paths() {
		changed[path.Join(repo.Prefix(), name)] = true
	}
	// What a command staged is taken back with the file. If it changed no file, staging was its work.
	takesBack := func(name string) bool { return changed[name] || len(changes) == 0 || b.OwnGit }
	// A stash may be dropped only if the undo brings back all that it holds.
	dropsStash := b.OwnGit && repo.Prefix() == ""
	return gitstate.ChangesToUndo(before, after, wrote, takesBack, dropsStash), nil
}

// wroteGit reports whether a command wrote the file in which git keeps a part of its state.
func wroteGit(log *writelog.Log, repo *gitread.Repo, part gitstate.Part, key string) bool {
	common, own := repo.CommonDir(), repo.GitDir()
	if part == gitstate.PartIndex {
		return log.Wrote(filepath.Join(own, "index"))
	}
	if log.Wrote(filepath.Join(common, "reftable", "tables.list")) || log.Wrote(filepath.Join(own, "reftable", "tables.list")) {
		return true
	}
	switch part {
	case gitstate.PartHead:
		return log.Wrote(filepath.Join(own, "HEAD"))
	case gitstate.PartStash:
		return log.Wrote(filepath.Join(common, "logs", "refs", "stash"))
	}
	// Git locks a ref under this name, even one that lies in packed-refs.
	return log.Wrote(filepath.Join(common, key+".lock"))
}

// withoutGitHousekeeping drops, for each nested repository that is still there,
// the changes that must not be undone or are not worth it.
func (b *Baseline) withoutGitHousekeeping(changes changeset.Set) changeset.Set {
	// A repository counts as changed if anything but its housekeeping is.
	changed := map[string]bool{}
	for _, c := range changes {
		gitDir, inside := b.survivingGitDir(c.Path)
		if gitDir == "" || !isHousekeeping(inside) {
			for dir := path.Dir(c.Path); !changed[dir]; dir = path.Dir(dir) {
				changed[dir] = true
			}
		}
	}
	var kept changeset.Set
	for _, c := range changes {
		gitDir, inside := b.survivingGitDir(c.Path)
		switch {
		case gitDir == "":
		case strings.HasPrefix(inside, "objects/") && c.Before == nil:
			continue // later commits may depend on a new object, and it does no harm
		case inside == "FETCH_HEAD" || inside == "COMMIT_EDITMSG":
			continue
		case inside == "index" && !changed[gitDir] && !changed[workTreeOf(b.tree.absolute(gitDir), b.tree)]:
			continue // even git status rewrites it
		}
		kept = append(kept, c)
	}
	return kept
}

func isHousekeeping(inside string) bool {
	return inside == "index" || inside == "FETCH_HEAD" || inside == "COMMIT_EDITMSG" || strings.HasPrefix(inside, "objects/")
}

// workTreeOf returns the name of the folder whose files a nested repository's folder describes.
func workTreeOf(gitDir string, tree Tree) string {
	top, module, found := strings.Cut(filepath.ToSlash(gitDir), "/.git/modules/")
	if !found {
		return tree.name(filepath.Dir(gitDir))
	}
	// A submodule is named after its path, unless it has been moved.
	return tree.name(filepath.Join(top, strings.ReplaceAll(module, "/modules/", "/")))
}

// survivingGitDir splits the name of a file in a nested repository's own folder.
// It returns "" unless that repository existed before the command and still does.
func (b *Baseline) survivingGitDir(name string) (gitDir, inside string) {
	if !checkpoint.InGitFolder(name) {
		return "", ""
	}
	for dir := path.Dir(name); checkpoint.InGitFolder(dir); dir = path.Dir(dir) {
		head := b.find(dir + "/HEAD")
		objects := b.find(dir + "/objects")
		if head == nil || objects == nil {
			continue
		}
		if _, err := os.Lstat(b.tree.absolute(head.name)); err != nil {
			break
		}
		return dir, name[len(dir)+1:]
	}
	return "", ""
}
