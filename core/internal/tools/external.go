package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"kazma/core/internal/approval"
	"kazma/core/internal/notebook"
	"kazma/core/internal/store"
	"kazma/core/patch"
)

// Edit is another agent's change of one file, in whichever form it gives.
type Edit struct {
	Path string
	// New replaces Old, which is a part of the file or all of it. With no Old, New is the whole file.
	Old, New string
	// All replaces every occurrence of Old.
	All bool
	// Patch is a unified diff, in place of Old and New.
	Patch string
	// Cell is a change of one cell of a notebook, in place of Old and New.
	Cell *notebook.CellEdit
	// Delete removes the file, and MoveTo gives it a new path after the change.
	Delete bool
	MoveTo string
	// ThroughKazma says that the agent has Kazma read and write its files, so Kazma knows what it has read.
	ThroughKazma bool
}

// ProposeExternal makes a card that this process must carry out itself, with Queue.RunWhenApproved.
func (r *Registry) ProposeExternal(ctx context.Context, caller approval.Caller, tool, summary string, action approval.ExternalAction) approval.Result {
	return r.proposeFiltered(ctx, caller, tool, func(c *call) (approval.Plan, error) {
		plan := approval.Plan{Kind: store.PlanExternal, Summary: summary, External: &action}
		return plan, c.checkSize(len(action.Text) + len(action.Preview))
	})
}

// ProposeEdits is ProposeExternal for changes to files that another agent asks to make.
func (r *Registry) ProposeEdits(ctx context.Context, caller approval.Caller, edits []Edit, action approval.ExternalAction) approval.Result {
	return r.proposeFiltered(ctx, caller, "file_apply_patch", func(c *call) (approval.Plan, error) {
		d, size := c.draft(), 0
		for _, edit := range edits {
			size += len(edit.New) + len(edit.Patch)
			if edit.Cell != nil {
				size += len(edit.Cell.Source)
			}
			if err := c.checkSize(size); err != nil {
				return approval.Plan{}, err
			}
			edit.Old, edit.New, edit.Patch = c.secrets.unmask(edit.Old), c.secrets.unmask(edit.New), c.secrets.unmask(edit.Patch)
			if err := d.applyExternalEdit(edit); err != nil {
				return approval.Plan{}, err
			}
		}
		for _, p := range d.order {
			p.readElsewhere = !edits[0].ThroughKazma
		}
		plan, err := d.plan()
		plan.Kind = store.PlanExternalEdit
		plan.External = &action
		c.assess(&plan)
		return plan, err
	})
}

// Unchanged reports whether a call failed only because the files are already that way.
func Unchanged(result approval.Result) bool { return errors.Is(result.Err(), errNoChange) }

func (d *draft) applyExternalEdit(edit Edit) error {
	if edit.Delete {
		top, err := d.existing(edit.Path)
		if err != nil {
			return err
		}
		return d.remove(top)
	}
	p, err := d.file(edit.Path)
	if err != nil {
		return err
	}
	if p.after != nil || edit.Old != "" || edit.Patch != "" || edit.Cell != nil {
		// Such an agent reads with tools of its own, and has none to ask for a grant with.
		if _, err := p.content(); err != nil {
			return err
		}
	}
	if err := d.checkReplaceAll(p, edit.Old, edit.New, edit.All); err != nil {
		return err
	}
	result, err := edit.apply(p.after.Content())
	if err != nil {
		return fmt.Errorf("%s: %w", p.Name, err)
	}
	d.set(p, result.Data)
	p.whole = p.whole || edit.Old == "" && edit.Patch == "" && edit.MoveTo == "" && edit.Cell == nil
	p.notes = append(p.notes, result.Notes...)
	if edit.MoveTo == "" {
		return nil
	}
	to, err := d.entry(edit.MoveTo)
	if err == nil && to != p {
		p.moveTo(to)
	}
	return err
}

func (e Edit) apply(content []byte) (patch.Result, error) {
	if e.Cell != nil {
		return editCell(content, *e.Cell)
	}
	if e.Patch != "" {
		files, err := patch.Parse([]byte(e.Patch), e.Path)
		if err != nil {
			return patch.Result{}, err
		}
		return files[0].Apply(content)
	}
	if e.Old == e.New && e.Old != "" || e.MoveTo != "" && e.Old+e.New == "" {
		return patch.Result{Data: content}, nil
	}
	if len(content) == 0 && e.Old == "" {
		return patch.Result{Data: []byte(e.New)}, nil
	}
	// Both texts are put in the file's own encoding and line endings, so that they compare with it.
	base, baseErr := patch.Overwrite(content, e.Old)
	whole, err := patch.Overwrite(content, e.New)
	if e.Old == "" || baseErr == nil && bytes.Equal(base, content) {
		return patch.Result{Data: whole}, err
	}
	result, failure := patch.Replace(content, e.Old, e.New, e.All)
	if failure != nil && baseErr == nil && err == nil {
		// Old may be the whole file as the agent last saw it, with a hunk that the user dropped.
		if merged, err := patch.Merge(base, content, whole); err == nil && 2*len(base) > len(content) {
			return patch.Result{Data: merged, Notes: []string{"merged, since the agent had another version of the file"}}, nil
		}
	}
	return result, failure
}
