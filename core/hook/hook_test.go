package hook_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"kazma/core/config"
	"kazma/core/connect"
	"kazma/core/hook"
	"kazma/core/ide"
)

type fields = map[string]any

const (
	poem      = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nten\n"
	poemBoth  = "ONE\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nTEN\n"
	poemFirst = "ONE\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nten\n"
)

// session plays an agent that calls its hooks, in a workspace with an open screen.
type session struct {
	*ide.Workspace
	t         *testing.T
	ctx       context.Context
	options   hook.Options
	screen    *ide.Screen
	abandoned atomic.Bool
}

func newSession(t *testing.T, agent string, mode ide.Mode) *session {
	s := &session{t: t, ctx: t.Context()}
	home := t.TempDir()
	host := config.Host{Home: home, ConfigHome: home, DataHome: t.TempDir(), Env: []string{"PATH=" + os.Getenv("PATH")}}
	settings, err := config.Load(host)
	s.check(err)
	service, err := ide.Open(s.ctx, ide.Options{Config: settings, Scope: t.TempDir()})
	s.check(err)
	t.Cleanup(func() { s.check(service.Close()) })
	s.Workspace, err = service.Workspace(s.ctx)
	s.check(err)
	s.screen, err = s.Connected.OpenScreen(func() ide.Mode { return mode })
	s.check(err)
	s.options = hook.Options{Host: host, DataDir: settings.DataDir, Abandoned: s.abandoned.Load}
	s.options.Agent, err = connect.Find(agent)
	s.check(err)
	s.write("poem.txt", poem)
	return s
}

func (s *session) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *session) write(name, content string) {
	s.check(os.WriteFile(filepath.Join(s.Root(), name), []byte(content), 0o644))
}

func (s *session) holds(name, want string) {
	s.t.Helper()
	if got, _ := os.ReadFile(filepath.Join(s.Root(), name)); string(got) != want {
		s.t.Fatalf("%s holds %q, want %q", name, got, want)
	}
}

func (s *session) contains(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Fatalf("%q is missing from: %s", part, text)
		}
	}
}

// start runs a hook in the background, and returns a function that waits for its answer.
func (s *session) start(name string, more fields) func() gjson.Result {
	event := fields{"hook_event_name": name, "session_id": "s", "cwd": s.Root(), "tool_use_id": "call"}
	maps.Copy(event, more)
	input, err := json.Marshal(event)
	s.check(err)
	var output bytes.Buffer
	failed := make(chan error, 1)
	go func() { failed <- hook.Run(s.ctx, s.options, input, &output) }()
	return func() gjson.Result {
		s.t.Helper()
		s.check(<-failed)
		return gjson.Parse(output.String())
	}
}

func (s *session) run(name string, more fields) gjson.Result { return s.start(name, more)() }

// card waits for a pending card.
func (s *session) card() ide.Card {
	for range s.Cards.Watch(s.ctx) {
		cards, err := s.Cards.Open(s.ctx)
		s.check(err)
		for _, card := range cards {
			if card.Status == ide.CardPending {
				return card
			}
		}
	}
	return ide.Card{}
}

// decide proposes a call, accepts some hunks of its card or all, and returns the specific part of the answer.
func (s *session) decide(call fields, meanwhile func(), hunks ...int) gjson.Result {
	answer := s.start("PreToolUse", call)
	card := s.card()
	meanwhile()
	// Accepting waits for the agent, which the test has yet to play.
	ctx, stop := context.WithCancel(s.ctx)
	accepted := make(chan ide.Result)
	go func() { accepted <- s.Cards.Accept(ctx, card.ID, ide.Decision{By: "test", Hunks: hunks}) }()
	output := answer().Get("hookSpecificOutput")
	stop()
	s.check((<-accepted).Err())
	return output
}

func (s *session) statuses(want string) {
	s.t.Helper()
	cards, err := s.Cards.Proposals(s.ctx)
	s.check(err)
	var got []string
	for _, card := range cards {
		got = append(got, string(card.Status))
	}
	if strings.Join(got, " ") != want {
		s.t.Fatalf("the cards are %+v, want %s", cards, want)
	}
}

