package approval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"kazma/core/changeset"
	"kazma/core/internal/store"
	"kazma/core/patch"
)

var errNoneChosen = errors.New("no hunk is chosen; choose at least one, or reject the card")

// report is what the proposer is told of a change: a first line, then details.
type report struct {
	lead    string
	details []string
	// taken are the card's files, with the choices that were decided on.
	taken []changeset.Diff
	// needsNoFiles says that the change is complete even if no file changes, as is a rewind or the undo of a commit.
	needsNoFiles bool
}

// addNotes adds the notes on the files that a plan changes.
func (r *report) addNotes(plan Plan) {
	for _, c := range plan.Changes {
		for _, note := range plan.Notes[c.Path] {
			r.details = append(r.details, c.Path+": "+note)
		}
	}
}

// recordTaken makes an accepted card tell of the chosen changes, and not of all that were proposed.
func (r report) recordTaken(card *store.Card, chosen changeset.Set) {
	card.Added, card.Removed = changeset.CountLines(r.taken)
	card.Taken, _ = changeset.CountHunks(r.taken)
	if files := len(chosen.Paths()); files < card.Files {
		card.Files = files
		card.Summary = chosen.Summary()
	}
}

// choose returns the part of a card's changes that a decision takes, given the
// diffs that hold its stored choices. A move or a change of mode goes with any hunk of its file.
func choose(changes changeset.Set, diffs []changeset.Diff, decision Decision) (changeset.Set, report, error) {
	diffs, err := changeset.Choice{Hunks: decision.Hunks, Edits: decision.Edits}.Apply(diffs)
	if err != nil {
		return nil, report{}, err
	}
	incidental := changes.Incidental()
	chosen := slices.DeleteFunc(slices.Clone(changes), func(c changeset.Change) bool { return !incidental(c) })
	summary := report{taken: diffs}
	var dropped []string
	droppedLines := 0
	for _, d := range diffs {
		for _, number := range d.Dropped {
			dropped = append(dropped, fmt.Sprintf("hunk %d (%s)", number, d.Place(number)))
		}
		if d.LeftOut() {
			continue
		}
		if d.Edit != nil {
			summary.details = append(summary.details, fmt.Sprintf("The user edited %s before accepting. From the proposal to what was applied:\n%s",
				d.Path, strings.TrimSuffix(patch.Unified(patch.Diff(d.Chosen(), d.Edit.After)), "\n")))
		}
		for _, number := range slices.Sorted(maps.Keys(d.DroppedLines)) {
			summary.details = append(summary.details, fmt.Sprintf("The user left these lines out of hunk %d (%s), so a + line was not added and a - line was not removed:\n%s",
				number, d.Place(number), strings.TrimSuffix(d.DroppedLinesText(number), "\n")))
			droppedLines += len(d.DroppedLines[number])
		}
		chosen = append(chosen, d.Outcome())
	}
	taken, total := changeset.CountHunks(diffs)
	if taken == 0 {
		return nil, report{}, errNoneChosen
	}
	summary.lead = fmt.Sprintf("Applied %d of %s", taken, english.Plural(total, "hunk", ""))
	if droppedLines > 0 {
		summary.lead += ", without " + english.Plural(droppedLines, "line", "")
	}
	if len(dropped) > 0 {
		summary.details = slices.Insert(summary.details, 0, "The user dropped "+strings.Join(dropped, ", ")+".")
	}
	return chosen, summary, nil
}

// chosenCard is a pending card with a decision's choices made.
type chosenCard struct {
	card store.Card
	// plan has the changes that the decision takes, and proposed all that the card has.
	plan     Plan
	proposed changeset.Set
	report   report
}

// loadChosen loads a pending card with its files, and makes a decision's choices in it.
func (q *Queue) loadChosen(ctx context.Context, id store.ID, decision Decision) (chosenCard, error) {
	card, plan, err := q.load(ctx, id)
	if err != nil {
		return chosenCard{}, err
	}
	if err := cmp.Or(stillPending(card), CheckRevision(card, decision.Revision)); err != nil {
		return chosenCard{}, err
	}
	proposed, verified, err := q.space.VerifiedChanges(ctx, id, store.Planned)
	if err != nil {
		return chosenCard{}, err
	}
	choices, err := q.space.Choices(ctx, id)
	if err != nil {
		return chosenCard{}, err
	}
	plan.verified = verified
	chosen := chosenCard{card: card, plan: plan, proposed: proposed}
	chosen.plan.Changes, chosen.report, err = choose(proposed, changeset.WithChoices(proposed.Describe(), choices), decision)
	chosen.report.addNotes(chosen.plan)
	return chosen, err
}
