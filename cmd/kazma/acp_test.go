//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"kazma/core/agent/agenttest"
	"kazma/gitread/gittest"
	"kazma/gitread/waittest"
)

type fields = map[string]any

// acpEditor is the other end of `kazma acp`, line by line.
type acpEditor struct {
	background
	in       io.WriteCloser
	out      *os.File
	lines    *bufio.Reader
	requests int
	session  string
	// updates are those that came so far, a line each.
	updates string
}

func poemDriver(t *testing.T, replies ...agenttest.Reply) (driver, *agenttest.Server) {
	t.Parallel()
	d, model := newDriver(gittest.Folder(t, "").Init("poem.txt", poem)), agenttest.Start(t, replies...)
	d.Env = append(d.Env, model.Env("anthropic")...)
	return d, model
}

func (d driver) acp() *acpEditor {
	cmd := d.command("", "acp")
	cmd.Stdin, cmd.Dir = nil, d.home() // the workspace is the session's
	in, err := cmd.StdinPipe()
	d.Check(err)
	out, theirs, err := os.Pipe()
	d.Check(err)
	defer theirs.Close()
	cmd.Stdout = theirs
	e := &acpEditor{background: d.background(cmd), in: in, out: out, lines: bufio.NewReader(out)}
	d.T.Cleanup(func() { out.Close() })
	e.request("initialize", fields{"protocolVersion": 7, "clientInfo": fields{"name": "ed", "version": "1"}, "clientCapabilities": fields{"fs": fields{"readTextFile": true}}})
	e.answer(`"protocolVersion":1`, `"loadSession":true`, `"embeddedContext":true`)
	return e
}

func (e *acpEditor) open(servers ...fields) *acpEditor {
	e.request("session/new", fields{"cwd": e.Path, "mcpServers": append([]fields{}, servers...)})
	e.session = e.answer("sessionId").Get("result.sessionId").Str
	if first := e.read(); e.updates != "" || first.Get("params.update.availableCommands.0.name").Str != "ide" {
		e.T.Fatalf("the commands must follow the new session; got %s%s", e.updates, first)
	}
	return e
}

func (e *acpEditor) send(message fields) {
	message["jsonrpc"] = "2.0"
	e.Check(json.NewEncoder(e.in).Encode(message))
}

func (e *acpEditor) request(method string, params fields) {
	e.requests++
	e.send(fields{"id": e.requests, "method": method, "params": params})
}

func (e *acpEditor) prompt(text string, more ...fields) {
	e.request("session/prompt", fields{"sessionId": e.session, "prompt": append([]fields{{"type": "text", "text": text}}, more...)})
}

func (e *acpEditor) read() gjson.Result {
	e.T.Helper()
	e.Check(e.out.SetReadDeadline(time.Now().Add(time.Minute)))
	line, err := e.lines.ReadString('\n')
	if err != nil || !gjson.Valid(line) {
		e.T.Fatalf("read %q: %v, after\n%s", line, err, e.updates)
	}
	return gjson.Parse(line)
}

// expect returns the next request or answer, which must have the method and all of the texts.
func (e *acpEditor) expect(method string, texts ...string) gjson.Result {
	e.T.Helper()
	for {
		switch message := e.read(); {
		case !message.Get("id").Exists():
			e.updates += message.Raw
		case message.Get("method").Str != method:
			e.T.Fatalf("got %s, want %q", message, method)
		default:
			containsAll(e.T.(*testing.T), message.Raw, texts...)
			return message
		}
	}
}

func (e *acpEditor) answer(texts ...string) gjson.Result {
	e.T.Helper()
	return e.expect("", texts...)
}

func (e *acpEditor) reply(to gjson.Result, result fields) {
	e.send(fields{"id": to.Get("id").Value(), "result": result})
}

func (e *acpEditor) choose(to gjson.Result, option string) {
	e.reply(to, fields{"outcome": fields{"outcome": "selected", "optionId": option}})
}

const permission = "session/request_permission"

func uppercaseEdit() agenttest.Reply {
	return agenttest.Use("file_write", "path", "poem.txt", "content", poemBoth)
}

