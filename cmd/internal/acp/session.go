package acp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"kazma/core/agent"
	"kazma/core/agent/mcpclient"
	"kazma/core/agent/slash"
	"kazma/core/config"
	"kazma/core/ide"
	"kazma/core/workspace"
)

// session is one conversation. Its ID is the one that `kazma ask --resume` takes.
type session struct {
	server       *server
	id           sdk.SessionId
	agentSession *agent.Session
	// cwd is the workspace as the editor spells it, which may lead through links.
	cwd               string
	editorName        string
	servesUnsavedText bool
	editorServers     *mcpclient.Pool

	lifetime    context.Context
	endLifetime context.CancelFunc
	// busy is held during a prompt. A second one cancels the first, and waits here.
	busy sync.Mutex
}

func (s *server) open(ctx context.Context, id ide.ID, cwd string, servers []sdk.McpServer) (*session, error) {
	if !filepath.IsAbs(cwd) {
		return nil, fmt.Errorf("cwd is %q; give the absolute path of the workspace", cwd)
	}
	specs, skipped := editorServerSpecs(servers, s.service.Config().MCP.Servers)
	opened := &session{server: s, cwd: cwd, editorServers: mcpclient.New(specs, s.version)}
	options := s.options
	options.Tools = func(ctx context.Context, ws *ide.Workspace) (tools []agent.Tool, err error) {
		if s.options.Tools != nil {
			tools, err = s.options.Tools(ctx, ws)
		}
		more, failure := opened.editorServers.Tools(ctx, ws)
		if ws.Root() == opened.agentSession.Workspace().Root() { // a worker may have another
			more = append(more, agent.Tool{Name: "file_read", Call: opened.fileRead})
		}
		return slices.Concat(tools, more), errors.Join(err, failure, skipped)
	}
	var err error
	opened.agentSession, err = agent.Open(workspace.WithScope(ctx, cwd, "the editor's folder"), s.service, id, options)
	if err != nil {
		return nil, err
	}
	id, err = opened.agentSession.ID(ctx)
	if err != nil {
		return nil, err
	}
	opened.agentSession.Workspace().Search.StartIndexing()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions == nil {
		return nil, errClosing
	}
	opened.id = sdk.SessionId(id.String())
	opened.editorName = s.editorName
	opened.servesUnsavedText = s.servesUnsavedText
	opened.lifetime, opened.endLifetime = context.WithCancel(context.Background())
	s.sessions[opened.id] = opened
	return opened, nil
}

// editorServerSpecs converts the MCP servers that an editor passes. A server is dropped if the
// user's config has one of the same name, so that it cannot use the permissions given to that
// name.
func editorServerSpecs(servers []sdk.McpServer, configured map[string]config.MCPServer) (specs map[string]config.MCPServer, skipped error) {
	specs = map[string]config.MCPServer{}
	for _, server := range servers {
		switch {
		case server.Stdio != nil:
			spec := config.MCPServer{Command: append([]string{server.Stdio.Command}, server.Stdio.Args...), Env: map[string]string{}}
			for _, variable := range server.Stdio.Env {
				spec.Env[variable.Name] = variable.Value
			}
			specs[server.Stdio.Name] = spec
		case server.Http != nil:
			spec := config.MCPServer{URL: server.Http.Url, Headers: map[string]string{}}
			for _, header := range server.Http.Headers {
				spec.Headers[header.Name] = header.Value
			}
			specs[server.Http.Name] = spec
		default:
			skipped = errors.New("an MCP server from the editor is left out: Kazma speaks stdio and streamable HTTP only")
		}
	}
	for name := range configured {
		delete(specs, name)
	}
	return specs, skipped
}

func (s *session) close() {
	s.endLifetime()
	s.busy.Lock()
	defer s.busy.Unlock()
	_ = s.agentSession.Close() // closing Kazma's own agent cannot fail
	s.editorServers.Close()
}

func (s *session) prompt(ctx context.Context, blocks []sdk.ContentBlock) (sdk.PromptResponse, error) {
	s.busy.Lock()
	defer s.busy.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.lifetime, cancel)()
	prompt, err := s.buildPrompt(ctx, blocks)
	if err != nil {
		return sdk.PromptResponse{}, invalidParams(err)
	}
	t := &turn{session: s, ctx: ctx, cancel: cancel, stopWatching: map[ide.ID]func(){}}
	mode := s.agentSession.Mode().Get()
	done := s.agentSession.Prompt(ctx, prompt, t.show)
	if done.Turn == 0 && done.Mode != mode {
		s.sendMode()
	}
	if done.Card != 0 && done.Stop != agent.Cancelled {
		t.offerSandboxCard(done)
	}
	cancel()
	t.background.Wait()
	if done.Stop == agent.Failed && !slash.Is(prompt.Text) {
		return sdk.PromptResponse{}, sdk.NewRequestError(sdk.NewInternalError(nil).Code, done.Text, nil)
	}
	t.sendNotice(done.Text)
	switch done.Stop {
	case agent.Cancelled:
		return sdk.PromptResponse{StopReason: sdk.StopReasonCancelled}, nil
	case agent.CutOff:
		return sdk.PromptResponse{StopReason: sdk.StopReasonMaxTokens}, nil
	case agent.StepLimit:
		return sdk.PromptResponse{StopReason: sdk.StopReasonMaxTurnRequests}, nil
	case agent.Refused:
		return sdk.PromptResponse{StopReason: sdk.StopReasonRefusal}, nil
	}
	return sdk.PromptResponse{StopReason: sdk.StopReasonEndTurn}, nil
}

// replay sends a stored conversation again, and asks nothing.
func (s *session) replay() {
	t := &turn{session: s}
	for _, event := range s.agentSession.History() {
		if event.Type == agent.Asked || event.Type == agent.Steered {
			t.send(sdk.UpdateUserMessageText(event.Text))
		}
		t.show(event)
	}
}

func availableCommands() sdk.SessionUpdate {
	var names []string
	for _, usage := range slash.Usages() {
		names = append(names, usage.Name)
	}
	commands := []sdk.AvailableCommand{{
		Name: "ide", Description: "Use Kazma's tools without the model: " + strings.Join(names, ", "), Input: inputHint(strings.Join(names, "|") + " …, or help"),
	}}
	for _, habit := range slash.Habits() {
		commands = append(commands, sdk.AvailableCommand{Name: habit.Name, Description: habit.About, Input: inputHint(habit.Args)})
	}
	return sdk.SessionUpdate{AvailableCommandsUpdate: &sdk.SessionAvailableCommandsUpdate{SessionUpdate: "available_commands_update", AvailableCommands: commands}}
}

func inputHint(hint string) *sdk.AvailableCommandInput {
	if hint == "" {
		return nil
	}
	return &sdk.AvailableCommandInput{Unstructured: &sdk.UnstructuredCommandInput{Hint: hint}}
}
