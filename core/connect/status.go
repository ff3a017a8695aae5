package connect

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"kazma/core/config"
	"kazma/core/patch"
	"kazma/core/workspace"
	"kazma/gitread"
)

// Status says whether an agent is installed and connected.
type Status struct {
	Agent     string `json:"agent"`
	Installed bool   `json:"installed"`
	Connected bool   `json:"connected"`
	// Settings is the file that holds its hooks, or would.
	Settings string `json:"settings"`
	// Problem says why the connection does not work as it should, and Remedy what to do.
	Problem string `json:"problem,omitempty"`
	Remedy  string `json:"remedy,omitempty"`
}

// NewSetup returns the setup for the running program. If that is on the PATH, it is named by that
// path, which a package manager keeps across upgrades.
func NewSetup(settings config.Config) (Setup, error) {
	program, err := os.Executable()
	if err != nil {
		return Setup{}, fmt.Errorf("cannot tell where Kazma's program is: %w", err)
	}
	if listed, err := gitread.LookPath(settings.Env, "kazma"); err == nil && filepath.IsAbs(listed) && isSameFile(listed, program) {
		program = listed
	}
	return Setup{Config: settings, Program: program}, nil
}

func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// Statuses returns the status of every agent.
func (s Setup) Statuses() []Status {
	var all []Status
	for _, agent := range Agents() {
		all = append(all, s.Status(agent))
	}
	return all
}

// Status returns the status of an agent.
func (s Setup) Status(agent Agent) Status {
	hooks := agent.parts(s)[0]
	_, err := gitread.LookPath(s.Config.Env, agent.Name)
	status := Status{Agent: agent.Name, Installed: err == nil, Settings: hooks.path()}
	status.Connected, err = hooks.present(readText(hooks.path()))
	if err != nil {
		status.Problem = hooks.path() + ": " + err.Error()
		status.Remedy = "Correct that line."
	}
	if !status.Connected {
		return status
	}
	changes, err := s.Plan(agent, false)
	switch {
	case err != nil:
		status.Problem = err.Error()
	case len(changes) > 0:
		status.Problem = changes[0].Path + " is not set up for this Kazma and its data folder"
		status.Remedy = "Run kazma connect " + agent.Name + "."
	case agent.obstacle != nil:
		status.Problem, status.Remedy = agent.obstacle(s)
	}
	return status
}

// Connected returns the names of the agents whose settings have Kazma's hooks.
func Connected(settings config.Config) (names []string) {
	for _, agent := range Agents() {
		hooks := agent.parts(Setup{Config: settings})[0]
		if present, _ := hooks.present(readText(hooks.path())); present {
			names = append(names, agent.Name)
		}
	}
	return names
}

// Timeout returns how long an agent waits for the hook of an edit, as its settings have it now.
func Timeout(settings config.Config, agent Agent) time.Duration {
	var timeout time.Duration
	switch hooks := agent.parts(Setup{Config: settings})[0].(type) {
	case hooksFile:
		timeout = hooks.editTimeout(readDocument(hooks.file))
	case pluginFile:
		timeout = pluginTimeout(readText(hooks.file))
	}
	if timeout == 0 {
		return time.Minute // no agent's own default is shorter
	}
	return timeout
}

// readText returns the text of a file. It is empty if the file cannot be read.
func readText(path string) []byte {
	raw, _ := os.ReadFile(path)
	text, _ := patch.Decode(raw)
	return text
}

// readDocument returns the JSON of a file. It is empty if the file cannot be read or parsed.
func readDocument(path string) *document {
	doc, err := parseDocument(readText(path))
	if err != nil {
		doc, _ = parseDocument(nil)
	}
	return doc
}

func claudeObstacle(s Setup) (cause, remedy string) {
	file := claudeHooks(s).file
	if readDocument(file).get("disableAllHooks").Bool() {
		return "the hooks are turned off", "Remove disableAllHooks from " + file + "."
	}
	return "", ""
}

func geminiObstacle(s Setup) (cause, remedy string) {
	file := geminiHooks(s).file
	hooks := readDocument(file).get("hooksConfig")
	if hooks.Get("enabled").Raw == "false" || hooks.Get(`disabled.#(=="kazma")`).Exists() {
		return "the hooks are turned off", "Turn them on under hooksConfig in " + file + "."
	}
	return "", ""
}

func codexObstacle(s Setup) (cause, remedy string) {
	file := filepath.Join(codexFolder(s), "config.toml")
	settings, _ := parseCodexConfig(readText(file)) // Plan has reported any error
	if settings.Features["hooks"] == false {
		return "the hooks are turned off", "Remove hooks = false from [features] in " + file + "."
	}
	hooks := codexHooks(s)
	guard, _ := hooks.guard(readDocument(hooks.file))
	for _, path := range []string{hooks.file, workspace.ResolveLinks(hooks.file)} {
		state := settings.Hooks.State[fmt.Sprintf("%s:pre_tool_use:%d:%d", path, guard.group, guard.position)]
		if state.TrustedHash != "" && (state.Enabled == nil || *state.Enabled) {
			return "", ""
		}
	}
	return "the hooks do not run until you have trusted them", "Start codex and trust them when it asks, or with /hooks."
}
