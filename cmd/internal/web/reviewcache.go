package web

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"

	"kazma/core/difflayout"
	"kazma/core/ide"
	"kazma/core/patch"
)

// reviewKey says which review a request means.
type reviewKey struct {
	ws     *ide.Workspace
	target ide.Target
	// whole asks for all of each file's change, even where the user has seen a part of it.
	whole bool
}

// openedReview is a review as a page shows it. It never changes.
type openedReview struct {
	ide.Review
	key reviewKey
	// shown holds each of the Files, or what is new in it since it was seen. Versions names each of those by its content.
	shown    []ide.ReviewFile
	versions []string
	indexes  map[string]int
	moves    func() difflayout.Moves
}

func newOpenedReview(key reviewKey, review ide.Review) *openedReview {
	r := &openedReview{Review: review, key: key, indexes: map[string]int{}}
	var hunks [][]patch.Hunk
	for i, file := range review.Files {
		if review.ShowsOnlyNew(file, key.whole) {
			file = *file.SinceSeen
		}
		r.shown = append(r.shown, file)
		r.versions = append(r.versions, versionOf(file))
		r.indexes[file.Path] = i
		hunks = append(hunks, drawnDiff(file).Hunks)
	}
	r.moves = sync.OnceValue(func() difflayout.Moves { return difflayout.FindMoves(hunks) })
	return r
}

// drawnDiff returns the change that is drawn for a file. On a card, the user's edit takes the place of the proposal.
func drawnDiff(file ide.ReviewFile) ide.Diff { return *cmp.Or(file.Edit, &file.Diff) }

func versionOf(file ide.ReviewFile) string {
	sum := sha256.Sum256(fmt.Append(nil, drawnDiff(file).Change().Version(), file.Dropped, file.DroppedLines, file.TakenBack))
	return fmt.Sprintf("%x", sum[:8])
}

// reviewCache keeps the reviews that were opened last. A page fetches a review's files one by
// one as they scroll into view, and each request would otherwise read all of them again.
type reviewCache struct {
	mu     sync.Mutex
	latest []*openedReview
}

// open returns a review. If accept is nil, or refuses the one that is kept, the review is read again.
func (c *reviewCache) open(ctx context.Context, key reviewKey, accept func(*openedReview) bool) (*openedReview, error) {
	const mostKept = 4
	c.mu.Lock()
	defer c.mu.Unlock()
	earlier := ide.Review{Target: key.target}
	isWanted := func(r *openedReview) bool { return r.key == key }
	if at := slices.IndexFunc(c.latest, isWanted); at >= 0 {
		if accept != nil && accept(c.latest[at]) {
			return c.latest[at], nil
		}
		earlier = c.latest[at].Review
	}
	review, err := key.ws.Reviews.Reopen(ctx, earlier)
	if err != nil {
		return nil, err
	}
	opened := newOpenedReview(key, review)
	others := slices.DeleteFunc(c.latest, isWanted)
	c.latest = slices.Insert(others[:min(len(others), mostKept-1)], 0, opened)
	return opened, nil
}

// reviewKey reads the parameters that name a review. With none, it is that of the working tree.
func (c *call) reviewKey() (reviewKey, error) {
	whole, err := c.flag("whole", false)
	key := reviewKey{ws: c.ws, target: ide.Target{Range: c.query("range")}, whole: whole}
	errs := []error{err}
	given := min(len(key.target.Range), 1)
	for name, id := range map[string]*ide.ID{"turn": &key.target.Turn, "card": &key.target.Card} {
		if c.query(name) != "" {
			*id, err = ide.ParseID(c.query(name))
			errs = append(errs, err)
			given++
		}
	}
	if given > 1 {
		errs = append(errs, errors.New("give only one of turn, card and range"))
	}
	return key, errors.Join(errs...)
}

// currentReview opens the request's review as it is now.
func (c *call) currentReview() (*openedReview, error) {
	key, err := c.reviewKey()
	if err != nil {
		return nil, err
	}
	return c.reviews.open(c.ctx, key, nil)
}

// fileRef names a file of a review. With a Version, it means the file just as it was shown.
type fileRef struct{ Path, Version string }

// find returns the index of a file, and whether the review has it in that version.
func (r *openedReview) find(ref fileRef) (int, bool) {
	at, found := r.indexes[ref.Path]
	return at, found && (ref.Version == "" || ref.Version == r.versions[at])
}

// reviewFile returns the request's review and the index of a file in it. If the file is not
// there in the version that was shown, the error wraps ide.ErrRevised.
func (c *call) reviewFile(ref fileRef) (*openedReview, int, error) {
	key, err := c.reviewKey()
	if err != nil {
		return nil, 0, err
	}
	review, err := c.reviews.open(c.ctx, key, func(kept *openedReview) bool {
		_, found := kept.find(ref)
		return found && ref.Version != ""
	})
	if err != nil {
		return nil, 0, err
	}
	at, found := review.find(ref)
	switch {
	case found:
		return review, at, nil
	case ref.Version == "":
		return nil, 0, fmt.Errorf("%q is not among the changed files of %s; GET /api/ide/review lists them", ref.Path, key.target)
	}
	return nil, 0, fmt.Errorf("%s %w", ref.Path, ide.ErrRevised)
}
