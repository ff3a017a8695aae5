package gitdiff

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"kazma/core/changeset"
	"kazma/core/workspace"
	"kazma/gitread"
)

// Comparison is the difference between two commits, or between a commit and the work tree.
type Comparison struct {
	// Changes hold contents as git stores them. One that is too large to load is a blob that cannot be opened.
	Changes changeset.Set
	// OnDisk holds the files of the work tree whose bytes git would store differently, as with CRLF.
	OnDisk map[string]*changeset.File
	// Notes name the files that could not be read.
	Notes []string
	// IDLength is the number of digits in the repository's object ids.
	IDLength int
	// Partial says that only the first files were compared. See Comparer.OnlyStart.
	Partial bool
	Cache   Cache
}

// Cache holds the contents that a comparison has read, for the next one to reuse.
type Cache struct {
	// Objects are those from git, by id.
	Objects map[string][]byte
	Files   workspace.Remembered
}

// With OnlyStart, a comparison of more than manyFiles is cut to startFiles, which fill a screen.
const manyFiles, startFiles = 64, 8

// Comparer compares for one review.
type Comparer struct {
	Reader
	// Known is the Cache of an earlier Comparison, if there was one.
	Known Cache
	// Budget is how many bytes may be held in memory.
	Budget *changeset.Budget
	// OnlyStart compares just the first few files if there are many.
	OnlyStart bool

	git  *gitread.Comparer
	disk *workspace.Snapshot
}

// Range compares as git diff does for "A..B" and "A...B". For one commit it compares with the first parent.
// The title says what was compared with what.
func (c Comparer) Range(ctx context.Context, spec string) (comparison Comparison, title string, err error) {
	c.git, err = c.Repo.Comparer(ctx)
	if err != nil {
		return comparison, "", err
	}
	from, to, title, err := c.resolve(ctx, spec)
	if err != nil {
		return comparison, "", err
	}
	listed, err := c.git.Between(ctx, from, to)
	if err != nil {
		return comparison, "", err
	}
	comparison.Partial = c.OnlyStart && len(listed) > manyFiles
	if comparison.Partial {
		listed = listed[:startFiles]
	}
	objects := c.newObjects()
	for _, change := range listed {
		comparison.Changes = append(comparison.Changes, changeset.Change{
			Path: change.Path, From: change.From, Before: objects.file(change.Before), After: objects.file(change.After),
		})
	}
	comparison.IDLength = c.git.IDLength()
	comparison.Cache.Objects, err = objects.load(ctx)
	return comparison, title, err
}

// CheckRange returns why Range would refuse a spec.
func CheckRange(ctx context.Context, repo *gitread.Repo, spec string) error {
	git, err := repo.Comparer(ctx)
	if err == nil {
		_, _, _, err = Comparer{git: git}.resolve(ctx, spec)
	}
	return err
}

// resolve returns the ids of the two commits that a range compares. From is "" for a commit with no parent.
func (c Comparer) resolve(ctx context.Context, spec string) (from, to, title string, err error) {
	left, right, sinceBranching := strings.Cut(spec, "...")
	isRange := sinceBranching
	if !isRange {
		left, right, isRange = strings.Cut(spec, "..")
	}
	if !isRange {
		return c.resolveCommit(ctx, spec)
	}
	left, right = cmp.Or(left, "HEAD"), cmp.Or(right, "HEAD")
	var a, b gitread.Commit
	var group errgroup.Group
	group.Go(func() (err error) {
		b, err = c.git.Commit(ctx, right)
		return err
	})
	a, err = c.git.Commit(ctx, left)
	if errors.Is(err, gitread.ErrNoCommit) && !sinceBranching && c.isBeforeFirstCommit(ctx, left) {
		left, err = "the empty start", nil
	}
	err = cmp.Or(err, group.Wait())
	left, right = shortenID(left), shortenID(right)
	if err != nil || !sinceBranching {
		return a.ID, b.ID, fmt.Sprintf("%s compared with %s", right, left), err
	}
	base, err := c.git.MergeBase(ctx, a, b)
	if err == nil && base == "" {
		err = fmt.Errorf("%s and %s have no common ancestor; compare them directly with %[1]s..%[2]s", left, right)
	}
	return base, b.ID, fmt.Sprintf("%s since it branched from %s", right, left), err
}

