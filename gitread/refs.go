package gitread

import (
	"context"
	"regexp"
	"strings"
)

// Branch is a local or a remote-tracking branch.
type Branch struct {
	Name, ID, Upstream string
	Current, Remote    bool
	// OtherWorktree is the folder of another worktree in which the branch is checked out, or "".
	OtherWorktree string
}

// Branches lists local branches, then remote ones, each by name.
func (r *Repo) Branches(ctx context.Context) ([]Branch, error) {
	out, err := r.read(ctx, history, "for-each-ref", "--sort=refname",
		"--format=%(refname)%00%(objectname)%00%(upstream:short)%00%(HEAD)%00%(symref)%00%(worktreepath)", "refs/heads", "refs/remotes")
	if err != nil {
		return nil, err
	}
	var branches []Branch
	for line := range strings.SplitSeq(out, "\n") {
		f := strings.Split(line, "\x00")
		if len(f) != 6 || f[4] != "" {
			continue
		}
		b := Branch{ID: f[1], Upstream: f[2], Current: f[3] == "*"}
		if !b.Current {
			b.OtherWorktree = f[5]
		}
		b.Name, b.Remote = strings.CutPrefix(f[0], "refs/remotes/")
		if !b.Remote {
			b.Name = strings.TrimPrefix(f[0], "refs/heads/")
		}
		branches = append(branches, b)
	}
	return branches, nil
}

// Remote is a configured remote. Credentials in its URLs are masked.
type Remote struct {
	// URL and PushURL are where git would really go, after any rewriting
	// rules. Several push URLs are joined with ", ".
	Name, URL, PushURL string
}

// Remotes lists the remotes by name.
func (r *Repo) Remotes(ctx context.Context) ([]Remote, error) {
	out, err := r.read(ctx, history, "remote", "--verbose")
	if err != nil {
		return nil, err
	}
	var remotes []Remote
	for line := range strings.Lines(maskCredentials(out)) {
		name, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		if len(remotes) == 0 || remotes[len(remotes)-1].Name != name {
			remotes = append(remotes, Remote{Name: name})
		}
		remote := &remotes[len(remotes)-1]
		if url, ok := strings.CutSuffix(rest, " (push)"); ok {
			remote.PushURL = strings.TrimPrefix(remote.PushURL+", "+url, ", ")
		} else if end := strings.LastIndex(rest, " (fetch)"); end >= 0 {
			remote.URL = rest[:end]
		}
	}
	return remotes, nil
}

// maskCredentials hides a password in any URL, and the user of an HTTP one, which is often a token.
func maskCredentials(text string) string {
	return regexp.MustCompile(`(?i)(https?://)[^/\s]+@|(://)[^/\s:]*:[^/\s]*@`).ReplaceAllString(text, "$1$2***@")
}
