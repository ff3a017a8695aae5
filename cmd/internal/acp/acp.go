// Package acp serves Kazma's agent to an editor over the Agent Client Protocol.
// A card becomes a request for permission and stays in the shared queue too:
// the first decision from either side wins.
package acp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"kazma/cmd/internal/stdio"
	"kazma/core/agent"
	"kazma/core/ide"
)

// maxLineBytes keeps messages below the SDK's own limit, past which it would end the connection.
const maxLineBytes = 9 << 20

// server is the agent's side of one connection.
type server struct {
	unsupported
	service *ide.Service
	options agent.Options
	version string
	lines   *stdio.Conn
	conn    *sdk.AgentSideConnection
	// ready closes once conn is set.
	ready chan struct{}

	mu sync.Mutex
	// editorName names the client in the audit trail. servesUnsavedText says that it supports fs/read_text_file.
	editorName        string
	servesUnsavedText bool
	sessions          map[sdk.SessionId]*session
}

// Serve answers one editor until it stops sending or ctx ends. The cards that then still wait are withdrawn.
func Serve(ctx context.Context, service *ide.Service, options agent.Options, version string, in io.Reader, out io.Writer) {
	s := &server{service: service, options: options, version: version, editorName: "acp", ready: make(chan struct{}), sessions: map[sdk.SessionId]*session{}}
	s.lines = stdio.Open(in, out, min(service.Config().Limits.PatchBytes, maxLineBytes), nil)
	s.conn = sdk.NewAgentSideConnection(s, s, s)
	s.conn.SetLogger(slog.New(slog.DiscardHandler))
	close(s.ready)
	select {
	case <-s.conn.Done():
	case <-ctx.Done():
	}
	s.mu.Lock()
	sessions := s.sessions
	s.sessions = nil
	s.mu.Unlock()
	var closing sync.WaitGroup
	for _, session := range sessions {
		closing.Go(session.close)
	}
	closing.Wait()
}

// Read passes input to the SDK. It waits until s.conn is set, since the handlers use that.
func (s *server) Read(buffer []byte) (int, error) {
	<-s.ready
	return s.lines.Read(buffer)
}

// Write sends a message. The slash commands follow the answer that names a new
// session, since an editor drops updates for one that it does not know yet.
func (s *server) Write(message []byte) (int, error) {
	n, err := s.lines.Write(message)
	if id := gjson.GetBytes(message, "result.sessionId"); id.Exists() {
		go s.send(sdk.SessionId(id.Str), availableCommands())
	}
	return n, err
}

func (s *server) send(id sdk.SessionId, update sdk.SessionUpdate) {
	_ = s.conn.SessionUpdate(context.Background(), sdk.SessionNotification{SessionId: id, Update: update}) // if the editor is gone, Serve returns anyway
}

func (s *server) Initialize(_ context.Context, request sdk.InitializeRequest) (sdk.InitializeResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.servesUnsavedText = request.ClientCapabilities.Fs.ReadTextFile
	if request.ClientInfo != nil && request.ClientInfo.Name != "" {
		s.editorName = fmt.Sprintf("acp:%.40s", request.ClientInfo.Name)
	}
	return sdk.InitializeResponse{
		ProtocolVersion: sdk.ProtocolVersionNumber, AuthMethods: []sdk.AuthMethod{},
		AgentInfo: &sdk.Implementation{Name: "kazma", Title: new("Kazma"), Version: s.version},
		AgentCapabilities: sdk.AgentCapabilities{
			LoadSession: true, PromptCapabilities: sdk.PromptCapabilities{EmbeddedContext: true, Image: true}, McpCapabilities: sdk.McpCapabilities{Http: true},
			SessionCapabilities: sdk.SessionCapabilities{Close: &sdk.SessionCloseCapabilities{}, List: &sdk.SessionListCapabilities{}},
		},
	}, nil
}

func (s *server) NewSession(ctx context.Context, request sdk.NewSessionRequest) (sdk.NewSessionResponse, error) {
	session, err := s.open(ctx, 0, request.Cwd, request.McpServers)
	if err != nil {
		return sdk.NewSessionResponse{}, invalidParams(err)
	}
	return sdk.NewSessionResponse{SessionId: session.id, Modes: session.modes()}, nil
}

func (s *server) LoadSession(ctx context.Context, request sdk.LoadSessionRequest) (sdk.LoadSessionResponse, error) {
	id, err := ide.ParseID(string(request.SessionId))
	if err != nil {
		return sdk.LoadSessionResponse{}, notFound(request.SessionId)
	}
	s.removeSession(request.SessionId)
	session, err := s.open(ctx, id, request.Cwd, request.McpServers)
	if err != nil {
		return sdk.LoadSessionResponse{}, invalidParams(err)
	}
	session.replay()
	s.send(session.id, availableCommands())
	return sdk.LoadSessionResponse{Modes: session.modes()}, nil
}

func (s *server) CloseSession(_ context.Context, request sdk.CloseSessionRequest) (sdk.CloseSessionResponse, error) {
	if !s.removeSession(request.SessionId) {
		return sdk.CloseSessionResponse{}, notFound(request.SessionId)
	}
	return sdk.CloseSessionResponse{}, nil
}

// removeSession ends a session, and reports whether it was open.
func (s *server) removeSession(id sdk.SessionId) bool {
	s.mu.Lock()
	session := s.sessions[id]
	delete(s.sessions, id)
	s.mu.Unlock()
	if session != nil {
		session.close()
	}
	return session != nil
}

// session returns an open session, or the error for the editor.
func (s *server) session(id sdk.SessionId) (*session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions[id] == nil {
		return nil, notFound(id)
	}
	return s.sessions[id], nil
}

func (s *server) Prompt(ctx context.Context, request sdk.PromptRequest) (sdk.PromptResponse, error) {
	session, err := s.session(request.SessionId)
	if err != nil {
		return sdk.PromptResponse{}, err
	}
	return session.prompt(ctx, request.Prompt)
}

// Cancel has nothing left to do: the SDK has ended the prompt's context.
func (s *server) Cancel(context.Context, sdk.CancelNotification) error { return nil }

// invalidParams puts the cause in an error's message, which is the part that editors show.
func invalidParams(cause error) error {
	return sdk.NewRequestError(sdk.NewInvalidParams(nil).Code, cause.Error(), nil)
}

func notFound(id sdk.SessionId) error {
	const resourceNotFound = -32002
	return sdk.NewRequestError(resourceNotFound, fmt.Sprintf("there is no session %q; open one with session/new or session/load", id), nil)
}

var errClosing = errors.New("the server is shutting down")
