package ide

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"kazma/core/changeset"
	"kazma/core/internal/gitdiff"
	"kazma/core/internal/store"
	"kazma/core/review"
	"kazma/core/workspace"
	"kazma/gitread"
)

// ErrNoBaseline reports a working tree that has nothing to be compared with.
var ErrNoBaseline = errors.New("this folder is not in a git repository and has no mark, so there is nothing to compare it with; " +
	"run `kazma mark` now, and the review will show what changes after that")

// filesInMemory is how many times limits.file_bytes the contents of one review may take together.
const filesInMemory = 8

// loadedReview is a review whose changes have been read. Only a card's are cut into hunks yet.
type loadedReview struct {
	Review
	changes changeset.Set
	// onDisk and idLength are as in a gitdiff.Comparison.
	onDisk   map[string]*changeset.File
	idLength int
}

// Check returns the error that Open would give for a target that does not exist, and is quicker.
func (r Reviews) Check(ctx context.Context, target Target) error {
	repo, noRepo := r.tree.Repo()
	switch {
	case target.Turn != 0:
		_, err := r.space.Turns.Get(ctx, target.Turn)
		return err
	case target.Card != 0:
		_, err := r.load(ctx, target, gitdiff.Cache{})
		return err
	case target.Range != "" && noRepo == nil:
		return explainRange(gitdiff.CheckRange(ctx, repo, target.Range))
	case target.Range != "" || noRepo == nil:
		return noRepo
	}
	marked, err := r.mark.IsSet(ctx)
	switch {
	case marked || err != nil:
		return err
	case errors.Is(noRepo, gitread.ErrNotRepository):
		return ErrNoBaseline
	}
	return noRepo
}

// load reads what a target shows. The cache is that of an earlier review, if there was one.
func (r Reviews) load(ctx context.Context, target Target, cache gitdiff.Cache) (loaded loadedReview, err error) {
	budget := r.newBudget()
	switch {
	case target.Turn != 0 && target.Card != 0 || target.Range != "" && target.Turn+target.Card != 0:
		err = errors.New("a review shows one thing: a turn, a card or a range")
	case target.Turn != 0:
		loaded, err = r.loadTurn(ctx, target.Turn, budget)
	case target.Card != 0:
		loaded, err = r.loadCard(ctx, target, budget)
	case target.Range != "":
		loaded, err = r.loadRange(ctx, target.Range, cache, budget)
	default:
		loaded, err = r.loadWorkingTree(ctx, cache, budget)
	}
	loaded.Target = target
	if _, noRepo := r.tree.Repo(); noRepo != nil {
		loaded.CanStage = false
	}
	return loaded, err
}

func (r Reviews) newBudget() *changeset.Budget {
	return changeset.NewBudget(filesInMemory * min(r.config.Limits.FileBytes, math.MaxInt64/filesInMemory))
}

func (r Reviews) loadWorkingTree(ctx context.Context, cache gitdiff.Cache, budget *changeset.Budget) (loaded loadedReview, err error) {
	since, err := r.mark.Since(ctx, budget, cache.Files)
	if err != nil {
		return loaded, err
	}
	if since.Marked.IsZero() {
		loaded, err = r.compareWithGit(ctx, cache, budget, func(git gitdiff.Comparer) (gitdiff.Comparison, string, error) {
			comparison, err := git.WorkTree(ctx, "HEAD")
			return comparison, "Working tree since HEAD", err
		})
	} else {
		loaded.Title = "Working tree since the mark of " + since.Marked.Local().Format("Jan 2 15:04")
		loaded.Marked = since.Marked
		loaded.Notes = since.Notes
		loaded.cache.Files = since.Files
		loaded.changes = since.Changes
	}
	if errors.Is(err, gitread.ErrNotRepository) {
		return loaded, ErrNoBaseline
	}
	loaded.changes = loaded.changes.FindRenames()
	loaded.Live = true
	loaded.CanTakeBack = true
	loaded.CanStage = true
	return loaded, err
}

func (r Reviews) loadRange(ctx context.Context, spec string, cache gitdiff.Cache, budget *changeset.Budget) (loadedReview, error) {
	loaded, err := r.compareWithGit(ctx, cache, budget, func(git gitdiff.Comparer) (gitdiff.Comparison, string, error) { return git.Range(ctx, spec) })
	loaded.CanTakeBack = true
	return loaded, explainRange(err)
}

func explainRange(err error) error {
	if errors.Is(err, gitread.ErrNoCommit) {
		return fmt.Errorf("%w; name one commit, or a range such as main...HEAD. For a turn or a card, use --turn or --card", err)
	}
	return err
}

func (r Reviews) compareWithGit(ctx context.Context, cache gitdiff.Cache, budget *changeset.Budget,
	compare func(gitdiff.Comparer) (comparison gitdiff.Comparison, title string, err error),
) (loadedReview, error) {
	repo, err := r.tree.Repo()
	if err != nil {
		return loadedReview{}, err
	}
	return guarded(ctx, r.tree, func(guard *workspace.Guard) (loadedReview, error) {
		comparison, title, err := compare(gitdiff.Comparer{Reader: gitdiff.Reader{Repo: repo, Guard: guard}, Known: cache, Budget: budget, OnlyStart: r.onlyStart})
		review := Review{Title: title, Notes: comparison.Notes, Partial: comparison.Partial, fromGit: true, cache: comparison.Cache}
		return loadedReview{Review: review, changes: comparison.Changes, onDisk: comparison.OnDisk, idLength: comparison.IDLength}, err
	})
}

