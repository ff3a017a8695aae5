package config

import (
	"encoding/json"
	"testing"
)

func TestAServersSettingsAreMergedWithTheBuiltInEntry(t *testing.T) {
	const name = "typescript-language-server"
	mine := LanguageServer{Options: map[string]any{"locale": "fr", "tsserver": map[string]any{"path": "lib"}}}
	server := LSP{Servers: map[string]LanguageServer{name: mine}}.AllServers()[name]
	options, err := json.Marshal(server.Options)
	if want := `{"locale":"fr","tsserver":{"path":"lib","useSyntaxServer":"never"}}`; err != nil || string(options) != want {
		t.Errorf("the options are %s (%v), want %s", options, err, want)
	}
	if server.Command[0] != name || server.Languages["tsx"] != "typescriptreact" {
		t.Errorf("the built-in entry is lost: %+v", server)
	}
}
