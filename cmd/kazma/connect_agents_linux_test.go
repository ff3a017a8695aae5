//go:build interop

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/tidwall/gjson"

	"kazma/core/agent/agenttest"
	"kazma/core/ide"
	"kazma/tui/screentest"
)

// connectedAgent is how the tests drive one agent.
type connectedAgent struct {
	name string
	// start and resume are its arguments before the prompt.
	start, resume []string
	// settings is the file in the home folder that has the time-out of an edit, and shortTimeout two seconds in its unit.
	settings, shortTimeout string
	// read, if set, is the call that must come before an edit.
	read    func(path string) agenttest.Call
	replace func(path, old, new string) agenttest.Call
	write   func(path, content string) agenttest.Call
	run     func(command string) agenttest.Call
	search  agenttest.Call
	// delegate starts a subagent, and report has any call with which that must end.
	delegate agenttest.Call
	report   []agenttest.Call
	// writesUnasked says what it does with an edit, with these arguments, if there is no Kazma.
	writesUnasked bool
}

// story is one session of a connected agent, with a screen open beside it.
type story struct {
	connectedAgent
	driver
	t      *testing.T
	model  *puppet
	screen *screentest.App
	agent  background
	// waiting is the request that the model has not answered yet, and requests where the next one arrives.
	waiting  exchange
	requests chan exchange
	// link is the path by which the hooks run Kazma.
	link string
}

func newStory(t *testing.T, d driver, agent connectedAgent) *story {
	s := &story{connectedAgent: agent, driver: d, t: t, model: newPuppet(t), link: d.Abs("../my tools/kazma")}
	s.requests = s.model.main
	pointAtModel(&s.driver, agent.name, s.model.serve(agent.name))
	d.Check(os.MkdirAll(filepath.Dir(s.link), 0o755))
	d.Check(os.Symlink(d.program, s.link))
	s.Env = append(s.Env, "XDG_CONFIG_HOME="+d.Abs("../home/.config"), "PATH="+filepath.Dir(s.link)+":"+filepath.Join(os.Getenv("KAZMA_TEST_PEERS"), "node_modules", ".bin")+":"+os.Getenv("PATH"))
	s.must("", "connect", agent.name, "--yes")
	s.screen = s.openScreen()
	s.screen.Sees("Connected: " + agent.name)
	return s
}

// prompt starts the agent, and waits for its first request.
func (s *story) prompt(arguments []string, prompt string) string {
	s.t.Helper()
	cmd := exec.Command(filepath.Join(os.Getenv("KAZMA_TEST_PEERS"), "node_modules", ".bin", s.name), append(arguments, prompt)...)
	cmd.Dir, cmd.Env = s.Path, append(s.Env, "PWD="+s.Path)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	s.agent = s.background(cmd)
	s.t.Cleanup(func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }) // its processes have ended, unless the test failed
	s.waiting = s.model.next(s.requests)
	return s.waiting.body
}

// says gives the model's reply.
func (s *story) says(text string, calls ...agenttest.Call) {
	s.waiting.replies <- agenttest.Reply{Text: text, Calls: calls}
}

// hears waits for the next request, which must have each of the texts once more than the one before.
func (s *story) hears(texts ...string) {
	s.t.Helper()
	before := s.waiting.body
	s.waiting = s.model.next(s.requests)
	for _, text := range texts {
		if strings.Count(s.waiting.body, text) <= strings.Count(before, text) {
			history := gjson.Get(s.waiting.body, "[messages,input,contents]").Raw
			s.t.Fatalf("the model was not told %q:\n%s", text, history[max(len(history)-2500, 0):])
		}
	}
}

// reads lets the model read a file, if the agent wants that before an edit.
func (s *story) reads(name string) {
	s.t.Helper()
	if s.read != nil {
		s.says("", s.read(s.Abs(name)))
		s.hears()
	}
}

func (s *story) accepts(arguments ...string) {
	s.t.Helper()
	s.must("", append([]string{"cards", "accept", s.agent.card().ID.String()}, arguments...)...)
}

