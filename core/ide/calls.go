package ide

import (
	"context"
	"encoding/json"
)

// Call calls a tool as the agent named by source. A danger tool changes
// nothing: its result is a pending card, which Wait follows to its end.
func (w *Workspace) Call(ctx context.Context, source, tool string, args json.RawMessage) Result {
	return w.registry.Call(ctx, source, tool, args)
}

// CallOnce is Call for a client that repeats a call when it tires of waiting.
// While a card with the same key is open, that card is the result.
func (w *Workspace) CallOnce(ctx context.Context, source, tool string, args json.RawMessage, key string) Result {
	return w.registry.CallOnce(ctx, source, tool, args, key)
}

// Propose makes one card of a diff.
func (w *Workspace) Propose(ctx context.Context, source string, diff []byte) Result {
	return w.registry.Propose(ctx, source, diff)
}

// ProposeRewrites makes one card of new contents for several files.
func (w *Workspace) ProposeRewrites(ctx context.Context, source, summary string, files []Rewrite) Result {
	return w.registry.ProposeRewrites(ctx, source, summary, files)
}

// Wait turns a pending result into its card's outcome, and returns any other
// as it is. If ctx ends first, the card stays and the result is still pending.
func (w *Workspace) Wait(ctx context.Context, result Result) Result {
	if result.Status != Pending {
		return result
	}
	return w.registry.MaskResult(ctx, w.withServerErrors(ctx, w.queue.Wait(ctx, result.Card)))
}

// Withdraw takes back a card that its proposer no longer wants, and ends its
// command if that runs. It returns what came of the card, which may have been applied.
func (w *Workspace) Withdraw(ctx context.Context, id ID, by string) Result {
	return w.registry.MaskResult(ctx, w.queue.Withdraw(ctx, id, by))
}

// Do calls a tool as the user's own action: it is carried out at once,
// checkpointed and logged. Only a gesture of the user may lead here.
func (w *Workspace) Do(ctx context.Context, tool string, args map[string]any) Result {
	encoded, err := json.Marshal(args)
	if err != nil {
		return Failure(err)
	}
	return w.registry.Do(ctx, tool, encoded)
}

// Clip cuts the middle out of a text that is too long to send to a model.
func (w *Workspace) Clip(text string) string { return w.registry.Clip(text) }

// Mask returns text with every known secret value masked. The results of Call, Wait
// and Carry are masked already; whatever else goes to a model must pass through it.
func (w *Workspace) Mask(ctx context.Context, text string) string { return w.registry.Mask(ctx, text) }

// ReadForAgent is ReadFile for text that goes to an agent: a secret file needs a grant. It masks nothing.
func (w *Workspace) ReadForAgent(ctx context.Context, name string) ([]byte, error) {
	if err := w.registry.CheckRead(ctx, name); err != nil {
		return nil, err
	}
	return w.ReadFile(ctx, name)
}
