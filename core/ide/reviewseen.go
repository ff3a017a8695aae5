package ide

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kazma/core/changeset"
	"kazma/core/internal/parallel"
	"kazma/core/internal/store"
	"kazma/core/patch"
	"kazma/core/workspace"
)

// SetSeen marks files as seen, in the versions that the review shows, or removes their marks.
func (r Reviews) SetSeen(ctx context.Context, review Review, files []ReviewFile, seen bool) error {
	var paths []string
	var marks []store.Seen
	for _, file := range files {
		file = *cmp.Or(file.whole, &file)
		paths = append(paths, file.Path, file.Change().Source())
		if seen {
			marks = append(marks, r.seenMark(review, file.seenChange()))
		}
	}
	if !seen {
		return r.space.Reviews.ClearSeen(ctx, paths)
	}
	return r.space.Reviews.SetSeen(ctx, marks)
}

// seenChange returns the change that a seen mark is about. Its After is as on disk, so that it is the same in every review.
func (f ReviewFile) seenChange() changeset.Change {
	change := f.Change()
	change.After = cmp.Or(f.onDisk, change.After)
	return change
}

func (r Reviews) seenMark(review Review, change changeset.Change) store.Seen {
	return store.Seen{
		Path: change.Path, Scope: review.Target.String(), Version: seenVersion(change), Base: change.Before.Version(),
		Written: review.CanTakeBack && review.Target.Range == "", Time: r.space.Store.Now(), File: textOf(change.After),
	}
}

// seenVersion names the state that a change leads to. A deletion is named by what it deletes.
func seenVersion(change changeset.Change) string {
	if change.After == nil {
		return "deleted " + change.Before.Version()
	}
	return change.After.Version()
}

// textOf returns a state if it has lines to show, and otherwise nil.
func textOf(file *changeset.File) *changeset.File {
	if file == nil || file.IsBlob() || file.IsFolder() || patch.IsBinary(file.Data) {
		return nil
	}
	return file
}

// keepSeen marks a file as seen in the version that taking a part back has given it.
func (r Reviews) keepSeen(ctx context.Context, review Review, file ReviewFile, part Selection) error {
	change := file.Change()
	after, err := changeset.MergeStates(change.After, file.seenChange().After, change.Revert(part), r.config.Limits.FileBytes)
	if err != nil || part == nil {
		return err
	}
	change.After = after
	return r.space.Reviews.SetSeen(ctx, []store.Seen{r.seenMark(review, change)})
}

// addSeen sets Seen and SinceSeen in the files of a review. Earlier are the files when it was last opened.
func (r Reviews) addSeen(ctx context.Context, review *Review, earlier []ReviewFile) error {
	marks, err := r.space.Reviews.Seen(ctx)
	if err != nil || len(marks) == 0 {
		return err
	}
	guard, err := r.tree.Guard(ctx)
	if err != nil {
		return err
	}
	defer guard.Close()
	finder := seenFinder{Reviews: r, review: *review, guard: guard, marks: marks, known: map[string]*ReviewFile{}}
	for _, file := range earlier {
		finder.known[file.Path] = file.SinceSeen
	}
	parallel.Each(len(review.Files), func(i int) {
		file := &review.Files[i]
		file.Seen = finder.isSeen(*file)
		if !file.Seen {
			file.SinceSeen = finder.sinceSeen(ctx, *file)
		}
	})
	return nil
}

// seenFinder applies the seen marks to the files of one review.
type seenFinder struct {
	Reviews
	review Review
	guard  *workspace.Guard
	marks  map[string][]store.Seen
	// known holds the SinceSeen that each file had when the review was last opened.
	known map[string]*ReviewFile
}

// isSeen reports whether the user has seen this very change. In the working tree, a mark from a review with
// another starting point counts too, unless the file has been written since. Otherwise a change back
// to a version that was once seen would be hidden.
func (s seenFinder) isSeen(file ReviewFile) bool {
	marks := s.marks[file.Path]
	if len(marks) == 0 {
		return false
	}
	change := file.seenChange()
	version, base := seenVersion(change), change.Before.Version()
	return slices.ContainsFunc(marks, func(mark store.Seen) bool {
		return mark.Version == version && (mark.Base == base || s.review.Live && !s.writtenAfter(file.Path, mark.Time))
	})
}

func (s seenFinder) writtenAfter(name string, moment time.Time) bool {
	target, err := s.guard.Exact(name, workspace.Read)
	if err != nil {
		return true
	}
	info, err := target.Stat()
	return err != nil || info != nil && info.ModTime().After(moment)
}

// sinceSeen returns what is new in a file since the user last saw it, or nil if all of it should be shown.
func (s seenFinder) sinceSeen(ctx context.Context, file ReviewFile) *ReviewFile {
	change := file.seenChange()
	marks := s.marks[change.Path]
	if len(marks) == 0 {
		marks = s.marks[change.Source()]
	}
	at := slices.IndexFunc(marks, func(mark store.Seen) bool {
		return mark.Scope == s.review.Target.String() || s.review.Live && mark.Written
	})
	if at < 0 || textOf(change.After) == nil {
		return nil
	}
	mark := marks[at]
	since := changeset.Change{Path: change.Path, After: change.After}
	if mark.Path != change.Path {
		since.From = mark.Path
	}
	known := s.known[file.Path]
	if known != nil && known.Change().Before.Version() == mark.Version {
		since.Before = known.Change().Before
	} else {
		since.Before, _ = s.space.Reviews.Load(ctx, mark.Content) // without it, all of the file is shown
	}
	if since.Before == nil || changeset.Same(since.Before, change.Before) {
		return nil
	}
	if since.Before.Mode&0o100 == since.After.Mode&0o100 && since.Before.IsRegular() && since.After.IsRegular() {
		since.Before = &changeset.File{Mode: since.After.Mode, Data: since.Before.Data} // git does not keep the other permissions
	}
	if since.From == "" && changeset.Identical(since.Before, since.After) {
		return nil
	}
	news := &ReviewFile{whole: &file}
	if known != nil && sameChange(known.Change(), since) {
		news.Diff = known.Diff
	} else {
		news.Diff = since.Describe()
		news.Editable = false
	}
	// A version that was seen from another starting point may be long outdated.
	if mark.Base != change.Before.Version() && news.Added+news.Removed > file.Added+file.Removed {
		return nil
	}
	return news
}

// ShowsOnlyNew reports whether a front end draws file.SinceSeen in place of one of the review's files. Whole says
// that the user has asked for whole changes. A pending card is always whole, since all of it would be written.
func (r Review) ShowsOnlyNew(file ReviewFile, whole bool) bool {
	return file.SinceSeen != nil && !whole && !r.CanLeaveOut
}