// isBeforeFirstCommit reports whether a name is "A^" for a commit with no parent. With it, a range can include that commit.
func (c Comparer) isBeforeFirstCommit(ctx context.Context, name string) bool {
	child, isParent := strings.CutSuffix(name, "^")
	if !isParent {
		return false
	}
	commit, err := c.git.Commit(ctx, child)
	return err == nil && len(commit.Parents) == 0
}

// shortenID abbreviates the full commit id with which a revision starts, if it starts with one.
func shortenID(revision string) string {
	const short, full = 7, 40
	suffix := strings.TrimLeft(revision, "0123456789abcdef")
	if len(revision)-len(suffix) < full {
		return revision
	}
	return revision[:short] + suffix
}

func (c Comparer) resolveCommit(ctx context.Context, name string) (from, to, title string, err error) {
	commit, err := c.git.Commit(ctx, name)
	switch {
	case err != nil:
		return "", "", "", err
	case len(commit.Parents) == 0:
		return "", commit.ID, fmt.Sprintf("First commit %.7s: %s", commit.ID, commit.Subject), nil
	case len(commit.Parents) > 1:
		return commit.Parents[0], commit.ID, fmt.Sprintf("Merge %.7s compared with its first parent: %s", commit.ID, commit.Subject), nil
	}
	return commit.Parents[0], commit.ID, fmt.Sprintf("Commit %.7s compared with its parent: %s", commit.ID, commit.Subject), nil
}

// objects gathers the states whose contents git holds, so that one process reads them all.
type objects struct {
	Comparer
	waiting map[string][]*changeset.File
}

func (c Comparer) newObjects() objects {
	return objects{Comparer: c, waiting: map[string][]*changeset.File{}}
}

// file returns the state of a side. It has no content until load is called.
func (o objects) file(side gitread.Side) *changeset.File {
	file := stateOf(side)
	if file != nil && !file.IsSubmodule() {
		o.waiting[side.ID] = append(o.waiting[side.ID], file)
	}
	return file
}

// stateOf returns the state of a side without its content. A submodule's is the line that git shows for it.
func stateOf(side gitread.Side) *changeset.File {
	switch side.Mode {
	case 0:
		return nil
	case gitread.ModeSubmodule:
		return &changeset.File{Mode: changeset.ModeSubmodule, Data: []byte(submodulePrefix + side.ID + "\n")}
	case gitread.ModeLink:
		return &changeset.File{Mode: fs.ModeSymlink}
	}
	return &changeset.File{Mode: fs.FileMode(side.Mode).Perm()}
}

// load gives the states their contents, and returns those by id.
func (o objects) load(ctx context.Context) (map[string][]byte, error) {
	loaded := make(map[string][]byte, len(o.waiting))
	fill := func(id string, size int64, data []byte) error {
		fits := data != nil && o.Budget.Take(size)
		if fits {
			loaded[id] = data
		}
		for _, file := range o.waiting[id] {
			if fits {
				file.Data = data
			} else {
				file.Blob = &changeset.Blob{Hash: sha256.Sum256([]byte(id)), Size: size}
			}
		}
		return nil
	}
	var missing []string
	for id := range o.waiting {
		if data, known := o.Known.Objects[id]; known {
			_ = fill(id, int64(len(data)), data) // it never fails
		} else {
			missing = append(missing, id)
		}
	}
	slices.Sort(missing)
	return loaded, o.git.Objects(ctx, missing, o.Guard.MaxBytes, fill)
}
