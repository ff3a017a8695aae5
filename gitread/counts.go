package gitread

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Count is the size of one file's change, in lines.
type Count struct {
	Added, Deleted int
	// Binary says that there are no lines to count. That is also so for an unstaged change to a file with a filter.
	Binary bool
}

// countLines sizes the changes of a status. Git is given the paths, so that it need not look at every file again.
func (c *Comparer) countLines(ctx context.Context, s *Status, conversions map[string]Conversion) {
	var staged, unstaged []string
	for _, e := range s.Entries {
		if e.Staged != 0 {
			staged = append(staged, e.Path)
		}
		if e.Staged != 0 && e.From != "" && wellFormed(e.From) {
			staged = append(staged, e.From)
		}
		if e.Unstaged != 0 && conversions[e.Path].Filter == "" {
			unstaged = append(unstaged, e.Path)
		}
	}
	var group sync.WaitGroup
	group.Go(func() { s.StagedCounts = c.numstat(ctx, staged, "diff", "--cached") })
	s.UnstagedCounts = c.numstat(ctx, unstaged, "diff-files") // unlike diff, it never rewrites the index
	group.Wait()
	for _, e := range s.Entries {
		if e.Unstaged != 0 && conversions[e.Path].Filter != "" {
			s.UnstagedCounts[e.Path] = Count{Binary: true}
		}
	}
}

// numstat counts the changed lines of some paths. A renamed file is under its new path.
func (c *Comparer) numstat(ctx context.Context, paths []string, verb ...string) map[string]Count {
	counts := map[string]Count{}
	if len(paths) == 0 {
		return counts
	}
	scope := c.repo.scope()
	if few := fewOperands(paths); few != nil {
		scope = append([]string{"--"}, few...)
	}
	settings := []string{"--literal-pathspecs", "-c", "diff.relative=false"}
	options := []string{"--numstat", "-z", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"}
	out, err := c.repo.output(ctx, c.guard.call(slices.Concat(settings, verb, options, scope)...))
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
