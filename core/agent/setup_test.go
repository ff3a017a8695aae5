package agent_test

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/shell"
)

func TestMain(m *testing.M) {
	shell.ChildMain()
	m.Run()
}

type (
	reply   = agenttest.Reply
	request = agenttest.Request
	calls   = []agenttest.Call
)

var say, use, tool = agenttest.Say, agenttest.Use, agenttest.Tool

// eachProvider runs a test against both protocols.
func eachProvider(t *testing.T, test func(t *testing.T, provider string)) {
	t.Parallel()
	for _, provider := range []string{"openai", "anthropic"} {
		t.Run(provider, func(t *testing.T) { test(t, provider) })
	}
}

// talk is a session on a scratch repository, and what it has emitted.
type talk struct {
	*idetest.Fixture
	session *agent.Session
	options agent.Options
	// on is called with each event.
	on func(agent.Event)

	mu     sync.Mutex
	events []agent.Event
}

func newTalk(t testing.TB, env []string, files ...string) *talk {
	t.Helper()
	if files == nil {
		files = []string{"a.txt", "alpha\n", "b.txt", "beta\n"}
	}
	return (&talk{Fixture: idetest.New(t, files...).Reopen(env...)}).open(0)
}

func (k *talk) open(id ide.ID) *talk {
	k.T.Helper()
	var err error
	k.session, err = agent.Open(k.Ctx, k.Service, id, k.options)
	k.Check(err)
	return k
}

func (k *talk) configure(toml string) *talk {
	k.Configure(toml)
	return k.open(0)
}

func (k *talk) emit(event agent.Event) {
	k.mu.Lock()
	k.events = append(k.events, event)
	k.mu.Unlock()
	if k.on != nil {
		k.on(event)
	}
}

// ask runs a turn, which must end as wanted and say the texts of why.
func (k *talk) ask(text string, want agent.Stop, why ...string) agent.Event {
	k.T.Helper()
	return k.prompt(k.Ctx, agent.Prompt{Text: text}, want, why...)
}

func (k *talk) prompt(ctx context.Context, prompt agent.Prompt, want agent.Stop, why ...string) agent.Event {
	k.T.Helper()
	ctx, stop := context.WithTimeout(ctx, time.Minute)
	defer stop()
	k.events = nil
	done := k.session.Prompt(ctx, prompt, k.emit)
	if done.Stop != want {
		k.T.Fatalf("the turn ended with %s (%s), want %s", done.Stop, done.Text, want)
	}
	k.Says(done.Text, why...)
	return done
}

// cancelOn runs a turn, and cancels it at the first event of a type.
func (k *talk) cancelOn(kind agent.Type, text string) {
	k.T.Helper()
	ctx, cancel := context.WithCancel(k.Ctx)
	defer cancel()
	k.on = func(event agent.Event) {
		if event.Type == kind {
			cancel()
		}
	}
	k.prompt(ctx, agent.Prompt{Text: text}, agent.Cancelled)
	k.on = nil
}

// deciding has decide settle each card.
func (k *talk) deciding(decide func(ide.ID)) {
	k.on = func(event agent.Event) {
		if event.Type == agent.Carded {
			decide(event.Card)
		}
	}
}

func (k *talk) accepting() { k.deciding(func(id ide.ID) { k.Accept(id) }) }

func (k *talk) of(kind agent.Type) (found []agent.Event) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, event := range k.events {
		if event.Type == kind {
			found = append(found, event)
		}
	}
	return found
}

func (k *talk) text(kind agent.Type) (text string) {
	for _, event := range k.of(kind) {
		text += event.Text
	}
	return text
}

func (k *talk) lacks(said string, texts ...string) {
	k.T.Helper()
	for _, text := range texts {
		if strings.Contains(said, text) {
			k.T.Fatalf("%q is in:\n%.2000s", text, said)
		}
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
