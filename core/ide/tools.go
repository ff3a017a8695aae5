package ide

import (
	"context"
	"encoding/json"

	"kazma/core/config"
	"kazma/core/internal/approval"
	"kazma/core/internal/store"
	"kazma/core/internal/tools"
	"kazma/core/internal/tree"
	"kazma/core/lsp"
)

// Tools calls the tools of the registry, for an agent or for the user.
type Tools struct {
	tree     *tree.Tree
	space    *store.Space
	config   config.Config
	queue    *approval.Queue
	registry *tools.Registry
}

// Call calls a tool. A danger tool changes nothing: its result is a pending
// card, which Wait follows to its end.
func (t Tools) Call(ctx context.Context, caller Caller, tool string, args json.RawMessage) Result {
	return t.registry.Call(ctx, caller, tool, args)
}

// CallOnce is Call for a client that repeats a call after its own timeout.
// While a card with the same key is open, that card is the result.
func (t Tools) CallOnce(ctx context.Context, caller Caller, tool string, args json.RawMessage, key string) Result {
	return t.registry.CallOnce(ctx, caller, tool, args, key)
}

// CallEdits makes one card of several calls of tools that edit files. A call that cannot work fails alone.
func (t Tools) CallEdits(ctx context.Context, caller Caller, calls []EditCall) Batch {
	return t.registry.CallEdits(ctx, caller, calls)
}

// Propose makes one card of a diff.
func (t Tools) Propose(ctx context.Context, caller Caller, diff []byte) Result {
	return t.registry.Propose(ctx, caller, diff)
}

// ProposeRefactoring makes one card from steps that rewrite, move or remove files.
func (t Tools) ProposeRefactoring(ctx context.Context, caller Caller, summary string, edits []lsp.Edit) Result {
	return t.registry.ProposeRefactoring(ctx, caller, summary, edits)
}

// Wait turns the result of a call into its card's outcome, and returns one without a card
// as it is. If ctx ends first, the card stays and the result is still pending.
func (t Tools) Wait(ctx context.Context, caller Caller, result Result) Result {
	// Changes that the mode allows are applied by now, and are still to be checked.
	if result.Status != Pending && (result.Status != OK || result.Checkpoint == 0) {
		return result
	}
	outcome := t.queue.Wait(ctx, result.Card)
	return t.registry.Reply(ctx, caller, t.withServerErrors(ctx, caller, outcome))
}

// Withdraw takes back a card that its proposer no longer wants, and ends its
// command if that runs. It returns the card's outcome, since it may have been applied already.
func (t Tools) Withdraw(ctx context.Context, caller Caller, id ID) Result {
	return t.registry.Reply(ctx, caller, t.queue.Withdraw(ctx, id, caller.Source))
}

// Do calls a tool as the user's own action: it is carried out at once,
// checkpointed and logged. Call it only in answer to a key or a click.
func (t Tools) Do(ctx context.Context, tool string, args map[string]any) Result {
	encoded, err := json.Marshal(args)
	if err != nil {
		return Failure(err)
	}
	return t.registry.Do(ctx, tool, encoded)
}

// Clip cuts the middle out of a text that is too long to send to a model.
func (t Tools) Clip(text string) string { return t.registry.Clip(text) }

// Mask returns text with every known secret value masked. The results of Call, Wait
// and RunWhenApproved are masked already; whatever else goes to a model must pass through it.
func (t Tools) Mask(ctx context.Context, text string) string { return t.registry.Mask(ctx, text) }

// ReadForAgent is Read for text that goes to an agent: a secret file needs a grant. It masks nothing.
func (t Tools) ReadForAgent(ctx context.Context, name string) ([]byte, error) {
	return t.registry.ReadForAgent(ctx, name)
}
