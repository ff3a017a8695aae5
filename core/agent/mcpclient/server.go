package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"kazma/core/agent"
	"kazma/core/config"
	"kazma/core/shell"
)

const (
	// startTime is how long a server has to start and list its tools.
	startTime = 30 * time.Second
	// retryDelay is how long a server is skipped after it timed out, so that not every turn waits for it.
	retryDelay = 2 * time.Minute
)

// server is one MCP server in one workspace.
type server struct {
	name, version, root string
	spec                config.MCPServer
	settings            config.Config

	// changes counts the changes to the server's list of tools.
	changes atomic.Int64

	mu      sync.Mutex
	session *sdk.ClientSession
	peer    *shell.Peer
	// endStream ends the event stream of the SSE transport.
	endStream context.CancelFunc
	// handshake is the way of connecting to try first.
	handshake handshake
	// listed is the last list of tools.
	listed []*sdk.Tool
	// lastTimeout is when it last failed to answer in time.
	lastTimeout time.Time
	closed      bool
}

// tools lists the server's tools. It reconnects if the connection has broken.
func (s *server) tools(ctx context.Context) (tools []agent.Tool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session == nil || s.list(ctx) != nil {
		if err := s.restart(ctx); err != nil {
			return nil, err
		}
	}
	seen := s.changes.Load()
	source := &agent.ToolServer{Name: s.name, Instructions: s.session.InitializeResult().Instructions, Changed: func() bool { return s.changes.Load() != seen }}
	for _, tool := range s.listed {
		if s.spec.Tools == nil || slices.Contains(s.spec.Tools, tool.Name) {
			tools = append(tools, s.agentTool(source, tool))
		}
	}
	return tools, nil
}

// restart makes a new connection, and lists the tools. The caller holds s.mu.
func (s *server) restart(ctx context.Context) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case s.closed:
		return errors.New("its connection has been closed")
	case time.Since(s.lastTimeout) < retryDelay:
		return fmt.Errorf("it did not answer, and is tried again within %.0f minutes", retryDelay.Minutes())
	}
	s.disconnect()
	starting, stop := context.WithTimeout(ctx, startTime)
	defer stop()
	err := s.connect(starting)
	if err == nil {
		err = s.list(starting)
	}
	if err == nil {
		return nil
	}
	if ctx.Err() == nil && starting.Err() != nil {
		s.lastTimeout = time.Now()
		err = fmt.Errorf("it did not answer within %.0f s", startTime.Seconds())
	}
	return fmt.Errorf("%w%s; check its entry in %s, or in your editor", err, s.disconnect(), s.settings.Path())
}

// list reads the server's tools into s.listed. The caller holds s.mu.
func (s *server) list(ctx context.Context) error {
	if offers := s.session.InitializeResult().Capabilities; offers != nil && offers.Tools == nil {
		s.listed = nil
		return nil
	}
	ctx, stop := context.WithTimeout(ctx, startTime)
	defer stop()
	var listed []*sdk.Tool
	for tool, err := range s.session.Tools(ctx, nil) {
		if err != nil {
			return err
		}
		listed = append(listed, tool)
	}
	if !reflect.DeepEqual(listed, s.listed) {
		s.changes.Add(1)
	}
	s.listed = listed
	return nil
}

// checkForChanges lists the tools again after a call, if the server says that they can change. Its
// notification can arrive after the call's result, or on a stream that Kazma does not open.
func (s *server) checkForChanges(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session == nil {
		return
	}
	if offers := s.session.InitializeResult().Capabilities; offers != nil && offers.Tools != nil && offers.Tools.ListChanged {
		_ = s.list(ctx) // the next call reports a connection that has broken
	}
}

// liveSession returns the current session. It makes a new one if there is none, or if that is the dead one.
func (s *server) liveSession(ctx context.Context, dead *sdk.ClientSession) (*sdk.ClientSession, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session != nil && s.session != dead {
		return s.session, nil
	}
	err := s.restart(ctx)
	return s.session, err
}

// disconnect closes the connection. If the server is a process, it returns how that exited, in brackets.
func (s *server) disconnect() (how string) {
	if s.peer != nil {
		how = " (" + s.peer.End() + ")"
	}
	if s.endStream != nil {
		s.endStream()
	}
	if s.session != nil {
		_ = s.session.Close() // it may have broken already
	}
	s.session = nil
	s.peer = nil
	s.endStream = nil
	return how
}
