//go:build unix

package acpclient_test

import (
	"strings"
	"testing"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

const replyOK = `reply '"result":{}'; request` + "\n"

// methods lists the requests that the agent got, in order.
func (v *conversation) methods() string {
	var methods []string
	for _, rest := range strings.Split(v.file("../received"), `"method":"`)[1:] {
		method, _, _ := strings.Cut(rest, `"`)
		methods = append(methods, strings.TrimPrefix(method, "session/"))
	}
	return strings.Join(methods, " ")
}

func TestTheModeIsSetBeforeAPrompt(t *testing.T) {
	changesMode := update(fields{"sessionUpdate": "current_mode_update", "currentModeId": "auto"})
	v := start(t, open+replyOK+finish+changesMode+finish+replyOK+finish, `mode = "careful"`)
	v.ends(agent.Finished)
	v.prompt().ends(agent.Finished)
	v.prompt().ends(agent.Finished)
	v.Says(v.file("../received"), `"modeId":"careful"`)
	if got := v.methods(); got != "initialize new set_mode prompt prompt set_mode prompt" {
		t.Errorf("the agent got %s", got)
	}
}

func TestAKnownAgentUnderAnotherNameIsMadeToAsk(t *testing.T) {
	const introduce = `request; reply '"result":{"protocolVersion":1,"agentInfo":{"name":"@agentclientprotocol/codex-acp"}}'
request; reply '"result":{"sessionId":"s"}'; request
`
	v := start(t, introduce+replyOK+finish)
	v.ends(agent.Finished)
	v.Says(v.file("../received"), `"modeId":"read-only"`)
}

func TestAnAgentWhoseModeCannotBeSetGetsNoPrompt(t *testing.T) {
	v := start(t, open+`reply '"error":{"code":-32602,"message":"no such mode"}'; request`+"\n"+finish, `mode = "careful"`)
	v.ends(agent.Failed, "got no prompt", "no such mode", "agents.mock.mode")
	v.expectChildEnded()
	if got := v.methods(); got != "initialize new set_mode" {
		t.Errorf("the agent got %s", got)
	}
}

// askAsCodex takes the old paths, then a kind, a new path, the old text and the new for each diff.
func askAsCodex(sources []string, changes ...string) string {
	var diffs, locations []fields
	for ; len(changes) > 0; changes = changes[4:] {
		diffs = append(diffs, fields{"type": "diff", "_meta": fields{"kind": changes[0]}, "path": changes[1], "oldText": changes[2], "newText": changes[3]})
	}
	for _, path := range sources {
		locations = append(locations, fields{"path": path})
	}
	return update(fields{"sessionUpdate": "tool_call", "toolCallId": "c", "kind": "edit", "content": diffs}) + ask(fields{"title": "Edit files", "locations": locations})
}

func TestCodexMovesAndDeletes(t *testing.T) {
	v := start(t, open+askAsCodex([]string{"poem.txt", "dos.txt"},
		"update", "moved.txt", "one\ntwo\n", "ONE\ntwo\n", "update", "moved.txt", "nine\nten\n", "nine\nTEN\n", "delete", "dos.txt", poem, "")+completed()+finish)
	v.Is(v.Accept(v.card()), ide.OK)
	v.ends(agent.Finished)
	v.Holds("moved.txt", both, "poem.txt", idetest.Gone, "dos.txt", idetest.Gone)
}

func TestAnEditThatIsNotShownWholeIsNoPatch(t *testing.T) {
	partly := func(hidden string) string {
		return askAsCodex([]string{hidden, "poem.txt"}, "update", "poem.txt", "one\n", "ONE\n") + completed()
	}
	v := start(t, open+partly("../outside.txt")+partly("large.txt")+finish)
	id := v.card()
	v.Says(v.said, "kazma workspace roots add")
	v.Says(v.Show(id).Text(), "large.txt", "+ONE", "did not send all")
	v.Is(v.Accept(id), ide.OK)
	v.ends(agent.Finished)
}
