//go:build interop

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"kazma/core/agent/agenttest"
)

// script is a model for an external agent. It makes its calls one after another, and then says
// that it is done. It records the requests that come after the last call.
type script struct {
	calls []agenttest.Call
	mu    sync.Mutex
	later string
}

func (s *script) next(results int, request string) (agenttest.Call, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if results < len(s.calls) && s.later == "" {
		return s.calls[results], true
	}
	s.later += request
	return agenttest.Call{}, false
}

// restart gives the script new calls to make.
func (s *script) restart(calls ...agenttest.Call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls, s.later = calls, ""
}

func (s *script) laterRequests() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.later
}

// serve speaks Chat Completions and Messages. A request with no tools is the agent asking for a title.
func (s *script) serve(t testing.TB) string {
	return agenttest.Serve(t, func(r agenttest.Request) agenttest.Reply {
		results := len(slices.DeleteFunc(slices.Clone(r.Messages), func(m agenttest.Message) bool { return m.Role != "tool" }))
		if len(r.Tools) == 0 {
			return agenttest.Say("A title")
		}
		if call, ok := s.next(results, r.Body); ok {
			return agenttest.Reply{Calls: []agenttest.Call{call}}
		}
		return agenttest.Say("All done.")
	}).URL
}

func serveEvents(t testing.TB, answer func(request string) []fields) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		if !strings.HasSuffix(r.URL.Path, ":streamGenerateContent") && !strings.HasSuffix(r.URL.Path, "/responses") {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range answer(string(request)) {
			data, _ := json.Marshal(event)
			fmt.Fprintf(w, "data: %s\n\n", data)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func (s *script) serveGemini(t testing.TB) string {
	return serveEvents(t, func(request string) []fields {
		part := fields{"text": "All done."}
		if call, ok := s.next(strings.Count(request, `"functionResponse"`), request); ok {
			part = fields{"functionCall": fields{"name": call.Name, "args": json.RawMessage(call.Args)}}
		}
		return []fields{{"candidates": []fields{{"content": fields{"role": "model", "parts": []fields{part}}, "finishReason": "STOP"}}}}
	})
}

func (s *script) serveResponses(t testing.TB) string {
	return serveEvents(t, func(request string) []fields {
		item := fields{"type": "message", "id": "m", "role": "assistant", "content": []fields{{"type": "output_text", "text": "All done."}}}
		results := len(gjson.Get(request, `input.#(type=="function_call_output")#`).Array())
		if call, ok := s.next(results, request); ok {
			item = fields{"type": "function_call", "call_id": fmt.Sprint("call", results), "name": call.Name, "arguments": call.Args}
		}
		return []fields{
			{"type": "response.created", "response": fields{"id": "r"}},
			{"type": "response.output_item.done", "item": item},
			{"type": "response.completed", "response": fields{"id": "r"}},
		}
	})
}

// configureAgent points an agent at the script, with no login.
func (s *script) configureAgent(d *driver, name string) {
	switch name {
	case "gemini":
		pointAtModel(d, name, s.serveGemini(d.T))
	case "codex":
		pointAtModel(d, name, s.serveResponses(d.T))
	default:
		pointAtModel(d, name, s.serve(d.T))
	}
}

// pointAtModel makes an agent use the model at a URL, with no login.
func pointAtModel(d *driver, name, url string) {
	switch name {
	case "gemini":
		d.Env = append(d.Env, "GOOGLE_GEMINI_BASE_URL="+url, "GEMINI_API_KEY=scripted", "GEMINI_MODEL=gemini-2.5-flash", "GEMINI_CLI_TRUST_WORKSPACE=true")
		d.Write("../home/.gemini/settings.json", `{"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false}}`)
	case "claude":
		d.Env = append(d.Env, "ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY=scripted", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	case "opencode":
		d.Env = append(d.Env, "OPENCODE_DISABLE_MODELS_FETCH=1", "npm_config_offline=true", `OPENCODE_CONFIG_CONTENT={"model":"local/scripted","provider":{"local":{
			"npm":"@ai-sdk/openai-compatible","models":{"scripted":{}},"options":{"apiKey":"scripted","baseURL":"`+url+`/v1"}}}}`)
	case "codex":
		d.Write("../home/.codex/config.toml", `model = "scripted"
model_provider = "local"
[model_providers.local]
name = "local"
wire_api = "responses"
base_url = "`+url+`/v1"`)
	}
}

// runThreeCards takes an agent through three cards: an edit with one hunk dropped, a
// new file, and a command. The next turn tells it of the hunk, and all is undone.
func runThreeCards(d driver, name string, s *script, more ...string) {
	s.configureAgent(&d, name)
	run := d.background(d.command("", "ask", "--agent", name, "shout the ends"))
	edit := run.card()
	if edit.Hunks != 2 || edit.Source != "acp:"+name {
		d.T.Fatalf("the card is %+v", edit)
	}
	d.holds("poem.txt", poem)
	t := d.T.(*testing.T)
	containsAll(t, d.must("", "cards", "accept", edit.ID.String(), "--hunks", "1").stdout, "Applied 1 of 2 hunks")
	d.holds("poem.txt", poemFirst)
	for _, shown := range append([]string{"+fresh", "echo made"}, more...) {
		id := run.card().ID.String()
		containsAll(t, d.must("", "cards", "show", id).stdout, shown)
		d.must("", "cards", "accept", id)
	}
	containsAll(t, run.ends(0), "All done.", "your own rights", "Changed while this ran: made.txt\n")
	d.holds("poem.txt", poemFirst)
	d.holds("made.txt", "made\n")
	d.statuses("applied" + strings.Repeat(" applied", 3+len(more)))

	again := d.background(d.command("", "ask", "--agent", name, "--continue", "and now?")).ends(0)
	told := strings.Contains(s.laterRequests(), "The user dropped hunk 2")
	// Gemini CLI overwrites the record of a session that is loaded in the minute when it began.
	if !told || strings.Contains(again, "could not resume") && name != "gemini" {
		t.Fatalf("told of the hunk: %v\n%s", told, again)
	}
	// What the agent's command made may be anyone's, so that card must be named.
	refused := d.finish(d.command("", "undo", "--json"))
	d.must("", "undo", gjson.Get(refused.stdout, "card").Str)
	for range 2 + len(more) {
		d.must("", "undo")
	}
	if status := d.Git("status", "--porcelain"); status != "" {
		t.Fatalf("after undoing it all:\n%s", status)
	}
}

const makeFile = "echo made > made.txt"

func TestGeminiEditsThroughTheQueue(t *testing.T) {
	offline(t, func(d driver) {
		s := &script{calls: []agenttest.Call{
			agenttest.Tool("write_file", "file_path", d.Abs("poem.txt"), "content", poemBoth),
			agenttest.Tool("write_file", "file_path", d.Abs("new/file.txt"), "content", "fresh\n"),
			agenttest.Tool("run_shell_command", "command", makeFile),
		}}
		runThreeCards(d, "gemini", s)
	})
}

func TestGeminiWithNoLogin(t *testing.T) {
	offline(t, func(d driver) {
		containsAll(t, d.background(d.command("", "ask", "--agent", "gemini", "hello")).ends(1), "gemini needs a login")
	})
}

func TestClaudeEditsThroughTheQueue(t *testing.T) {
	offline(t, func(d driver) {
		s := &script{calls: []agenttest.Call{
			agenttest.Tool("Read", "file_path", d.Abs("poem.txt")),
			agenttest.Tool("Edit", "file_path", d.Abs("poem.txt"), "old_string", poem, "new_string", poemBoth),
			agenttest.Tool("Write", "file_path", d.Abs("new/file.txt"), "content", "fresh\n"),
			agenttest.Tool("Bash", "command", makeFile),
			agenttest.Tool("Read", "file_path", d.Abs("new/file.txt")),
			agenttest.Tool("Edit", "file_path", d.Abs("new/file.txt"), "old_string", "fresh", "new_string", "fresher", "replace_all", true),
		}}
		runThreeCards(d, "claude", s, "+fresher")
	})
}

func TestOpencodeEditsThroughTheQueue(t *testing.T) {
	offline(t, func(d driver) {
		s := &script{calls: []agenttest.Call{
			agenttest.Tool("read", "filePath", d.Abs("poem.txt")),
			agenttest.Tool("write", "filePath", d.Abs("poem.txt"), "content", poemBoth),
			agenttest.Tool("write", "filePath", d.Abs("new/file.txt"), "content", "fresh\n"),
			agenttest.Tool("bash", "command", makeFile, "description", "Make a file"),
			agenttest.Tool("edit", "filePath", d.Abs("new/file.txt"), "oldString", "fresh", "newString", "fresher"),
		}}
		runThreeCards(d, "opencode", s, "+fresher")
	})
}

// With a mode of its own in the user's settings, and in a resumed session, Claude still asks.
func TestClaudeAsksWhateverItsSettingsSay(t *testing.T) {
	offline(t, func(d driver) {
		s := &script{}
		s.configureAgent(&d, "claude")
		d.Write("../home/.claude/settings.json", `{"permissions":{"defaultMode":"acceptEdits"}}`)
		d.background(d.command("", "ask", "--agent", "claude", "hello")).ends(0)
		s.restart(agenttest.Tool("Write", "file_path", d.Abs("new.txt"), "content", "fresh\n"))
		run := d.background(d.command("", "ask", "--agent", "claude", "--continue", "write"))
		d.must("", "cards", "accept", run.card().ID.String())
		if printed := run.ends(0); strings.Contains(printed, "could not resume") {
			t.Fatal(printed)
		}
		d.holds("new.txt", "fresh\n")
	})
}

func TestOpencodeHasNoSubagents(t *testing.T) {
	offline(t, func(d driver) {
		s := &script{}
		s.configureAgent(&d, "opencode")
		d.background(d.command("", "ask", "--agent", "opencode", "hello")).ends(0)
		if heard := s.laterRequests(); !strings.Contains(heard, `"name":"bash"`) || strings.Contains(heard, `"name":"task"`) {
			t.Fatalf("the model must get bash and not task:\n%s", heard)
		}
	})
}

// opencode offers its patch tool only to a model with a name like OpenAI's.
func TestOpencodeMovesAndDeletes(t *testing.T) {
	offline(t, func(d driver) {
		d.Commit("more", "gone.txt", "gone\n")
		s := &script{calls: []agenttest.Call{agenttest.Tool("apply_patch", "patchText",
			"*** Begin Patch\n*** Update File: poem.txt\n*** Move to: moved.txt\n@@\n-one\n+ONE\n*** Delete File: gone.txt\n*** End Patch")}}
		s.configureAgent(&d, "opencode")
		settings := &d.Env[len(d.Env)-1]
		*settings = strings.NewReplacer("local/scripted", "local/gpt-5", `"scripted":`, `"gpt-5":`).Replace(*settings)
		run := d.background(d.command("", "ask", "--agent", "opencode", "tidy up"))
		id := run.card().ID.String()
		containsAll(t, d.must("", "cards", "show", id).stdout, "renamed from poem.txt", "deleted file")
		d.must("", "cards", "accept", id)
		run.ends(0)
		d.holds("moved.txt", poemFirst)
		containsAll(t, d.Git("status", "--porcelain"), " D gone.txt", " D poem.txt")
	})
}

func codexPatch(body string) agenttest.Call {
	return agenttest.Tool("exec_command", "cmd", "apply_patch <<'EOF'\n*** Begin Patch\n"+body+"*** End Patch\nEOF")
}

func TestCodexEditsThroughTheQueue(t *testing.T) {
	offline(t, func(d driver) {
		s := &script{calls: []agenttest.Call{
			agenttest.Tool("exec_command", "cmd", "echo unasked > unasked.txt"), // fails in its read-only sandbox
			codexPatch("*** Update File: poem.txt\n@@\n-one\n+ONE\n two\n@@\n nine\n-ten\n+TEN\n"),
			codexPatch("*** Add File: new/file.txt\n+fresh\n"),
			agenttest.Tool("exec_command", "cmd", makeFile, "sandbox_permissions", "require_escalated", "justification", "Make a file"),
			codexPatch("*** Update File: new/file.txt\n*** Move to: moved.txt\n@@\n-fresh\n+fresher\n"),
			codexPatch("*** Delete File: moved.txt\n"),
		}}
		runThreeCards(d, "codex", s, "renamed from new/file.txt", "deleted file")
	})
}

func TestCodexChangesSeveralFiles(t *testing.T) {
	offline(t, func(d driver) {
		const twice = "one\n{\nx\n}\ntwo\n{\nx\n}\n"
		d.Commit("more", "a.txt", "a\n", "gone.txt", "gone\n", "z.txt", "z\n", "twice.txt", twice)
		s := &script{calls: []agenttest.Call{
			codexPatch("*** Update File: z.txt\n*** Move to: b.txt\n@@\n-z\n+Z\n*** Delete File: gone.txt\n*** Update File: a.txt\n*** Move to: y.txt\n@@\n a\n"),
			codexPatch("*** Update File: twice.txt\n@@ two\n {\n-x\n+y\n"),
		}}
		s.configureAgent(&d, "codex")
		run := d.background(d.command("", "ask", "--agent", "codex", "tidy up"))
		for _, shown := range [][]string{{"renamed from z.txt", "renamed from a.txt", "deleted file"}, {"+y", "several places"}} {
			id := run.card().ID.String()
			containsAll(t, d.must("", "cards", "show", id).stdout, shown...)
			d.must("", "cards", "accept", id)
		}
		containsAll(t, run.ends(0), "Changed while this ran: twice.txt\n")
		d.holds("b.txt", "Z\n")
		d.holds("y.txt", "a\n")
		d.holds("twice.txt", "one\n{\nx\n}\ntwo\n{\ny\n}\n")
		containsAll(t, d.Git("status", "--porcelain"), " D a.txt", " D gone.txt", " D z.txt")
	})
}