func write(path, content string) fields {
	return fields{"tool_name": "Write", "tool_input": fields{"file_path": path, "content": content}}
}

func applyPatch(body string) fields {
	return fields{"tool_name": "apply_patch", "tool_input": fields{"command": "*** Begin Patch\n" + body + "*** End Patch"}}
}

func nothing() {}

func TestTheAgentGetsOnlyTheChosenHunks(t *testing.T) {
	s := newSession(t, "claude", config.ModeAsk)
	call := write("poem.txt", poemBoth)
	answer := s.decide(call, nothing, 1)
	if answer.Get("permissionDecision").Str != "allow" || answer.Get("updatedInput.content").Str != poemFirst || answer.Get("updatedInput.file_path").Str != "poem.txt" {
		t.Fatal(answer)
	}
	s.holds("poem.txt", poem)
	s.write("poem.txt", poemFirst)
	s.contains(s.run("PostToolUse", call).Get("hookSpecificOutput.additionalContext").Str, "dropped hunk 2", "-TEN\n+ten")
	s.check(s.Checkpoints.Undo(s.ctx, 0).Err())
	s.holds("poem.txt", poem)
	s.contains(s.run("UserPromptSubmit", fields{"prompt": "more"}).Raw, "Undo card 1")
	if again := s.run("UserPromptSubmit", fields{"prompt": "more"}); again.Exists() {
		t.Fatalf("the news came twice: %s", again)
	}
}

func TestWhatTheAgentWritesIsBroughtToTheCard(t *testing.T) {
	for name, c := range map[string]struct{ written, want, told string }{
		"as accepted":           {poemFirst, poemFirst, ""},
		"other line endings":    {strings.ReplaceAll(poemFirst, "\n", "\r\n"), poemFirst, ""},
		"in the wrong place":    {poem + "ONE\n", poemFirst, "differed from the card"},
		"with the user's edits": {poemFirst + "mine\n", poemFirst + "mine\n", "kept as it is"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t, "claude", config.ModeAsk)
			call := write("poem.txt", poemFirst)
			s.decide(call, nothing)
			s.write("poem.txt", c.written)
			told := s.run("PostToolUse", call).Raw
			if (told == "") != (c.told == "") || !strings.Contains(told, c.told) {
				t.Fatalf("the agent was told %q", told)
			}
			s.holds("poem.txt", c.want)
		})
	}
}

func TestAnEditThatTheAgentRefusesIsNotWritten(t *testing.T) {
	for name, end := range map[string]func(*session, fields){
		"the tool fails":    func(s *session, call fields) { s.run("PostToolUseFailure", call) },
		"the turn ends":     func(s *session, _ fields) { s.run("Stop", nil) },
		"the screen closes": func(s *session, _ fields) { s.screen.Close() },
		"the user cancels":  func(s *session, _ fields) { s.check(s.Cards.Cancel(s.ctx, 1, "test")) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t, "claude", config.ModeAsk)
			call := write("poem.txt", poemFirst)
			s.decide(call, nothing)
			s.write("poem.txt", poem+"mine\n")
			end(s, call)
			s.statuses("failed")
			s.holds("poem.txt", poem+"mine\n")
		})
	}
}

func TestAnEditThatIsWrittenAfterItsCardFailedCanBeUndone(t *testing.T) {
	s := newSession(t, "claude", config.ModeAsk)
	call := write("poem.txt", poemBoth)
	s.decide(call, nothing, 1)
	s.screen.Close()
	_, err := s.Connected.OpenScreen(func() ide.Mode { return config.ModeAsk })
	s.check(err)
	s.run("PostToolUse", call)
	s.statuses("failed")
	s.holds("poem.txt", poem)

	s.write("poem.txt", poemFirst)
	s.contains(s.run("PostToolUse", call).Get("hookSpecificOutput.additionalContext").Str, "-TEN\n+ten")
	s.statuses("applied")
	s.check(s.Checkpoints.Undo(s.ctx, 0).Err())
	s.holds("poem.txt", poem)
}

