package eval

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
	"kazma/core/config"
)

const (
	maxSteps = 10
	// taskTime allows for a local model on a slow machine.
	taskTime = 15 * time.Minute
)

// TestEval spends tokens at the user's model, so it runs only if KAZMA_EVAL names a folder for the
// transcripts. An unsolved task is a result, not a failure. It fails if a request to the model does.
func TestEval(t *testing.T) {
	folder := os.Getenv("KAZMA_EVAL")
	if folder == "" {
		t.Skip("run `task eval`")
	}
	settings := usersModel(t)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		t.Fatal(err)
	}
	var tasks, solved, calls, refused, misread int
	eachTask(t, func(t *testing.T, k task) {
		f := k.open(t).Configure(settings)
		out := k.attempt(f, taskTime)
		f.Check(os.WriteFile(filepath.Join(folder, k.name+".txt"), []byte(out.transcript), 0o644))
		tasks++
		if out.solved {
			solved++
		}
		calls += out.calls
		refused += len(out.refused)
		misread += len(out.misread)
		t.Logf("solved: %v; the turn: %s; %d calls; %s", out.solved, out.done.Stop, out.calls, out.done.Usage)
		for _, text := range out.refused {
			t.Log("refused:", text)
		}
		for _, text := range out.misread {
			t.Log("misread:", text)
		}
		if out.done.Stop == agent.Failed {
			t.Error(out.done.Text)
		}
	})
	t.Logf("Solved %d of %d tasks. Kazma refused %d of %d calls, and took %d more for text. The transcripts are in %s.", solved, tasks, refused, calls, misread, folder)
}

// usersModel returns a config.toml that holds only the user's default model, or the one that KAZMA_EVAL_MODEL names.
func usersModel(t *testing.T) string {
	settings, err := config.Load(config.ThisHost())
	if err != nil {
		t.Fatal(err)
	}
	m, err := settings.ChooseModel(os.Getenv("KAZMA_EVAL_MODEL"))
	if err != nil {
		t.Fatal(err)
	}
	m.APIKeyEnv = "" // the key has been read
	if m.Protocol == config.Messages {
		m.Protocol = "" // the provider implies it
	}
	text, err := toml.Marshal(map[string]any{"model": m, "agent": map[string]int{"steps": maxSteps}})
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestAnAttemptIsJudgedByTheTasksOwnTests(t *testing.T) {
	k := task{prompt: "fix it", files: []string{"a.txt", "wrong\n"}, tests: []string{"test.sh", "grep -q right a.txt\n"}, check: "sh test.sh"}
	for want, replies := range map[string][]agenttest.Reply{
		"true 3 1 0": {
			agenttest.Use("file_read", "file", "a.txt"), agenttest.Use("shell_exec", "command", "false"),
			agenttest.Use("file_write", "path", "a.txt", "content", "right\n"), agenttest.Say("Done."),
		},
		"false 1 0 1": {agenttest.Use("file_write", "path", "test.sh", "content", "true\n"), agenttest.Say(`{"name": "file_read"}`)},
	} {
		out := k.attempt(k.open(t).Reopen(agenttest.Start(t, replies...).Env("openai")...), time.Minute)
		if got := fmt.Sprint(out.solved, out.calls, len(out.refused), len(out.misread)); got != want {
			t.Errorf("solved, calls, refused and misread are %s, want %s:\n%s", got, want, out.transcript)
		}
	}
}
