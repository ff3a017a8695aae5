package gitread

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// StoredCommit is a commit as git stores it, with what is needed to make another like it.
type StoredCommit struct {
	ID      string
	Parents []string
	// Author and Date are in the forms that `git commit --author` and `--date` take.
	Author, Date string
	// Message has no final line break.
	Message string
}

// Subject returns the first line of the message.
func (c StoredCommit) Subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return subject
}

// CommitAt returns the commit that a revision names.
func (r *Repo) CommitAt(ctx context.Context, rev string) (StoredCommit, error) {
	if err := checkCommitName(rev); err != nil {
		return StoredCommit{}, err
	}
	out, err := r.read(ctx, history, "log", "--no-walk", "--ignore-missing", "-z", "--format=%H%x00%P%x00%an <%ae>%x00@%ad%x00%B", "--date=raw",
		"--encoding=UTF-8", "--no-patch", "--no-notes", "--no-color", rev+"^{commit}", "--")
	if err != nil {
		return StoredCommit{}, err
	}
	f := records(out)
	if len(f) != 5 {
		return StoredCommit{}, fmt.Errorf("git has no commit named %s; the log lists the commits", rev)
	}
	return StoredCommit{ID: f[0], Parents: strings.Fields(f[1]), Author: f[2], Date: f[3], Message: strings.TrimRight(f[4], "\n")}, nil
}

// CommitSet describes the commits that can be reached from Tip, apart from those that it excludes.
type CommitSet struct {
	Tip string
	// Without are revisions whose ancestors are left out.
	Without []string
	// OnlyLocal leaves out what a remote-tracking branch has, and OnlyUnnamed also what a branch or a tag has.
	OnlyLocal, OnlyUnnamed bool
	// OnlyFixups keeps just the commits that `git rebase --autosquash` would fold into others.
	OnlyFixups bool
}

// Summaries returns a line for each commit of a set, newest first, with its short id and its subject. Limit 0 is all.
func (r *Repo) Summaries(ctx context.Context, set CommitSet, limit int) ([]string, error) {
	for _, rev := range append(slices.Clip(set.Without), set.Tip) {
		if err := checkCommitName(rev); err != nil {
			return nil, err
		}
	}
	args := []string{"log", "-z", "--format=%h %s", "--encoding=UTF-8", "--no-patch", "--no-notes", "--no-color"}
	if limit > 0 {
		args = append(args, "--max-count="+strconv.Itoa(limit))
	}
	if set.OnlyFixups {
		args = append(args, "--extended-regexp", "--grep=^(fixup|squash|amend)! ")
	}
	args = slices.Concat(args, []string{set.Tip, "--not"}, set.Without)
	if set.OnlyLocal || set.OnlyUnnamed {
		args = append(args, "--remotes")
	}
	if set.OnlyUnnamed {
		args = append(args, "--branches", "--tags")
	}
	out, err := r.read(ctx, history, append(args, "--")...)
	return records(out), err
}

// IsAncestor reports whether a commit can be reached from another, or is that one.
func (r *Repo) IsAncestor(ctx context.Context, ancestor, of string) (bool, error) {
	for _, rev := range []string{ancestor, of} {
		if err := checkCommitName(rev); err != nil {
			return false, err
		}
	}
	_, err := r.read(ctx, history, "merge-base", "--is-ancestor", ancestor, of)
	if exitedWithOne(err) {
		return false, nil
	}
	return err == nil, err
}

// RemoteBranchesWith returns the remote-tracking branches that contain a commit.
func (r *Repo) RemoteBranchesWith(ctx context.Context, rev string) ([]string, error) {
	if err := checkCommitName(rev); err != nil {
		return nil, err
	}
	out, err := r.read(ctx, history, "for-each-ref", "--contains="+rev, "--format=%(if)%(symref)%(then)%(else)%(refname:lstrip=2)%(end)", "refs/remotes")
	return strings.Fields(out), err
}

// PathsChanged returns the paths of the workspace that differ between two commits.
func (r *Repo) PathsChanged(ctx context.Context, from, to string) ([]string, error) {
	for _, rev := range []string{from, to} {
		if err := checkCommitName(rev); err != nil {
			return nil, err
		}
	}
	out, err := r.read(ctx, history, append([]string{"diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to}, r.scope()...)...)
	var paths []string
	for _, path := range records(out) {
		if relative, ok := r.relativeToRoot(path); ok {
			paths = append(paths, relative)
		}
	}
	return paths, err
}
