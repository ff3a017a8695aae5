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

// Options holds what a front end adds to its sessions.
type Options struct {
	// Source names the agent on its cards; "agent" if empty.
	Source string
	// Mode is shared by the sessions and workers that get these options. If it is nil, each
	// session has its own, which starts as the settings say.
	Mode *ModeSetting
	// Tools is called at the start of each turn to get tools beyond the registry's. An error is shown as a
	// notice, and the turn goes on with the tools that were returned.
	Tools func(context.Context, *ide.Workspace) ([]Tool, error)
	// Externals are the other agents that a Choice may name.
	Externals []External
	// Swarm, if set, runs the tasks of /ide swarm in the background, and the command returns at once.
	// Otherwise the workers run within the turn, and their events are part of it.
	Swarm *Swarm
}

// Tool is a tool from outside the registry, such as one of an MCP server. A Tool with the name of a
// registry tool replaces that tool, and needs only Name and Call.
type Tool struct {
	Name, Description string
	Schema            json.RawMessage
	// Safe tools change nothing, and may run in parallel.
	Safe bool
	// Call may return a pending card. The turn then waits for the card, and withdraws it if the turn is cancelled.
	Call func(context.Context, Invocation) ide.Result
	// Server is set on the tools of an MCP server, which all share it.
	Server *ToolServer
}

// ToolServer is an MCP server, as it was when it listed its tools.
type ToolServer struct {
	// Instructions is the server's advice on using its tools.
	Name, Instructions string
	// Changed reports whether the server has other tools now. If so, Options.Tools is called again.
	Changed func() bool
}

// Invocation is one use of a Tool.
type Invocation struct {
	Workspace *ide.Workspace
	Caller    ide.Caller
	// Args is a JSON object.
	Args json.RawMessage
	// Announce shows a card in the front end. Call uses it if it waits for the card itself.
	Announce func(card ide.ID)
}

// Agent answers the prompts of one Session. The Session handles slash commands, storage and the Done event.
type Agent interface {
	// Turn returns when the answer is complete. If ctx ends first, it withdraws
	// its pending cards and returns promptly.
	Turn(ctx context.Context, turn *Turn) (Stop, error)
	Close() error
}

// External is an agent other than Kazma's own.
type External struct {
	// Name is the value that --agent takes. About is a short description for a picker.
	Name, About string
	// Installed reports whether the agent's program can be found.
	Installed func() bool
	// Start is called at the first turn, with that turn's context, and again after a turn that failed, and
	// when the conversation enters or leaves a sandbox.
	Start func(context.Context, *ide.Workspace) (Agent, error)
}

// Turn is what an Agent is given for one prompt.
type Turn struct {
	Prompt Prompt
	// Workspace is that of the turn's sandbox, if it works in one.
	Workspace *ide.Workspace
	// Emit may be called from any goroutine until Turn returns.
	Emit func(Event)
	// ResumeState is the value that this agent set in its previous turn of the conversation, such as its
	// own session's ID. The value that it has when Turn returns is stored.
	ResumeState string
	// Inbox holds this agent's news, which it should be given with the prompt.
	Inbox Inbox

	// caller is what Caller returns, but for the mode and the intent, which change during the turn.
	caller   ide.Caller
	mode     *ModeSetting
	intent   intent
	steering *steering
	// sandbox is where the turn works, or nil. Once the turn has ended, sandboxCard holds that sandbox's change.
	sandbox     *ide.Sandbox
	sandboxCard ide.ID
}

// Caller returns what the agent passes with a tool call that it makes now.
func (t *Turn) Caller() ide.Caller {
	caller := t.caller
	if !caller.Person {
		caller.Mode = t.mode.Get()
		caller.Intent = t.intent.String()
	}
	return caller
}

// ForgetIntent says that what the agent has said so far does not explain its next call.
func (t *Turn) ForgetIntent() { t.intent.forget() }