func TestKazmaWritesWhatTheToolCannot(t *testing.T) {
	s := newSession(t, "claude", config.ModeAsk)
	answer := s.decide(write("poem.txt", poemFirst), func() { s.write("poem.txt", poem+"mine\n") })
	s.contains(answer.Raw, `"deny"`, "Kazma has written it", "Merged with later edits")
	s.holds("poem.txt", poemFirst+"mine\n")
	s.statuses("applied")
}

func TestAWaitThatEndsRefusesTheEdit(t *testing.T) {
	for told, end := range map[string]func(*session){
		"closed Kazma":    func(s *session) { s.screen.Close() },
		"stopped waiting": func(s *session) { s.abandoned.Store(true) },
	} {
		s := newSession(t, "gemini", config.ModeAsk)
		answer := s.start("BeforeTool", fields{"tool_name": "write_file", "tool_input": fields{"file_path": "new.txt", "content": "x"}})
		s.card()
		end(s)
		s.contains(answer().Raw, `"decision":"deny"`, told)
		s.statuses("withdrawn")
	}
}

func TestCallsThatMakeNoCard(t *testing.T) {
	s := newSession(t, "codex", config.ModeAsk)
	outside := filepath.Join(t.TempDir(), "notes.md")
	for body, want := range map[string]string{
		"*** Add File: " + outside + "\n+x\n":                                          "",
		"*** Add File: " + outside + "\n+x\n*** Add File: b\n+x\n":                     "both inside and outside",
		"*** Update File: poem.txt\n@@\n-absent\n+x\n":                                 "Kazma refused this edit: poem.txt",
		"*** Update File: missing.txt\n@@\n+x\n":                                       "missing.txt",
		"*** Add File: .git/config\n+x\n":                                              ".git",
		"*** Add File: poem.txt\n+" + strings.Join(strings.Fields(poem), "\n+") + "\n": "would change nothing",
		"": "at least one file",
	} {
		answer := s.run("PreToolUse", applyPatch(body)).Raw
		if (answer == "") != (want == "") || !strings.Contains(answer, want) {
			t.Errorf("%q: got %s, want %q", body, answer, want)
		}
	}
	s.statuses("")
}

func TestCodexIsApprovedOnlyForAnAcceptedCard(t *testing.T) {
	s := newSession(t, "codex", config.ModeAsk)
	call := applyPatch("*** Add File: poem.txt\n+replaced\n")
	if answer := s.decide(call, nothing); answer.Exists() {
		t.Fatalf("Codex takes no approval before the tool, and got %s", answer)
	}
	if other := s.run("PermissionRequest", applyPatch("*** Add File: other.txt\n+x\n")); other.Exists() {
		t.Fatal(other)
	}
	s.contains(s.run("PermissionRequest", call).Raw, `"behavior":"allow"`)
}

func TestModes(t *testing.T) {
	s := newSession(t, "claude", config.ModeEdits)
	s.contains(s.run("PreToolUse", write("new.txt", "x")).Raw, `"allow"`)
	planning := write("planned.txt", "x")
	planning["permission_mode"] = "plan"
	for _, call := range []fields{write(".claude/settings.json", "{}"), planning} {
		if answer := s.run("PreToolUse", call); answer.Exists() {
			t.Errorf("%v must be left to the agent's own approval, and got %s", call, answer)
		}
	}
	_, err := s.Connected.OpenScreen(func() ide.Mode { return config.ModeSandbox })
	s.check(err)
	s.decide(write("asked.txt", "x"), nothing)
	_, err = s.Connected.OpenScreen(func() ide.Mode { return config.ModePlan })
	s.check(err)
	s.contains(s.run("PreToolUse", write("new.txt", "x")).Raw, `"deny"`, "mode plan")
}

