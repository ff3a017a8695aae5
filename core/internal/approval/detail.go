package approval

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kazma/core/changeset"
	"kazma/core/internal/store"
)

// Detail is one card in full.
type Detail struct {
	store.Card
	// Diffs are the proposed changes with the user's choices, or once the card is
	// accepted, what was applied. Beside a Command they are only shown.
	Diffs   []changeset.Diff `json:"diffs,omitempty"`
	Command *Command         `json:"command,omitempty"`
	Grant   *Grant           `json:"grant,omitempty"`
	// External is set for a tied card that proposes no edits.
	External *ExternalAction `json:"errand,omitempty"`
	// About describes a command, an errand or a grant, line by line; Warnings stand out from it.
	About    []string `json:"about,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Result is what came of the card. While a command runs, it has the latest output.
	Result *Result `json:"result,omitempty"`
	// Effects are the files that changed while a command ran, or by the user's own action.
	Effects []changeset.Diff `json:"effects,omitempty"`
	// Unapplied are the user's edits of a card that was decided without them.
	Unapplied []changeset.Diff `json:"unapplied,omitempty"`

	planned changeset.Set
	notes   map[string][]string
}

// Show returns a card in full.
func (q *Queue) Show(ctx context.Context, id store.ID) (Detail, error) {
	card, plan, err := q.load(ctx, id)
	if err != nil {
		return Detail{}, err
	}
	d := Detail{Card: card, Command: plan.Command, Grant: plan.Grant}
	plan.Changes, err = q.space.Changes(ctx, id, store.Planned)
	if err != nil {
		return d, err
	}
	d.planned = plan.Changes
	d.notes = plan.Notes
	if err := q.showDiffs(ctx, &d); err != nil {
		return d, err
	}
	if len(plan.Changes) == 0 || plan.Command != nil || card.Kind != store.Proposal {
		effects, err := q.space.Changes(ctx, id, store.Checkpointed)
		if err != nil {
			return d, err
		}
		d.Effects = effects.DescribeByFile()
	}
	if result, err := q.storedResult(ctx, id); err != nil {
		return d, err
	} else if result.Status != "" && card.Status != store.Applying && (card.Hunks == 0 || !card.Status.Open()) {
		d.Result = &result
	}
	if plan.Grant != nil {
		d.About = []string{fmt.Sprintf("Grants %s access to %s for one hour.", plan.Grant.Mode, plan.Grant.Path), "Reason: " + plan.Grant.Reason}
		if plan.Grant.Secret {
			d.Warnings = []string{"This is a secret file. The agent's model will see it, but for the values that Kazma recognises and masks."}
		}
	}
	if plan.External != nil && card.Hunks == 0 {
		d.External = plan.External
		d.Warnings = []string{plan.External.Warning}
		if plan.External.Track {
			d.About = []string{coverage(plan.Uncovered)}
		}
	}
	if plan.Command != nil {
		d.About, d.Warnings, err = q.describe(ctx, card, plan)
	}
	return d, err
}

// showDiffs sets a card's Diffs and Unapplied.
func (q *Queue) showDiffs(ctx context.Context, d *Detail) error {
	d.Diffs = d.Proposed()
	if d.Hunks == 0 || len(d.planned) == 0 {
		return nil
	}
	choices, err := q.space.Choices(ctx, d.ID)
	if err != nil {
		return err
	}
	if d.Status == store.Pending {
		d.Diffs = changeset.WithChoices(d.Diffs, choices)
		return nil
	}
	for _, diff := range d.Diffs {
		if data, edited := choices.Edits[diff.Path]; edited && !d.Status.Open() {
			edit := diff.Edited(data)
			edit.Labels = append(edit.Labels, "not applied")
			d.Unapplied = append(d.Unapplied, *edit)
		}
	}
	if d.Status != store.Applied && d.Changed == 0 {
		return nil
	}
	applied, err := q.space.Changes(ctx, d.ID, store.Checkpointed)
	if err != nil || sameChanges(applied, d.planned) {
		return err
	}
	d.Diffs = applied.Describe()
	for i := range d.Diffs {
		// The result speaks of the proposal's hunks by number, and these are not they.
		d.Diffs[i].First = 0
		d.Diffs[i].Editable = false
		d.Diffs[i].Notes = d.notes[d.Diffs[i].Path]
	}
	return nil
}

// sameChanges reports whether two lists do the same, whatever folders they make on the way.
func sameChanges(a, b changeset.Set) bool {
	shown := func(changes changeset.Set) changeset.Set {
		return slices.DeleteFunc(slices.Clone(changes), changes.Incidental()).Flatten()
	}
	return slices.EqualFunc(shown(a), shown(b), func(x, y changeset.Change) bool {
		return x.Path == y.Path && changeset.Identical(x.Before, y.Before) && changeset.Identical(x.After, y.After)
	})
}

// Proposed returns the changes as they were proposed, whatever became of them.
func (d Detail) Proposed() []changeset.Diff {
	diffs := d.planned.Describe()
	for i := range diffs {
		diffs[i].Notes = d.notes[diffs[i].Path]
		diffs[i].Editable = diffs[i].Editable && d.Command == nil && d.Status == store.Pending
	}
	return diffs
}

// Taken counts the hunks that accepting a pending card would apply, and all of its hunks.
func (d Detail) Taken() (taken, total int) { return changeset.CountHunks(d.Diffs) }

// MetadataChanges names the changes of mode, name or kind that accepting a pending card would make, in at most
// a few lines. Hunks do not show those, so a front end keeps them in sight wherever the card can be accepted.
func (d Detail) MetadataChanges() []string {
	const most = 3
	// A rename is the least surprising, so it is the first to be left to the count.
	var lines, renames []string
	for _, diff := range d.Diffs {
		line := diff.Path + ": " + strings.Join(diff.MetadataLabels, ", ")
		switch {
		case len(diff.MetadataLabels) == 0 || diff.LeftOut() || d.Hunks == 0:
		case diff.From != "" && len(diff.MetadataLabels) == 1:
			renames = append(renames, line)
		default:
			lines = append(lines, line)
		}
	}
	lines = append(lines, renames...)
	if len(lines) <= most {
		return lines
	}
	return append(lines[:most-1], fmt.Sprintf("%d more files change their mode, name or kind", len(lines)-most+1))
}

// Runs reports whether accepting the card starts something, which may take long.
func (d Detail) Runs() bool { return d.Command != nil || d.External != nil }

// Rules returns what "always allow" would add, or nil if it is not on offer.
func (d Detail) Rules() [][]string {
	if d.External != nil && d.External.Rule != nil {
		return [][]string{d.External.Rule}
	}
	return d.Command.Rules()
}

// Text writes the card as plain text, which may hold any character.
func (d Detail) Text() string {
	var text strings.Builder
	state := string(d.Status)
	if d.Status == store.Pending && d.Hunks > 0 {
		state += ", revision " + d.Revision
	}
	fmt.Fprintf(&text, "Card %s: %s from %s, %s\n%s\n", d.ID, d.Tool, d.Source, state, d.Summary)
	section := func(title, body string) {
		if body != "" {
			fmt.Fprintf(&text, "\n%s%s\n", title, strings.TrimSuffix(body, "\n"))
		}
	}
	if d.Command != nil {
		section("$ ", d.Command.Text)
	}
	if d.External != nil {
		section("", d.External.Text)
		section("", d.External.Preview)
	}
	section("", strings.Join(d.About, "\n"))
	section("Warning: ", strings.Join(d.Warnings, "\nWarning: "))
	if d.Command != nil {
		section("", d.Command.Preview)
	}
	section("", changeset.Text(d.Diffs))
	if d.Pruned {
		section("", "The card's files were pruned to save room.")
	}
	if d.Result != nil {
		section("Result:\n", strings.TrimSpace(d.Result.Output+"\n"+d.Result.Error))
	}
	section("Your edit, which was not applied:\n", changeset.Text(d.Unapplied))
	if d.Runs() {
		section("Changed:\n", changeset.Text(d.Effects))
	} else {
		section("", changeset.Text(d.Effects))
	}
	return text.String()
}
