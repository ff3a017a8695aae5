package config

import (
	"maps"
	"slices"
)

// LSP holds the settings of language intelligence.
type LSP struct {
	Enabled bool `toml:"enabled"`
	// TimeoutSeconds is how long a server has to answer before Kazma uses its built-in answer.
	TimeoutSeconds int64 `toml:"timeout_seconds"`
	// Servers adds to the built-in entries, or overrides one by name.
	Servers map[string]LanguageServer `toml:"servers"`
}

// LanguageServer is a program that speaks the Language Server Protocol on stdio.
type LanguageServer struct {
	Command []string `toml:"command"`
	// Languages maps each extension that it serves, with no dot, to the protocol's name for that language.
	Languages map[string]string `toml:"languages"`
	// Options are the protocol's initializationOptions, which each server defines for itself.
	Options map[string]any `toml:"options"`
}

// AllServers returns the built-in entries merged with the user's. No server runs until the user turns
// it on for a workspace.
func (l LSP) AllServers() map[string]LanguageServer {
	all := map[string]LanguageServer{
		"gopls":   {Command: []string{"gopls"}, Languages: map[string]string{"go": "go"}},
		"pyright": {Command: []string{"pyright-langserver", "--stdio"}, Languages: map[string]string{"py": "python", "pyi": "python"}},
		"rust-analyzer": {
			Command: []string{"rust-analyzer"}, Languages: map[string]string{"rs": "rust"},
			// What `cargo check` finds is about the saved files, and Kazma does not show it.
			Options: map[string]any{"checkOnSave": false},
		},
		"typescript-language-server": {
			Command: []string{"typescript-language-server", "--stdio"},
			Languages: map[string]string{
				"ts": "typescript", "mts": "typescript", "cts": "typescript", "tsx": "typescriptreact",
				"js": "javascript", "mjs": "javascript", "cjs": "javascript", "jsx": "javascriptreact",
			},
			// Its syntax server answers while the project loads, from one file alone, so a rename would miss the rest.
			Options: map[string]any{"tsserver": map[string]any{"useSyntaxServer": "never"}},
		},
	}
	for name, server := range l.Servers {
		builtIn := all[name]
		if server.Command == nil {
			server.Command = builtIn.Command
		}
		if server.Languages == nil {
			server.Languages = builtIn.Languages
		}
		server.Options = mergeTables(builtIn.Options, server.Options)
		all[name] = server
	}
	return all
}

// mergeTables returns a copy of base in which the values of top take precedence. Nested tables are merged too.
func mergeTables(base, top map[string]any) map[string]any {
	all := map[string]any{}
	maps.Copy(all, base)
	for key, value := range top {
		if table, ok := value.(map[string]any); ok {
			under, _ := all[key].(map[string]any)
			value = mergeTables(under, table)
		}
		all[key] = value
	}
	return all
}

func (l LSP) check() (key, problem string) {
	if l.TimeoutSeconds <= 0 {
		return "lsp.timeout_seconds", "must be above zero"
	}
	all := l.AllServers()
	for _, name := range slices.Sorted(maps.Keys(l.Servers)) {
		if len(all[name].Command) == 0 || len(all[name].Languages) == 0 {
			return "lsp.servers." + name, `needs a command and languages, such as command = ["clangd"] and languages = { c = "c" }`
		}
	}
	return "", ""
}
