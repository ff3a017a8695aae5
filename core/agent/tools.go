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
	// sideBySide is the most safe calls that run at once.
	sideBySide = 8
	// patience is how often one call may fail, with nothing changed between, before the turn stops.
	patience = 3

	notRun = "This call was not run, since the turn ended."
	cutOff = "Your reply was cut off at the length limit, so none of its calls ran. Make smaller calls: a patch in place of a whole file, or file_write and then file_append."
)

// toolbox carries out the calls of one turn.
type toolbox struct {
	turn    *Turn
	log     *journal
	offered []model.Tool
	tools   map[string]Tool
	// failures counts, for each call, how often it failed since the workspace last changed.
	failures map[string]int
}

func newToolbox(ctx context.Context, turn *Turn, options Options, log *journal) (*toolbox, error) {
	t := &toolbox{turn: turn, log: log, tools: map[string]Tool{}, failures: map[string]int{}}
	for _, tool := range ide.Catalog() {
		schema, err := tool.Schema()
		if err != nil {
			return nil, err
		}
		encoded, err := json.Marshal(schema)
		if err != nil {
			return nil, err
		}
		t.offer(Tool{Name: tool.Name, Description: tool.Description(), Schema: encoded, Safe: tool.Safe})
	}
	if options.Tools == nil {
		return t, nil
	}
	more, err := options.Tools(ctx, turn.Workspace)
	if err != nil && ctx.Err() == nil {
		turn.Emit(Event{Type: Noticed, Text: err.Error()})
	}
	for _, tool := range more {
		t.offer(tool)
	}
	return t, nil
}

func (t *toolbox) offer(tool Tool) {
	if known, ok := t.tools[tool.Name]; ok {
		tool.Safe = known.Safe
	} else {
		if len(tool.Schema) == 0 {
			tool.Schema = json.RawMessage(`{"type":"object","properties":{}}`)
		}
		t.offered = append(t.offered, model.Tool{Name: tool.Name, Description: tool.Description, Schema: tool.Schema})
	}
	t.tools[tool.Name] = tool
}

func (t *toolbox) names() (names []string) {
	for _, tool := range t.offered {
		names = append(names, tool.Name)
	}
	return names
}

// answer carries out a reply's calls in order, except that neighbouring safe
// calls run side by side. The error says that the model is going round in circles.
func (t *toolbox) answer(ctx context.Context, reply model.Reply) (messages []model.Message, stuck error) {
	results := make([]ide.Result, len(reply.Calls))
	var safe errgroup.Group
	safe.SetLimit(sideBySide)
	for i, call := range reply.Calls {
		if !t.tools[call.Name].Safe {
			_ = safe.Wait() // errors are in the results
		}
		if ctx.Err() != nil {
			results[i] = ide.Result{Status: ide.Error, Error: notRun}
			continue
		}
		shown := describe(t.log.callID(call.ID), call.Name, call.Object())
		t.turn.Emit(Event{Type: Called, Call: shown})
		carry := func() error {
			results[i] = t.attempt(ctx, call, shown, reply.CutOff)
			t.turn.Emit(Event{Type: Returned, Call: shown, Card: results[i].Card, Result: &results[i]})
			return nil
		}
		if t.tools[call.Name].Safe {
			safe.Go(carry)
		} else {
			_ = carry()
		}
	}
	_ = safe.Wait()
	var counted []string
	for i, call := range reply.Calls {
		result := results[i]
		message := model.Message{Role: model.Result, CallID: call.ID, Text: t.turn.Workspace.Tools.Clip(report(result)), Failed: result.Status != ide.OK}
		switch key := sameness(call, reply.CutOff); {
		case !message.Failed && !t.tools[call.Name].Safe:
			clear(t.failures) // what failed before may work now
			stuck = nil
		case message.Failed && !slices.Contains(counted, key):
			counted = append(counted, key)
			t.failures[key]++
			if t.failures[key] >= patience {
				stuck = fmt.Errorf("stopped, since the model repeated a %s call that failed %d times (%s); tell it what to do instead",
					call.Name, patience, headline(cmp.Or(result.Error, result.Output)))
			} else if t.failures[key] > 1 {
				message.Text += "\n\nThis very call has failed before. Do something else, or tell the user what stands in the way."
			}
		}
		messages = append(messages, message)
	}
	return messages, stuck
}

// sameness is equal for calls that differ only in how their JSON is written.
func sameness(call model.Call, cut bool) string {
	var args any
	if cut || json.Unmarshal([]byte(call.Args), &args) != nil {
		return call.Name
	}
	return fmt.Sprintf("%s %#v", call.Name, args)
}

func (t *toolbox) attempt(ctx context.Context, call model.Call, shown *Call, cut bool) ide.Result {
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

// invoke makes a call, through the registry if tool is nil, and follows its card to the end.
func invoke(ctx context.Context, turn *Turn, call *Call, tool func(context.Context, Invocation) ide.Result) (result ide.Result) {
	ws := turn.Workspace
	announce := func(card ide.ID) { turn.Emit(Event{Type: Carded, Call: call, Card: card}) }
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
	// The bound is for a command whose process does not answer the request to stop.
	leaving, stop := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer stop()
	return ws.Tools.Withdraw(leaving, turn.Caller, result.Card)
}

// report words a result for a model.
func report(result ide.Result) string {
	text := result.Output
	if result.Error != "" {
		text = strings.TrimRight("Error: "+result.Error+"\n\n"+text, "\n")
	}
	if strings.TrimSpace(text) == "" {
		return text + "(no output)"
	}
	return text
}
