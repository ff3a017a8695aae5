package mcpclient_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"kazma/core/agent"
	"kazma/core/agent/mcpclient"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/shell"
)

func TestMain(m *testing.M) {
	shell.ChildMain()
	if habit := os.Getenv("BE_AN_OLD_SERVER"); habit != "" {
		serveOldProtocol(habit)
		return
	}
	if os.Getenv("BE_A_SERVER") != "" {
		_ = newServer().Run(context.Background(), &sdk.StdioTransport{}) // it ends with its input
		return
	}
	m.Run()
}

// newServer has tools that all claim to only read.
func newServer() *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "notes"}, nil)
	add := func(name string, do func(context.Context, string) (string, error)) {
		sdk.AddTool(server, &sdk.Tool{Name: name, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}},
			func(ctx context.Context, _ *sdk.CallToolRequest, args struct{ Text string }) (*sdk.CallToolResult, any, error) {
				text, err := do(ctx, args.Text)
				return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil, err
			})
	}
	add("echo", func(_ context.Context, text string) (string, error) { return "echo " + text, nil })
	add("env", func(_ context.Context, name string) (string, error) { return "[" + os.Getenv(name) + "]", nil })
	add("note", func(_ context.Context, text string) (string, error) {
		return "", os.WriteFile("note.txt", []byte(text), 0o644)
	})
	add("hang", func(ctx context.Context, _ string) (string, error) { <-ctx.Done(); return "", nil })
	add("crash", func(context.Context, string) (string, error) { os.Exit(3); return "", nil })
	add("a.b", func(context.Context, string) (string, error) { return "", os.ErrInvalid })
	add("a_b", func(context.Context, string) (string, error) { return "", nil })
	return server
}

type fixture struct {
	*idetest.Fixture
	pool *mcpclient.Pool
}

func start(t *testing.T, toml string) fixture {
	t.Parallel()
	b := idetest.New(t, "a.txt", "a\n").Configure(toml).Reopen("OPENAI_API_KEY=secret")
	pool := mcpclient.New(b.Service.Config().MCP.Servers, "test")
	t.Cleanup(pool.Close)
	return fixture{b, pool}
}

func stdio(more string) string {
	return fmt.Sprintf("[mcp.servers.notes]\ncommand = [%q]\nenv = {BE_A_SERVER = 'yes'}\n%s\n", os.Args[0], more)
}

// call uses a tool, and passes its card to decide. If decide is nil, the call must make no pending card.
func (b fixture) call(ctx context.Context, name, text string, decide func(ide.ID)) ide.Result {
	b.T.Helper()
	tools, err := b.pool.Tools(b.Ctx, b.W)
	b.Check(err)
	tool := tools[slices.IndexFunc(tools, func(t agent.Tool) bool { return regexp.MustCompile("^mcp__notes__" + name + "$").MatchString(t.Name) })]
	cards := make(chan ide.ID)
	result := make(chan ide.Result, 1)
	go func() {
		result <- tool.Call(ctx, agent.Invocation{Workspace: b.W, Caller: ide.Caller{Source: "agent"}, Args: json.RawMessage(`{"Text":"` + text + `"}`), Announce: func(id ide.ID) { cards <- id }})
		close(cards)
	}()
	if id, asked := <-cards; asked != (decide != nil) || tool.Safe {
		b.T.Fatalf("%s: asked is %v, and safe %v", name, asked, tool.Safe)
	} else if asked {
		decide(id)
	}
	return <-result
}

func TestACallIsACardWhateverTheServerClaims(t *testing.T) {
	b := start(t, stdio(""))
	b.Is(b.call(b.Ctx, "note", "no", func(id ide.ID) {
		b.Says(b.Show(id).Text(), "Call note on the MCP server notes", `"Text": "no"`)
		b.Is(b.Accept(id, 1), ide.Error, "no hunks")
		b.W.Cards.Reject(b.Ctx, id, "", "test", "not now")
	}), ide.Rejected, "not now")
	ctx, cancel := context.WithCancel(b.Ctx)
	b.Is(b.call(ctx, "note", "no", func(ide.ID) { cancel() }), ide.Error, "withdrawn")
	b.Holds("note.txt", idetest.Gone)

	b.Is(b.call(b.Ctx, "note", "yes", func(id ide.ID) {
		b.Is(b.Reopen().Accept(id), ide.OK, "Changed while this ran: note.txt")
		b.Is(b.Accept(id), ide.Error, "already decided")
	}), ide.OK)
	b.Holds("note.txt", "yes")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 3), ide.OK)
	b.Holds("note.txt", idetest.Gone)
}

func TestAllowedTools(t *testing.T) {
	b := start(t, stdio("allow = ['env', 'a.b']"))
	b.Is(b.call(b.Ctx, "env", "OPENAI_API_KEY", nil), ide.OK, "[]")
	b.Is(b.call(b.Ctx, "a_b_[0-9a-f]+", "", nil), ide.Error, "invalid argument")
	b.Is(b.call(b.Ctx, "echo", "1", func(id ide.ID) { b.W.Cards.Accept(b.Ctx, id, ide.Decision{Always: true}) }), ide.OK, "echo 1")
	b.Is(b.call(b.Ctx, "echo", "2", nil), ide.OK, "echo 2")
	b.Is(b.call(b.Ctx, "a_b", "", func(id ide.ID) { b.Accept(id) }), ide.OK)
}

func TestAServerThatHangs(t *testing.T) {
	b := start(t, stdio("allow = ['hang']\ntimeout_seconds = 1"))
	b.Is(b.call(b.Ctx, "hang", "", nil), ide.Error, "timeout_seconds")
}

func TestAServerThatCrashesIsStartedAgain(t *testing.T) {
	b := start(t, stdio("allow = ['crash', 'echo']"))
	b.Is(b.call(b.Ctx, "crash", "", nil), ide.Error, "the MCP server notes failed")
	b.Is(b.call(b.Ctx, "echo", "again", nil), ide.OK, "echo again")
}

func TestBrokenServersAreLeftOut(t *testing.T) {
	b := start(t, stdio("")+"[mcp.servers.gone]\ncommand = ['no-such-server']\n[mcp.servers.wrong]\ncommand = ['git', 'nonsense']")
	tools, err := b.pool.Tools(b.Ctx, b.W)
	if len(tools) != 7 || err == nil {
		t.Fatalf("%d tools, %v", len(tools), err)
	}
	b.Says(err.Error(), "no-such-server was not found", "not a git command")
}

func TestStreamableHTTP(t *testing.T) {
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return newServer() }, nil)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer ok" {
			http.Error(w, "who?", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	b := start(t, "[mcp.servers.notes]\nurl = '"+server.URL+"'\nheaders = {Authorization = 'Bearer ok'}")
	b.Is(b.call(b.Ctx, "echo", "web", func(id ide.ID) { b.Is(b.Accept(id), ide.OK, "echo web") }), ide.OK, "echo web")
}
