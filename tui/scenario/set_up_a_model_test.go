//go:build linux

package scenario

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kazma/core/agent/agenttest"
	"kazma/tui/screentest"
)

const pastedKey = "k3y-that-the-user-pastes"

// setUpModel goes through the set-up of a server that wants a key, and restarts the screen.
func setUpModel(t *testing.T, savedIn string, options ...screentest.Option) *screentest.App {
	t.Helper()
	model := agenttest.Serve(t, func(r agenttest.Request) agenttest.Reply {
		switch {
		case r.Header.Get("Authorization") != "Bearer "+pastedKey:
			return agenttest.Reply{Status: 401, Body: `{"error":{"message":"bad key"}}`}
		case slices.Contains(r.Tools, "confirm"):
			return agenttest.Use("confirm")
		}
		return agenttest.Say("Hello from " + r.Model + ".")
	})
	app := screentest.Start(t, screentest.Files{"leak.txt": "it is " + pastedKey + "\n"}, append(options, screentest.Size(80, 24))...)
	app.Sees("No cards waiting").Press("f6").Sees("Set up a model", "Anthropic", "Ollama", "Another Chat Completions server")
	app.Type("another\n").Sees("The server's address").Type(model.URL + "/v1\n")
	app.Sees("scripted-large").Type("large\n").Sees("give a key").Press("k")
	app.Sees("Paste your API key").Paste(pastedKey).Sees("••••••••").Press("enter")
	app.Sees("scripted-large").Type("large\n").Sees("scripted-large works, and is saved", savedIn)
	app.Type("hi\n").Sees("Hello from scripted-large.").NotSees("working")
	if strings.Contains(app.Output(), pastedKey) {
		t.Error("the key was shown")
	}
	app.Press("ctrl+q").ExitCode()
	app.Restart().Sees("Ask scripted-large").Press("f6").Type("see @leak.txt now\n").Sees("Hello from scripted-large.")
	says(t, model.Request(3).Prompt(), "it is [masked:")
	return app
}

func TestSetUpAModelInTheScreen(t *testing.T) {
	t.Parallel()
	app := setUpModel(t, "keys.toml")
	says(t, app.Run("tool", "file_read", `{"path":"leak.txt"}`).Stdout, "it is [masked:")
}

func TestAnInstalledAgentIsOfferedAndRemembered(t *testing.T) {
	t.Parallel()
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "codex-acp"), []byte("#!/bin/sh\necho started >&2; exit 7\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	app := screentest.Start(t, screentest.Files{"a.txt": "a\n"}, screentest.Size(80, 24), screentest.Env("PATH="+bin+":"+os.Getenv("PATH")))
	app.Sees("No cards waiting").Press("f6").Sees("an installed agent").Type("codex\n").Sees("codex answers from now on")
	app.Press("ctrl+q").ExitCode()
	app.Restart().Sees("Ask codex")
	says(t, app.Run("ask", "hi").Stderr, "codex ended unexpectedly")
}
