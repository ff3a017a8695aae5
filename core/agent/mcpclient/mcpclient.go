// Package mcpclient gives Kazma's agent the tools of MCP servers. Every call makes a card, unless the
// user has allowed that tool. A server's claims about its own tools, such as that one only reads, are
// not trusted.
package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"kazma/core/agent"
	"kazma/core/config"
	"kazma/core/ide"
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
			s.closed = true
			s.disconnect()
		})
	}
	closing.Wait()
}
