package acp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/core/review"
	"kazma/core/visible"
	"kazma/core/workspace"
)

// The options of a request for permission.
const (
	accept sdk.PermissionOptionId = "accept"
	always sdk.PermissionOptionId = "always"
	reject sdk.PermissionOptionId = "reject"
)

// requestPermission asks the editor to decide a card. The card stays in the queue, where the agent waits for it.
func (t *turn) requestPermission(event agent.Event) {
	ws, err := t.server.service.Workspace(workspace.WithScope(t.ctx, event.Root, "the card's"))
	var card ide.Detail
	if err == nil {
		card, err = ws.Cards.Show(t.ctx, event.Card)
	}
	if err != nil {
		t.reportNotAsked(event.Card, err)
		return
	}
	asking, stop := t.whileConnected(t.ctx)
	t.stopWatching[card.ID] = t.watchCard(ws, event, stop)
	if card.Status != ide.CardPending {
		return
	}
	request := t.presentCard(event, card)
	t.background.Go(func() {
		defer stop()
		answer, err := t.server.conn.RequestPermission(asking, request)
		for err == nil {
			revised := t.decide(ws, card.Card, answer.Outcome)
			if !revised {
				return
			}
			t.sendNotice(fmt.Sprintf("Card %s was changed in another Kazma window meanwhile, so here it is again.", card.ID))
			card, err = ws.Cards.Show(asking, event.Card)
			if err == nil {
				answer, err = t.server.conn.RequestPermission(asking, t.presentCard(event, card))
			}
		}
		select {
		case <-t.server.lines.InputEnded():
			t.cancel()
		default:
			if asking.Err() == nil {
				t.reportNotAsked(event.Card, err)
			}
		}
	})
}

// presentCard shows a card in its tool call, and returns the permission request for it.
func (t *turn) presentCard(event agent.Event, card ide.Detail) sdk.RequestPermissionRequest {
	request := t.permissionRequest(event, card)
	content, _ := request.ToolCall.Content.Value()
	places, _ := request.ToolCall.Locations.Value()
	t.send(sdk.UpdateToolCall(callID(event), sdk.WithUpdateContent(content), sdk.WithUpdateLocations(places)))
	return request
}

// watchCard waits for a card's command to start, wherever the card was accepted. It then
// cancels the permission request and tells the editor that the call is in progress. The
// returned function also cancels the request, and after it returns, nothing more is sent about
// the card.
func (t *turn) watchCard(ws *ide.Workspace, event agent.Event, cancelRequest func()) (stopWatching func()) {
	ctx, stop := context.WithCancel(t.ctx)
	done := make(chan struct{})
	t.background.Go(func() {
		defer close(done)
		defer stop()
		for range ws.Cards.Watch(ctx) {
			// The agent waits for the same card, and reports any failure of the store.
			cards, _ := ws.Cards.Open(ctx)
			if slices.ContainsFunc(cards, func(card ide.Card) bool { return card.ID == event.Card && card.Status == ide.CardRunning }) {
				cancelRequest()
				t.send(sdk.UpdateToolCall(callID(event), sdk.WithUpdateStatus(sdk.ToolCallStatusInProgress)))
				return
			}
		}
	})
	return func() {
		cancelRequest()
		stop()
		<-done
	}
}

func (t *turn) reportNotAsked(id ide.ID, cause error) {
	if t.ctx.Err() == nil {
		t.sendNotice(fmt.Sprintf("Card %s could not be asked here (%v). Decide it in Kazma's screen, or with `kazma cards`.", id, cause))
	}
}

func (t *turn) permissionRequest(event agent.Event, card ide.Detail) sdk.RequestPermissionRequest {
	content, places := t.diffs(event.Root, card.Diffs)
	if !card.Plan.HasHunks() || card.Sandbox != nil {
		card.Diffs = nil
		content = append([]sdk.ToolCallContent{sdk.ToolContent(sdk.TextBlock(fenced(card.Text())))}, content...)
	}
	options := []sdk.PermissionOption{{OptionId: accept, Kind: sdk.PermissionOptionKindAllowOnce, Name: "Accept"}}
	if card.Can(review.AlwaysAllow) {
		options = append(options, sdk.PermissionOption{OptionId: always, Kind: sdk.PermissionOptionKindAllowAlways, Name: "Always allow " + visible.Line(card.RulesText())})
	}
	heading := title(event)
	if card.Plan.HasHunks() && card.Tool != event.Call.Tool { // the card holds the edits of several calls
		heading = visible.Line(card.Summary)
	}
	return sdk.RequestPermissionRequest{
		SessionId: t.id, Options: append(options, sdk.PermissionOption{OptionId: reject, Kind: sdk.PermissionOptionKindRejectOnce, Name: "Reject"}),
		ToolCall: sdk.ToolCallUpdate{
			ToolCallId: callID(event), Title: sdk.PatchSet(heading), Kind: sdk.PatchSet(sdk.ToolKind(event.Call.Kind)),
			Content: sdk.PatchSet(content), Locations: sdk.PatchSet(places),
		},
	}
}

// decide applies the editor's answer to the card. If the card was already decided elsewhere,
// the answer changes nothing. The agent reports the card's outcome in either case. The result
// is true if the answer was refused because the card has changed since the editor was shown it.
func (t *turn) decide(ws *ide.Workspace, shown ide.Card, outcome sdk.RequestPermissionOutcome) (revised bool) {
	id := shown.ID
	recording := context.WithoutCancel(t.ctx)
	waits := func() bool {
		card, err := ws.Cards.Show(recording, id)
		return err == nil && card.Status == ide.CardPending
	}
	switch {
	case outcome.Selected == nil:
		if waits() { // the turn was cancelled, and this answer may overtake session/cancel
			t.cancel()
		}
	case outcome.Selected.OptionId != accept && outcome.Selected.OptionId != always:
		return errors.Is(ws.Cards.Reject(recording, id, shown.Revision, t.editorName, "").Err(), ide.ErrRevised)
	default:
		result := ws.Cards.Accept(t.ctx, id, ide.Decision{By: t.editorName, Revision: shown.Revision, Always: outcome.Selected.OptionId == always})
		if errors.Is(result.Err(), ide.ErrRevised) {
			return true
		}
		if result.Status == ide.Error && t.ctx.Err() == nil && waits() {
			// The editor has no hunks to choose among, so asking again would not help.
			ws.Cards.Reject(recording, id, "", t.editorName, "it was accepted, but could not be applied: "+result.Cause())
		}
	}
	return false
}