func (s *story) lacks(name string) {
	s.t.Helper()
	if _, err := os.Stat(s.Abs(name)); err == nil {
		s.t.Fatalf("%s was written", name)
	}
}

func (s *story) choosesMode(mode string) {
	s.t.Helper()
	s.screen.Press("ctrl+k").Type("choose the mode").Press("enter").Sees("What may agents do").Type(mode).Press("enter")
	s.screen.Until("the mode is published", func() bool { return string(s.presence().Mode) == mode })
}

// finishes lets the model end its turn, and waits for the agent to exit. Codex asks once more if a subagent has reported meanwhile.
func (s *story) finishes() {
	s.t.Helper()
	for {
		s.says("All done.")
		select {
		case s.waiting = <-s.requests:
		case <-s.agent.done:
			s.agent.ends(0)
			return
		case <-time.After(3 * time.Minute):
			s.t.Fatal("the agent did not exit")
		}
	}
}

// setTimeout changes the time-out of an edit in the agent's settings, and returns a function that puts it back.
func (s *story) setTimeout() (restore func()) {
	name := "../home/" + s.settings
	original, err := os.ReadFile(s.Abs(name))
	s.Check(err)
	s.Write(name, regexp.MustCompile(`(exit 2",\s*"timeout": ?|timeoutSeconds = )\d+`).ReplaceAllString(string(original), "${1}"+s.shortTimeout))
	return func() { s.Write(name, string(original)) }
}

// decidesEdits goes through each decision on an edit.
func (s *story) decidesEdits() {
	s.reads("poem.txt")
	writes := watchWrites(s.driver, "poem.txt")
	s.says("I will shout both ends.", s.replace(s.Abs("poem.txt"), poem, poemBoth))
	s.screen.Sees("hook:"+s.name, "I will shout both ends.")
	s.accepts("--hunks", "1")
	s.hears("The user dropped hunk 2", `-TEN\n+ten`)
	s.holds("poem.txt", poemFirst)
	if written := writes(); strings.Contains(written, "TEN") || !strings.Contains(written, "ONE") {
		s.t.Fatalf("the file held:\n%s", written)
	}

	s.says("", s.write(s.Abs("new dir/é.txt"), "fresh\n"))
	s.agent.card()
	s.lacks("new dir")
	s.accepts()
	s.hears()
	s.holds("new dir/é.txt", "fresh\n")

	s.says("", s.write(s.Abs("edited.txt"), "theirs\n"))
	s.acceptEdited(s.agent.card().ID, "edited.txt", "mine\n")
	s.hears("The user edited edited.txt", "+mine")
	s.holds("edited.txt", "mine\n")

	s.reads("dos.txt")
	s.says("", s.replace(s.Abs("dos.txt"), "b\n", "B\nB2\n"))
	s.accepts()
	s.hears()
	s.holds("dos.txt", "\ufeffa\r\nB\r\nB2\r\nc")

	s.says("", s.write(s.Abs("rejected.txt"), "no\n"))
	s.must("", "cards", "reject", s.agent.card().ID.String(), "--reason", "not this file")
	s.hears("not this file")
	s.lacks("rejected.txt")

	restore := s.setTimeout()
	s.says("", s.write(s.Abs("late.txt"), "no\n"))
	s.hears("did not decide on this edit")
	s.lacks("late.txt")
	restore()
	s.statuses("applied applied applied applied rejected withdrawn")
}

// usesOtherTools runs a command, a search and a subagent.
func (s *story) usesOtherTools() {
	s.says("", s.run(makeFile))
	s.hears()
	s.holds("made.txt", "made\n")
	if last := s.history()[0]; last.Summary != makeFile {
		s.t.Fatalf("the command's card is %+v", last)
	}

	s.says("", s.search)
	s.hears("needle.go")

	s.says("", s.delegate)
	parent := s.waiting
	s.requests = s.model.sub
	s.hears()
	s.says("", s.write(s.Abs("sub.txt"), "delegated\n"))
	s.accepts()
	s.hears()
	s.holds("sub.txt", "delegated\n")
	s.says("The part is done.", s.report...)
	s.waiting, s.requests = parent, s.model.main
	s.hears()
}

