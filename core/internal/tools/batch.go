package tools

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"kazma/core/changeset"
	"kazma/core/internal/approval"
	"kazma/core/internal/checkpoint"
)

// The edits that a model makes in one reply belong together, so they become one card.

// EditCall is one call of a tool that Edits.
type EditCall struct {
	Tool string
	Args json.RawMessage
}

// Batch is what came of several edits that were proposed together.
type Batch struct {
	// Result is that of their one card. It is empty if every call has failed.
	Result approval.Result
	// Calls has an entry for each call that was dealt with. Any later ones need a card of their own.
	Calls []BatchedCall
}

// BatchedCall is one call of a Batch.
type BatchedCall struct {
	// Failure is set if the call cannot work, and so is not on the card.
	Failure *approval.Result
	// Paths are the files that the call changes.
	Paths []string
}

// errNeedsOwnCard says that a call can be planned only once the calls before it are on disk.
var errNeedsOwnCard = errors.New("this deletes or moves what an earlier edit of the same request changes; ask for it separately")

// fileError is a failure that concerns one file of a draft.
type fileError struct {
	path string
	error
}

func (e *fileError) Unwrap() error { return e.error }

// CallEdits makes one card of several calls, each of which sees the edits of those before it. A call that
// cannot work fails alone. It deals with at least the first call.
func (r *Registry) CallEdits(ctx context.Context, caller approval.Caller, calls []EditCall) Batch {
	b := &batch{calls: calls, errs: make([]error, len(calls)), paths: make([][]string, len(calls))}
	result := r.proposeFiltered(ctx, caller, "file_apply_patch_set", b.plan)
	var outcome Batch
	for i := range b.calls {
		call := BatchedCall{Paths: b.paths[i]}
		switch {
		case b.errs[i] != nil:
			call.Failure = new(r.Reply(ctx, caller, approval.Failure(b.errs[i])))
		case result.Card == 0:
			call.Failure = &result
		default:
			outcome.Result = result
		}
		outcome.Calls = append(outcome.Calls, call)
	}
	return outcome
}

// batch plans calls together, and remembers the error and the paths of each.
type batch struct {
	calls []EditCall
	errs  []error
	paths [][]string
}

// plan returns the plan of the calls that can work. If a file turns out to be at fault, the calls that
// change it fail, and the others are planned again.
func (b *batch) plan(c *call) (approval.Plan, error) {
	for {
		clear(c.intended)
		clear(c.secrets.unmasked)
		plan, err := b.draft(c).plan()
		if err == nil {
			err = c.secrets.check(plan)
		}
		if err == nil {
			c.assess(&plan)
			return plan, nil
		}
		if !b.blame(err) {
			return plan, err
		}
	}
}

// draft makes the edits of the calls that have not failed.
func (b *batch) draft(c *call) *draft {
	d := c.draft()
	made := 0
	for i, call := range b.calls {
		if b.errs[i] != nil {
			continue
		}
		summary := d.summary
		b.paths[i], b.errs[i] = d.try(call)
		switch {
		case errors.Is(b.errs[i], errNeedsOwnCard):
			b.calls = b.calls[:i]
			d.summary = summary
			return d
		case b.errs[i] != nil:
			d.summary = summary
		case made > 0:
			d.summary = "" // no single call sums up the card
		default:
			made++
		}
	}
	return d
}

// blame gives an error to the calls that change the files which it is about, and reports whether there are any.
func (b *batch) blame(err error) (found bool) {
	var conflicts checkpoint.Conflicts
	if file, ok := errors.AsType[*fileError](err); ok {
		conflicts = checkpoint.Conflicts{{Path: file.path, Err: err}}
	} else if !errors.As(err, &conflicts) {
		return false
	}
	for _, conflict := range conflicts {
		for i := range b.calls {
			if b.errs[i] == nil && slices.Contains(b.paths[i], conflict.Path) {
				b.errs[i] = conflict.Err
				found = true
			}
		}
	}
	return found
}

// try makes one call's edits, and returns the paths that they change. After an error the draft is as it was.
func (d *draft) try(call EditCall) (paths []string, err error) {
	d.opened = map[*draftFile]draftFile{}
	tool, err := d.find(call.Tool, call.Args)
	if err == nil {
		err = tool.edit(d, d.secrets.unmaskJSON(tool.unquote(call.Args)))
	}
	for p, was := range d.opened {
		if err != nil {
			*p = was
		} else if !changeset.Identical(was.after, p.after) {
			paths = append(paths, p.Name)
		}
	}
	if err == nil && len(paths) == 0 {
		err = errNoChange
	}
	slices.Sort(paths)
	return paths, err
}

func (d *draft) noteOpened(p *draftFile) {
	if _, known := d.opened[p]; !known && d.opened != nil {
		d.opened[p] = *p
	}
}

// restsOnEarlierEdits reports whether a path cannot be deleted or moved in this draft. That is so for a
// folder with changes in it, which are not on disk yet, and for a file that was written whole, which is
// still to be merged with what has changed since the agent read it.
func (d *draft) restsOnEarlierEdits(top *draftFile) bool {
	if d.opened == nil {
		return false
	}
	return top.whole && top.before != nil || slices.ContainsFunc(d.order, func(p *draftFile) bool {
		return strings.HasPrefix(p.Name, top.Name+"/") && !changeset.Identical(p.before, p.after)
	})
}
