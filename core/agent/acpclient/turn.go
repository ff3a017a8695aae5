package acpclient

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"kazma/core/agent"
	"kazma/core/ide"
)

// turn handles one prompt. It converts the agent's updates to events, and its requests to cards.
type turn struct {
	*agent.Turn
	ctx    context.Context
	cancel context.CancelFunc
	// While idlePauses is positive, the idle timeout is paused.
	idlePauses atomic.Int32
	requests   sync.WaitGroup
	// postedNews is true once this turn has added to the agent's inbox.
	postedNews atomic.Bool

	mu    sync.Mutex
	over  bool
	calls map[string]*call
	cards []*card
}

func newTurn(ctx context.Context, given *agent.Turn) *turn {
	t := &turn{Turn: given, calls: map[string]*call{}}
	t.ctx, t.cancel = context.WithCancel(ctx)
	return t
}

// beginRequest registers a request of the agent. It returns false if the turn is over.
func (t *turn) beginRequest() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.over {
		t.requests.Add(1)
	}
	return !t.over
}

// finish ends the turn. It withdraws the pending cards and completes the others.
func (t *turn) finish() {
	t.mu.Lock()
	t.over = true
	t.mu.Unlock()
	t.cancel()
	t.releaseCards(func(*card) bool { return true })
	t.requests.Wait()
	t.releaseCards(func(*card) bool { return true }) // the cards of requests that were still being handled
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, c := range t.calls {
		if c.announced != nil && c.card == nil {
			t.Emit(agent.Event{Type: agent.Returned, Call: c.announced, Result: &ide.Result{Status: ide.Error, Error: "the turn ended first"}})
		}
	}
}

// mergeUpdate merges an update into its call. The caller holds t.mu.
func (t *turn) mergeUpdate(update gjson.Result) *call {
	id := update.Get("toolCallId").Str
	if t.calls[id] == nil {
		t.calls[id] = &call{fields: map[string]gjson.Result{}}
	}
	c := t.calls[id]
	for name, value := range update.Map() {
		if value.Type != gjson.Null {
			c.fields[name] = value
		}
	}
	return c
}

// announce emits the Called event of a call, unless it has done so before. The caller holds t.mu.
func (t *turn) announce(c *call) *agent.Call {
	if c.announced != nil {
		return c.announced
	}
	kind := c.fields["kind"].Str
	if !slices.Contains([]string{"read", "edit", "delete", "move", "search", "execute"}, kind) {
		kind = "other"
	}
	place := c.fields["locations"].Get("0")
	c.announced = &agent.Call{
		ID: "call_" + rand.Text(), Tool: cmp.Or(c.fields["name"].Str, kind), Kind: kind,
		Title: agent.Headline(cmp.Or(c.fields["title"].Str, kind)), Path: place.Get("path").Str, Line: int(place.Get("line").Int()),
	}
	if input := c.fields["rawInput"]; input.IsObject() {
		c.announced.Args = json.RawMessage(input.Raw)
	}
	t.Emit(agent.Event{Type: agent.Called, Call: c.announced})
	return c.announced
}

// update handles one session update. The agent's next message is not read until it returns.
func (t *turn) update(update gjson.Result) {
	if !t.beginRequest() {
		return
	}
	defer t.requests.Done()
	t.idlePauses.Add(1)
	defer t.idlePauses.Add(-1)
	say := func(kind agent.Type, text string) {
		if text != "" {
			t.Emit(agent.Event{Type: kind, Text: text})
		}
	}
	switch update.Get("sessionUpdate").Str {
	case "agent_message_chunk":
		say(agent.Text, blockText(update.Get("content")))
	case "agent_thought_chunk":
		say(agent.Thought, blockText(update.Get("content")))
	case "plan":
		var steps []string
		for _, entry := range update.Get("entries").Array() {
			box := map[string]string{"completed": "[x] ", "in_progress": "[>] "}[entry.Get("status").Str]
			steps = append(steps, cmp.Or(box, "[ ] ")+entry.Get("content").Str)
		}
		say(agent.Noticed, strings.Join(steps, "\n"))
	case "usage_update":
		t.Emit(agent.Event{Type: agent.Counted, Usage: agent.Usage{Context: int(update.Get("used").Int()), Window: int(update.Get("size").Int())}})
	case "tool_call", "tool_call_update":
		t.updateCall(update)
	}
}

func blockText(block gjson.Result) string {
	return cmp.Or(block.Get("text").Str, block.Get("resource.text").Str, block.Get("uri").Str)
}

func (t *turn) updateCall(update gjson.Result) {
	t.mu.Lock()
	c := t.mergeUpdate(update)
	status := update.Get("status").Str
	if status != "completed" && status != "failed" {
		// Some agents report a call while the model is still writing its arguments.
		if status == "in_progress" && (len(c.fields["rawInput"].Map()) > 0 || c.fields["locations"].Get("#").Int() > 0) {
			t.announce(c)
		}
		t.mu.Unlock()
		return
	}
	delete(t.calls, update.Get("toolCallId").Str)
	result := ide.Result{Status: ide.OK, Output: t.Workspace.Tools.Clip(cmp.Or(c.text(), c.fields["rawOutput"].Str, "(no output)"))}
	if status == "failed" {
		result.Status = ide.Error
		result.Error = "the agent reports that this failed"
	}
	card := c.card
	if card == nil && (c.announced != nil || c.fields["title"].Exists()) {
		t.Emit(agent.Event{Type: agent.Returned, Call: t.announce(c), Result: &result})
	}
	t.mu.Unlock()
	if card != nil {
		card.release(result)
	}
}
