// Package agent is Kazma's own coding agent, and the one way that front ends
// talk to any agent. A Session is a stored conversation: it takes a Prompt and
// answers with Events. The agent is a client of package ide like any other, so
// whatever it wants to change or run is a card.
package agent

import (
	"context"
	"encoding/json"

	"kazma/core/ide"
)

// Options says what a front end adds to its sessions.
type Options struct {
	// Source names the agent on its cards; "agent" if empty.
	Source string
	// Tools is asked at the start of each turn for tools beyond the registry's.
	// An error is shown as a notice, and the turn goes on with what was returned.
	Tools func(context.Context, *ide.Workspace) ([]Tool, error)
	// Externals are the other agents that a Choice may name.
	Externals []External
	// Swarm takes the tasks of /ide swarm, which then returns at once. Without
	// it, the workers run within the turn and their events are the turn's.
	Swarm *Swarm
}

// Tool is a tool from outside the registry, such as one of an MCP server. One
// with the name of a registry's tool stands in for it, and needs only Call.
type Tool struct {
	Name, Description string
	Schema            json.RawMessage
	// Safe tools change nothing, and run side by side.
	Safe bool
	// Call may return a pending card, which the turn then waits for, and
	// withdraws if it is cancelled.
	Call func(context.Context, Invocation) ide.Result
}

// Invocation is one use of a Tool.
type Invocation struct {
	Workspace *ide.Workspace
	Caller    ide.Caller
	// Args is a JSON object.
	Args json.RawMessage
	// Announce tells the front end of a card that Call waits for by itself.
	Announce func(card ide.ID)
}

// Agent answers the prompts of one Session. Slash commands, storage and the
// Done event are the Session's work.
type Agent interface {
	// Turn returns when the answer is complete. If ctx ends first, it withdraws
	// its pending cards and returns promptly.
	Turn(ctx context.Context, turn *Turn) (Stop, error)
	Close() error
}

// External is an agent other than Kazma's own.
type External struct {
	// Name is what --agent takes, and About what a picker says beside it.
	Name, About string
	// Start is called at the first turn, with that turn's context, and again after a turn that failed.
	Start func(context.Context, *ide.Workspace) (Agent, error)
}

// Turn is what an Agent is given for one prompt.
type Turn struct {
	Prompt    Prompt
	Workspace *ide.Workspace
	// Caller is what the agent passes with each of its tool calls.
	Caller ide.Caller
	// Emit may be called from any goroutine until Turn returns.
	Emit func(Event)
	// ResumeState is what this agent left here in the conversation's last turn, such as
	// its own session's ID. Whatever it holds when Turn returns is stored.
	ResumeState string
	// Inbox holds this agent's news, which it should be given with the prompt.
	Inbox Inbox
}

// Choice says who answers. The zero value is Kazma's agent with the default model.
type Choice struct {
	// Agent is the Name of an External.
	Agent string `json:"agent,omitempty"`
	// Model is as for config.Config.ChooseModel.
	Model string `json:"model,omitempty"`
	// Label and About are set by Session.Choices.
	Label string `json:"label"`
	About string `json:"about,omitempty"`
}

// Prompt is one message of the user.
type Prompt struct {
	// Text is a request or a slash command. Files named in it as @path are attached.
	Text        string
	Editor      Editor
	Attachments []Attachment
}

// Editor is what the user is looking at. Lines and columns count from 1.
type Editor struct {
	Path         string
	Line, Column int
	// Selection is the selected text, which starts on SelectionLine.
	Selection     string
	SelectionLine int
	// Unsaved says that the buffer differs from the file.
	Unsaved bool
}

// Attachment is text that goes with a prompt, such as piped input.
type Attachment struct {
	Name, Text string
}