func TestACPTheFirstDecisionWins(t *testing.T) {
	rest := agenttest.Use("file_apply_patch", "path", "poem.txt", "old_string", "ten", "new_string", "TEN")
	d, model := poemDriver(t, agenttest.Reply{Thought: "Hm.", Calls: uppercaseEdit().Calls}, rest, rest, agenttest.Say("Loud."))
	e := d.acp().open()
	e.prompt("shout")
	asked := e.expect(permission, `"type":"diff"`, `"oldText":"one\n`, d.Abs("poem.txt"), `"line":1`)
	d.must("", "cards", "accept", e.card().ID.String(), "--hunks", "1")
	again := e.expect(permission, `"line":10`)
	e.choose(asked, "reject")
	e.choose(again, "reject")
	third := e.expect(permission)
	d.holds("poem.txt", poemFirst)
	e.choose(third, "accept")
	e.answer("end_turn")
	d.holds("poem.txt", poemBoth)
	d.statuses("applied rejected applied")
	containsAll(t, model.Request(1).Last().Text, "dropped hunk 2")
	containsAll(t, e.updates, "agent_thought_chunk", `"kind":"edit"`, `"status":"completed"`, `"status":"failed"`, "agent_message_chunk")
	containsAll(t, d.must("", "log").stdout, "acp:ed")

	e.Check(e.in.Close())
	e.ends(0)
	later := d.acp()
	later.request("session/load", fields{"sessionId": e.session, "cwd": d.Path, "mcpServers": []fields{}})
	later.answer(`"result"`)
	containsAll(t, later.updates, "user_message_chunk", "shout", "tool_call", "Loud.", "available_commands_update")
	later.session = e.session
	later.prompt("/ide grep TEN")
	later.answer("end_turn")
	containsAll(t, later.updates, "poem.txt:10:TEN")
}

func TestACPAsksAgainAboutACardThatChanged(t *testing.T) {
	d, _ := poemDriver(t, uppercaseEdit(), agenttest.Say("Loud."))
	page, e := d.serve(), d.acp().open()
	e.prompt("shout")
	asked := e.expect(permission, `TEN\n"`)
	page.api("ide/cards/1/choose", `{"hunks":[1]}`)
	e.choose(asked, "accept")
	again := e.expect(permission, `"newText":"ONE\n`)
	if strings.Contains(again.Raw, "TEN") {
		t.Errorf("the dropped hunk is offered: %s", again.Raw)
	}
	d.holds("poem.txt", poem)
	e.choose(again, "accept")
	e.answer("end_turn")
	d.holds("poem.txt", poemFirst)
}

func TestACPTakesItsQuestionBackWhenACommandRuns(t *testing.T) {
	d, _ := poemDriver(t, agenttest.Use("shell_exec", "command", "until test -e go-on; do sleep 0.02; done"), agenttest.Say("Ran."))
	e := d.acp().open()
	e.prompt("run")
	e.expect(permission)
	accepting := d.background(d.command("", "cards", "accept", e.card().ID.String()))
	e.updates = ""
	for !strings.Contains(e.updates, `"status":"in_progress"`) || !strings.Contains(e.updates, "$/cancel_request") {
		e.updates += e.read().Raw
	}
	d.statuses("running")
	d.Write("go-on", "")
	accepting.ends(0)
	e.answer("end_turn")
	if statuses := regexp.MustCompile(`"status":"\w+"`).FindAllString(e.updates, -1); !slices.Equal(statuses, []string{`"status":"in_progress"`, `"status":"completed"`}) {
		t.Errorf("the call went through %s", statuses)
	}
}

func TestACPContextPassesThePathPolicy(t *testing.T) {
	read := func(path string) agenttest.Reply { return agenttest.Use("file_read", "path", path, "offset", 2) }
	d, model := poemDriver(t, read("poem.txt"), read("../secret.txt"), read("link.txt"), agenttest.Say("Read."))
	d.Write("../secret.txt", "hush\nhush\n", "my notes.txt", "noted\n")
	d.Check(os.Symlink("../secret.txt", d.Abs("link.txt")))
	link := func(path string) fields { return fields{"type": "resource_link", "name": "n", "uri": "file://" + path} }
	e := d.acp().open()
	e.prompt("see", link(d.Path+"/my%20notes.txt"), link(d.Abs("../secret.txt")), fields{"type": "resource", "resource": fields{"uri": "zed://x", "text": "embedded"}})
	e.send(fields{"id": e.expect("fs/read_text_file", "my notes.txt").Get("id").Value(), "error": fields{"code": -32603, "message": "not open"}})
	e.reply(e.expect("fs/read_text_file", d.Abs("poem.txt")), fields{"content": "first\ntyped just now\n"})
	e.answer("end_turn") // and no read of the secret
	containsAll(t, model.Request(0).Prompt(), "noted", "embedded", "request_path_access")
	containsAll(t, model.Request(2).Last().Text, "request_path_access")
	containsAll(t, model.Request(3).Last().Text, "request_path_access")
	if got := model.Request(1).Last().Text; !strings.HasPrefix(got, "typed just now\n") || strings.Contains(model.Request(3).Body, "hush") {
		t.Errorf("the model read %q, and in all %s", got, model.Request(3).Body)
	}
}

