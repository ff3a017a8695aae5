package gitread

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// The reads in this file open no tree and no file's content, so they work in a
// partial clone with any git.

// Head returns the full name of the branch that HEAD points to, which may have
// no commit yet, or else the id of the commit at which it is detached.
func (r *Repo) Head(ctx context.Context) (string, error) {
	out, err := r.output(ctx, call{args: []string{"symbolic-ref", "--quiet", "HEAD"}})
	if exitedWithOne(err) {
		out, err = r.output(ctx, call{args: []string{"rev-parse", "--verify", "HEAD"}})
	}
	return strings.TrimSpace(out), err
}

// LocalRefs returns the ids of the local branches and of refs/stash, by full name. In a
// reftable repository it also returns CHERRY_PICK_HEAD and REVERT_HEAD, which are refs there
// and not files.
func (r *Repo) LocalRefs(ctx context.Context) (map[string]string, error) {
	args := []string{"for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/stash"}
	if r.usesReftable() {
		args = append(args, "--include-root-refs", "CHERRY_PICK_HEAD", "REVERT_HEAD")
	}
	out, err := r.output(ctx, call{args: args})
	refs := map[string]string{}
	for line := range strings.Lines(out) {
		id, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		refs[name] = id
	}
	return refs, err
}

func (r *Repo) usesReftable() bool {
	_, err := os.Lstat(filepath.Join(r.commonDir, "reftable"))
	return err == nil
}

// IndexListing returns the whole index as `git ls-files --stage -t -z` prints it, with paths from the top.
func (r *Repo) IndexListing(ctx context.Context) (string, error) {
	return r.output(ctx, call{args: []string{"ls-files", "--stage", "-t", "-z"}, atTop: true})
}

// HasObjects reports whether the repository holds all of the objects with the given full ids.
func (r *Repo) HasObjects(ctx context.Context, ids []string) bool {
	out, err := r.output(ctx, call{
		args:  []string{"cat-file", "--batch-check=%(objecttype)"},
		stdin: strings.NewReader(strings.Join(append(ids[:len(ids):len(ids)], ""), "\n")),
	})
	return err == nil && !strings.Contains(out, "missing")
}

// Prefix is the root's path below the top: empty, or ending in a slash.
func (r *Repo) Prefix() string { return r.prefix }
