package ide

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kazma/core/approval"
	"kazma/core/lsp"
)

// Language answers questions about the workspace's code. It changes nothing.
func (w *Workspace) Language() *lsp.Engine { return w.bench.language }

// Rename proposes one card that renames the name at a place.
func (w *Workspace) Rename(ctx context.Context, at lsp.Question, name string) Result {
	edits, err := w.Language().Rename(ctx, at, name)
	if err != nil {
		return Failure(err)
	}
	files := make([]Rewrite, len(edits))
	for i, edit := range edits {
		files[i] = Rewrite{Path: edit.Path, Base: edit.Before, Data: edit.After}
	}
	return w.ProposeRewrites(ctx, approval.User, "Rename to "+name, files)
}

// Server is a language server that the settings name.
type Server struct {
	Name    string   `json:"name"`
	Command []string `json:"command"`
	// Enabled says that the user has turned it on for this workspace.
	Enabled bool `json:"enabled"`
}

const serversKey = "lsp.servers"

func (b *bench) allowedServers(ctx context.Context) ([]string, error) {
	names, err := b.space.State(ctx, serversKey)
	return strings.FieldsFunc(string(names), func(r rune) bool { return r == '\n' }), err
}

// Servers lists the language servers by name.
func (w *Workspace) Servers(ctx context.Context) (servers []Server, err error) {
	allowed, err := w.bench.allowedServers(ctx)
	all := w.config.LSP.AllServers()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		servers = append(servers, Server{name, all[name].Command, slices.Contains(allowed, name)})
	}
	return servers, err
}

// EnableServer turns a language server on or off for this workspace. It is the
// user's decision alone, since a server can run the workspace's code.
func (w *Workspace) EnableServer(ctx context.Context, name string, enabled bool) error {
	servers, err := w.Servers(ctx)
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
	defer w.Language().Stop()
	return w.space.SetState(ctx, serversKey, []byte(strings.Join(allowed, "\n")))
}
