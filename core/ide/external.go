package ide

import (
	"context"

	"kazma/core/internal/approval"
	"kazma/core/internal/tools"
)

// External handles the cards that their proposer carries out: calls to an MCP
// server, and the requests of a hosted agent.
type External struct {
	queue    *approval.Queue
	registry *tools.Registry
}

type (
	// ExternalAction is what a card that is tied to a connection will do.
	ExternalAction = approval.ExternalAction
	// Edit is another agent's change of one file.
	Edit = tools.Edit
)

// Propose makes a card for something that only this process can do, such
// as a call over a connection that it holds. Carry must follow a pending result.
func (e External) Propose(ctx context.Context, source, tool, summary string, errand ExternalAction) Result {
	return e.registry.ProposeExternal(ctx, approval.Origin{Tool: tool, Source: source}, summary, errand)
}

// ProposeEdits is Propose for edits that another agent may make by
// itself. If the files are already that way, the result is OK and has no card.
func (e External) ProposeEdits(ctx context.Context, source string, edits []Edit) Result {
	result := e.registry.ProposeEdits(ctx, source, edits)
	if tools.Unchanged(result) {
		return Result{Status: OK, Output: result.Error}
	}
	return result
}

// RunWhenApproved waits for the decision on a tied card, calls work if that is yes, and
// returns what came of it. Edited files end as the user decided, whatever work
// did. If ctx ends before the decision, the card is withdrawn.
func (e External) RunWhenApproved(ctx context.Context, id ID, work func(context.Context) Result) Result {
	return e.registry.MaskResult(ctx, e.queue.RunWhenApproved(ctx, id, work))
}

// WriteAccepted writes the accepted edits of a tied card while Carry's work goes on.
func (e External) WriteAccepted(ctx context.Context, id ID) error {
	return e.queue.WriteAccepted(ctx, id)
}

// TrackTurn records the files before another agent's turn. End, which must be called
// once, makes a finished card of what changed with no card, to review and undo.
func (e External) TrackTurn(ctx context.Context, source string) (end func() Result, err error) {
	return e.queue.TrackTurn(ctx, source)
}
