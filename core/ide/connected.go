package ide

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"kazma/core/changeset"
	"kazma/core/internal/approval"
	"kazma/core/internal/notebook"
	"kazma/core/internal/store"
	"kazma/core/internal/tools"
	"kazma/core/patch"
)

// Connected serves the agents that `kazma connect` has set up. Such an agent runs by itself, and
// calls Kazma from its hooks.
type Connected struct {
	space    *store.Space
	hooks    approval.Hooks
	registry *tools.Registry
	turns    Turns
	screens  *screenList
}

type (
	// AcceptedEdit is what the user decided on a connected agent's edit.
	AcceptedEdit = approval.AcceptedEdit
	// CellEdit replaces, inserts or deletes one cell of a notebook.
	CellEdit = notebook.CellEdit
	// Writer says who has written an accepted edit.
	Writer = approval.Writer
)

// The values of Writer.
const (
	WriterUnknown = approval.WriterUnknown
	WriterAgent   = approval.WriterAgent
	WriterKazma   = approval.WriterKazma
)

// HookSource returns the source of a connected agent's cards and turns.
func HookSource(agent string) string { return approval.HookSourcePrefix + agent }

// ConnectedAgent returns the agent that a source names, and reports whether that is a connected one.
func ConnectedAgent(source string) (string, bool) {
	return strings.CutPrefix(source, approval.HookSourcePrefix)
}

// ProposeEdits makes a card of edits that the agent will make itself. The action's Call names the tool
// call. AwaitDecision must follow a pending result.
func (c Connected) ProposeEdits(ctx context.Context, caller Caller, edits []Edit, action ExternalAction) Result {
	return c.registry.ProposeEdits(ctx, caller, edits, action)
}

// SetIntent gives a card its intent, for an agent whose words can be read only after its call.
func (c Connected) SetIntent(ctx context.Context, id ID, intent string) error {
	return c.space.Update(ctx, func(tx *store.Tx) error { return tx.SetIntent(id, intent) })
}

// AwaitDecision waits for the decision on a card of ProposeEdits. If it is accepted, the result is
// pending, the card depends on the screen that the function then returns, and FinishEdit must follow in
// any process. If ctx ends first, the card is withdrawn, and the result is the cause of that.
func (c Connected) AwaitDecision(ctx context.Context, id ID, screen func() Presence) (AcceptedEdit, Result) {
	edit, result := c.hooks.AwaitDecision(ctx, id, func() string { return screen().Lease })
	return edit, c.registry.Reply(ctx, Caller{}, result)
}

// Accepted returns the accepted edits that are not finished, and whose call begins with prefix.
func (c Connected) Accepted(ctx context.Context, prefix string) ([]AcceptedEdit, error) {
	return c.hooks.Accepted(ctx, prefix)
}

// Reported returns the accepted edits of a call that the agent has finished. That includes one whose card
// failed because the agent wrote it late. FinishEdit must follow.
func (c Connected) Reported(ctx context.Context, call string) ([]AcceptedEdit, error) {
	return c.hooks.Reported(ctx, call)
}

// FinishEdit brings the files of an accepted edit to what the user decided, and returns the outcome for
// a model. If the writer is unknown and the files do not have the edit, the card fails instead.
func (c Connected) FinishEdit(ctx context.Context, edit AcceptedEdit, writer Writer) Result {
	result := c.hooks.FinishEdit(ctx, edit.Card, writer)
	if result.Status == OK && result.Taken < result.Hunks {
		result.Output += c.describeDropped(ctx, edit)
	}
	return c.registry.Reply(ctx, Caller{}, result).MapText(c.registry.Clip)
}

// describeDropped shows how the files differ from the proposal, since the agent has never seen the numbers of its hunks.
func (c Connected) describeDropped(ctx context.Context, edit AcceptedEdit) (text string) {
	const longestDiff = 4 << 10
	decided := map[string]*changeset.File{}
	for _, change := range edit.Decided {
		decided[change.Path] = change.After
	}
	for _, change := range edit.Proposed {
		if !change.After.IsRegular() || !decided[change.Path].IsRegular() || c.registry.IsSecret(ctx, change.Path) {
			continue
		}
		diff := patch.Unified(patch.Diff(change.After.Data, decided[change.Path].Data))
		if diff != "" && len(text)+len(diff) <= longestDiff {
			text += fmt.Sprintf("\nFrom your version of %s to the file as it is now:\n%s", change.Path, strings.TrimSuffix(diff, "\n"))
		}
	}
	return text
}

// BeginCommand records the files before a command that the agent runs itself.
func (c Connected) BeginCommand(ctx context.Context, caller Caller, call string, screen Presence) error {
	return c.hooks.BeginCommand(ctx, caller, callDigest(call), screen.Lease)
}

// EndCommand makes a finished card of what has changed since BeginCommand, to review and undo.
func (c Connected) EndCommand(ctx context.Context, call, command string) Result {
	return c.hooks.EndCommand(ctx, callDigest(call), command)
}

// callDigest turns the name of a call into one that is usable in a file name.
func callDigest(call string) string {
	sum := sha256.Sum256([]byte(call))
	return fmt.Sprintf("%x", sum[:12])
}
