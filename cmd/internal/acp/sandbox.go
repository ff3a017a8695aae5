package acp

import (
	"context"
	"errors"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"kazma/core/agent"
	"kazma/core/ide"
)

// later is the option that leaves a sandbox's card undecided.
const later sdk.PermissionOptionId = "later"

// offerSandboxCard asks the editor to decide the card that a turn in a sandbox has left, and returns when it has answered.
// The card stays in the queue if the user decides later, or cancels.
func (t *turn) offerSandboxCard(done agent.Event) {
	ws := t.agentSession.Workspace()
	event := agent.Event{Type: agent.Called, Card: done.Card, Root: done.Root, Call: &agent.Call{
		ID: "sandbox_" + done.Turn.String(), Tool: ide.SandboxTool, Kind: "edit", Title: "Take the sandbox's change",
	}}
	t.show(event)
	asking, stop := t.whileConnected(t.ctx)
	defer stop()
	t.background.Go(func() {
		defer stop()
		awaitDecision(asking, ws, done.Card)
	})
	result := t.askUntilAnswered(asking, ws, event)
	if outcome := ws.Cards.Outcome(context.WithoutCancel(t.ctx), done.Card); outcome.Status != ide.Pending {
		result = outcome
	}
	event.Result = &result
	t.finishToolCall(event)
}

// awaitDecision returns when a card is no longer open, or ctx ends.
func awaitDecision(ctx context.Context, ws *ide.Workspace, id ide.ID) {
	watching, stop := context.WithCancel(ctx)
	defer stop()
	for range ws.Cards.Watch(watching) {
		cards, err := ws.Cards.Open(watching)
		if err == nil && !slices.ContainsFunc(cards, func(card ide.Card) bool { return card.ID == id }) {
			return
		}
	}
}

// askUntilAnswered shows a sandbox's card and applies the answer. It asks again if the card was revised meanwhile.
func (t *turn) askUntilAnswered(asking context.Context, ws *ide.Workspace, event agent.Event) ide.Result {
	undecided := ide.Result{Status: ide.OK, Output: "Card " + event.Card.String() + " stays in the queue, and the next prompt goes on in the same sandbox."}
	for {
		card, err := ws.Cards.Show(asking, event.Card)
		if err != nil || card.Status != ide.CardPending {
			return undecided
		}
		request := t.presentCard(event, card)
		request.Options = append(request.Options, sdk.PermissionOption{OptionId: later, Kind: sdk.PermissionOptionKindRejectOnce, Name: "Decide later"})
		answer, err := t.server.conn.RequestPermission(asking, request)
		if err != nil || answer.Outcome.Selected == nil {
			return undecided
		}
		result := undecided
		switch recording := context.WithoutCancel(t.ctx); answer.Outcome.Selected.OptionId {
		case accept:
			result = ws.Cards.Accept(recording, card.ID, ide.Decision{By: t.editorName, Revision: card.Revision})
		case reject:
			result = ws.Cards.Reject(recording, card.ID, card.Revision, t.editorName, "")
		}
		if !errors.Is(result.Err(), ide.ErrRevised) {
			return result
		}
	}
}
