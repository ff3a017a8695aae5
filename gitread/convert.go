package gitread

import (
	"context"
	"slices"
)

// Filtered reports whether git stores a file through a filter, such as Git LFS
// or git-crypt, or in another encoding. Its blob then cannot stand in for it.
func (r *Repo) Filtered(ctx context.Context, path string) (bool, error) {
	if !wellFormed(path) {
		return false, refuseOutside(path)
	}
	g, err := r.guard(ctx, workTree)
	if err != nil {
		return false, err
	}
	defer g.release()
	out, err := r.output(ctx, g.call("check-attr", "-z", "--all", "--", path))
	for fields := records(out); len(fields) >= 3; fields = fields[3:] {
		attribute, value := fields[1], fields[2]
		if attribute == "filter" && slices.Contains(g.config.filters(), value) || attribute == "working-tree-encoding" && value != "unset" {
			return true, nil
		}
	}
	return false, err
}

// CheckedOut returns the staged version of a file with the line endings that a
// checkout would give it. No filter runs.
func (r *Repo) CheckedOut(ctx context.Context, path string) ([]byte, error) {
	if !wellFormed(path) {
		return nil, refuseOutside(path)
	}
	out, err := r.read(ctx, workTree, "cat-file", "--filters", ":0:"+r.prefix+path)
	return []byte(out), err
}
