//go:build unix

package acpclient_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"kazma/core/agent"
	"kazma/core/agent/acpclient"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/shell"
)

func TestMain(m *testing.M) { shell.ChildMain(); m.Run() }

const (
	poem  = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nten\n"
	both  = "ONE\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nTEN\n"
	first = "ONE\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nten\n"
)

// A scripted agent is a shell script that is built from these parts. It appends each line that it receives to ../received.
const (
	prelude = `receive() { read -r line || exit; printf '%s\n' "$line" >>../received; }
reply() { printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$1"; }
request() { receive; id=${line#*'"id":'}; id=${id%%,*}; }
sleep 600 </dev/null >/dev/null 2>&1 & echo $! >../child
`
	greet = `echo 'a banner, not JSON'
request; reply '"result":{"protocolVersion":1,"authMethods":[{"id":"k","name":"A key"}]}'
request
`
	open   = greet + `reply '"result":{"sessionId":"s"}'; request` + "\n"
	finish = `reply '"result":{"stopReason":"end_turn"}'; request` + "\n"
)

type fields = map[string]any

func send(message fields) string {
	message["jsonrpc"] = "2.0"
	encoded, _ := json.Marshal(message)
	return "printf '%s\\n' '" + string(encoded) + "'\n"
}

func call(method string, params fields) string {
	params["sessionId"] = "s"
	return send(fields{"id": "r", "method": method, "params": params}) + "receive\n"
}

func update(update fields) string {
	return send(fields{"method": "session/update", "params": fields{"sessionId": "s", "update": update}})
}

func ask(toolCall fields) string {
	toolCall["toolCallId"] = "c"
	return call("session/request_permission", fields{"toolCall": toolCall, "options": []fields{
		{"optionId": "forever", "kind": "allow_always"}, {"optionId": "yes", "kind": "allow_once"}, {"optionId": "no", "kind": "reject_once"}}})
}

// askEdit takes a path, the old text and the new, for each file.
func askEdit(files ...string) string {
	var diffs []fields
	for ; len(files) > 0; files = files[3:] {
		diffs = append(diffs, fields{"type": "diff", "path": files[0], "oldText": files[1], "newText": files[2]})
	}
	return ask(fields{"title": "Edit", "kind": "edit", "content": diffs})
}

func viaKazma(path, content string) string {
	return call("fs/write_text_file", fields{"path": path, "content": content})
}

func byItself(path, content string) string { return "printf '%s' '" + content + "' >" + path + "\n" }

func completed() string {
	return update(fields{"sessionUpdate": "tool_call_update", "toolCallId": "c", "status": "completed"})
}

// conversation is a session with a scripted agent.
type conversation struct {
	*idetest.Fixture
	session *agent.Session
	events  chan agent.Event
	cancel  context.CancelFunc
	// said is the text of every event so far.
	said string
}

// start opens a new conversation with a scripted agent, and sends the first prompt.
func start(t *testing.T, script string, settings ...string) *conversation {
	return configure(t, script, settings...).resume(0).prompt()
}

func configure(t *testing.T, script string, settings ...string) *conversation {
	t.Parallel()
	b := idetest.New(t, "poem.txt", poem, "dos.txt", strings.ReplaceAll(poem, "\n", "\r\n"))
	b.Write("../agent.sh", prelude+script)
	if settings == nil {
		settings = []string{""}
	}
	if !strings.HasPrefix(settings[0], "command") {
		settings = append(settings, fmt.Sprintf("command = ['sh', %q]", b.Abs("../agent.sh")))
	}
	return &conversation{Fixture: b.Configure("[agents.mock]\n" + strings.Join(settings, "\n")), cancel: func() {}}
}

// resume opens a stored conversation, or with 0 a new one.
func (v *conversation) resume(id ide.ID) *conversation {
	session, err := agent.Open(v.Ctx, v.Service, id, agent.Options{Externals: acpclient.Externals(v.Service.Config(), "test")})
	v.Check(err)
	v.Check(session.Use(agent.Choice{Agent: "mock"}))
	v.T.Cleanup(func() {
		v.cancel()
		v.Check(session.Close())
	})
	v.session = session
	return v
}

func (v *conversation) prompt() *conversation {
	ctx, cancel := context.WithCancel(v.Ctx)
	events := make(chan agent.Event, 10000)
	v.cancel = cancel
	v.events = events
	go v.session.Prompt(ctx, agent.Prompt{Text: "go"}, func(event agent.Event) { events <- event })
	return v
}

func (v *conversation) next(kind agent.Type) agent.Event {
	v.T.Helper()
	for late := time.After(time.Minute); ; {
		select {
		case event := <-v.events:
			v.said += event.Text + "\n"
			if event.Result != nil {
				v.said += event.Result.Error + "\n"
			}
			switch event.Type {
			case kind:
				return event
			case agent.Done, agent.ApprovalRequested:
				v.T.Fatalf("got %+v, want %s, after:\n%s", event, kind, v.said)
			}
		case <-late:
			v.T.Fatalf("no %s came, after:\n%s", kind, v.said)
		}
	}
}

func (v *conversation) card() ide.ID { v.T.Helper(); return v.next(agent.ApprovalRequested).Card }

func (v *conversation) ends(stop agent.Stop, texts ...string) {
	v.T.Helper()
	if done := v.next(agent.Done); done.Stop != stop {
		v.T.Fatalf("the turn ended as %+v, want %s", done, stop)
	}
	v.Says(v.said, texts...)
}

func (v *conversation) file(name string) string {
	data, err := os.ReadFile(v.Abs(name))
	v.Check(err)
	return string(data)
}

// expectChildEnded checks that what the agent started has been ended.
func (v *conversation) expectChildEnded() {
	v.T.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(v.file("../child")))
	v.Check(err)
	if syscall.Kill(pid, 0) == nil {
		v.T.Fatalf("the agent's child %d still runs", pid)
	}
}
