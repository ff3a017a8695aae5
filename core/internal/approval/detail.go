package approval

import (
	"context"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/confine"
	"kazma/core/internal/store"
)

// Detail is one card in full.
type Detail struct {
	store.Card
	// Diffs are the proposed changes with the user's choices, or once the card is
	// accepted, what was applied. For a Command they are only shown.
	Diffs   []changeset.Diff `json:"diffs,omitempty"`
	Command *Command         `json:"command,omitempty"`
	Grant   *Grant           `json:"grant,omitempty"`
	// External is set for an external action that proposes no edits.
	External *ExternalAction `json:"errand,omitempty"`
	// Sandbox is set if the card holds the change of a sandbox.
	Sandbox *FromSandbox `json:"sandbox,omitempty"`
	// Confinement is set while a command waits.
	Confinement *Confinement `json:"-"`
	// Uncovered is as in the Plan.
	Uncovered []string `json:"-"`
	// Result is what came of the card. While a command runs, it has the latest output.
	Result *Result `json:"result,omitempty"`
	// Effects are the files that changed while a command ran, or by the user's own action.
	Effects []changeset.Diff `json:"effects,omitempty"`
	// Unapplied are the user's edits of a card that was decided without them.
	Unapplied []changeset.Diff `json:"unapplied,omitempty"`

	planned changeset.Set
	notes   map[string][]string
}

// Confinement says where a command could write if it were accepted now.
type Confinement struct {
	// Writable are the folders of the tree, its grants and the command. A sandbox is named in words.
	Writable []string
	// Unavailable says why the system cannot confine the command. It is empty if it can.
	Unavailable string
	// Exposed are the folders that the command can write and that hold Kazma's data or config.
	Exposed []string
}

// Show returns a card in full.
func (q *Queue) Show(ctx context.Context, id store.ID) (Detail, error) {
	card, plan, err := q.load(ctx, id)
	if err != nil {
		return Detail{}, err
	}
	d := Detail{Card: card, Command: plan.Command, Grant: plan.Grant, Uncovered: plan.Uncovered, notes: plan.Notes}
	if plan.Sandbox != nil {
		d.Sandbox = plan.Sandbox
		d.Sandbox.Working = q.isWorking(ctx, plan)
	}
	if card.Plan == store.PlanExternal || card.Plan == store.PlanReview {
		d.External = plan.External
	}
	d.planned, err = q.space.Changes(ctx, id, store.Planned)
	if err != nil {
		return d, err
	}
	if err := q.showDiffs(ctx, &d); err != nil {
		return d, err
	}
	if len(d.planned) == 0 || card.Plan == store.PlanCommand || card.Kind != store.Proposal {
		effects, err := q.space.Changes(ctx, id, store.Checkpointed)
		if err != nil {
			return d, err
		}
		d.Effects = effects.DescribeByFile()
	}
	result, err := q.storedResult(ctx, id)
	if err != nil {
		return d, err
	}
	// A card that writes files stores its result before it writes them, so that result is shown only once
	// the card has finished.
	if result.Status != "" && (!card.Plan.HasHunks() || !card.Status.Open()) {
		d.Result = &result
	}
	if card.Plan == store.PlanCommand && card.Status == store.Pending {
		d.Confinement, err = q.executor(card.Tree).confinement(ctx, plan.Command)
	}
	return d, err
}

func (x *executor) confinement(ctx context.Context, command *Command) (*Confinement, error) {
	guard, err := x.tree.Guard(ctx)
	if err != nil {
		return nil, err
	}
	defer guard.Close()
	c := &Confinement{Writable: append(guard.Writable(), command.Writable...)}
	reachable := c.Writable
	switch available, why := confine.LandlockAvailable(); {
	case command.Image != "":
	case available:
		reachable = slices.Concat(reachable, confine.Caches(x.config.Env, guard.Root))
	default:
		c.Unavailable = why
	}
	for _, dir := range reachable {
		if guard.Policy.Exposes(dir) {
			c.Exposed = append(c.Exposed, dir)
		}
	}
	if guard.Copy != nil {
		c.Writable[0] = "the sandbox"
	}
	return c, nil
}

// showDiffs sets a card's Diffs and Unapplied.
func (q *Queue) showDiffs(ctx context.Context, d *Detail) error {
	d.Diffs = d.Proposed()
	if !d.Plan.HasHunks() || len(d.planned) == 0 {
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
		// These are not the proposed hunks, which the result names by number, so they get no numbers.
		d.Diffs[i].First = 0
		d.Diffs[i].Editable = false
		d.Diffs[i].Notes = d.notes[d.Diffs[i].Path]
	}
	return nil
}

// sameChanges reports whether two sets change the same files in the same way. It ignores the folders
// that they make.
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
		diffs[i].Editable = diffs[i].Editable && d.Plan.HasHunks() && d.Status == store.Pending
	}
	return diffs
}
