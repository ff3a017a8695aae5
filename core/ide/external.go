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
	// tree names the tree in which the proposer works.
	tree string
}

type (
	// ExternalAction is something that only its proposer can do.
	ExternalAction = approval.ExternalAction
	// Edit is another agent's change of one file.
	Edit = tools.Edit
)

// Propose makes a card for something that only this process can do, such
// as a call over a connection that it holds. RunWhenApproved must follow a pending result.
func (e External) Propose(ctx context.Context, caller Caller, tool, summary string, action ExternalAction) Result {
	return e.registry.ProposeExternal(ctx, caller, tool, summary, action)
}

// ProposeEdits is Propose for edits that another agent may make by
// itself. If the files are already that way, the result is OK and has no card.
func (e External) ProposeEdits(ctx context.Context, caller Caller, edits []Edit) Result {
	result := e.registry.ProposeEdits(ctx, caller, edits, ExternalAction{})
	if tools.Unchanged(result) {
		return Result{Status: OK, Output: result.Error}
	}
	return result
}

// RunWhenApproved waits for the decision on such a card, calls work if that is yes, and
// returns the outcome for a model. Edited files end as the user decided, whatever work
// did. If ctx ends before the decision, the card is withdrawn.
func (e External) RunWhenApproved(ctx context.Context, id ID, work func(context.Context) Result) Result {
	return e.registry.Reply(ctx, Caller{}, e.queue.RunWhenApproved(ctx, id, work))
}

// WriteAccepted writes the accepted edits of such a card while the work of RunWhenApproved goes on.
func (e External) WriteAccepted(ctx context.Context, id ID) error {
	return e.queue.WriteAccepted(ctx, id)
}

// TrackTurn records the files before another agent's turn. End, which must be called
// once, makes a finished card of what changed with no card, to review and undo.
func (e External) TrackTurn(ctx context.Context, caller Caller) (end func() Result, err error) {
	return e.queue.TrackTurn(ctx, e.tree, caller)
}
