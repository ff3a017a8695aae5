package agent

import (
	"encoding/json"
	"fmt"
	"strings"

	"kazma/core/ide"
)

// Type says which fields of an Event are set.
type Type string

// The types of event. Every text in one is untrusted.
const (
	// Asked opens a turn with the user's Text.
	Asked Type = "prompt"
	// Text and Thought are the next piece of the answer, and of the reasoning behind it.
	Text    Type = "text"
	Thought Type = "thought"
	// Called starts a Call. Carded says that it waits for Card, and Returned ends it with Result.
	Called            Type = "call"
	ApprovalRequested Type = "card"
	Returned          Type = "result"
	// Retrying voids the Text and Thought events that came right before it. Its
	// Text is the cause, and Retry says when the next attempt starts.
	Retrying Type = "retry"
	// Counted has the Usage so far.
	Counted Type = "usage"
	// Noticed is a remark by Kazma, in Text.
	Noticed Type = "notice"
	// Printed is the plain Text that a slash command gives.
	Printed Type = "output"
	// Opened asks a front end that has an editor to show Call.Path at Call.Line.
	Opened Type = "open"
	// Done ends a turn with Stop, the Conversation, the Usage, and in Text why it ended early.
	Done Type = "done"
)

// Event is one thing that happened in a turn. As JSON it is a line of `kazma ask --json`.
type Event struct {
	Type Type `json:"type"`
	// Worker is set on the events of a swarm's worker.
	Worker string `json:"worker,omitempty"`
	Text   string `json:"text,omitempty"`
	Call   *Call  `json:"call,omitempty"`
	Card   ide.ID `json:"card,omitempty"`
	// Root is the workspace of a Carded event's card.
	Root         string      `json:"root,omitempty"`
	Result       *ide.Result `json:"result,omitempty"`
	Retry        Retry       `json:"retry,omitzero"`
	Usage        Usage       `json:"usage,omitzero"`
	Stop         Stop        `json:"stop,omitempty"`
	Conversation ide.ID      `json:"conversation,omitempty"`
}

// Stop is why a turn ended.
type Stop string

// Only after Finished is the answer whole.
const (
	Finished  Stop = "finished"
	Cancelled Stop = "cancelled"
	Failed    Stop = "failed"
	// Rejected ends a slash command whose card was turned down.
	Rejected  Stop = "rejected"
	StepLimit Stop = "step_limit"
	// Stuck is a call that kept failing.
	Stuck   Stop = "stuck"
	CutOff  Stop = "length"
	Refused Stop = "refused"
)

// Retry is a wait before a request is sent again.
type Retry struct {
	Seconds float64 `json:"seconds"`
	Attempt int     `json:"attempt"`
	Of      int     `json:"of"`
}

// Usage counts the tokens of a conversation.
type Usage struct {
	// Input includes the Cached tokens.
	Input  int `json:"input"`
	Cached int `json:"cached"`
	Output int `json:"output"`
	// Context is how much of the model's Window the conversation fills now.
	Context int `json:"context"`
	Window  int `json:"window"`
}

// String sums the usage up in a few words, or none if nothing was counted.
func (u Usage) String() string {
	var parts []string
	if u.Input+u.Output > 0 {
		cached := ""
		if u.Cached > 0 {
			cached = " (" + formatTokens(u.Cached) + " cached)"
		}
		parts = append(parts, formatTokens(u.Input)+" tokens in"+cached, formatTokens(u.Output)+" out")
	}
	if u.Window > 0 {
		parts = append(parts, fmt.Sprintf("context %d%%", (100*u.Context+u.Window-1)/u.Window))
	}
	return strings.Join(parts, ", ")
}

func formatTokens(n int) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.2fM", float64(n)/1e6)
	case n >= 1e4:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	}
	return fmt.Sprint(n)
}

// Call is one use of a tool. An event's Call is never changed afterwards.
type Call struct {
	// ID is unique in the conversation.
	ID   string          `json:"id"`
	Tool string          `json:"tool"`
	Args json.RawMessage `json:"args,omitempty"`
	// Title is one line for a person.
	Title string `json:"title"`
	// Kind is one of ACP's: read, edit, delete, move, search, execute or other.
	Kind string `json:"kind"`
	// Path and Line are the place that the call is about, as the caller wrote it.
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
}

func describeCall(id, name string, args json.RawMessage) *Call {
	tool := ide.LookupTool(name)
	call := &Call{ID: id, Tool: name, Args: args, Kind: string(tool.Kind), Title: headline(tool.Title(args))}
	call.Path, call.Line = tool.Place(args)
	return call
}

// headline makes one short line of any text.
func headline(text string) string {
	const most = 120
	line := []rune(strings.Join(strings.Fields(fmt.Sprintf("%.1000s", text)), " "))
	if len(line) > most {
		return string(line[:most-1]) + "…"
	}
	return string(line)
}
