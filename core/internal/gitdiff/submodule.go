package gitdiff

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"kazma/core/changeset"
	"kazma/gitread"
)

// A submodule's state is the line that git shows for it: this prefix, its commit, and this suffix if it has uncommitted changes.
const submodulePrefix, dirtySuffix = "Subproject commit ", "-dirty"

// mostNamed is how many commits or files of a submodule its notes name.
const mostNamed = 5

func submoduleCommit(state *changeset.File) string {
	return strings.TrimSuffix(strings.TrimSpace(strings.TrimPrefix(string(state.Data), submodulePrefix)), dirtySuffix)
}

func markedDirty(state *changeset.File) *changeset.File {
	return &changeset.File{Mode: state.Mode, Data: []byte(submodulePrefix + submoduleCommit(state) + dirtySuffix + "\n")}
}

func (r Reader) submoduleHead(ctx context.Context, name string) string {
	nested, err := r.Repo.Nested(name)
	if err != nil {
		return ""
	}
	return nested.HeadID(ctx)
}

// dirtySubmodules returns the index's entries for the submodules that have uncommitted changes.
func (r Reader) dirtySubmodules(ctx context.Context) ([]gitread.IndexEntry, error) {
	if _, err := os.Lstat(filepath.Join(r.Repo.Top(), ".gitmodules")); err != nil {
		return nil, nil
	}
	status, err := r.Repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, entry := range status.Entries {
		if entry.Dirty && !entry.Conflicted {
			paths = append(paths, entry.Path)
		}
	}
	return r.Repo.IndexEntriesOf(ctx, paths...)
}

// SubmoduleNotes says what lies behind a submodule's change: the commits that it gains and
// loses, and its uncommitted files. It leaves out what cannot be read, and is empty for any other change.
func SubmoduleNotes(ctx context.Context, repo *gitread.Repo, change changeset.Change) (notes []string) {
	if !change.After.IsSubmodule() {
		return nil
	}
	nested, err := repo.Nested(change.Path)
	if err != nil {
		return nil
	}
	if change.Before.IsSubmodule() {
		from, to := submoduleCommit(change.Before), submoduleCommit(change.After)
		if from != to {
			notes = append(commitNotes(ctx, nested, "gains", from, to), commitNotes(ctx, nested, "loses", to, from)...)
		}
	}
	if !strings.HasSuffix(string(change.After.Data), dirtySuffix+"\n") {
		return notes
	}
	status, err := nested.Status(ctx)
	if err != nil || len(status.Entries) == 0 {
		return notes
	}
	var names []string
	for _, entry := range status.Entries[:min(len(status.Entries), mostNamed)] {
		names = append(names, change.Path+"/"+entry.Path)
	}
	if rest := len(status.Entries) - len(names); rest > 0 {
		names = append(names, fmt.Sprintf("and %d more", rest))
	}
	return append(notes, "uncommitted in the submodule: "+strings.Join(names, ", "), "commit those there first; staging takes only the submodule's commit")
}

func commitNotes(ctx context.Context, nested *gitread.Repo, verb, from, to string) (notes []string) {
	commits, _ := nested.Log(ctx, gitread.LogOptions{Revs: []string{from + ".." + to}, Limit: mostNamed + 1}) // a commit may not have been fetched
	for i, commit := range commits {
		if i == mostNamed {
			return append(notes, verb+" earlier commits too")
		}
		notes = append(notes, fmt.Sprintf("%s %.7s %s", verb, commit.ID, commit.Subject))
	}
	return notes
}
