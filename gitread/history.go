package gitread

import (
	"context"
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
