package hook

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
)

// moment is the point in an agent's work at which it calls a hook.
type moment int

const (
	unknownMoment moment = iota
	promptSubmitted
	beforeTool
	permissionRequested
	afterTool
	turnEnded
	// turnAborted is an end of the turn at which the agent takes no answer.
	turnAborted
)

// event is the input of a hook. All four agents give it the same names.
type event struct {
	Name       string          `json:"hook_event_name"`
	Session    string          `json:"session_id"`
	Cwd        string          `json:"cwd"`
	Prompt     string          `json:"prompt"`
	Transcript string          `json:"transcript_path"`
	Tool       string          `json:"tool_name"`
	CallID     string          `json:"tool_use_id"`
	Input      json.RawMessage `json:"tool_input"`
	Response   json.RawMessage `json:"tool_response"`
	// Subagent is set for the calls of a subagent, except in Gemini CLI.
	Subagent string `json:"agent_id"`
	// PermissionMode is the agent's own mode.
	PermissionMode string `json:"permission_mode"`
	// Source says who has submitted a prompt to Claude Code.
	Source string `json:"source"`
	// WorkspaceCwd is the folder of Codex's session, if a command has changed Cwd.
	WorkspaceCwd string `json:"workspace_cwd"`
	// ReviewOnly says that Codex will not make the call, and Remote that it will on another machine.
	ReviewOnly bool `json:"review_only"`
	Remote     bool `json:"tool_target_is_remote"`
	// Intent is what opencode's model said last.
	Intent string `json:"intent"`
}

func parseEvent(input []byte) (event, error) {
	var e event
	err := json.Unmarshal(input, &e)
	if err == nil && e.Name == "" {
		err = errors.New("it has no hook_event_name")
	}
	if err != nil {
		return e, fmt.Errorf("the input is not that of an agent's hook: %w; `kazma connect` sets an agent up to run this command", err)
	}
	return e, nil
}

func (e event) moment() moment {
	switch e.Name {
	case "UserPromptSubmit", "BeforeAgent":
		return promptSubmitted
	case "PreToolUse", "BeforeTool":
		return beforeTool
	case "PermissionRequest":
		return permissionRequested
	case "PostToolUse", "PostToolUseFailure", "AfterTool":
		return afterTool
	case "Stop", "AfterAgent":
		return turnEnded
	case "StopFailure", "Interrupt", "SessionEnd":
		return turnAborted
	}
	return unknownMoment
}

// argument returns one of the tool's arguments.
func (e event) argument(name string) gjson.Result { return gjson.GetBytes(e.Input, name) }

// failed reports whether the tool, after which the hook runs, has failed.
func (e event) failed() bool {
	return e.Name == "PostToolUseFailure" || gjson.GetBytes(e.Response, "error").IsObject()
}

// answer is what a hook tells its agent. The zero value lets the agent go on in its own way.
type answer struct {
	// refusal, if set, stops the tool, and goes to the model.
	refusal string
	// approved says that the agent need not ask the user.
	approved bool
	// input, if set, replaces the tool's arguments.
	input map[string]any
	// context goes to the model, and notice to the user.
	context, notice string
}

type fields = map[string]any

// encode returns the answer in an agent's format. It is empty if there is nothing to say.
func (a answer) encode(agent dialect, e event) []byte {
	output, specific := fields{}, fields{}
	agent.decide(a, e, output, specific)
	if a.context != "" {
		specific["additionalContext"] = a.context
	}
	if a.notice != "" {
		output["systemMessage"] = a.notice
	}
	if len(specific) > 0 {
		specific["hookEventName"] = e.Name
		output["hookSpecificOutput"] = specific
	}
	if len(output) == 0 {
		return nil
	}
	encoded, _ := json.Marshal(output) // it was made of strings and decoded JSON
	return encoded
}

// decideAsClaude words a decision for Claude Code, and for the plugin of opencode.
func decideAsClaude(a answer, _ event, _, specific fields) {
	switch {
	case a.refusal != "":
		specific["permissionDecision"] = "deny"
		specific["permissionDecisionReason"] = a.refusal
	case a.approved:
		specific["permissionDecision"] = "allow"
	}
	if a.input != nil {
		specific["updatedInput"] = a.input
	}
}

// decideAsCodex words a decision for Codex. Before a tool it takes "allow" only together with new
// arguments, and that approves nothing. If it wants an approval, it calls another hook.
func decideAsCodex(a answer, e event, output, specific fields) {
	if e.moment() == permissionRequested && a.approved {
		specific["decision"] = fields{"behavior": "allow"}
		return
	}
	a.approved = a.input != nil
	decideAsClaude(a, e, output, specific)
}

// decideAsGemini words a decision for Gemini CLI, whose hooks cannot approve.
func decideAsGemini(a answer, _ event, output, specific fields) {
	if a.refusal != "" {
		output["decision"] = "deny"
		output["reason"] = a.refusal
	}
	if a.input != nil {
		specific["tool_input"] = a.input
	}
}
