package agent

import (
	"github.com/dustin/go-humanize/english"

	"encoding/json"
	"fmt"
	"strings"

	"kazma/core/config"
	"kazma/core/ide"
)

// Type says which fields of an Event are set.
type Type string

// The types of event. Every text in one is untrusted.
const (
	// Asked opens a turn with the user's Text.
	Asked Type = "prompt"
	// Steered reports that the model now gets a message, in Text, which the user sent during the turn.
	Steered Type = "steer"
	// Text and Thought are the next piece of the answer, and of the reasoning behind it.
	Text    Type = "text"
	Thought Type = "thought"
	// Called starts a Call. ApprovalRequested reports that the call waits for Card, and Returned ends it with Result.
	Called            Type = "call"
	ApprovalRequested Type = "card"
	Returned          Type = "result"
	// Retrying means that the Text and Thought events just before it must be discarded. Its Text is the
	// cause, and Retry says when the next attempt starts.
	Retrying Type = "retry"
	// Counted carries the Usage so far.
	Counted Type = "usage"
	// Noticed is a remark by Kazma, in Text.
	Noticed Type = "notice"
	// Printed is the plain Text that a slash command gives.
	Printed Type = "output"
	// Opened asks a front end that has an editor to show Call.Path at Call.Line.
	Opened Type = "open"
	// Done ends a turn. It carries Stop, Conversation, Usage, Turn, Mode and Change. If the turn ended early, Text says why.
	// After a turn in a sandbox, Card holds that sandbox's change.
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
	// Root is the workspace that holds the card of an ApprovalRequested event, or the turn of a Done event.
	Root         string      `json:"root,omitempty"`
	Result       *ide.Result `json:"result,omitempty"`
	Retry        Retry       `json:"retry,omitzero"`
	Usage        Usage       `json:"usage,omitzero"`
	Stop         Stop        `json:"stop,omitempty"`
	Conversation ide.ID      `json:"conversation,omitempty"`
	// Turn is 0 after a slash command. Mode is the one in which the turn ended.
	Turn   ide.ID   `json:"turn,omitempty"`
	Mode   ide.Mode `json:"mode,omitempty"`
	Change Change   `json:"change,omitzero"`
}

// Change counts the net change of a turn.
type Change struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// String words the counts, as in "3 files, +12 −4".
func (c Change) String() string {
	return fmt.Sprintf("%s, +%d −%d", english.Plural(c.Files, "file", ""), c.Added, c.Removed)
}

// IsPlan reports whether a Done event ends a turn whose answer is a plan, which the user may now have carried out.
func (e Event) IsPlan() bool { return e.Turn != 0 && e.Mode == config.ModePlan && e.Stop == Finished }

// Stop is why a turn ended.
type Stop string

// The reasons why a turn ends. The answer is complete only after Finished.
const (
	Finished  Stop = "finished"
	Cancelled Stop = "cancelled"
	Failed    Stop = "failed"
	// Rejected ends a slash command whose card was turned down.
	Rejected  Stop = "rejected"
	StepLimit Stop = "step_limit"
	// Stuck ends a turn in which the model kept repeating a call that failed.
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
	call := &Call{ID: id, Tool: name, Args: args, Kind: string(tool.Kind), Title: Headline(tool.Title(args))}
	call.Path, call.Line = tool.Place(args)
	return call
}

// Headline returns a text as one line of at most 120 characters.
func Headline(text string) string { return cutLine(text, 120) }

func cutLine(text string, most int) string {
	line := []rune(strings.Join(strings.Fields(fmt.Sprintf("%.1000s", text)), " "))
	if len(line) > most {
		return string(line[:most-1]) + "…"
	}
	return string(line)
}