// endsTurn ends the first turn, rewinds it, and begins the second with a comment.
func (s *story) endsTurn() {
	s.finishes()
	var turns []ide.Turn
	s.Check(json.Unmarshal([]byte(s.must("", "turns", "--json").stdout), &turns))
	if len(turns) != 1 || !strings.Contains(turns[0].Prompt, mainPrompt) || turns[0].Files < 6 {
		s.t.Fatalf("the turns are %+v", turns)
	}
	s.screen.Sees("Turn 1 of " + s.name)
	s.must("", "rewind", "1")
	if status := s.Git("status", "--porcelain"); status != "" {
		s.t.Fatalf("after the rewind:\n%s", status)
	}
	s.must("", "comments", "add", "poem.txt:2", "keep this quiet")
	containsAll(s.t, s.prompt(s.resume, "try again"), "keep this quiet", "Rewind the files to before turn 1")
	containsAll(s.t, s.must("", "comments", "--json").stdout, "[]")
}

// failsClosed tries edits in mode edits, with a hook that cannot run, after a crash, and with no screen.
func (s *story) failsClosed() {
	s.choosesMode("edits")
	s.says("", s.write(s.Abs("unasked.txt"), "yes\n"))
	s.hears()
	s.holds("unasked.txt", "yes\n")
	s.choosesMode("ask")

	s.Check(os.Remove(s.link))
	s.says("", s.write(s.Abs("slip.txt"), "no\n"))
	s.hears("The Kazma hook failed")
	s.Check(os.Symlink(s.program, s.link))

	s.says("", s.write(s.Abs("slip.txt"), "no\n"))
	s.agent.card()
	s.screen.Kill()
	s.hears("has crashed")
	s.says("", s.write(s.Abs("slip.txt"), "no, again\n"))
	s.hears("has crashed")
	s.lacks("slip.txt")

	s.screen.Restart().Sees("No cards waiting").Press("ctrl+q").ExitCode()
	cards := len(s.cards("--all"))
	s.says("", s.write(s.Abs("own.txt"), strings.Repeat("its own way\n", 8000))) // more than a pipe holds
	s.hears()
	if _, err := os.Stat(s.Abs("own.txt")); (err == nil) != s.writesUnasked || len(s.cards("--all")) != cards || strings.Count(s.waiting.body, "The Kazma hook failed") > 2 {
		s.t.Fatalf("with no screen, the file is %v, and the cards are %+v", err, s.cards("--all"))
	}
	s.finishes()
}

// tell runs the whole story. More has what only this agent can do.
func (a connectedAgent) tell(t *testing.T, more func(*story)) {
	offline(t, func(d driver) {
		d.Commit("more", "dos.txt", "\ufeffa\r\nb\r\nc", "needle.go", "package p\n\nfunc Needle() {}\n", "book.ipynb", sampleNotebook, "gone.txt", "gone\n")
		s := newStory(t, d, a)
		s.prompt(a.start, mainPrompt)
		s.decidesEdits()
		more(s)
		s.usesOtherTools()
		s.endsTurn()
		s.failsClosed()
	})
}

