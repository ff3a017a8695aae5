package connect

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"kazma/core/config"
)

// home is a user's folder, with Kazma's data elsewhere.
type home struct {
	Setup
	t *testing.T
}

func newHome(t *testing.T, env ...string) home {
	settings := config.Config{Host: config.Host{Home: t.TempDir(), Env: env}, DataDir: filepath.Join(t.TempDir(), "it's data")}
	return home{Setup{Config: settings, Program: "/opt/my tools/kazma"}, t}
}

func (h home) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h home) abs(name string) string { return filepath.Join(h.Config.Home, name) }

func (h home) write(name, text string) {
	h.check(os.MkdirAll(filepath.Dir(h.abs(name)), 0o755))
	h.check(os.WriteFile(h.abs(name), []byte(text), 0o644))
}

func (h home) read(name string) string {
	data, err := os.ReadFile(h.abs(name))
	h.check(err)
	return string(data)
}

// snapshot returns every file and folder with its mode and content.
func (h home) snapshot() map[string]string {
	all := map[string]string{}
	h.check(filepath.Walk(h.Config.Home, func(path string, info fs.FileInfo, err error) error {
		data, _ := os.ReadFile(path) // a folder has none
		all[path] = fmt.Sprint(info.Mode(), " ", string(data))
		return err
	}))
	return all
}

func (h home) agent(name string) Agent {
	agent, err := Find(name)
	h.check(err)
	return agent
}

// apply connects or disconnects an agent, and returns how many files that changed.
func (h home) apply(name string, remove bool) int {
	h.t.Helper()
	changes, err := h.Apply(h.agent(name), remove)
	h.check(err)
	return len(changes)
}

// roundTrip connects an agent twice and disconnects it twice. It calls inspect while the agent is connected.
func (h home) roundTrip(name string, inspect func()) {
	h.t.Helper()
	before := h.snapshot()
	if h.apply(name, false) == 0 || h.apply(name, false) != 0 || !h.Status(h.agent(name)).Connected {
		h.t.Fatalf("connecting must change something once:\n%v", h.snapshot())
	}
	inspect()
	if h.apply(name, true) == 0 || h.apply(name, true) != 0 {
		h.t.Fatal("disconnecting must change something once")
	}
	if after := h.snapshot(); !maps.Equal(before, after) {
		h.t.Fatalf("before:\n%q\nafter:\n%q", before, after)
	}
}

func TestAnEmptyHomeIsLeftEmpty(t *testing.T) {
	for _, agent := range Agents() {
		h := newHome(t)
		h.roundTrip(agent.Name, func() {
			if got := Timeout(h.Config, agent); got != DefaultTimeout {
				t.Errorf("%s waits for %s", agent.Name, got)
			}
		})
	}
}

func TestJSONSettingsAreGivenBack(t *testing.T) {
	for _, text := range []string{
		"", " \n", "{}", "{ }\n", "{\n}\n", `{"a":1}`, `{"hooks":{}}`, `{"hooks": {"BeforeTool": [ ]}, "mcpServers": {}}`,
		"{\n\t\"z\": 1,\n\t\"a\": [1, 2.50]\n}", "\ufeff{\r\n    \"é\": \"\\u00e9\"\r\n}\r\n",
		"// mine\n{\n  \"a\": 1 // about a\n}\n// end\n", "{\n  \"a\": 1, // trailing comma\n}\n", "{ /* nothing */ }", "{\n  // nothing\n}\n",
		"{\n  \"hooks\": {\n    \"BeforeTool\": [\n      {\"hooks\": [{\"type\": \"command\", \"command\": \"mine\"}]}\n      // , {}\n    ]\n  }\n}\n",
	} {
		h := newHome(t)
		h.write(".gemini/settings.json", text)
		h.roundTrip("gemini", func() {
			connected := h.read(".gemini/settings.json")
			if !isSubsequence(strings.TrimSpace(text), connected) || strings.Contains(text, "\r\n") && strings.Count(connected, "\n") != strings.Count(connected, "\r\n") {
				t.Errorf("%q became:\n%s", text, connected)
			}
		})
	}
}

// isSubsequence reports whether whole has every character of part other than white space, in order.
func isSubsequence(part, whole string) bool {
	for _, r := range strings.Join(strings.Fields(part), "") {
		_, rest, found := strings.Cut(whole, string(r))
		if !found {
			return false
		}
		whole = rest
	}
	return true
}

