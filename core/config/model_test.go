package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kazma/core/config"
)

func TestChooseModel(t *testing.T) {
	const keys = "OPENAI_API_KEY=oai ANTHROPIC_API_KEY=ant OPENROUTER_API_KEY=or "
	const file = "[model]\nname = 'm'\nbase_url = 'https://a.example/v1'\napi_key = 'filed'\n[models.local]\nbase_url = 'http://localhost:1/v1'\n"
	for _, c := range []struct{ toml, env, choice, want string }{
		{"", keys + "KAZMA_MODEL=gpt", "", "openai gpt https://api.openai.com/v1 key=oai"},
		{"", keys + "KAZMA_MODEL=claude-x", "", "anthropic claude-x https://api.anthropic.com key=ant"},
		{"", keys + "KAZMA_MODEL=claude-x KAZMA_BASE_URL=https://openrouter.ai/api/v1/", "", "openai claude-x https://openrouter.ai/api/v1 key=or"},
		{"", keys + "KAZMA_MODEL=m KAZMA_BASE_URL=http://localhost:1/v1", "", "openai m http://localhost:1/v1 key=."},
		{"", keys + "KAZMA_MODEL=m KAZMA_BASE_URL=http://api.openai.com/v1", "", "key=."},
		{"", keys + "KAZMA_MODEL=m OPENAI_BASE_URL=https://proxy.example/v1", "", "https://proxy.example/v1 key=oai"},
		{"", keys + "KAZMA_MODEL=m KAZMA_API_KEY=mine", "", "key=mine"},
		{file, "", "other", "openai other https://a.example/v1 key=filed"},
		{file, "KAZMA_BASE_URL=https://b.example/v1", "", "https://b.example/v1 key=."},
		{file, "KAZMA_API_KEY=mine", "local", "openai local http://localhost:1/v1 key=."},
		{"[model]\nname = 'm'\nbase_url = 'https://a.example'\napi_key_env = 'OPENAI_API_KEY'", keys, "", "key=oai"},
		{"", keys, "", "no model is set"},
		{"", "KAZMA_MODEL=claude-x", "", "set ANTHROPIC_API_KEY"},
		{"", "KAZMA_MODEL=m KAZMA_PROVIDER=acme", "", `KAZMA_PROVIDER is "acme"`},
		{"", keys + "KAZMA_MODEL=m KAZMA_PROVIDER=ollama", "", "ollama m http://localhost:11434/v1 key=."},
		{"", "KAZMA_MODEL=m KAZMA_PROVIDER=groq GROQ_API_KEY=g", "", "groq m https://api.groq.com/openai/v1 key=g"},
		{"", "KAZMA_MODEL=m KAZMA_PROVIDER=groq GROQ_API_KEY=g KAZMA_BASE_URL=https://b.example/v1", "", "key=."},
		{"", "KAZMA_MODEL=m KAZMA_PROVIDER=gemini", "", "set GEMINI_API_KEY"},
		{"", "KAZMA_MODEL=m KAZMA_PROVIDER=azure", "", "no default address"},
		{"", "KAZMA_MODEL=m KAZMA_BASE_URL=https://mine.openai.azure.com AZURE_OPENAI_API_KEY=az", "", "https://mine.openai.azure.com/openai/v1 key=az"},
		{"", "KAZMA_MODEL=m KAZMA_BASE_URL=https://mine.openai.azure.com.example/v1 AZURE_OPENAI_API_KEY=az", "", "key=."},
		{"", keys + "KAZMA_MODEL=gpt-6-astra", "", "key=oai. responses"},
		{"", keys + "KAZMA_MODEL=gpt-4.1", "o3", "key=oai. responses"},
		{"", keys + "KAZMA_MODEL=gpt-6-astra", "gpt-4.1", "key=oai. chat"},
		{"[model]\nprotocol = 'chat'", keys + "KAZMA_MODEL=gpt-6-astra", "", "key=oai. chat"},
		{"[model]\nprotocol = 'grpc'", "", "", "model.protocol"},
		{"", "KAZMA_MODEL=m KAZMA_BASE_URL=localhost:11434", "", "not an HTTP address"},
		{"\n[models.x]\nprovider = 'acme'", "", "", "config.toml:3: models.x.provider"},
		{"[agent]\nworkers = 0", "", "", "agent.workers must be above zero"},
	} {
		home := t.TempDir()
		if err := os.Mkdir(filepath.Join(home, "kazma"), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(home, "kazma", "config.toml"), []byte(c.toml), 0o644); err != nil {
			t.Fatal(err)
		}
		var m config.Model
		settings, err := config.Load(config.Host{ConfigHome: home, Env: strings.Fields(c.env)})
		if err == nil {
			m, err = settings.ChooseModel(c.choice)
		}
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s %s %s key=%s. %s", m.Provider, m.Name, m.BaseURL, m.APIKey, m.Protocol)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q with %s gives %q, want %q", c.toml, c.env, got, c.want)
		}
	}
}