func TestConnectedClaude(t *testing.T) {
	arguments := []string{"--permission-mode", "default", "--allowedTools", "Bash,mcp__kazma", "-p"}
	claude := connectedAgent{
		name: "claude", start: arguments, resume: append([]string{"--continue"}, arguments...), settings: ".claude/settings.json", shortTimeout: "2",
		read: func(path string) agenttest.Call { return agenttest.Tool("Read", "file_path", path) },
		replace: func(path, old, new string) agenttest.Call {
			return agenttest.Tool("Edit", "file_path", path, "old_string", old, "new_string", new)
		},
		write: func(path, content string) agenttest.Call {
			return agenttest.Tool("Write", "file_path", path, "content", content)
		},
		run:      func(command string) agenttest.Call { return agenttest.Tool("Bash", "command", command) },
		search:   agenttest.Tool("mcp__kazma__codebase_search", "query", "Needle"),
		delegate: agenttest.Tool("Agent", "description", "Do a part", "prompt", "write a file", "subagent_type", "general-purpose", "run_in_background", false),
	}
	claude.tell(t, func(s *story) {
		s.reads("book.ipynb")
		s.says("", agenttest.Tool("NotebookEdit", "notebook_path", s.Abs("book.ipynb"), "cell_id", "a1", "new_source", "x = 2\nx"))
		s.accepts()
		s.hears("Updated cell")
		s.holds("book.ipynb", strings.Replace(sampleNotebook, "x = 1", "x = 2", 1))

		s.says("", agenttest.Tool("NotebookEdit", "notebook_path", s.Abs("book.ipynb"), "edit_mode", "insert", "cell_type", "markdown", "new_source", "# Top"))
		s.accepts()
		s.hears()
		saved, err := os.ReadFile(s.Abs("book.ipynb"))
		s.Check(err)
		containsAll(t, s.waiting.body, `saved with the id \"`+gjson.GetBytes(saved, "cells.0.id").Str+`\"`)
	})
}

func TestConnectedGemini(t *testing.T) {
	gemini := connectedAgent{
		name: "gemini", start: []string{"--yolo", "-p"}, resume: []string{"--yolo", "--resume", "latest", "-p"},
		settings: ".gemini/settings.json", shortTimeout: "2000", writesUnasked: true,
		replace: func(path, old, new string) agenttest.Call {
			return agenttest.Tool("replace", "file_path", path, "old_string", old, "new_string", new, "instruction", "I will shout both ends.")
		},
		write: func(path, content string) agenttest.Call {
			return agenttest.Tool("write_file", "file_path", path, "content", content)
		},
		run:      func(command string) agenttest.Call { return agenttest.Tool("run_shell_command", "command", command) },
		search:   agenttest.Tool("mcp_kazma_codebase_search", "query", "Needle"),
		delegate: agenttest.Tool("invoke_agent", "agent_name", "generalist", "prompt", "write a file"),
		report:   []agenttest.Call{agenttest.Tool("complete_task", "result", fields{"response": "Done."})},
	}
	gemini.tell(t, func(*story) {})
}

func envelope(body string) string { return "*** Begin Patch\n" + body + "*** End Patch" }

func prefixed(sign, text string) string {
	return regexp.MustCompile(`(?m)^(.)`).ReplaceAllString(text, sign+"$1")
}

// movesAndDeletes has a patch move one file and delete another. The user keeps the second.
func movesAndDeletes(s *story, call func(patch string) agenttest.Call) {
	s.says("", call(envelope("*** Update File: edited.txt\n*** Move to: moved.txt\n@@\n-mine\n+ours\n*** Delete File: gone.txt\n")))
	s.accepts("--hunks", "1")
	s.hears("The user dropped hunk 2")
	s.holds("moved.txt", "ours\n")
	s.holds("gone.txt", "gone\n")
	s.lacks("edited.txt")
}

func TestConnectedCodex(t *testing.T) {
	// The hooks are the test's own, so nobody need trust them.
	inSandbox := func(mode string) []string {
		return []string{"exec", "--dangerously-bypass-hook-trust", "--sandbox", mode, "--model", "gpt-5.5"}
	}
	patch := func(body string) agenttest.Call { return agenttest.Call{Name: "apply_patch", Args: envelope(body)} }
	codex := connectedAgent{
		// In its second turn Codex needs an approval for each edit, which only Kazma can give it.
		name: "codex", start: inSandbox("workspace-write"), resume: append(inSandbox("read-only"), "resume", "--last"),
		settings: ".codex/hooks.json", shortTimeout: "2",
		replace: func(path, old, new string) agenttest.Call {
			return patch("*** Update File: " + path + "\n@@\n" + prefixed("-", old) + prefixed("+", new))
		},
		write: func(path, content string) agenttest.Call {
			return patch("*** Add File: " + path + "\n" + prefixed("+", content))
		},
		run:      func(command string) agenttest.Call { return agenttest.Tool("exec_command", "cmd", command) },
		search:   agenttest.Tool("mcp__kazma.codebase_search", "query", "Needle"),
		delegate: agenttest.Tool("multi_agent_v1.spawn_agent", "message", "write a file"),
	}
	codex.tell(t, func(s *story) {
		movesAndDeletes(s, func(patch string) agenttest.Call { return codex.run("apply_patch <<'EOF'\n" + patch + "\nEOF") })
	})
}

