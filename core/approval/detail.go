package approval

import (
	"context"
	"fmt"
	"strings"

	"kazma/core/checkpoint"
	"kazma/core/store"
)

// Detail is one card in full.
type Detail struct {
	store.Card
	// Diffs are the proposed changes. Beside a Command they are only shown.
	Diffs   []checkpoint.Diff `json:"diffs,omitempty"`
	Command *Command          `json:"command,omitempty"`
	Grant   *Grant            `json:"grant,omitempty"`
	// Errand is set for a tied card that proposes no edits.
	Errand *Errand `json:"errand,omitempty"`
	// About describes a command, an errand or a grant, line by line; Warnings stand out from it.
	About    []string `json:"about,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Result is what came of the card. While a command runs, it has the latest output.
	Result *Result `json:"result,omitempty"`
	// Effects are the files that changed while a command ran, or by the user's own action.
	Effects []checkpoint.Diff `json:"effects,omitempty"`

	planned []store.Change // what Diffs describe
}

// Show returns a card in full.
func (q *Queue) Show(ctx context.Context, id store.ID) (Detail, error) {
	card, plan, err := q.load(ctx, id)
	if err != nil {
		return Detail{}, err
	}
	d := Detail{Card: card, Command: plan.Command, Grant: plan.Grant}
	if plan.Changes, err = q.space.Changes(ctx, id, store.Planned); err != nil {
		return d, err
	}
	d.Diffs, d.planned = checkpoint.Describe(plan.Changes), plan.Changes
	for i := range d.Diffs {
		d.Diffs[i].Notes = plan.Notes[d.Diffs[i].Path]
		d.Diffs[i].Editable = d.Diffs[i].Editable && plan.Command == nil && card.Status == store.Pending
	}
	if len(plan.Changes) == 0 || plan.Command != nil || card.Kind != store.Proposal {
		effects, err := q.space.Changes(ctx, id, store.Checkpointed)
		if err != nil {
			return d, err
		}
		d.Effects = checkpoint.Review(effects)
	}
	if result, err := q.stored(ctx, id); err != nil {
		return d, err
	} else if result.Status != "" && card.Status != store.Applying && (card.Hunks == 0 || !card.Status.Open()) {
		d.Result = &result
	}
	if plan.Grant != nil {
		d.About = []string{fmt.Sprintf("Grants %s access to %s for one hour.", plan.Grant.Mode, plan.Grant.Path), "Reason: " + plan.Grant.Reason}
	}
	if plan.Errand != nil && card.Hunks == 0 {
		d.Errand, d.Warnings = plan.Errand, []string{plan.Errand.Warning}
		if plan.Errand.Track {
			d.About = []string{"Undo covers " + covered}
		}
	}
	if plan.Command != nil {
		d.About, d.Warnings, err = q.describe(ctx, card, plan.Command)
	}
	return d, err
}

// Runs reports whether accepting the card starts something, which may take long.
func (d Detail) Runs() bool { return d.Command != nil || d.Errand != nil }

// Rules returns what "always allow" would add, or nil if it is not on offer.
func (d Detail) Rules() [][]string {
	if d.Errand != nil && d.Errand.Rule != nil {
		return [][]string{d.Errand.Rule}
	}
	return d.Command.Rules()
}

// Text writes the card as plain text, which may hold any character.
func (d Detail) Text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Card %s: %s from %s, %s\n%s\n", d.ID, d.Tool, d.Source, d.Status, d.Summary)
	section := func(title, body string) {
		if body != "" {
			fmt.Fprintf(&text, "\n%s%s\n", title, strings.TrimSuffix(body, "\n"))
		}
	}
	if d.Command != nil {
		section("$ ", d.Command.Text)
	}
	if d.Errand != nil {
		section("", d.Errand.Text)
		section("", d.Errand.Preview)
	}
	section("", strings.Join(d.About, "\n"))
	section("Warning: ", strings.Join(d.Warnings, "\nWarning: "))
	if d.Command != nil {
		section("", d.Command.Preview)
	}
	section("", DiffText(d.Diffs))
	if d.Pruned {
		section("", "The card's files were pruned to save room.")
	}
	if d.Result != nil {
		section("Result:\n", strings.TrimSpace(d.Result.Output+"\n"+d.Result.Error))
	}
	if d.Runs() {
		section("Changed while this ran:\n", DiffText(d.Effects))
	} else {
		section("", DiffText(d.Effects))
	}
	return text.String()
}

// DiffText joins the text of several diffs.
func DiffText(diffs []checkpoint.Diff) string {
	var text strings.Builder
	for _, d := range diffs {
		text.WriteString(d.Text())
	}
	return text.String()
}
