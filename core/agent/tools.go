package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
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
	cutOff = "your reply was cut off at the length limit, so none of its calls ran. Make smaller calls: a patch in place of a whole file, or file_write and then file_append"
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
	// lastEdits identifies the edits of the last reply, and editRepeats counts the replies in a row that made them.
	lastEdits   string
	editRepeats int
}

// runCalls runs a reply's calls in order, except that consecutive safe calls run in parallel, and edits
// share a card. It returns an error if the model keeps repeating a call that fails.
func (t *toolRunner) runCalls(ctx context.Context, reply model.Reply) (messages []model.Message, stuck error) {
	calls := make([]*replyCall, len(reply.Calls))
	for i, call := range reply.Calls {
		calls[i] = newReplyCall(call, reply.CutOff)
	}
	var safe errgroup.Group
	safe.SetLimit(maxParallelCalls)
	explained := false
	for i, call := range calls {
		isSafe := t.tools[call.Name].Safe
		if !isSafe {
			_ = safe.Wait() // errors are in the results
			explained = true
		}
		switch {
		case call.shown != nil: // it shared the card of an earlier edit
		case ctx.Err() != nil:
			call.result = ide.Result{Status: ide.Error, Error: notRun}
		case isSafe:
			t.start(call)
			safe.Go(func() error {
				t.run(ctx, call)
				return nil
			})
		case t.turn.steering.waiting():
			t.start(call)
			t.finish(call, ide.Result{Status: ide.Rejected, Output: overtaken})
		default:
			t.runDanger(ctx, calls[i:])
		}
	}
	_ = safe.Wait()
	if explained {
		t.turn.ForgetIntent()
	}
	return t.resultMessages(calls)
}

// replyCall is one call of a reply, on its way to a result.
type replyCall struct {
	model.Call
	// malformed is set if the call cannot be run as it was sent.
	malformed error
	// shown is nil until the call has started.
	shown  *Call
	result ide.Result
}

func newReplyCall(call model.Call, cut bool) *replyCall {
	var inner string
	if json.Unmarshal([]byte(call.Args), &inner) == nil { // some models send the object inside a string
		call.Args = inner
	}
	c := &replyCall{Call: call}
	if cut {
		c.malformed = errors.New(cutOff)
	} else if args := strings.TrimSpace(call.Args); args != "" {
		if err := json.Unmarshal([]byte(args), new(map[string]json.RawMessage)); err != nil {
			c.malformed = fmt.Errorf("the arguments are not a valid JSON object (%w), so nothing ran. Send the call again. You sent: %s", err, shorten(args, 600))
		}
	}
	return c
}

func (t *toolRunner) start(call *replyCall) {
	call.shown = describeCall(t.journal.callID(call.ID), call.Name, call.Object())
	t.turn.Emit(Event{Type: Called, Call: call.shown})
}

func (t *toolRunner) run(ctx context.Context, call *replyCall) {
	if call.malformed != nil {
		t.finish(call, ide.Failure(call.malformed))
		return
	}
	t.finish(call, invoke(ctx, t.turn, call.shown, t.tools[call.Name].Call))
}

func (t *toolRunner) finish(call *replyCall, result ide.Result) {
	call.result = result
	t.turn.Emit(Event{Type: Returned, Call: call.shown, Card: result.Card, Result: &result})
}

// resultMessages formats the results of a reply's calls for the model, and counts the failures.
func (t *toolRunner) resultMessages(calls []*replyCall) (messages []model.Message, stuck error) {
	var counted []string
	// reads holds the last result of each read. A small model may repeat one many times in a reply, which would fill its context.
	reads := map[string]string{}
	for _, call := range calls {
		result := call.result
		message := model.Message{Role: model.Result, CallID: call.ID, Text: t.turn.Workspace.Tools.Clip(formatResult(result)), Failed: result.Status != ide.OK}
		switch key := callKey(call); {
		case !message.Failed && t.tools[call.Name].Safe && reads[key] == message.Text:
			message.Text = "(The same as the result of the identical call above.)"
		case !message.Failed && t.tools[call.Name].Safe:
			reads[key] = message.Text
		case !message.Failed:
			clear(t.failures) // what failed before may work now
			stuck = nil
		case message.Failed && result.Output != overtaken && !slices.Contains(counted, key):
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
	switch repeats := t.countRepeatedEdits(calls); {
	case repeats >= maxFailures:
		stuck = fmt.Errorf("stopped, since the model made the same edit %d times in a row; check the file, and tell it what to do instead", repeats)
	case repeats > 1:
		messages[len(messages)-1].Text += "\n\nYou made this very edit in your last reply too, and it was applied both times. Read the file before you go on."
	}
	return messages, stuck
}

// countRepeatedEdits returns how many replies in a row have held just these edits, all of them applied.
// An edit whose new text contains its old text can be applied without end.
func (t *toolRunner) countRepeatedEdits(calls []*replyCall) int {
	edits := ""
	for _, call := range calls {
		if call.result.Status != ide.OK || call.shown.Kind != "edit" {
			t.lastEdits = ""
			return 0
		}
		edits += callKey(call)
	}
	if edits != t.lastEdits {
		t.lastEdits = edits
		t.editRepeats = 0
	}
	t.editRepeats++
	return t.editRepeats
}

// callKey returns the same key for calls that differ only in the formatting of their JSON.
func callKey(call *replyCall) string {
	var args any
	if call.malformed != nil || json.Unmarshal([]byte(call.Args), &args) != nil {
		return call.Name
	}
	return fmt.Sprintf("%s %#v", call.Name, args)
}

// invoke makes a call, through the registry if tool is nil, and waits for the outcome of its card.
func invoke(ctx context.Context, turn *Turn, call *Call, tool func(context.Context, Invocation) ide.Result) (result ide.Result) {
	ws := turn.Workspace
	announce := func(card ide.ID) { turn.Emit(Event{Type: ApprovalRequested, Call: call, Card: card}) }
	if tool != nil {
		result = tool(ctx, Invocation{Workspace: ws, Caller: turn.Caller(), Args: call.Args, Announce: announce})
	} else {
		result = ws.Tools.Call(ctx, turn.Caller(), call.Tool, call.Args)
	}
	return await(ctx, turn, call, result)
}

// await waits for the outcome of a call's card, if it has one. If ctx ends first, it withdraws the card.
func await(ctx context.Context, turn *Turn, call *Call, result ide.Result) ide.Result {
	ws := turn.Workspace
	if result.Status == ide.Pending {
		turn.Emit(Event{Type: ApprovalRequested, Call: call, Card: result.Card})
	}
	result = ws.Tools.Wait(ctx, turn.Caller(), result)
	if result.Status != ide.Pending {
		return result
	}
	// The time limit matters if the command runs in another process that does not react to the request to stop.
	withdrawing, stop := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer stop()
	return ws.Tools.Withdraw(withdrawing, turn.Caller(), result.Card)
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