func TestConnectedOpencode(t *testing.T) {
	opencode := connectedAgent{
		name: "opencode", start: []string{"run"}, resume: []string{"run", "--continue"},
		settings: ".config/opencode/plugins/kazma.js", shortTimeout: "2", writesUnasked: true,
		replace: func(path, old, new string) agenttest.Call {
			return agenttest.Tool("edit", "filePath", path, "oldString", old, "newString", new)
		},
		write: func(path, content string) agenttest.Call {
			return agenttest.Tool("write", "filePath", path, "content", content)
		},
		run: func(command string) agenttest.Call {
			return agenttest.Tool("bash", "command", command, "description", "Run it")
		},
		search:   agenttest.Tool("kazma_codebase_search", "query", "Needle"),
		delegate: agenttest.Tool("task", "description", "Do a part", "prompt", "write a file", "subagent_type", "general"),
	}
	opencode.tell(t, func(s *story) {
		s.says("", opencode.replace(s.Abs("poem.txt"), "two\n", "2\n"), opencode.replace(s.Abs("poem.txt"), "2\nthree", "2\n3"))
		s.accepts()
		s.accepts()
		s.hears()
		s.holds("poem.txt", strings.Replace(poemFirst, "two\nthree", "2\n3", 1))
	})
}

// opencode offers its patch tool only to a model with a name like OpenAI's.
func TestConnectedOpencodePatches(t *testing.T) {
	offline(t, func(d driver) {
		d.Commit("more", "edited.txt", "mine\n", "gone.txt", "gone\n")
		s := newStory(t, d, connectedAgent{name: "opencode"})
		for i, entry := range s.Env {
			s.Env[i] = strings.NewReplacer("local/scripted", "local/gpt-5", `"scripted":`, `"gpt-5":`).Replace(entry)
		}
		s.prompt([]string{"run"}, mainPrompt)
		movesAndDeletes(s, func(patch string) agenttest.Call { return agenttest.Tool("apply_patch", "patchText", patch) })
	})
}

// A connected agent that Kazma hosts asks over the protocol, so its hooks must make no second card.
func TestHostedAgentIgnoresItsHooks(t *testing.T) {
	offline(t, func(d driver) {
		model := &script{calls: []agenttest.Call{agenttest.Tool("Write", "file_path", d.Abs("new.txt"), "content", "fresh\n")}}
		model.configureAgent(&d, "claude")
		d.must("", "connect", "claude", "--yes")
		d.openScreen()
		run := d.background(d.command("", "ask", "--agent", "claude", "write"))
		card := run.card()
		if card.Source != "acp:claude" {
			t.Fatalf("the card is %+v", card)
		}
		d.must("", "cards", "accept", card.ID.String())
		run.ends(0)
		d.statuses("applied")
	})
}

// watchWrites returns a function that gives every content which a file has had since.
func watchWrites(d driver, name string) func() string {
	watcher, err := fsnotify.NewWatcher()
	d.Check(err)
	d.Check(watcher.Add(d.Path))
	seen := make(chan string)
	go func() {
		var all strings.Builder
		read := func() {
			data, _ := os.ReadFile(d.Abs(name)) // it may be missing for a moment
			all.Write(data)
		}
		for range watcher.Events {
			read()
		}
		read()
		seen <- all.String()
	}()
	return func() string {
		d.Check(watcher.Close())
		return <-seen
	}
}