func TestATurnHoldsItsCommandsAndNotTheUsersEdits(t *testing.T) {
	s := newSession(t, "claude", config.ModeAsk)
	s.run("UserPromptSubmit", fields{"prompt": "build it"})
	quick := fields{"tool_name": "Bash", "tool_input": fields{"command": "make quick"}}
	s.run("PreToolUse", quick)
	s.write("quick.txt", "x\n")
	s.run("PostToolUse", quick)
	s.write("mine.txt", "mine\n")
	slow := fields{"tool_name": "Bash", "tool_input": fields{"command": "make", "run_in_background": true}}
	s.run("PreToolUse", slow)
	s.run("PostToolUse", slow)
	s.write("slow.txt", "x\n")
	s.contains(s.run("Stop", nil).Get("systemMessage").Str, "turn 1 changed 2 files")

	// The agent is killed in its second turn, which must not keep the first from being rewound.
	s.run("UserPromptSubmit", fields{"prompt": "more"})
	s.contains(s.Turns.Rewind(s.ctx, 1, ide.OnlyConversation).Error, "rewind it there")
	s.check(s.Turns.Rewind(s.ctx, 1, ide.FilesAndConversation).Err())
	s.holds("quick.txt", "")
	s.holds("slow.txt", "")
	s.holds("mine.txt", "mine\n")
	if listed, err := s.Conversations.List(s.ctx); err != nil || len(listed) != 0 {
		t.Fatalf("the chat must have no conversation to continue: %+v, %v", listed, err)
	}
}

func TestCommentsGoWithTheUsersNextPrompt(t *testing.T) {
	s := newSession(t, "claude", config.ModeAsk)
	_, err := s.Comments.Add(s.ctx, ide.Place{Path: "poem.txt", Line: 2}, "too quiet")
	s.check(err)
	for _, event := range []fields{{"source": "system"}, {"agent_id": "helper"}} {
		if answer := s.run("UserPromptSubmit", event); answer.Exists() {
			t.Fatal(answer)
		}
	}
	s.contains(s.run("UserPromptSubmit", fields{"source": "user"}).Raw, "poem.txt:2", "too quiet", "Kazma sent 1 comment")
}

func TestCommentsAndNewsWaitUntilTheAgentHasGotThem(t *testing.T) {
	s := newSession(t, "claude", config.ModeAsk)
	command := fields{"tool_name": "Bash", "tool_input": fields{"command": "shout"}}
	s.run("PreToolUse", command)
	s.write("poem.txt", poemBoth)
	s.run("PostToolUse", command)
	s.check(s.Turns.Rewind(s.ctx, 1, ide.OnlyFiles).Err())
	_, err := s.Comments.Add(s.ctx, ide.Place{Path: "poem.txt", Line: 2}, "too loud")
	s.check(err)

	input, err := json.Marshal(fields{"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": s.Root()})
	s.check(err)
	agent, answers := io.Pipe()
	s.check(agent.Close())
	if hook.Run(s.ctx, s.options, input, answers) == nil {
		t.Fatal("the answer could not be written, and that is no error")
	}
	s.abandoned.Store(true)
	s.run("UserPromptSubmit", nil)
	s.abandoned.Store(false)

	s.contains(s.run("UserPromptSubmit", nil).Raw, "too loud", "before turn 1")
	if again := s.run("UserPromptSubmit", nil); again.Exists() {
		t.Fatal(again)
	}
}

func TestTheIntentIsReadFromTheTranscript(t *testing.T) {
	s := newSession(t, "claude", config.ModeAsk)
	call := write("poem.txt", poemFirst)
	call["transcript_path"] = filepath.Join(s.Root(), "transcript.jsonl")
	s.write("transcript.jsonl", `{"type":"assistant","message":{"content":[{"type":"text","text":"An earlier turn."}]}}
{"type":"user","message":{"content":"shout"}}
{"type":"assistant","message":{"content":[{"type":"text","text":"I will shout:"}]}}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"call"}]}}
{"type":"assistant","message":{"content":[{"type":"text","text":"About a later call."}]}}
`)
	s.decide(call, func() {
		if intent := s.card().Intent; intent != "I will shout" {
			t.Errorf("the intent is %q", intent)
		}
	})
}
