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

// eachProvider runs a test against every protocol.
func eachProvider(t *testing.T, test func(t *testing.T, provider string)) {
	t.Parallel()
	for _, provider := range []string{"openai", "responses", "anthropic"} {
		t.Run(provider, func(t *testing.T) { test(t, provider) })
	}
}

// fixture is a session on a scratch repository, and what it has emitted.
type fixture struct {
	*idetest.Fixture
	session *agent.Session
	options agent.Options
	// on is called with each event.
	on func(agent.Event)

	mu     sync.Mutex
	events []agent.Event
}

func newFixture(t testing.TB, env []string, files ...string) *fixture {
	t.Helper()
	if files == nil {
		files = []string{"a.txt", "alpha\n", "b.txt", "beta\n"}
	}
	return (&fixture{Fixture: idetest.New(t, files...).Reopen(env...)}).open(0)
}

func (f *fixture) open(id ide.ID) *fixture {
	f.T.Helper()
	var err error
	f.session, err = agent.Open(f.Ctx, f.Service, id, f.options)
	f.Check(err)
	return f
}

func (f *fixture) configure(toml string) *fixture {
	f.Configure(toml)
	return f.open(0)
}

func (f *fixture) emit(event agent.Event) {
	f.mu.Lock()
	f.events = append(f.events, event)
	f.mu.Unlock()
	if f.on != nil {
		f.on(event)
	}
}

// ask runs a turn, which must end as wanted and say the texts of why.
func (f *fixture) ask(text string, want agent.Stop, why ...string) agent.Event {
	f.T.Helper()
	return f.prompt(f.Ctx, agent.Prompt{Text: text}, want, why...)
}

func (f *fixture) prompt(ctx context.Context, prompt agent.Prompt, want agent.Stop, why ...string) agent.Event {
	f.T.Helper()
	ctx, stop := context.WithTimeout(ctx, time.Minute)
	defer stop()
	f.events = nil
	done := f.session.Prompt(ctx, prompt, f.emit)
	if done.Stop != want {
		f.T.Fatalf("the turn ended with %s (%s), want %s", done.Stop, done.Text, want)
	}
	f.Says(done.Text, why...)
	return done
}

// cancelOn runs a turn, and cancels it at the first event of a type.
func (f *fixture) cancelOn(kind agent.Type, text string) {
	f.T.Helper()
	ctx, cancel := context.WithCancel(f.Ctx)
	defer cancel()
	f.on = func(event agent.Event) {
		if event.Type == kind {
			cancel()
		}
	}
	f.prompt(ctx, agent.Prompt{Text: text}, agent.Cancelled)
	f.on = nil
}

// deciding has decide settle each card.
func (f *fixture) deciding(decide func(ide.ID)) {
	f.on = func(event agent.Event) {
		if event.Type == agent.ApprovalRequested {
			decide(event.Card)
		}
	}
}

func (f *fixture) accepting() { f.deciding(func(id ide.ID) { f.Accept(id) }) }

func (f *fixture) of(kind agent.Type) (found []agent.Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, event := range f.events {
		if event.Type == kind {
			found = append(found, event)
		}
	}
	return found
}

func (f *fixture) text(kind agent.Type) (text string) {
	for _, event := range f.of(kind) {
		text += event.Text
	}
	return text
}

func (f *fixture) lacks(said string, texts ...string) {
	f.T.Helper()
	for _, text := range texts {
		if strings.Contains(said, text) {
			f.T.Fatalf("%q is in:\n%.2000s", text, said)
		}
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
