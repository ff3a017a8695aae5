package mcp

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"kazma/core/ide"
	"kazma/core/jsonrpc"
)

// progressInterval is much shorter than the timeout of any client that resets its timeout on progress.
const progressInterval = 2 * time.Second

// callTracker tracks the calls of one client that make cards. A person can take longer to decide than
// a client waits. A client cancels its request both when it times out and when its user stops it, and
// only the second should withdraw the card. The two differ only in the reason, which the library does
// not pass on, so callTracker watches the messages itself.
type callTracker struct {
	w *ide.Workspace
	// serving ends when the client has gone.
	serving context.Context

	mu sync.Mutex
	// latest holds the newest request for each key.
	latest map[string]*request
}

type request struct {
	id       string
	timedOut bool
	// card is the card that an earlier request with the same key made before it timed out.
	card ide.ID
}

func newCallTracker(w *ide.Workspace) *callTracker {
	return &callTracker{w: w, latest: map[string]*request{}}
}

// keyOf returns the same key for calls that differ only in the formatting of their JSON.
func keyOf(tool string, arguments json.RawMessage) string {
	var value any
	_ = json.Unmarshal(arguments, &value) // the registry reports invalid arguments
	canonical, _ := json.Marshal(value)
	return fmt.Sprintf("%s:%x", tool, sha256.Sum256(canonical))
}

func (c *callTracker) observe(message jsonrpc.Message) {
	var params struct {
		Name, Reason         string
		Arguments, RequestID json.RawMessage
	}
	if json.Unmarshal(message.Params, &params) != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch reason := strings.ToLower(params.Reason); {
	case message.Method == "tools/call" && (isDanger(params.Name) || params.Name == ide.RequestReviewTool):
		key := keyOf(params.Name, params.Arguments)
		next := &request{id: string(message.ID)}
		if earlier := c.latest[key]; earlier != nil {
			next.card = earlier.card
		}
		// A client that has moved on to another call will not repeat the ones that timed out.
		maps.DeleteFunc(c.latest, func(_ string, r *request) bool { return r.timedOut })
		c.latest[key] = next
	case message.Method == "notifications/cancelled":
		for _, r := range c.latest {
			if r.id == string(params.RequestID) {
				r.timedOut = strings.Contains(reason, "timed out") || strings.Contains(reason, "timeout") || strings.Contains(reason, "deadline")
			}
		}
	}
}

func isDanger(name string) bool {
	return slices.ContainsFunc(ide.Catalog(), func(t ide.Tool) bool { return t.Name == name && !t.Safe })
}

// propose makes a call's card, or finds the card of the same earlier call, and waits for its outcome.
// Awaited is false if the client has timed out on this request, or has repeated it.
func (c *callTracker) propose(ctx context.Context, caller ide.Caller, call *sdk.CallToolRequest, makeCard func(key string) ide.Result) (result ide.Result, awaited bool) {
	key := keyOf(call.Params.Name, call.Params.Arguments)
	c.mu.Lock()
	own := c.latest[key]
	if own == nil {
		own = &request{}
	}
	result = ide.Result{Status: ide.Pending, Card: own.card}
	c.mu.Unlock()
	if result.Card == 0 {
		result = makeCard(key)
		c.mu.Lock()
		own.card = result.Card
		c.mu.Unlock()
	}
	result = c.wait(ctx, caller, call, result)

	c.mu.Lock()
	awaited = c.latest[key] == own && !own.timedOut
	if awaited {
		delete(c.latest, key)
	}
	c.mu.Unlock()
	if result.Status == ide.Pending && awaited && c.serving.Err() == nil {
		result = c.w.Tools.Withdraw(context.WithoutCancel(ctx), caller, result.Card)
	}
	return result, awaited
}

func (c *callTracker) wait(ctx context.Context, caller ide.Caller, call *sdk.CallToolRequest, result ide.Result) ide.Result {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.serving, cancel)()
	for round := 1; result.Status == ide.Pending && ctx.Err() == nil; round++ {
		if token := call.Params.GetProgressToken(); token != nil {
			// A failure is ignored, because the connection is then broken and the result cannot be sent either.
			_ = call.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
				ProgressToken: token, Progress: float64(round), Message: fmt.Sprintf("Waiting for card %s in Kazma", result.Card),
			})
		}
		interval, stop := context.WithTimeout(ctx, progressInterval)
		result = c.w.Tools.Wait(interval, caller, result)
		stop()
	}
	return result
}
