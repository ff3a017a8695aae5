package ide

import (
	"context"
	"encoding/json"

	"kazma/core/config"
	"kazma/core/internal/approval"
	"kazma/core/internal/store"
	"kazma/core/internal/tools"
)

// Tools calls the tools of the registry, for an agent or for the user.
type Tools struct {
	tree     *tree
	space    *store.Space
	config   config.Config
	queue    *approval.Queue
	registry *tools.Registry
	files    Files
}

// Call calls a tool as the agent named by source. A danger tool changes
// nothing: its result is a pending card, which Wait follows to its end.
func (t Tools) Call(ctx context.Context, source, tool string, args json.RawMessage) Result {
	return t.registry.Call(ctx, source, tool, args)
}

// CallOnce is Call for a client that repeats a call when it tires of waiting.
// While a card with the same key is open, that card is the result.
func (t Tools) CallOnce(ctx context.Context, source, tool string, args json.RawMessage, key string) Result {
	return t.registry.CallOnce(ctx, source, tool, args, key)
}

// Propose makes one card of a diff.
func (t Tools) Propose(ctx context.Context, source string, diff []byte) Result {
	return t.registry.Propose(ctx, source, diff)
}

// ProposeRewrites makes one card of new contents for several files.
func (t Tools) ProposeRewrites(ctx context.Context, source, summary string, files []Rewrite) Result {
	return t.registry.ProposeRewrites(ctx, source, summary, files)
}

// Wait turns a pending result into its card's outcome, and returns any other
// as it is. If ctx ends first, the card stays and the result is still pending.
func (t Tools) Wait(ctx context.Context, result Result) Result {
	if result.Status != Pending {
		return result
	}
	return t.registry.MaskResult(ctx, t.withServerErrors(ctx, t.queue.Wait(ctx, result.Card)))
}

// Withdraw takes back a card that its proposer no longer wants, and ends its
// command if that runs. It returns what came of the card, which may have been applied.
func (t Tools) Withdraw(ctx context.Context, id ID, by string) Result {
	return t.registry.MaskResult(ctx, t.queue.Withdraw(ctx, id, by))
}

// Do calls a tool as the user's own action: it is carried out at once,
// checkpointed and logged. Only a gesture of the user may lead here.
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
// and Carry are masked already; whatever else goes to a model must pass through it.
func (t Tools) Mask(ctx context.Context, text string) string { return t.registry.Mask(ctx, text) }

// ReadForAgent is Read for text that goes to an agent: a secret file needs a grant. It masks nothing.
func (t Tools) ReadForAgent(ctx context.Context, name string) ([]byte, error) {
	if err := t.registry.CheckRead(ctx, name); err != nil {
		return nil, err
	}
	return t.files.Read(ctx, name)
}
