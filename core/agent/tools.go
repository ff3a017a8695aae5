package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"kazma/core/agent/internal/model"
	"kazma/core/ide"
)

const (
	// maxParallelCalls limits how many safe calls run at once.
	maxParallelCalls = 8
	// maxFailures is how often the same call may fail, with no change to the workspace in between, before the turn stops.
	maxFailures = 3

	notRun = "This call was not run, since the turn ended."
	cutOff = "Your reply was cut off at the length limit, so none of its calls ran. Make smaller calls: a patch in place of a whole file, or file_write and then file_append."
)

// toolRunner carries out the calls of one turn.
type toolRunner struct {
	turn    *Turn
	journal *journal
	offered []model.Tool
	// servers holds the MCP servers whose tools are offered.
	servers []*ToolServer
	tools   map[string]Tool
	// failures counts, for each call, how often it failed since the workspace last changed.
	failures map[string]int
}

// runCalls runs a reply's calls in order, except that consecutive safe calls run in parallel. It
// returns an error if the model keeps repeating a call that fails.
func (t *toolRunner) runCalls(ctx context.Context, reply model.Reply) (messages []model.Message, stuck error) {
	results := make([]ide.Result, len(reply.Calls))
	var safe errgroup.Group
	safe.SetLimit(maxParallelCalls)
	for i, call := range reply.Calls {
		if !t.tools[call.Name].Safe {
			_ = safe.Wait() // errors are in the results
		}
		if ctx.Err() != nil {
			results[i] = ide.Result{Status: ide.Error, Error: notRun}
			continue
		}
		shown := describeCall(t.journal.callID(call.ID), call.Name, call.Object())
		t.turn.Emit(Event{Type: Called, Call: shown})
		run := func() error {
			results[i] = t.runCall(ctx, call, shown, reply.CutOff)
			t.turn.Emit(Event{Type: Returned, Call: shown, Card: results[i].Card, Result: &results[i]})
			return nil
		}
		if t.tools[call.Name].Safe {
			safe.Go(run)
		} else {
			_ = run()
		}
	}
	_ = safe.Wait()
	return t.resultMessages(reply, results)
}

// resultMessages formats the results of a reply's calls for the model, and counts the failures.
func (t *toolRunner) resultMessages(reply model.Reply, results []ide.Result) (messages []model.Message, stuck error) {
	var counted []string
	for i, call := range reply.Calls {
		result := results[i]
		message := model.Message{Role: model.Result, CallID: call.ID, Text: t.turn.Workspace.Tools.Clip(formatResult(result)), Failed: result.Status != ide.OK}
		switch key := callKey(call, reply.CutOff); {
		case !message.Failed && !t.tools[call.Name].Safe:
			clear(t.failures) // what failed before may work now
			stuck = nil
		case message.Failed && !slices.Contains(counted, key):
			counted = append(counted, key)
			t.failures[key]++
			if t.failures[key] >= maxFailures {
				stuck = fmt.Errorf("stopped, since the model repeated a %s call that failed %d times (%s); tell it what to do instead",
					call.Name, maxFailures, Headline(cmp.Or(result.Error, result.Output)))
			} else if t.failures[key] > 1 {
				message.Text += "\n\nThis very call has failed before. Do something else, or tell the user what stands in the way."
			}
		}
		messages = append(messages, message)
	}
	return messages, stuck
}

// callKey returns the same key for calls that differ only in the formatting of their JSON.
func callKey(call model.Call, cut bool) string {
	var args any
	if cut || json.Unmarshal([]byte(call.Args), &args) != nil {
		return call.Name
	}
	return fmt.Sprintf("%s %#v", call.Name, args)
}

func (t *toolRunner) runCall(ctx context.Context, call model.Call, shown *Call, cut bool) ide.Result {
	if cut {
		return ide.Result{Status: ide.Error, Error: cutOff}
	}
	if args := strings.TrimSpace(call.Args); args != "" {
		if err := json.Unmarshal([]byte(args), new(map[string]json.RawMessage)); err != nil {
			return ide.Failure(fmt.Errorf("the arguments are not a valid JSON object (%w), so nothing ran. Send the call again. You sent: %s", err, shorten(args, 600)))
		}
	}
	return invoke(ctx, t.turn, shown, t.tools[call.Name].Call)
}

// invoke makes a call, through the registry if tool is nil, and waits for the outcome of its card. If
// ctx ends first, it withdraws the card.
func invoke(ctx context.Context, turn *Turn, call *Call, tool func(context.Context, Invocation) ide.Result) (result ide.Result) {
	ws := turn.Workspace
	announce := func(card ide.ID) { turn.Emit(Event{Type: ApprovalRequested, Call: call, Card: card}) }
	if tool != nil {
		result = tool(ctx, Invocation{Workspace: ws, Caller: turn.Caller, Args: call.Args, Announce: announce})
	} else {
		result = ws.Tools.Call(ctx, turn.Caller, call.Tool, call.Args)
	}
	if result.Status != ide.Pending {
		return result
	}
	announce(result.Card)
	result = ws.Tools.Wait(ctx, turn.Caller, result)
	if result.Status != ide.Pending {
		return result
	}
	// The time limit matters if the command runs in another process that does not react to the request to stop.
	withdrawing, stop := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer stop()
	return ws.Tools.Withdraw(withdrawing, turn.Caller, result.Card)
}

// formatResult formats a result for a model.
func formatResult(result ide.Result) string {
	text := result.Output
	if result.Error != "" {
		text = strings.TrimRight("Error: "+result.Error+"\n\n"+text, "\n")
	}
	if strings.TrimSpace(text) == "" {
		return text + "(no output)"
	}
	return text
}
