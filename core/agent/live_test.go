package agent_test

import (
	"context"
	"crypto/rand"
	"os"
	"strings"
	"testing"
	"time"

	"kazma/core/agent"
	"kazma/core/ide"
)

// TestLiveModel spends tokens at the model that the environment names, so it runs only when asked.
func TestLiveModel(t *testing.T) {
	if os.Getenv("KAZMA_TEST_LIVE") == "" {
		t.Skip("set KAZMA_TEST_LIVE=1, KAZMA_MODEL, and a key or KAZMA_BASE_URL")
	}
	var env []string
	for _, name := range strings.Fields(`KAZMA_PROVIDER KAZMA_MODEL KAZMA_BASE_URL KAZMA_API_KEY
		OPENAI_API_KEY OPENAI_BASE_URL ANTHROPIC_API_KEY ANTHROPIC_BASE_URL OPENROUTER_API_KEY`) {
		env = append(env, name+"="+os.Getenv(name))
	}
	word := rand.Text()[:8]
	f := newFixture(t, env, "word.txt", word+"\n", "note.txt", "The word is BLANK.\n")
	f.deciding(func(id ide.ID) {
		if f.Show(id).Command != nil {
			f.W.Cards.Reject(f.Ctx, id, "", "tester", "use file_apply_patch")
		} else {
			f.Accept(id)
		}
	})
	ctx, stop := context.WithTimeout(f.Ctx, 8*time.Minute)
	defer stop()
	for _, text := range []string{"Read word.txt, and put its word in place of BLANK in note.txt.", "Which word was it?"} {
		f.events = nil
		done := f.session.Prompt(ctx, agent.Prompt{Text: text}, f.emit)
		equal(t, done.Text, done.Stop, agent.Finished)
		t.Log(done.Usage)
	}
	f.Holds("note.txt", "The word is "+word+".\n")
	f.Says(f.text(agent.Text), word)
}