func TestACPSurvivesBadInput(t *testing.T) {
	d, _ := poemDriver(t)
	d.Env = append(d.Env, "KAZMA_WORKSPACE_ROOT="+d.Path, "KAZMA_MODEL=")
	e := d.acp()
	fmt.Fprintln(e.in, `{"jsonrpc":"2.0","id":`)
	e.answer("-32700")
	e.request("no/such_method", fields{})
	e.answer("-32601")
	fmt.Fprintf(e.in, `{"jsonrpc":"2.0","id":"big","method":"session/prompt","params":"%s"}`+"\n", strings.Repeat("x", 11<<20))
	e.answer(`"id":"big"`, "-32600")
	for cwd, want := range map[string]string{"relative": "absolute", d.Sub("../other").Path: "KAZMA_WORKSPACE_ROOT", d.Abs("missing"): "missing"} {
		e.request("session/new", fields{"cwd": cwd, "mcpServers": []fields{}})
		e.answer("-32602", want)
	}
	e.request("session/load", fields{"sessionId": "99", "cwd": d.Path, "mcpServers": []fields{}})
	e.answer(`"error"`)
	e.prompt("nobody's")
	e.answer("-32002")
	e.open().prompt("look", fields{"type": "audio", "data": "AA==", "mimeType": "audio/wav"})
	e.answer("text and images")
	e.prompt("hello")
	e.answer("no model is set")
	d.statuses("")
}

func TestACPCancelAndAVanishedEditorWithdrawTheCard(t *testing.T) {
	d, _ := poemDriver(t, uppercaseEdit(), uppercaseEdit(), uppercaseEdit())
	e := d.acp().open()
	e.prompt("shout")
	e.reply(e.expect(permission), fields{"outcome": fields{"outcome": "cancelled"}})
	e.answer(`"stopReason":"cancelled"`)
	e.prompt("shout")
	asked := e.expect(permission)
	e.send(fields{"method": "session/cancel", "params": fields{"sessionId": e.session}})
	e.answer(`"stopReason":"cancelled"`)
	e.choose(asked, "accept")
	e.prompt("again")
	e.expect(permission)
	e.Check(e.out.Close())
	e.Check(e.in.Close())
	e.ends(0)
	d.statuses("withdrawn withdrawn withdrawn")
	d.holds("poem.txt", poem)
}

func TestACPServersOfTheEditorAndAKilledProposer(t *testing.T) {
	list := agenttest.Use("mcp__self__file_list")
	d, model := poemDriver(t, list, list)
	e := d.acp().open(fields{"name": "self", "command": d.program, "args": []string{"mcp"}, "env": []fields{}})
	e.prompt("list")
	e.expect(permission, "Call file_list on the MCP server self", "allow_always")
	containsAll(t, d.must("", "cards", "accept", e.card().ID.String()).stdout, "poem.txt")
	containsAll(t, model.Request(1).Last().Text, "poem.txt")
	e.expect(permission)
	id := e.card().ID.String()
	e.Check(e.cmd.Process.Kill())
	e.ends(-1)
	containsAll(t, d.finish(d.command("", "cards", "accept", id)).stderr, "withdrawn")
	d.statuses("applied withdrawn")
}

func TestAnAcceptedEditOutlivesAKilledKazma(t *testing.T) {
	d, _ := poemDriver(t)
	request, err := json.Marshal(fields{"jsonrpc": "2.0", "id": 1, "method": permission, "params": fields{
		"options":  []fields{{"optionId": "y", "kind": "allow_once"}},
		"toolCall": fields{"toolCallId": "c", "content": []fields{{"type": "diff", "path": "poem.txt", "newText": poemBoth}}}}})
	d.Check(err)
	d.Write("../request", string(request)+"\n", "../loud", poemBoth, "../agent.sh", `read -r l; echo '{"id":1,"result":{"protocolVersion":1}}'
read -r l; echo '{"id":2,"result":{"sessionId":"s"}}'
read -r l; cat ../request; read -r l; cp ../loud poem.txt; touch ../wrote; sleep 600`)
	d.configure("[agents.mock]\ncommand = ['sh', '../agent.sh']")
	run := d.background(d.command("", "ask", "--agent", "mock", "shout"))
	accepting := d.background(d.command("", "cards", "accept", run.card().ID.String(), "--hunks", "1"))
	waittest.Until(t, "the agent's write", func() bool { _, err := os.Stat(d.Abs("../wrote")); return err == nil })
	d.Check(run.cmd.Process.Kill())
	run.ends(-1)
	accepting.ends(0)
	d.statuses("applied")
	d.holds("poem.txt", poemFirst)
	d.must("", "undo")
	d.holds("poem.txt", poem)
}
