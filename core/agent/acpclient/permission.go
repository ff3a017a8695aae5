package acpclient

import (
	"context"
	"errors"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"kazma/core/ide"
	"kazma/core/patch"
)

// requestPermission makes a card of the agent's request, and answers with the user's decision.
func (t *turn) requestPermission(request context.Context, params gjson.Result) (any, error) {
	option := func(kinds ...sdk.PermissionOptionKind) (sdk.RequestPermissionResponse, bool) {
		for _, kind := range kinds {
			if id := params.Get(`options.#(kind=="` + string(kind) + `").optionId`); id.Exists() {
				return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeSelected(sdk.PermissionOptionId(id.String()))}, true
			}
		}
		return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeCancelled()}, false
	}
	// "Allow always" is never chosen, because the agent would then stop asking.
	yes, offered := option(sdk.PermissionOptionKindAllowOnce)
	no, _ := option(sdk.PermissionOptionKindRejectOnce, sdk.PermissionOptionKindRejectAlways)
	cancelled, _ := option()

	t.mu.Lock()
	toolCall := t.mergeUpdate(params.Get("toolCall"))
	earlier := toolCall.card
	if earlier != nil { // one call may ask twice
		toolCall.card = nil
		toolCall.announced = nil
	}
	edits, editsErr := toolCall.edits()
	action := toolCall.externalAction()
	title := t.announce(toolCall).Title
	paths := toolCall.paths()
	isEdit := toolCall.fields["kind"].Str == "edit"
	t.mu.Unlock()
	t.releaseCards(func(c *card) bool { return c == earlier && isClosed(c.allowed) })

	var proposed ide.Result
	switch {
	case !offered:
		proposed = ide.Failure(errors.New("the agent offered no way to allow this just once"))
	case editsErr != nil:
		proposed = t.proposeWhole(title, paths, action, editsErr.Error())
	case len(edits) > 0:
		proposed = t.proposeEdits(edits)
		// Codex gives no line numbers and only one line of context, and the model cannot make it give more.
		if ambiguous := new(patch.AmbiguousError); errors.As(proposed.Err(), &ambiguous) {
			edits = nil
			proposed = t.proposeWhole(title, paths, action, "a hunk fits in several places, and the agent does not say which it means")
		}
	case isEdit:
		proposed = t.proposeWhole(title, paths, action, "the agent did not send the changes")
	default:
		proposed = t.Workspace.External.Propose(t.ctx, t.Caller(), "agent_request", title, action)
	}
	switch c := t.trackCard(request, toolCall, edits, proposed); {
	case t.ctx.Err() != nil:
		return cancelled, nil
	case isClosed(c.allowed) || proposed.Status == ide.OK:
		return yes, nil
	}
	return no, nil
}

// proposeWhole handles an edit that cannot be turned into a patch without guessing. It makes a card
// that the user accepts or rejects as a whole. The path policy still applies to the edit's paths.
func (t *turn) proposeWhole(title string, paths []string, action ide.ExternalAction, why string) ide.Result {
	for _, path := range paths {
		if err := t.Workspace.Files.CheckWrite(t.ctx, path); err != nil {
			return ide.Failure(err).ForModel()
		}
	}
	action.Warning += " It cannot be taken hunk by hunk: " + why + ". What it changed is listed after the turn."
	return t.Workspace.External.Propose(t.ctx, t.Caller(), "agent_request", title, action)
}