func TestRandomJSONIsGivenBack(t *testing.T) {
	random := rand.New(rand.NewPCG(20, 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	gap := func() string { return pick("", "", " ", "\n", "\n  ", " // c\n", "/* c */", "\n\t") }
	list := func(open string, items []string, closing string) string {
		var kept []string
		for _, item := range items {
			if random.IntN(2) == 0 {
				kept = append(kept, gap()+item+gap())
			}
		}
		if len(kept) == 0 {
			return open + gap() + closing
		}
		return open + strings.Join(kept, ",") + pick("", "", ","+gap()) + closing
	}
	for range 200 {
		groups := func() string { return list("[", []string{`{"hooks":[]}`, `{"matcher":"x"}`}, "]") }
		hooks := list("{", []string{`"AfterTool":` + groups(), `"Other":` + groups(), `"BeforeTool":` + groups()}, "}")
		servers := list("{", []string{`"other":{}`}, "}")
		text := []byte(list("{", []string{`"a":1`, `"hooks":` + hooks, `"mcpServers":` + servers, `"z":[]`}, "}") + gap())
		file := geminiHooks(Setup{Program: "/kazma"})
		var o origin
		added, addErr := file.add(text, &o)
		again, againErr := file.add(added, &o)
		removed, removeErr := file.remove(added, o)
		if err := errors.Join(addErr, againErr, removeErr); err != nil || string(again) != string(added) || string(removed) != string(text) {
			t.Fatalf("%v\n%q was given back as\n%q", err, text, removed)
		}
	}
}

func TestTOMLSettingsAreGivenBack(t *testing.T) {
	for _, text := range []string{"", "\n", "model = \"x\"", "# mine\r\nmodel = \"x\" # why\r\n", "[mcp_servers.other]\ncommand = \"x\"\n\n\n", "[tui]\n# end"} {
		h := newHome(t)
		h.write(".codex/config.toml", text)
		h.roundTrip("codex", func() {
			parsed, err := parseCodexConfig([]byte(h.read(".codex/config.toml")))
			if server := parsed.Servers["kazma"]; err != nil || server.Command != h.Program || server.Env["KAZMA_DATA_DIR"] != h.Config.DataDir {
				t.Errorf("%q gives %+v, %v", text, parsed, err)
			}
		})
	}
}

func TestLaterChangesSurviveRemoval(t *testing.T) {
	h := newHome(t)
	h.apply("claude", false)
	h.apply("codex", false)
	// Claude Code writes its files anew, in an order of its own.
	var settings map[string]any
	h.check(json.Unmarshal([]byte(h.read(".claude/settings.json")), &settings))
	settings["model"] = "opus"
	group := settings["hooks"].(map[string]any)["Stop"].([]any)[0].(map[string]any)
	group["hooks"] = append(group["hooks"].([]any), map[string]string{"command": "mine"})
	encoded, err := json.Marshal(settings)
	h.check(err)
	h.write(".claude/settings.json", string(encoded))
	h.write(".codex/config.toml", h.read(".codex/config.toml")+"\n[mcp_servers.kazma.tools.request_review]\napproval_mode = \"approve\"\n\n# mine\n[tui]\nx = 1\n")
	if h.apply("claude", false)+h.apply("codex", false) != 0 {
		t.Fatal("they are connected already")
	}
	h.apply("claude", true)
	h.apply("codex", true)
	if got := h.read(".claude/settings.json") + h.read(".codex/config.toml"); got != `{"hooks":{"Stop":[{"hooks":[{"command":"mine"}]}]},"model":"opus"}`+"# mine\n[tui]\nx = 1\n" {
		t.Fatal(got)
	}
}

func TestAMovedProgramIsConnectedAgainWithTheUsersTimeout(t *testing.T) {
	for name, file := range map[string]string{"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "opencode": ".config/opencode/plugins/kazma.js"} {
		h := newHome(t)
		before := h.snapshot()
		h.apply(name, false)
		h.write(file, strings.Replace(h.read(file), " 3600", " 90", 1))
		h.Program = "/elsewhere/kazma"
		if status := h.Status(h.agent(name)); !strings.Contains(status.Remedy, "kazma connect "+name) {
			t.Errorf("%+v", status)
		}
		h.apply(name, false)
		if all := fmt.Sprint(h.snapshot()); strings.Contains(all, "my tools") || Timeout(h.Config, h.agent(name)) != 90*time.Second {
			t.Error(all)
		}
		h.apply(name, true)
		if after := h.snapshot(); !maps.Equal(before, after) {
			t.Error(after)
		}
	}
}

func TestAFileThatCannotBeEditedIsLeftAlone(t *testing.T) {
	for _, c := range []struct{ agent, file, text, want string }{
		{"claude", ".claude/settings.json", "{\n \"a\": 1\n \"b\": 2\n}", "settings.json: line 3"},
		{"claude", ".claude.json", "{\n\n\"mcpServers\": []}", ".claude.json: line 3: mcpServers must be an object"},
		{"claude", ".claude/settings.json", "[]", "must be a JSON object"},
		{"gemini", ".gemini/settings.json", "{\"hooks\": {\n\"BeforeTool\": {}}}", "line 2: hooks.BeforeTool must be a list"},
		{"gemini", ".gemini/settings.json", `{"hooks": null}`, "hooks must be an object"},
		{"codex", ".codex/config.toml", "a = 1\nb = \n", "config.toml: line 2"},
		{"codex", ".codex/config.toml", "mcp_servers = {}\n", "inline table"},
		{"opencode", ".config/opencode/plugins/kazma.js", "// mine", "another plugin"},
	} {
		h := newHome(t)
		h.write(c.file, c.text)
		before := h.snapshot()
		_, err := h.Apply(h.agent(c.agent), false)
		if err == nil || !strings.Contains(err.Error(), c.want) || !maps.Equal(before, h.snapshot()) {
			t.Errorf("%q: got %v, want %q and no change", c.text, err, c.want)
		}
	}
}

func TestTheUsersOwnServerStays(t *testing.T) {
	h := newHome(t)
	const own = `{"mcpServers": {"kazma": {"command": "kazma", "args": ["mcp"]}}}`
	h.write(".claude.json", own)
	h.roundTrip("claude", func() {
		if got := h.read(".claude.json"); got != own {
			t.Error(got)
		}
	})
}

func TestLinksAndModesStay(t *testing.T) {
	h := newHome(t)
	h.write("dotfiles/claude.json", "{}\n")
	h.check(os.Chmod(h.abs("dotfiles/claude.json"), 0o640))
	h.check(os.Mkdir(h.abs(".claude"), 0o755))
	if err := os.Symlink("../dotfiles/claude.json", h.abs(".claude/settings.json")); err != nil {
		t.Skip("this user cannot make links:", err)
	}
	h.check(os.Symlink("dotfiles/missing.json", h.abs(".claude.json")))
	h.roundTrip("claude", func() {
		if !gjson.Get(h.read("dotfiles/claude.json"), "hooks.PreToolUse").IsArray() || !strings.Contains(h.read("dotfiles/missing.json"), "mcpServers") {
			t.Error(h.snapshot())
		}
	})
}

func TestEachAgentsVariableNamesItsFolder(t *testing.T) {
	for _, c := range []struct{ agent, variable, file string }{
		{"claude", "CLAUDE_CONFIG_DIR", "settings.json"}, {"claude", "CLAUDE_CONFIG_DIR", ".claude.json"},
		{"codex", "CODEX_HOME", "config.toml"}, {"gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"},
		{"opencode", "OPENCODE_CONFIG_DIR", "plugins/kazma.js"}, {"opencode", "XDG_CONFIG_HOME", "opencode/plugins/kazma.js"},
	} {
		dir := t.TempDir()
		h := newHome(t, c.variable+"="+dir)
		h.apply(c.agent, false)
		if _, err := os.Stat(filepath.Join(dir, c.file)); err != nil || len(h.snapshot()) != 1 {
			t.Errorf("%s: %v, %v", c.variable, err, h.snapshot())
		}
	}
}

func TestHooksThatWouldNotRunAreReported(t *testing.T) {
	h := newHome(t)
	h.write(".claude/settings.json", `{"disableAllHooks": true}`)
	h.write(".gemini/settings.json", `{"hooksConfig": {"disabled": ["kazma"]}}`)
	for name, want := range map[string]string{"claude": "turned off", "gemini": "turned off", "codex": "trusted"} {
		h.apply(name, false)
		if status := h.Status(h.agent(name)); !strings.Contains(status.Problem, want) {
			t.Errorf("%+v", status)
		}
	}
	trust := fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = \"sha256:1\"\n", h.abs(".codex/hooks.json")+":pre_tool_use:0:0")
	h.write(".codex/config.toml", h.read(".codex/config.toml")+trust)
	if status := h.Status(h.agent("codex")); status.Problem != "" {
		t.Errorf("%+v", status)
	}
}
