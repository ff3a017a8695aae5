package acpclient

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/core/patch"
)

// card is one request of the agent, from the queue to its outcome.
type card struct {
	id ide.ID
	// files are those that an edit proposes to write, by the workspace's name for them.
	files map[string]*proposal
	// allowed closes when the agent may go ahead, released when it is done, and finished once result is set.
	allowed, released, finished chan struct{}
	withdraw                    context.CancelFunc
	once                        sync.Once
	report, result              ide.Result
}

// release says that the agent is done with a card, and waits until that is settled. One still pending is withdrawn.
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

// proposeEdits first settles the accepted edits of the same files, so that the card starts from what was decided.
func (t *turn) proposeEdits(edits []ide.Edit) ide.Result {
	for _, edit := range edits {
		if name, err := t.Workspace.Files.Name(t.ctx, edit.Path); err == nil {
			t.releaseCards(func(c *card) bool { return isClosed(c.allowed) && c.files[name] != nil })
		}
	}
	return t.Workspace.External.ProposeEdits(t.ctx, t.Caller, edits)
}

// trackCard takes a proposal to its end in the background, and returns once the
// agent has its answer. Ending request withdraws a card that still waits.
func (t *turn) trackCard(request context.Context, toolCall *call, edits []ide.Edit, proposed ide.Result) *card {
	lifetime, withdraw := context.WithCancel(t.ctx)
	c := &card{id: proposed.Card, withdraw: withdraw, allowed: make(chan struct{}), released: make(chan struct{}), finished: make(chan struct{})}
	c.files = t.proposals(proposed.Card, edits)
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
					resumeIdleTimeout() // unlike a command, an edit does not take long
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
	case <-t.ctx.Done(): // the agent has little time to stop, and none of it should go on the store
	case <-request.Done():
		c.release(ide.Failure(errors.New("the agent took its request back")))
	}
	return c
}

// letAgentRun lets the agent go ahead, and waits until it is done.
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
	t.cancel() // the protocol cannot stop one call alone
	<-c.released
	t.mu.Lock()
	if !t.over {
		cancelled = c.report
	}
	t.mu.Unlock()
	return cancelled
}

// postOutcome keeps for the next prompt what a plain yes or no has not told the agent.
func (t *turn) postOutcome(shown *agent.Call, c *card, edit bool) {
	said := cmp.Or(c.result.Error, c.result.Output)
	if c.result.Status == ide.Rejected || c.id == 0 && c.result.Status == ide.Error || edit && strings.Contains(said, "\n") {
		t.Inbox.Post(shown.Title + ": " + said)
		t.postedNews.Store(true)
	}
}

// requestPermission answers a request for permission by a card.
func (t *turn) requestPermission(request context.Context, params gjson.Result) (any, error) {
	option := func(kinds ...sdk.PermissionOptionKind) (sdk.RequestPermissionResponse, bool) {
		for _, kind := range kinds {
			if id := params.Get(`options.#(kind=="` + string(kind) + `").optionId`); id.Exists() {
				return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeSelected(sdk.PermissionOptionId(id.String()))}, true
			}
		}
		return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeCancelled()}, false
	}
	// "Always" is never chosen: the agent would stop asking.
	yes, offered := option(sdk.PermissionOptionKindAllowOnce)
	no, _ := option(sdk.PermissionOptionKindRejectOnce, sdk.PermissionOptionKindRejectAlways)
	cancelled, _ := option()

	t.mu.Lock()
	toolCall := t.mergeUpdate(params.Get("toolCall"))
	earlier := toolCall.card
	if earlier != nil { // one call may ask twice
		toolCall.card, toolCall.announced = nil, nil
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
		proposed = t.Workspace.External.Propose(t.ctx, t.Caller, "agent_request", title, action)
	}
	switch c := t.trackCard(request, toolCall, edits, proposed); {
	case t.ctx.Err() != nil:
		return cancelled, nil
	case isClosed(c.allowed) || proposed.Status == ide.OK:
		return yes, nil
	}
	return no, nil
}
