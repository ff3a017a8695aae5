package ide

import (
	"cmp"
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/core/internal/approval"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/gitdiff"
	"kazma/core/internal/parallel"
	"kazma/core/internal/store"
	"kazma/core/internal/tools"
	"kazma/core/internal/tree"
)

// Reviews opens any set of changes for reading, and acts on its files and lines.
type Reviews struct {
	tree     *tree.Tree
	space    *store.Space
	config   config.Config
	queue    *approval.Queue
	registry *tools.Registry
	turns    Turns
	mark     approval.Mark
	// onlyStart is set in the copy that OpenStart uses.
	onlyStart bool
}

// Selection is some hunks or lines of one file's Diff. Nil is all of the file's change.
type Selection = changeset.Selection

// Target says what a review shows. At most one of Turn, Card and Range is set. The zero value is the
// working tree since the mark, or else since HEAD, new files included.
type Target struct {
	Turn, Card ID
	// Range is "A..B", "A...B" or one commit, as git reads them.
	Range string
	// SinceRejected shows only how Card differs from the rejected card that it follows. See Review.Follows.
	SinceRejected bool
}

// IsWorkingTree reports whether the target is the working tree.
func (t Target) IsWorkingTree() bool { return t.Turn == 0 && t.Card == 0 && t.Range == "" }

// String names the target in a few words, such as "turn 3". Comments and seen marks are stored under this name.
func (t Target) String() string {
	switch {
	case t.Turn != 0:
		return "turn " + t.Turn.String()
	case t.Card != 0:
		return "card " + t.Card.String()
	case t.Range != "":
		return "range " + t.Range
	}
	return "the working tree"
}

// Review is a set of changes as they were when it was opened. Its texts may hold any character.
type Review struct {
	Target Target
	// Title says what is compared with what.
	Title string
	// Live says that the review follows the files on disk, so it should be reopened when one changes. Any
	// review should be reopened after an Event with Cards, which also covers comments, seen marks and the mark.
	Live bool
	// Partial says that only the first files were read. See OpenStart.
	Partial bool
	// Marked is when the mark was set, if the review compares the working tree with it.
	Marked time.Time
	// CanTakeBack says that TakeBack applies, CanStage that Stage does, and CanLeaveOut that LeaveOut and PutBack do.
	CanTakeBack, CanStage, CanLeaveOut bool
	Files                              []ReviewFile
	// Comments are the unsent ones that belong here, by path and line, placed on this review's lines. The working
	// tree's review has every comment, so some may be on files that are not among Files.
	Comments []Comment
	// Notes name the changed files that cannot be shown.
	Notes []string
	// Card is set in the review of a card, and Turn in that of a turn.
	Card *Detail
	Turn *Turn
	// Follows is the rejected card that Card follows, or 0. If it is set, Target.SinceRejected is on offer.
	Follows ID
	// Requests are the pending cards that ask for a review of the working tree, oldest first. They
	// are set in that review only. Cards.Show gives the agent's summary, and Answer answers one.
	Requests []Card

	// fromGit says that the files are in the form in which git stores them.
	fromGit bool
	cache   gitdiff.Cache
}

// ReviewFile is one file of a review. Its hunks are numbered from 1, except on a card, where they have the card's numbers.
// A Selection always counts them from 1.
type ReviewFile struct {
	Diff
	// Seen says that the user has marked this version as seen.
	Seen bool
	// SinceSeen is set for a file that has changed since it was seen. It holds just what is new, and
	// can stand in for the file in every call, except LeaveOut and PutBack.
	SinceSeen *ReviewFile
	// TakenBack lists the lines that the user has taken back, where they stay in the review: in that of a card or a range.
	TakenBack Selection

	// onDisk is the file of the working tree, if git would store other bytes.
	onDisk *changeset.File
	// whole is the file of which this is the SinceSeen.
	whole *ReviewFile
}

// SameChange reports whether two files show the same change, so that what was drawn of one holds for the other.
// It ignores the choices on a card.
func (f ReviewFile) SameChange(other ReviewFile) bool { return sameChange(f.Change(), other.Change()) }

func sameChange(a, b changeset.Change) bool {
	return a.Path == b.Path && a.From == b.From && a.Uncertain == b.Uncertain && changeset.Identical(a.Before, b.Before) && changeset.Identical(a.After, b.After)
}

// Open opens a review. For an unknown turn or card the error wraps ErrNotFound. If the working tree
// has neither a mark nor a repository, it is ErrNoBaseline.
func (r Reviews) Open(ctx context.Context, target Target) (Review, error) {
	return r.Reopen(ctx, Review{Target: target})
}

// OpenStart is Open for a front end that wants to draw at once. If git lists many changed files, it reads
// just the first few and sets Partial. Such a review is only for showing, until Reopen has read all of it.
func (r Reviews) OpenStart(ctx context.Context, target Target) (Review, error) {
	r.onlyStart = true
	return r.Open(ctx, target)
}

