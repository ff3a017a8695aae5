package mcpclient_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
	"kazma/core/ide"
)

// oldAnswer is what a server of 2025 answers to a request, or "" for a notification.
func oldAnswer(request gjson.Result) string {
	answer := map[string]string{
		"initialize": `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"old","version":"1"}}`,
		"tools/list": `"result":{"tools":[{"name":"find","inputSchema":{"type":"object"}}]}`,
		"tools/call": `"result":{"content":[{"type":"text","text":"found"}]}`,
	}[request.Get("method").Str]
	if !request.Get("id").Exists() {
		return ""
	}
	if answer == "" {
		answer = `"error":{"code":-32601,"message":"unknown method"}`
	}
	return `{"jsonrpc":"2.0","id":` + request.Get("id").Raw + "," + answer + "}\n"
}

// serveOldProtocol serves on stdio. Before initialize it "exits" on any other message, or "ignores" it.
func serveOldProtocol(habit string) {
	ready := false
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request := gjson.Parse(lines.Text())
		ready = ready || request.Get("method").Str == "initialize"
		if ready {
			fmt.Print(oldAnswer(request))
		} else if habit == "exits" {
			return
		}
	}
}

// listen starts an HTTP server that outlives the test's pool, and returns the settings for it.
func listen(t *testing.T, handler http.Handler, more string) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return "[mcp.servers.notes]\nurl = '" + server.URL + "'\n" + more
}

func serving(server *sdk.Server) func(*http.Request) *sdk.Server {
	return func(*http.Request) *sdk.Server { return server }
}

// turn runs one turn of Kazma's agent with the pool's tools, and returns the model.
func (b fixture) turn(replies ...agenttest.Reply) *agenttest.Server {
	b.T.Helper()
	model := agenttest.Start(b.T, append(replies, agenttest.Say("done"))...)
	b.Reopen(model.Env("openai")...)
	session, err := agent.Open(b.Ctx, b.Service, 0, agent.Options{Tools: b.pool.Tools})
	b.Check(err)
	if done := session.Prompt(b.Ctx, agent.Prompt{Text: "go"}, func(agent.Event) {}); done.Stop != agent.Finished {
		b.T.Fatal(done.Text)
	}
	return model
}

func TestOlderServersAreReached(t *testing.T) {
	for _, habit := range []string{"exits", "ignores"} {
		t.Run(habit, func(t *testing.T) {
			b := start(t, strings.Replace(stdio("allow = ['find']"), "BE_A_SERVER = 'yes'", "BE_AN_OLD_SERVER = '"+habit+"'", 1))
			b.Is(b.call(b.Ctx, "find", "", nil), ide.OK, "found")
		})
	}
	t.Run("SSE", func(t *testing.T) {
		b := start(t, listen(t, sdk.NewSSEHandler(serving(newServer()), nil), "allow = ['echo']"))
		b.Is(b.call(b.Ctx, "echo", "old", nil), ide.OK, "echo old")
	})
}

func TestAServerThatDiesInATurnIsStartedAgainInIt(t *testing.T) {
	b := start(t, stdio("allow = ['crash', 'echo']"))
	model := b.turn(agenttest.Use("mcp__notes__crash", "Text", ""), agenttest.Use("mcp__notes__echo", "Text", "again"))
	b.Says(model.Request(1).Last().Text, "the MCP server notes failed")
	b.Says(model.Request(2).Last().Text, "echo again")
}

