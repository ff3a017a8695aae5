package acpclient

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"kazma/core/agent"
	"kazma/core/ide"
)

// card tracks one request of the agent, from its proposal to its outcome.
type card struct {
	id ide.ID
	// files are the files that an edit proposes to write, by their paths in the workspace.
	files map[string]*proposal
	// allowed closes when the agent may go ahead, released when it is done, and finished once result is set.
	allowed, released, finished chan struct{}
	withdraw                    context.CancelFunc
	once                        sync.Once
	report, result              ide.Result
}

// release reports that the agent has finished with a card, and waits for the card's outcome. A card
// that is still pending is withdrawn.
func (c *card) release(report ide.Result) {
	c.once.Do(func() {
		c.report = report
		close(c.released)
		c.withdraw()
	})
	<-c.finished
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// releaseCards releases the cards that pass a test.
func (t *turn) releaseCards(test func(*card) bool) {
	t.mu.Lock()
	cards := slices.DeleteFunc(slices.Clone(t.cards), func(c *card) bool { return !test(c) })
	t.mu.Unlock()
	for _, c := range cards {
		c.release(ide.Result{Status: ide.OK, Output: "The agent was allowed to go ahead, and did not report how it went."})
	}
}

// proposeEdits makes a card of edits. It first completes the accepted cards that touch the same files,
// so that the new card is based on what the user decided.
func (t *turn) proposeEdits(edits []ide.Edit) ide.Result {
	for _, edit := range edits {
		if name, err := t.Workspace.Files.Name(t.ctx, edit.Path); err == nil {
			t.releaseCards(func(c *card) bool { return isClosed(c.allowed) && c.files[name] != nil })
		}
	}
	return t.Workspace.External.ProposeEdits(t.ctx, t.Caller(), edits)
}

// trackCard waits for a proposal's outcome in the background, and returns as soon as the agent's
// request can be answered. If request ends while the card is pending, the card is withdrawn.
func (t *turn) trackCard(request context.Context, toolCall *call, edits []ide.Edit, proposed ide.Result) *card {
	lifetime, withdraw := context.WithCancel(t.ctx)
	c := &card{id: proposed.Card, withdraw: withdraw, allowed: make(chan struct{}), released: make(chan struct{}), finished: make(chan struct{})}
	c.files = t.proposals(proposed.Card, edits)
	if len(edits) == 0 {
		t.ForgetIntent() // one sentence often explains several edits, but seldom what follows a command
	}
	t.mu.Lock()
	shown := t.announce(toolCall)
	toolCall.card = c
	t.cards = append(t.cards, c)
	t.mu.Unlock()
	t.idlePauses.Add(1)
	resumeIdleTimeout := sync.OnceFunc(func() { t.idlePauses.Add(-1) })
	go func() {
		defer close(c.finished)
		defer resumeIdleTimeout()
		c.result = proposed
		if proposed.Status == ide.Pending {
			t.Emit(agent.Event{Type: agent.ApprovalRequested, Call: shown, Card: c.id})
			c.result = t.Workspace.External.RunWhenApproved(lifetime, c.id, func(ctx context.Context) ide.Result {
				if len(edits) > 0 {
					resumeIdleTimeout() // an edit should be quick, but a command may be silent for a long time
				}
				return t.letAgentRun(ctx, c)
			})
		}
		t.postOutcome(shown, c, len(edits) > 0)
		t.Emit(agent.Event{Type: agent.Returned, Call: shown, Card: c.id, Result: &c.result})
	}()
	select {
	case <-c.allowed:
	case <-c.finished:
	case <-t.ctx.Done(): // answer at once, because the agent has only cancelTime to stop
	case <-request.Done():
		c.release(ide.Failure(errors.New("the agent took its request back")))
	}
	return c
}

// letAgentRun signals that the agent may go ahead, and waits until it has finished.
func (t *turn) letAgentRun(ctx context.Context, c *card) ide.Result {
	cancelled := ide.Failure(errors.New("the turn was cancelled"))
	if ctx.Err() != nil {
		return cancelled
	}
	close(c.allowed)
	<-ctx.Done()
	if isClosed(c.released) {
		return c.report
	}
	t.cancel() // the user cancelled the card, and the protocol can cancel only a whole turn
	<-c.released
	t.mu.Lock()
	if !t.over {
		cancelled = c.report
	}
	t.mu.Unlock()
	return cancelled
}

// postOutcome puts a card's outcome in the agent's inbox, if it says more than the protocol's yes or
// no. That is so for a rejection, for a refusal that made no card, and for an edit whose result has
// notes on further lines.
func (t *turn) postOutcome(shown *agent.Call, c *card, edit bool) {
	outcome := cmp.Or(c.result.Error, c.result.Output)
	if c.result.Status == ide.Rejected || c.id == 0 && c.result.Status == ide.Error || edit && strings.Contains(outcome, "\n") {
		t.Inbox.Post(shown.Title + ": " + outcome)
		t.postedNews.Store(true)
	}
}
