//go:build interop

package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"kazma/core/agent/agenttest"
)

// puppet is a model whose every reply the test gives, at the moment that it chooses.
type puppet struct {
	t *testing.T
	// main has the requests of the agent, and sub those of its subagents.
	main, sub chan exchange
	ended     chan struct{}
	calls     atomic.Int32
}

// exchange is a request that waits for its reply.
type exchange struct {
	body    string
	replies chan agenttest.Reply
}

// mainPrompt is the first prompt of a session. A subagent does not get it.
const mainPrompt = "shout the poem"

func newPuppet(t *testing.T) *puppet {
	return &puppet{t: t, main: make(chan exchange), sub: make(chan exchange), ended: make(chan struct{})}
}

// answer waits for the test's reply to a request.
func (p *puppet) answer(body string) agenttest.Reply {
	if len(gjson.Get(body, "tools").Array()) == 0 {
		return agenttest.Say("A title")
	}
	requests := p.sub
	if strings.Contains(body, mainPrompt) {
		requests = p.main
	}
	e := exchange{body, make(chan agenttest.Reply, 1)}
	select {
	case requests <- e:
	case <-p.ended:
	}
	select {
	case reply := <-e.replies:
		return reply
	case <-p.ended:
		return agenttest.Say("The test has ended.")
	}
}

// next waits for a request.
func (p *puppet) next(requests chan exchange) exchange {
	p.t.Helper()
	select {
	case e := <-requests:
		return e
	case <-time.After(3 * time.Minute):
		p.t.Fatal("the model got no request")
		return exchange{}
	}
}

// serve starts the model in the protocol of an agent, and returns its URL.
func (p *puppet) serve(agent string) (url string) {
	switch agent {
	case "gemini":
		url = serveEvents(p.t, p.geminiEvents)
	case "codex":
		url = serveEvents(p.t, p.responsesEvents)
	default:
		url = agenttest.Serve(p.t, func(r agenttest.Request) agenttest.Reply { return p.answer(r.Body) }).URL
	}
	p.t.Cleanup(func() { close(p.ended) }) // this runs first, so the server need not wait for a reply
	return url
}

func (p *puppet) geminiEvents(request string) []fields {
	reply := p.answer(request)
	var parts []fields
	if reply.Text != "" {
		parts = append(parts, fields{"text": reply.Text})
	}
	for _, call := range reply.Calls {
		parts = append(parts, fields{"functionCall": fields{"name": call.Name, "args": json.RawMessage(call.Args)}})
	}
	return []fields{{"candidates": []fields{{"content": fields{"role": "model", "parts": parts}, "finishReason": "STOP"}}}}
}

func (p *puppet) responsesEvents(request string) []fields {
	reply := p.answer(request)
	events := []fields{{"type": "response.created", "response": fields{"id": "r"}}}
	add := func(item fields) { events = append(events, fields{"type": "response.output_item.done", "item": item}) }
	if reply.Text != "" {
		add(fields{"type": "message", "role": "assistant", "content": []fields{{"type": "output_text", "text": reply.Text}}})
	}
	for _, call := range reply.Calls {
		item := fields{"type": "function_call", "call_id": fmt.Sprint("call", p.calls.Add(1)), "name": call.Name, "arguments": call.Args}
		if namespace, name, found := strings.Cut(call.Name, "."); found {
			item["namespace"], item["name"] = namespace, name
		}
		if call.Name == "apply_patch" {
			item["type"], item["input"] = "custom_tool_call", call.Args
			delete(item, "arguments")
		}
		add(item)
	}
	return append(events, fields{"type": "response.completed", "response": fields{"id": "r"}})
}
