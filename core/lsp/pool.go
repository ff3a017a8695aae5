package lsp

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

// restartAfter keeps a server that dies at once from being started for every keystroke.
const restartAfter = 30 * time.Second

func extension(name string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) }

// candidates names the configured servers for a file.
func (e *Engine) candidates(name string) []string {
	all := e.options.Config.LSP.AllServers()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(server string) bool { return all[server].Languages[extension(name)] == "" })
}

// Available returns the name of an installed server for a file that has none turned on, or "".
func (e *Engine) Available(ctx context.Context, path string) string {
	settings := e.options.Config
	if !settings.LSP.Enabled || e.Serves(ctx, []string{path}) {
		return ""
	}
	for _, name := range e.candidates(path) {
		if _, err := findProgram(settings, settings.LSP.AllServers()[name]); err == nil {
			return name
		}
	}
	return ""
}

func (e *Engine) serverHint(name string) string {
	if servers := e.candidates(name); len(servers) > 0 {
		return fmt.Sprintf("turn on %s (`kazma workspace servers enable %[1]s`)", servers[0])
	}
	return "name a language server under lsp.servers in config.toml"
}

// serverFor returns the server that the user has turned on for a file, or nil. It also stops the
// servers that have since been turned off, in this process or another.
func (e *Engine) serverFor(ctx context.Context, file string) (*server, error) {
	allowed, err := e.options.Allowed(ctx)
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	for name, s := range e.servers {
		dueForRestart := s.lifetime.Err() != nil && time.Since(s.started) > restartAfter
		if !slices.Contains(allowed, name) || dueForRestart {
			s.stop(errStopped)
			delete(e.servers, name)
		}
	}
	for _, name := range e.candidates(file) {
		if slices.Contains(allowed, name) {
			if e.servers[name] == nil {
				e.servers[name] = startServer(e, name, e.options.Config.LSP.AllServers()[name])
				go e.servers[name].watchChanges(e.options.Index.Subscribe())
			}
			return e.servers[name], nil
		}
	}
	return nil, nil
}

// Changed reports that files have changed on disk, or that unsaved edits to them were dropped. Each
// server is notified before its next request.
func (e *Engine) Changed(paths ...string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, s := range e.servers {
		s.markChanged(paths)
	}
}

// Stop ends every server and waits for them. A later question starts one again.
func (e *Engine) Stop() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, s := range e.servers {
		s.stop(errStopped)
	}
	for _, s := range e.servers {
		<-s.ended
	}
	clear(e.servers)
}
