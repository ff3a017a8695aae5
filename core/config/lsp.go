package config

import (
	"maps"
	"slices"
)

// LSP holds the settings of language intelligence.
type LSP struct {
	Enabled bool `toml:"enabled"`
	// TimeoutSeconds is how long a server has to answer before Kazma does so itself.
	TimeoutSeconds int64 `toml:"timeout_seconds"`
	// Servers adds to the ready entries, or replaces one by name.
	Servers map[string]LanguageServer `toml:"servers"`
}

// LanguageServer is a program that speaks the Language Server Protocol on stdio.
type LanguageServer struct {
	Command []string `toml:"command"`
	// Languages maps each extension that it serves, with no dot, to the protocol's name for that language.
	Languages map[string]string `toml:"languages"`
}

// AllServers returns the ready entries with the user's laid over them. None
// runs until the user turns it on for a workspace.
func (l LSP) AllServers() map[string]LanguageServer {
	all := map[string]LanguageServer{
		"gopls":         {[]string{"gopls"}, map[string]string{"go": "go"}},
		"pyright":       {[]string{"pyright-langserver", "--stdio"}, map[string]string{"py": "python", "pyi": "python"}},
		"rust-analyzer": {[]string{"rust-analyzer"}, map[string]string{"rs": "rust"}},
		"typescript-language-server": {[]string{"typescript-language-server", "--stdio"}, map[string]string{
			"ts": "typescript", "mts": "typescript", "cts": "typescript", "tsx": "typescriptreact",
			"js": "javascript", "mjs": "javascript", "cjs": "javascript", "jsx": "javascriptreact",
		}},
	}
	for name, server := range l.Servers {
		if server.Languages == nil {
			server.Languages = all[name].Languages
		}
		all[name] = server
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
