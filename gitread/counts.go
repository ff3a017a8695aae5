package gitread

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Count is the size of one file's change, in lines.
type Count struct {
	Added, Deleted int
	// Binary says that there are no lines to count. That is also so for an unstaged change to a file with a filter.
	Binary bool
}

// stagedPaths lists the paths of the staged changes, with both paths of a rename.
func stagedPaths(entries []Entry) (paths []string) {
	for _, e := range entries {
		if e.Staged != 0 {
			paths = append(paths, e.Path)
		}
		if e.Staged != 0 && wellFormed(e.From) {
			paths = append(paths, e.From)
		}
	}
	return paths
}

// countUnstaged sizes the unstaged changes. It leaves the files that have a filter unread, since they may be huge.
func (c *Comparer) countUnstaged(ctx context.Context, entries []Entry, conversions map[string]Conversion) map[string]Count {
	var plain, filtered []string
	for _, e := range entries {
		switch {
		case e.Unstaged == 0:
		case conversions[e.Path].Filter == "":
			plain = append(plain, e.Path)
		default:
			filtered = append(filtered, e.Path)
		}
	}
	counts := c.numstat(ctx, plain, "diff-files") // unlike diff, it never rewrites the index
	for _, path := range filtered {
		counts[path] = Count{Binary: true}
	}
	return counts
}

// numstat counts the changed lines of some paths. Git is given the paths, so that it need not
// look at every file again. A renamed file is under its new path.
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