func (r Reviews) loadTurn(ctx context.Context, id ID, budget *changeset.Budget) (loaded loadedReview, err error) {
	turn, err := r.turns.Get(ctx, id)
	if err != nil {
		return loaded, err
	}
	changes, err := r.turns.Changes(ctx, id)
	changes = slices.DeleteFunc(changes, changes.Incidental())
	for i := range changes {
		changes[i] = r.inMemory(changes[i], budget)
	}
	prompt, _, _ := strings.Cut(strings.TrimSpace(turn.Prompt), "\n")
	span := "from its start to its end"
	if turn.Running {
		span = "from its start until now"
	} else if turn.RewoundBy != 0 {
		span = "rewound, from its start to its end"
	}
	loaded.Title = fmt.Sprintf("Turn %s, %s: %s", id, span, prompt)
	loaded.Turn = &turn
	loaded.changes = changes.FindRenames()
	// The files no longer hold the change of a turn that was rewound.
	loaded.CanTakeBack = turn.RewoundBy == 0
	// Nor do they hold that of a turn whose work is still in a sandbox.
	cards, _ := r.space.Turns.NetCards(ctx, id) // the changes above were read from the same cards
	if slices.ContainsFunc(cards, func(card Card) bool { return card.Tree != store.MainTree && card.DecidedWith == 0 }) {
		loaded.CanTakeBack = false
		loaded.Notes = []string{"this turn's work is in a sandbox, and your files get it when you accept the sandbox's card"}
	}
	loaded.CanStage = loaded.CanTakeBack
	return loaded, err
}

// inMemory loads the contents that a command's checkpoint leaves in the store.
func (r Reviews) inMemory(c changeset.Change, budget *changeset.Budget) changeset.Change {
	c.Before = budget.Load(c.Before, r.config.Limits.FileBytes)
	c.After = budget.Load(c.After, r.config.Limits.FileBytes)
	return c
}

func (r Reviews) loadCard(ctx context.Context, target Target, budget *changeset.Budget) (loaded loadedReview, err error) {
	detail, err := r.queue.Show(ctx, target.Card)
	if err != nil {
		return loaded, err
	}
	card := review.Describe(detail)
	loaded.Card = &card
	loaded.Title = fmt.Sprintf("Card %s (%s): %s", card.ID, review.State(card.Card), card.Summary)
	if card.Pruned {
		loaded.Notes = []string{fmt.Sprintf("the files of card %s were pruned to save room", card.ID)}
	}
	diffs := card.Diffs
	written := card.Plan.HasHunks() && card.Changed > 0
	if len(card.Effects) > 0 {
		diffs, written = card.Effects, true
	}
	for _, diff := range diffs {
		if change := diff.Change(); change.Before.IsBlob() || change.After.IsBlob() {
			first := diff.First
			diff = r.inMemory(change, budget).Describe()
			diff.First = first
			diff.Editable = false
		}
		loaded.Files = append(loaded.Files, ReviewFile{Diff: diff})
		if !diff.LeftOut() {
			loaded.changes = append(loaded.changes, diff.Outcome())
		}
	}
	loaded.CanLeaveOut = card.Can(review.ChooseHunks)
	loaded.CanTakeBack = written && !card.Status.Open() && card.UndoneBy == 0 && card.Tree == store.MainTree
	loaded.CanStage = loaded.CanTakeBack
	loaded.Follows, err = r.rejectedBefore(ctx, card.Card)
	if err != nil || !target.SinceRejected {
		return loaded, err
	}
	return r.sinceRejected(ctx, loaded)
}

// rejectedBefore returns the rejected card that a card follows, or 0.
func (r Reviews) rejectedBefore(ctx context.Context, card Card) (ID, error) {
	if !card.Plan.HasHunks() {
		return 0, nil
	}
	earlier, err := r.space.Reviews.Predecessor(ctx, card)
	if errors.Is(err, store.ErrNotFound) || err == nil && earlier.Status != store.Rejected {
		return 0, nil
	}
	return earlier.ID, err
}

// sinceRejected turns the review of a card into that of how its result differs from what the rejected card would have given.
func (r Reviews) sinceRejected(ctx context.Context, loaded loadedReview) (loadedReview, error) {
	if loaded.Follows == 0 {
		return loaded, fmt.Errorf("card %s follows no rejected card from the same source that changes the same files; review the card itself", loaded.Card.ID)
	}
	rejected, err := r.space.Changes(ctx, loaded.Follows, store.Planned)
	if err != nil {
		return loaded, err
	}
	return loadedReview{
		Review:  Review{Title: fmt.Sprintf("Card %s compared with the rejected card %s", loaded.Card.ID, loaded.Follows), Card: loaded.Card, Follows: loaded.Follows},
		changes: changeset.BetweenResults(rejected, loaded.changes, r.config.Limits.FileBytes).FindRenames(),
	}, nil
}
