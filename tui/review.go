package tui

import (
	"context"
	"slices"
	"strings"

	"kazma/core/ide"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/viewer"
	"kazma/tui/keymap"
)

// recentTurns is how many turns are searched for one that changed files.
const recentTurns = 20

// reviewing is the review that was opened last, which may have been left since.
type reviewing struct {
	review *viewer.Review
	// offered is what the review key would have opened when it was last pressed.
	offered ide.Target
}

func (r *root) reviewIsOpen() bool {
	return len(r.overlays) > 0 && r.overlays[0].Overlay == pane.Overlay(r.review)
}

// OpenReview implements pane.Root. A card that is still in the approvals opens there, where it can be decided.
func (r *root) OpenReview(target ide.Target) { r.openReview(target, func() {}) }

// openReview is OpenReview, and calls then once the review is shown.
func (r *root) openReview(target ide.Target, then func()) {
	if target.Card == 0 {
		r.pushReview(viewer.NewReview(r.env, target), then)
		return
	}
	r.queue.Select(target.Card, func(found bool) {
		if !found {
			r.pushReview(viewer.NewReview(r.env, target), then)
			return
		}
		r.Focus(keymap.Approvals)
		r.queue.Enlarge(target)
		then()
	})
}

func (r *root) pushReview(review *viewer.Review, then func()) {
	r.closeOverlays()
	r.review = review
	review.Present(then)
}

// reviewLatest opens what most needs a review. If the user left a review for another pane, and there is nothing
// newer, it goes back to that one. In a review, it switches between the latest turn and the working tree.
func (r *root) reviewLatest() {
	e := r.env
	e.Await(func(ctx context.Context) func() {
		latest, err := latestTarget(ctx, e.Workspace)
		return func() {
			nothingNewer := latest == r.offered
			r.offered = latest
			switch {
			case err != nil:
				e.ShowError("%v", err)
			case r.reviewIsOpen() && r.review.Target != latest:
				r.OpenReview(latest)
			case r.reviewIsOpen() && !latest.IsWorkingTree():
				r.OpenReview(ide.Target{})
			case r.review != nil && (r.reviewIsOpen() || nothingNewer && !r.review.Dismissed):
				r.pushReview(r.review, func() {})
			default:
				r.OpenReview(latest)
			}
		}
	})
}

// latestTarget returns the latest turn that changed files, or the card of a sandbox if that holds this turn's
// work or is newer. It returns the working tree if there is neither, or if an agent waits for a review of that.
func latestTarget(ctx context.Context, w *ide.Workspace) (ide.Target, error) {
	cards, err := w.Cards.Open(ctx)
	if err != nil || slices.ContainsFunc(cards, func(c ide.Card) bool { return c.Plan == ide.PlanReview }) {
		return ide.Target{}, err
	}
	turns, err := w.Turns.List(ctx, recentTurns)
	var latest ide.Turn
	if at := slices.IndexFunc(turns, func(t ide.Turn) bool { return t.Files > 0 && t.RewoundBy == 0 }); at >= 0 {
		latest = turns[at]
	}
	for _, card := range slices.Backward(cards) {
		if card.Tool == ide.SandboxTool && (card.Turn >= latest.ID || card.Created.After(latest.Started)) {
			return ide.Target{Card: card.ID}, err
		}
	}
	return ide.Target{Turn: latest.ID}, err
}

func (r *root) askForRange() {
	r.closeDialogs()
	r.env.Prompt("Review a git range", "Give a range such as main...HEAD or A..B, or one commit.", "", func(text string) {
		text = strings.TrimSpace(text)
		if text != "" {
			r.OpenReview(ide.Target{Range: text})
		}
	})
}

func (r *root) mark() {
	e := r.env
	e.Try(func(ctx context.Context) error { return e.Workspace.Reviews.Mark(ctx, pane.Decider) }, func() {
		e.Notify("Marked: the working tree's review now shows what changes from here on")
	})
}

func (r *root) clearMark() {
	e := r.env
	var found bool
	e.Try(func(ctx context.Context) (err error) {
		found, err = e.Workspace.Reviews.ClearMark(ctx, pane.Decider)
		return err
	}, func() {
		if found {
			e.Notify("The mark is cleared")
		} else {
			e.Notify("There is no mark")
		}
	})
}
