package gitread

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Count is the size of one file's change, in lines.
type Count struct {
	Added, Deleted int
	Binary         bool
}

// countLines sizes the changes of a status.
func (c *Comparer) countLines(ctx context.Context, s *Status) {
	var staged, unstaged []string
	for _, e := range s.Entries {
		if e.Staged != 0 {
			staged = append(staged, e.Path)
		}
		if e.Staged != 0 && wellFormed(e.From) {
			staged = append(staged, e.From)
		}
		if e.Unstaged != 0 {
			unstaged = append(unstaged, e.Path)
		}
	}
	// Files with a filter may be huge, and their raw difference means little. If a filter's
	// name is one that a pathspec cannot hold, git fails and no unstaged change is counted.
	var filtered []string
	for _, name := range c.guard.config.filters() {
		filtered = append(filtered, ":(top,exclude,attr:filter="+name+")")
	}
	var group sync.WaitGroup
	group.Go(func() { s.StagedCounts = c.countStaged(ctx, staged, s.Head) })
	s.UnstagedCounts = c.numstat(ctx, unstaged, filtered, "diff-files") // unlike diff, it never rewrites the index
	group.Wait()
}

// stagedCounts are the sizes of the staged changes, with the commit and the hash of the index that were compared.
type stagedCounts struct {
	head   string
	index  uint64
	counts map[string]Count
}

// countStaged sizes the staged changes. Most refreshes follow a saved file, which leaves those as they were, so the last result is kept.
func (c *Comparer) countStaged(ctx context.Context, paths []string, head string) map[string]Count {
	r := c.repo
	r.mu.Lock()
	known, index := r.staged, r.links.sum
	r.mu.Unlock()
	if len(known.counts) > 0 && known.head == head && known.index == index {
		return maps.Clone(known.counts)
	}
	counts := c.numstat(ctx, paths, nil, "diff", "--cached")
	r.mu.Lock()
	r.staged = stagedCounts{head: head, index: index, counts: maps.Clone(counts)}
	r.mu.Unlock()
	return counts
}

// numstat counts the changed lines of some paths. Git is given the paths, so that it need not
// look at every file again. A renamed file is under its new path.
func (c *Comparer) numstat(ctx context.Context, paths, exclusions []string, verb ...string) map[string]Count {
	counts := map[string]Count{}
	if len(paths) == 0 {
		return counts
	}
	pathspecs := []string{"--", "."}
	if few := fewOperands(paths); few != nil {
		pathspecs = pathspecs[:1]
		for _, path := range few {
			pathspecs = append(pathspecs, ":(literal)"+path)
		}
	}
	settings := []string{"-c", "diff.relative=false"}
	options := []string{"--numstat", "-z", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"}
	out, err := c.repo.output(ctx, c.guard.call(slices.Concat(settings, verb, options, pathspecs, exclusions)...))
	if err != nil {
		return counts
	}
	for lines := records(out); len(lines) > 0; lines = lines[1:] {
		added, rest, _ := strings.Cut(lines[0], "\t")
		deleted, path, _ := strings.Cut(rest, "\t")
		if path == "" && len(lines) > 2 {
			path = lines[2]
			lines = lines[2:]
		}
		count := Count{Binary: added == "-"}
		count.Added, _ = strconv.Atoi(added)
		count.Deleted, _ = strconv.Atoi(deleted)
		if path, ok := c.repo.relativeToRoot(path); ok {
			counts[path] = count
		}
	}
	return counts
}
