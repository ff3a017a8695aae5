package gitread

import (
	"context"
	"strings"
	"time"
)

// Stash is one entry of the stash. Its place in the list is the N of stash@{N}.
type Stash struct {
	// ID is its commit, and Base the commit on which it was made.
	ID, Base string
	// Untracked is the commit that holds its untracked files, or "".
	Untracked string
	Message   string
	Time      time.Time
}

// Stashes lists the stash, newest first.
func (r *Repo) Stashes(ctx context.Context) ([]Stash, error) {
	// This opens no tree, so it needs no guard, and works in a partial clone with any git.
	out, err := r.output(ctx, call{args: []string{"rev-list", "--walk-reflogs", "--ignore-missing", "--format=%P%n%ct%n%s", "refs/stash", "--"}})
	var stashes []Stash
	for f := strings.Split(out, "\n"); len(f) >= 4; f = f[4:] {
		stash := Stash{ID: strings.TrimPrefix(f[0], "commit "), Time: unixTime(f[2]), Message: f[3]}
		parents := strings.Fields(f[1])
		if len(parents) > 0 {
			stash.Base = parents[0]
		}
		if len(parents) > 2 {
			stash.Untracked = parents[2]
		}
		stashes = append(stashes, stash)
	}
	return stashes, err
}
