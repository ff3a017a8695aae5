package sandbox

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kazma/core/changeset"
	"kazma/core/internal/gitdiff"
	"kazma/core/workspace"
	"kazma/gitread"
)

// GitWork is a branch or an entry of the stash that exists only in a sandbox, and that the sandbox's files do not show.
type GitWork struct {
	// Name is for a person, such as "the branch fix".
	Name string
	// Changes have paths relative to the workspace's root, or the user's absolute paths if they lie outside it.
	Changes changeset.Set
	// TooLarge names the files that are left out of Changes for their size.
	TooLarge []string
}

// ownRef is where a GitWork lies in a repository of the copy.
type ownRef struct {
	name string
	// folder is that of the repository, from the top of the copy.
	folder string
	repo   *gitread.Repo
	// ranges are what gitdiff compares to find its changes.
	ranges []string
}

// GitWork returns what would be lost with the copy's repositories.
func (c *Copy) GitWork(ctx context.Context) (list []GitWork, err error) {
	l, err := c.Layout()
	if err != nil {
		return nil, err
	}
	for _, ref := range c.ownRefs(ctx, l) {
		work, err := c.readGitWork(ctx, l, ref)
		if err != nil {
			return list, fmt.Errorf("read %s: %w", ref.name, err)
		}
		if len(work.Changes)+len(work.TooLarge) > 0 {
			list = append(list, work)
		}
	}
	return list, ctx.Err()
}

func (c *Copy) ownRefs(ctx context.Context, l Layout) (refs []ownRef) {
	for _, folder := range slices.Sorted(maps.Keys(l.Repositories)) {
		repo := c.repositoryAt(filepath.Join(l.Folder, folder))
		original := c.repositoryAt(filepath.Join(l.Original, folder))
		if repo == nil || original == nil || !c.OwnsRepository(repo) {
			continue
		}
		for _, ref := range refsMissingFrom(ctx, original, repo) {
			ref.folder = folder
			ref.repo = repo
			if folder != "." {
				ref.name += " of " + l.relative(folder)
			}
			refs = append(refs, ref)
		}
	}
	return refs
}

// refsMissingFrom returns the branches and stash entries of a copy whose commits are not in the
// original, on a remote or in the copy's HEAD. A repository that git cannot read has none.
func refsMissingFrom(ctx context.Context, original, copied *gitread.Repo) (refs []ownRef) {
	tips, _ := copied.LocalRefs(ctx)
	if _, hasStash := tips["refs/stash"]; hasStash {
		stashes, _ := copied.Stashes(ctx)
		for _, stash := range stashes {
			if !original.HasObjects(ctx, []string{stash.ID}) {
				ranges := slices.DeleteFunc([]string{stash.ID, stash.Untracked}, func(id string) bool { return id == "" })
				refs = append(refs, ownRef{name: fmt.Sprintf("the stash entry %q", stash.Message), ranges: ranges})
			}
		}
	}
	originalTips, _ := original.LocalRefs(ctx)
	seen := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(tips)) {
		id := tips[name]
		branch, isBranch := strings.CutPrefix(name, "refs/heads/")
		if !isBranch || id == originalTips[name] || seen[id] {
			continue
		}
		seen[id] = true
		if original.HasObjects(ctx, []string{id}) || !copied.HasObjects(ctx, []string{id}) {
			continue // the commit is the user's, who may have deleted it since
		}
		inHead, _ := copied.IsAncestor(ctx, id, "HEAD") // HEAD may have no commit
		remotes, _ := copied.RemoteBranchesWith(ctx, id)
		if !inHead && len(remotes) == 0 {
			refs = append(refs, ownRef{name: "the branch " + branch, ranges: []string{rangeOfBranch(ctx, copied, id)}})
		}
	}
	return refs
}

// rangeOfBranch returns the range from where a branch left HEAD to its tip. If they share no commit, it starts at HEAD.
func rangeOfBranch(ctx context.Context, repo *gitread.Repo, tip string) string {
	for _, spec := range []string{"HEAD..." + tip, "HEAD.." + tip} {
		if gitdiff.CheckRange(ctx, repo, spec) == nil {
			return spec
		}
	}
	return tip // HEAD has no commit
}

func (c *Copy) readGitWork(ctx context.Context, l Layout, ref ownRef) (GitWork, error) {
	most := c.options.Config.Limits.FileBytes
	git := gitdiff.Comparer{
		Reader: gitdiff.Reader{Repo: ref.repo, Guard: &workspace.Guard{MaxBytes: most}},
		Budget: changeset.NewBudget(filesInMemory * most),
	}
	work := GitWork{Name: ref.name}
	for _, spec := range ref.ranges {
		comparison, _, err := git.Range(ctx, spec)
		if err != nil {
			return work, err
		}
		for _, change := range comparison.Changes {
			if !isPlainPath(change.Path) || !isPlainPath(change.Source()) {
				continue // git would refuse to check it out
			}
			change.Path = l.userPath(path.Join(ref.folder, change.Path))
			if change.From != "" {
				change.From = l.userPath(path.Join(ref.folder, change.From))
			}
			switch {
			case change.Before.IsBlob() || change.After.IsBlob():
				work.TooLarge = append(work.TooLarge, change.Path)
			case !change.Before.IsSubmodule() && !change.After.IsSubmodule():
				work.Changes = append(work.Changes, change)
			}
		}
	}
	return work, nil
}

// isPlainPath reports whether a path from a commit stays in its work tree, and out of .git.
func isPlainPath(name string) bool {
	return filepath.IsLocal(name) && !slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git")
}
