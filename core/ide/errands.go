package ide

import (
	"context"

	"kazma/core/approval"
	"kazma/core/tools"
)

type (
	// Errand is what a card that is tied to a connection will do.
	Errand = approval.Errand
	// Edit is another agent's change of one file.
	Edit = tools.Edit
)

// ProposeErrand makes a card for something that only this process can do, such
// as a call over a connection that it holds. Carry must follow a pending result.
func (w *Workspace) ProposeErrand(ctx context.Context, source, tool, summary string, errand Errand) Result {
	return w.registry.ProposeErrand(ctx, approval.Origin{Tool: tool, Source: source}, summary, errand)
}

// ProposeEdits is ProposeErrand for edits that another agent may make by
// itself. If the files are already that way, the result is OK and has no card.
func (w *Workspace) ProposeEdits(ctx context.Context, source string, edits []Edit) Result {
	result := w.registry.ProposeEdits(ctx, source, edits)
	if tools.Unchanged(result) {
		return Result{Status: OK, Output: result.Error}
	}
	return result
}

// Carry waits for the decision on a tied card, calls work if that is yes, and
// returns what came of it. Edited files end as the user decided, whatever work
// did. If ctx ends before the decision, the card is withdrawn.
func (w *Workspace) Carry(ctx context.Context, id ID, work func(context.Context) Result) Result {
	return w.registry.MaskResult(ctx, w.queue.Carry(ctx, id, work))
}

// Deliver writes the accepted edits of a tied card while Carry's work goes on.
func (w *Workspace) Deliver(ctx context.Context, id ID) error { return w.queue.Deliver(ctx, id) }

// Track records the files before another agent's turn. End, which must be called
// once, makes a finished card of what changed with no card, to review and undo.
func (w *Workspace) Track(ctx context.Context, source string) (end func() Result, err error) {
	return w.queue.Track(ctx, source)
}