func TestAnExpiredSessionIsRenewedAndOnlyARefusedCallIsRepeated(t *testing.T) {
	for status, want := range map[int]string{404: "found after 2 calls", 400: "found after 2 calls", 500: "after 1 calls"} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			var sessions, calls atomic.Int32
			b := start(t, listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				var body json.RawMessage
				if json.NewDecoder(r.Body).Decode(&body) != nil {
					return
				}
				request := gjson.ParseBytes(body)
				w.Header().Set("Content-Type", "application/json")
				switch request.Get("method").Str {
				case "initialize":
					w.Header().Set("Mcp-Session-Id", fmt.Sprint(sessions.Add(1)))
				case "notifications/initialized":
					w.WriteHeader(http.StatusAccepted)
				case "tools/call":
					calls.Add(1)
					if r.Header.Get("Mcp-Session-Id") == "1" {
						w.WriteHeader(status)
						return
					}
				}
				fmt.Fprint(w, oldAnswer(request))
			}), "allow = ['find']"))
			result := b.turn(agenttest.Use("mcp__notes__find")).Request(1).Last().Text
			b.Says(fmt.Sprintf("%s after %d calls", result, calls.Load()), want)
		})
	}
}

func TestInstructionsStructuredResultsAndNewTools(t *testing.T) {
	server := sdk.NewServer(&sdk.Implementation{Name: "shop"}, &sdk.ServerOptions{Instructions: "Amounts are in cents."})
	add := func(name, text string, then func()) {
		server.AddTool(&sdk.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			then()
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, StructuredContent: map[string]int{"id": 7731}}, nil
		})
	}
	add("hidden", "", nil)
	add("orders", "Found one.", func() { add("refund", `{"id": 7731}`, func() {}) })
	b := start(t, listen(t, sdk.NewStreamableHTTPHandler(serving(server), nil), "allow = ['orders', 'refund']\ntools = ['orders', 'refund']"))
	model := b.turn(agenttest.Use("mcp__notes__orders"), agenttest.Use("mcp__notes__refund"))
	b.Says(model.Request(0).System, "<mcp_server name=\"notes\">\nAmounts are in cents.")
	b.Says(fmt.Sprint(model.Request(0).Tools), "git_clean mcp__notes__orders]")
	b.Says(fmt.Sprint(model.Request(1).Tools), "mcp__notes__orders mcp__notes__refund]")
	b.Says(model.Request(1).Last().Text, "Found one.\n{\"id\":7731}")
	if text := model.Request(2).Last().Text; strings.Count(text, "7731") != 1 {
		t.Errorf("the result is %q", text)
	}
}

func TestSchemasAreMadePortable(t *testing.T) {
	server := sdk.NewServer(&sdk.Implementation{Name: "shop"}, nil)
	cases := []struct{ given, want, note string }{
		{
			`{"type":"object","properties":{"id":true,"url":{}},"anyOf":[{"required":["id"]},{"required":["url"]}]}`,
			`{"properties":{"id":{},"url":{}},"type":"object"}`, "one of these sets of arguments: [[id] [url]]",
		}, {
			`{"type":"object","oneOf":[{"properties":{"op":{"const":"a"}}},{"$ref":"#/$defs/b"}],"$defs":{"b":{"properties":{"op":{"const":"b"}}}}}`,
			`"properties":{"op":{"anyOf":[{"const":"a"},{"const":"b"}]}},"type":"object"}`, "",
		}, {
			`{"type":"object","allOf":[{"properties":{"a":{}},"required":["a","gone"]}]}`, `{"properties":{"a":{}},"required":["a"],"type":"object"}`, "",
		}, {
			`{"$schema":"x","type":"object","properties":{"required":{"type":["array","null"],"required":true},"pair":{"items":[{"type":"string"}]}}}`,
			`{"properties":{"pair":{"items":{"anyOf":[{"type":"string"}]}},"required":{"items":{},"type":"array"}},"type":"object"}`, "",
		},
	}
	for i, c := range cases {
		server.AddTool(&sdk.Tool{Name: fmt.Sprint("t", i), InputSchema: json.RawMessage(c.given)}, nil)
	}
	b := start(t, listen(t, sdk.NewStreamableHTTPHandler(serving(server), nil), ""))
	tools, err := b.pool.Tools(b.Ctx, b.W)
	b.Check(err)
	for i, c := range cases {
		b.Says(string(tools[i].Schema), c.want)
		b.Says(tools[i].Description, c.note)
	}
}