// Reopen returns a review as it is now. It is quicker than Open, since it reads and compares only the files that have changed.
func (r Reviews) Reopen(ctx context.Context, shown Review) (Review, error) {
	loaded, err := r.load(ctx, shown.Target, shown.cache)
	if err != nil {
		return Review{}, err
	}
	review := loaded.Review
	if review.Files == nil {
		review.Files = loaded.describe(shown.Files, r.config.Limits.FileBytes)
	}
	for i := range review.Files {
		noteSubmodule(ctx, r.tree, &review.Files[i].Diff)
	}
	if err := errors.Join(r.addSeen(ctx, &review, shown.Files), r.addTakenBack(ctx, &review), r.addRequests(ctx, &review)); err != nil {
		return Review{}, err
	}
	review.Comments, err = Comments{r}.placeIn(ctx, review)
	return review, err
}

// describe cuts the changes into hunks, or takes those of the earlier files.
func (l loadedReview) describe(earlier []ReviewFile, fileBytes int64) []ReviewFile {
	known := make(map[string]Diff, len(earlier))
	for _, file := range earlier {
		known[file.Path] = file.Diff
	}
	files := make([]ReviewFile, len(l.changes))
	parallel.Each(len(files), func(i int) {
		change := l.changes[i]
		diff, found := known[change.Path]
		if !found || !sameChange(diff.Change(), change) {
			diff = change.Describe()
			noteTooLarge(&diff, fileBytes)
		}
		diff.Editable = false
		diff.Index = i
		files[i] = ReviewFile{Diff: diff, onDisk: l.onDisk[change.Path]}
	})
	return files
}

// noteTooLarge names the limit on a diff whose file exceeds it.
func noteTooLarge(diff *Diff, limit int64) {
	if change := diff.Change(); max(change.Before.Size(), change.After.Size()) > limit {
		diff.Notes = append(diff.Notes, config.TooLarge("it", "file_bytes", limit).Error())
	}
}

func (r Reviews) addTakenBack(ctx context.Context, review *Review) error {
	if !review.CanTakeBack || review.Live || review.Turn != nil {
		return nil
	}
	records, err := r.space.Reviews.TakenBack(ctx)
	byPath := map[string][]store.TakenBack{}
	for _, record := range records {
		byPath[record.Path] = append(byPath[record.Path], record)
	}
	for i := range review.Files {
		file := &review.Files[i]
		if len(byPath[file.Path]) == 0 {
			continue
		}
		version := file.Change().Version()
		for _, record := range byPath[file.Path] {
			if record.Version == version && record.Lines == nil {
				file.TakenBack = file.Whole()
			} else if record.Version == version {
				file.TakenBack = file.TakenBack.Union(record.Lines)
			}
		}
	}
	return err
}

// Patch writes the changes of a review as a patch that git apply takes. For a pending card, that is
// the result of the user's choices. The notes name the files that such a patch cannot hold,
// and those in it that may be secret.
func (r Reviews) Patch(ctx context.Context, target Target, out io.Writer) (notes []string, err error) {
	loaded, err := r.load(ctx, target, gitdiff.Cache{})
	if err != nil {
		return nil, err
	}
	notes = loaded.Notes
	var changes changeset.Set
	for _, c := range loaded.changes {
		switch {
		case !isInRepository(c.Path) || !isInRepository(c.Source()):
			notes = append(notes, c.Path+" is left out, since git cannot patch a file in .git or outside the workspace")
		case c.Before.IsBlob() || c.After.IsBlob():
			return nil, fmt.Errorf("no patch was written, since it could not hold all files: %w", r.tooLarge(c))
		default:
			changes = append(changes, c)
			if target.Range == "" && (r.registry.HasSecretName(c.Path) || r.registry.HasSecretName(c.Source())) {
				notes = append(notes, c.Path+" may hold secrets, and the patch shows its lines unmasked; check it before you share it")
			}
		}
	}
	format := gitdiff.Format{IDLength: cmp.Or(loaded.idLength, 2*sha1.Size)}
	if repo, err := r.tree.Repo(); err == nil {
		format.Prefix = repo.Prefix()
		if loaded.idLength == 0 {
			format.IDLength = cmp.Or(len(repo.HeadID(ctx)), format.IDLength)
		}
	}
	return notes, format.Write(out, changes)
}

func isInRepository(name string) bool { return !filepath.IsAbs(name) && !checkpoint.InGitFolder(name) }

func (r Reviews) tooLarge(c changeset.Change) error {
	limit := r.config.Limits.FileBytes
	if max(c.Before.Size(), c.After.Size()) > limit {
		return config.TooLarge(c.Path, "file_bytes", limit)
	}
	return fmt.Errorf("the content of %s was not kept, or the files together exceed %d times limits.file_bytes", c.Path, filesInMemory)
}

// Mark records the working tree as it is now. Until ClearMark or the next Mark, the working tree's
// review shows what has changed since. The mark outlives the process, and needs no git.
func (r Reviews) Mark(ctx context.Context, by string) error { return r.mark.Set(ctx, by) }

// ClearMark removes the mark, and reports whether there was one.
func (r Reviews) ClearMark(ctx context.Context, by string) (found bool, err error) {
	return r.mark.Clear(ctx, by)
}
