package ide

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kazma/core/config"
	"kazma/core/internal/store"
	"kazma/core/internal/tools"
	"kazma/core/lsp"
)

// Language answers questions about the workspace's code, and turns language servers on and off.
type Language struct {
	*lsp.Engine
	space    *store.Space
	config   config.Config
	registry *tools.Registry
}

// ProposeRename proposes one card that renames the name at a place.
func (l Language) ProposeRename(ctx context.Context, at lsp.Question, name string) Result {
	edits, err := l.Rename(ctx, at, name)
	if err != nil {
		return Failure(err)
	}
	return l.registry.ProposeRefactoring(ctx, User(), "Rename to "+name, edits)
}

// ProposeAction proposes one card that carries out a fix or refactoring, by a title from Actions.
func (l Language) ProposeAction(ctx context.Context, at lsp.Selection, title string) Result {
	edits, err := l.Action(ctx, at, title)
	if err != nil {
		return Failure(err)
	}
	return l.registry.ProposeRefactoring(ctx, User(), title, edits)
}

// Offer returns the installed server that the user could turn on for a file, or "". It returns each
// server only once in a workspace.
func (l Language) Offer(ctx context.Context, path string) (server string, err error) {
	server = l.Available(ctx, path)
	if server == "" {
		return "", nil
	}
	offered, err := l.space.State(ctx, offeredKey+server)
	if err != nil || offered != nil {
		return "", err
	}
	return server, l.space.SetState(ctx, offeredKey+server, []byte("yes"))
}

// offeredKey and a server's name form the key of the state which says that the user knows of that server.
const offeredKey = "lsp.offered."

// Server is a language server that the settings name.
type Server struct {
	Name    string   `json:"name"`
	Command []string `json:"command"`
	// Enabled says that the user has turned it on for this workspace.
	Enabled bool `json:"enabled"`
}

// Servers lists the language servers by name.
func (l Language) Servers(ctx context.Context) (servers []Server, err error) {
	allowed, err := l.space.EnabledServers(ctx)
	all := l.config.LSP.AllServers()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		servers = append(servers, Server{name, all[name].Command, slices.Contains(allowed, name)})
	}
	return servers, err
}

// EnableServer turns a language server on or off for this workspace. It is the
// user's decision alone, since a server can run the workspace's code.
func (l Language) EnableServer(ctx context.Context, name string, enabled bool) error {
	servers, err := l.Servers(ctx)
	if err != nil {
		return err
	}
	var known, allowed []string
	for _, server := range servers {
		known = append(known, server.Name)
		if server.Name == name && enabled || server.Name != name && server.Enabled {
			allowed = append(allowed, server.Name)
		}
	}
	if !slices.Contains(known, name) {
		return fmt.Errorf("there is no language server %q; choose one of %s, or add it under lsp.servers in config.toml", name, strings.Join(known, ", "))
	}
	defer l.Stop()
	return errors.Join(l.space.SetEnabledServers(ctx, allowed), l.space.SetState(ctx, offeredKey+name, []byte("yes")))
}
