package gitread

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// LogOptions chooses commits.
type LogOptions struct {
	// Revs are revisions or ranges; none means HEAD. --not, --all, --branches, --tags and --remotes may be among them.
	Revs []string
	// Path, if set, keeps the commits that change this file or folder.
	Path string
	// Limit is the most to return, or 0 for all.
	Limit, Skip int
}

// Commit is one commit. Time is when it was authored.
type Commit struct {
	ID, Subject, Body, Author string
	Time                      time.Time
	Parents                   []string
}

// Log lists the commits that change the workspace, newest first. It is empty before the first commit.
func (r *Repo) Log(ctx context.Context, o LogOptions) ([]Commit, error) {
	args := []string{"log", "-z", "--format=%H%x00%P%x00%aN%x00%at%x00%s%x00%b", "--encoding=UTF-8", "--no-patch", "--no-notes",
		"--no-color", "--no-ext-diff", "--no-textconv", "--skip=" + strconv.Itoa(o.Skip)}
	if o.Limit > 0 {
		args = append(args, "--max-count="+strconv.Itoa(o.Limit))
	}
	for _, rev := range o.Revs {
		if name, _, _ := strings.Cut(rev, "="); slices.Contains([]string{"--not", "--all", "--branches", "--tags", "--remotes"}, name) {
			continue
		}
		if err := checkCommitName(rev); err != nil {
			return nil, err
		}
	}
	args = append(args, o.Revs...)
	if len(o.Revs) == 0 {
		args = append(args, "--ignore-missing", "HEAD")
	}
	scope := r.scope()
	if o.Path != "" {
		path, err := r.checkPath(r.root, o.Path)
		if err != nil {
			return nil, err
		}
		scope = []string{"--", ":(literal)" + path}
	}
	out, err := r.read(ctx, history, append(args, scope...)...)
	if err != nil {
		return nil, err
	}
	var commits []Commit
	for f := records(out); len(f) >= 6; f = f[6:] {
		commits = append(commits, Commit{
			ID: f[0], Parents: strings.Fields(f[1]), Author: f[2], Time: unixTime(f[3]),
			Subject: f[4], Body: strings.TrimRight(f[5], "\n"),
		})
	}
	return commits, nil
}

func unixTime(text string) time.Time {
	seconds, _ := strconv.ParseInt(text, 10, 64)
	return time.Unix(seconds, 0)
}

// CommitFiles lists what a commit changed against its first parent, or all of a
// root commit. The kind of change is in each entry's Staged.
func (r *Repo) CommitFiles(ctx context.Context, id string) ([]Entry, error) {
	if err := checkCommitName(id); err != nil {
		return nil, err
	}
	g, err := r.guard(ctx, history)
	if err != nil {
		return nil, err
	}
	out, err := r.output(ctx, g.call("rev-list", "--parents", "--max-count=1", id+"^{commit}", "--"))
	if err != nil {
		return nil, err
	}
	pair := strings.Fields(out)
	pair = pair[:min(len(pair), 2)]
	slices.Reverse(pair)
	args := []string{"diff-tree", "-r", "-z", "--raw", "--root", "--no-commit-id", "--find-renames", "--no-ext-diff", "--no-textconv"}
	out, err = r.output(ctx, g.call(slices.Concat(args, pair, r.scope())...))
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for f := records(out); len(f) >= 2; f = f[2:] {
		head := strings.Fields(f[0]) // :MODE MODE ID ID LETTER
		if len(head) != 5 {
			return nil, fmt.Errorf("git diff-tree printed %q, which is not a change", f[0])
		}
		e := Entry{Staged: head[4][0], Submodule: head[0] == ":160000" || head[1] == "160000"}
		if e.Staged == 'R' && len(f) > 2 {
			e.From = strings.TrimPrefix(f[1], r.prefix)
			f = f[1:]
		}
		var ok bool
		e.Path, ok = r.relativeToRoot(f[1])
		if ok {
			entries = append(entries, e)
		}
	}
	return entries, nil
}
