// Package mcpclient gives Kazma's agent the tools of MCP servers. Every call makes a card, unless the
// user has allowed that tool. A server's claims about its own tools, such as that one only reads, are
// not trusted.
package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"kazma/core/agent"
	"kazma/core/config"
	"kazma/core/ide"
	"kazma/core/shell"
)

const (
	// startTime is how long a server has to start and list its tools.
	startTime = 30 * time.Second
	// retryDelay is how long a server is skipped after it timed out, so that not every turn waits for it.
	retryDelay = 2 * time.Minute
)

// Pool connects to servers when their tools are first asked for, once for each
// workspace. It is safe for concurrent use.
type Pool struct {
	specs   map[string]config.MCPServer
	version string

	mu      sync.Mutex
	servers map[[2]string]*server
}

// New returns a pool that has started nothing yet. Version is Kazma's.
func New(specs map[string]config.MCPServer, version string) *Pool {
	return &Pool{specs: specs, version: version, servers: map[[2]string]*server{}}
}

// Tools returns the tools of all servers, for agent.Options. The error names the servers whose tools are missing.
func (p *Pool) Tools(ctx context.Context, ws *ide.Workspace) ([]agent.Tool, error) {
	names := slices.Sorted(maps.Keys(p.specs))
	tools := make([][]agent.Tool, len(names))
	errs := make([]error, len(names))
	var listing sync.WaitGroup
	for i, name := range names {
		listing.Go(func() {
			tools[i], errs[i] = p.server(ws, name).tools(ctx)
			if errs[i] != nil {
				errs[i] = fmt.Errorf("the MCP server %s is left out of this turn: %w", name, errs[i])
			}
		})
	}
	listing.Wait()
	return slices.Concat(tools...), errors.Join(errs...)
}

func (p *Pool) server(ws *ide.Workspace, name string) *server {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := [2]string{ws.Root(), name}
	if p.servers[key] == nil {
		p.servers[key] = &server{name: name, spec: p.specs[name], version: p.version, root: ws.Root(), settings: ws.Config()}
	}
	return p.servers[key]
}

// Close ends every connection, and the processes behind them.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	var closing sync.WaitGroup
	for _, s := range p.servers {
		closing.Go(func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.disconnect()
		})
	}
	closing.Wait()
}

// server is one MCP server in one workspace.
type server struct {
	name, version, root string
	spec                config.MCPServer
	settings            config.Config

	mu      sync.Mutex
	session *sdk.ClientSession
	peer    *shell.Peer
	// lastTimeout is when it last failed to answer in time.
	lastTimeout time.Time
}

// tools lists the server's tools. It reconnects if the connection has broken since the last turn.
func (s *server) tools(ctx context.Context) (tools []agent.Tool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.lastTimeout) < retryDelay {
		return nil, fmt.Errorf("it did not answer, and is tried again within %.0f minutes", retryDelay.Minutes())
	}
	starting, stop := context.WithTimeout(ctx, startTime)
	defer stop()
	if s.session != nil {
		tools, err = s.list(starting)
		if err == nil || ctx.Err() != nil {
			return tools, err
		}
		s.disconnect()
	}
	err = s.connect(starting)
	if err == nil {
		tools, err = s.list(starting)
		if err == nil {
			return tools, nil
		}
	}
	if ctx.Err() == nil && starting.Err() != nil {
		s.lastTimeout = time.Now()
		err = fmt.Errorf("it did not answer within %.0f s", startTime.Seconds())
	}
	return nil, fmt.Errorf("%w%s; check its entry in %s, or in your editor", err, s.disconnect(), s.settings.Path())
}

func (s *server) connect(ctx context.Context) (err error) {
	var transport sdk.Transport
	if len(s.spec.Command) == 0 {
		address, err := url.Parse(s.spec.URL)
		if err != nil {
			return err
		}
		transport = &sdk.StreamableClientTransport{
			Endpoint: s.spec.URL, HTTPClient: &http.Client{Transport: headerTransport{address, s.spec.Headers}}, DisableStandaloneSSE: true,
		}
	} else {
		argv := append([]string{s.settings.ExpandHome(s.spec.Command[0])}, s.spec.Command[1:]...)
		s.peer, err = shell.StartPeer(shell.PeerSpec{
			Argv: argv, Dir: s.root, Env: shell.WithoutKeys(s.settings.CommandEnv()), Overrides: s.spec.Env, Log: s.settings.Log, Kind: "mcp server",
		})
		if err != nil {
			return err
		}
		transport = &sdk.IOTransport{Reader: s.peer, Writer: s.peer}
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "kazma", Version: s.version}, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}})
	s.session, err = client.Connect(ctx, transport, nil)
	return err
}

// disconnect closes the connection. If the server is a process, it returns how that exited, in brackets.
func (s *server) disconnect() (how string) {
	if s.peer != nil {
		how = " (" + s.peer.End() + ")"
	}
	if s.session != nil {
		_ = s.session.Close() // it may have broken already
	}
	s.session = nil
	s.peer = nil
	return how
}

func (s *server) list(ctx context.Context) (tools []agent.Tool, err error) {
	if offers := s.session.InitializeResult().Capabilities; offers != nil && offers.Tools == nil {
		return nil, nil
	}
	for tool, err := range s.session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		tools = append(tools, s.agentTool(s.session, tool))
	}
	return tools, nil
}

// headerTransport adds the configured headers to each request, except to a redirect that leads to another server.
type headerTransport struct {
	address *url.URL
	headers map[string]string
}

func (s headerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme == s.address.Scheme && request.URL.Host == s.address.Host {
		request = request.Clone(request.Context())
		for name, value := range s.headers {
			request.Header.Set(name, value)
		}
	}
	return http.DefaultTransport.RoundTrip(request)
}
