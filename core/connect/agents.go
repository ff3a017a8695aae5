package connect

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"kazma/core/config"
)

// Agent is an agent that can be connected.
type Agent struct {
	// Name is its program's name, and Title its product's.
	Name, Title string
	// NextSteps tells the user what is left to do, and what to expect, once it is connected.
	NextSteps string

	// parts returns what Kazma keeps in its files. The first one holds the hooks.
	parts func(Setup) []part
	// obstacle, if set, says why the agent would not run the hooks, and what to do about it.
	obstacle func(Setup) (cause, remedy string)
}

// Agents returns every agent that can be connected.
func Agents() []Agent {
	return []Agent{
		{Name: "claude", Title: "Claude Code", parts: claudeParts, obstacle: claudeObstacle},
		{Name: "codex", Title: "Codex", parts: codexParts, obstacle: codexObstacle},
		{Name: "gemini", Title: "Gemini CLI", parts: geminiParts, obstacle: geminiObstacle,
			NextSteps: "A hook cannot answer for you in Gemini CLI, so it asks too. To be asked only in Kazma, let it accept edits (Shift+Tab)."},
		{Name: "opencode", Title: "opencode", parts: opencodeParts},
	}
}

// DefaultTimeout is how long an agent waits for the decision on an edit, unless the user changes that in its settings.
const DefaultTimeout = time.Hour

// The time that an agent gives the other hooks. Codex allows no more than closingTimeout when it is interrupted or closed.
const (
	recordingTimeout = 10 * time.Minute
	closingTimeout   = 3 * time.Second
)

// MCPTools are the tools of `kazma mcp` that a connected agent gets. It has its own for everything else.
const MCPTools = "codebase_search,request_review"

// folder returns the folder that a variable names, or else the fallback.
func folder(host config.Host, variable, fallback string) string {
	named := host.Getenv(variable)
	if named == "" {
		return fallback
	}
	abs, err := filepath.Abs(host.ExpandHome(named))
	if err != nil {
		return named
	}
	return abs
}

func claudeHooks(s Setup) hooksFile {
	const edits, commands = "Edit|MultiEdit|Write|NotebookEdit", "Bash|PowerShell"
	return hooksFile{
		file:  filepath.Join(folder(s.Config.Host, "CLAUDE_CONFIG_DIR", filepath.Join(s.Config.Home, ".claude")), "settings.json"),
		setup: s, agent: "claude", unit: time.Second, blocksOnFailure: true, namesShell: true,
		hooks: []hook{
			{event: "UserPromptSubmit", timeout: recordingTimeout},
			{event: "PreToolUse", matcher: edits, guards: true},
			{event: "PreToolUse", matcher: commands, timeout: recordingTimeout},
			{event: "PostToolUse", matcher: edits + "|" + commands, timeout: recordingTimeout},
			{event: "PostToolUseFailure", matcher: edits + "|" + commands, timeout: recordingTimeout},
			{event: "Stop", timeout: recordingTimeout},
			{event: "StopFailure", timeout: recordingTimeout},
			{event: "Interrupt", timeout: closingTimeout},
			{event: "SessionEnd", timeout: closingTimeout},
		},
	}
}

func claudeParts(s Setup) []part {
	servers := filepath.Join(folder(s.Config.Host, "CLAUDE_CONFIG_DIR", s.Config.Home), ".claude.json")
	return []part{claudeHooks(s), serversFile{file: servers, server: s.mcpServer()}}
}

func codexFolder(s Setup) string {
	return folder(s.Config.Host, "CODEX_HOME", filepath.Join(s.Config.Home, ".codex"))
}

func codexHooks(s Setup) hooksFile {
	return hooksFile{
		file:  filepath.Join(codexFolder(s), "hooks.json"),
		setup: s, agent: "codex", unit: time.Second, blocksOnFailure: true,
		hooks: []hook{
			{event: "UserPromptSubmit", timeout: recordingTimeout},
			{event: "PreToolUse", matcher: "^apply_patch$", guards: true},
			{event: "PreToolUse", matcher: "^Bash$", timeout: recordingTimeout},
			{event: "PermissionRequest", matcher: "^apply_patch$", timeout: recordingTimeout},
			{event: "PostToolUse", matcher: "^(apply_patch|Bash)$", timeout: recordingTimeout},
			{event: "Stop", timeout: recordingTimeout},
			{event: "Interrupt", timeout: closingTimeout},
			{event: "SessionEnd", timeout: closingTimeout},
		},
	}
}

func codexParts(s Setup) []part {
	return []part{codexHooks(s), tomlServers{file: filepath.Join(codexFolder(s), "config.toml"), server: s.mcpServer()}}
}

func geminiHooks(s Setup) hooksFile {
	server := s.mcpServer()
	server.TimeoutMillis = DefaultTimeout.Milliseconds()
	return hooksFile{
		file:  filepath.Join(folder(s.Config.Host, "GEMINI_CLI_HOME", s.Config.Home), ".gemini", "settings.json"),
		setup: s, agent: "gemini", unit: time.Millisecond, namesHooks: true, server: &server,
		hooks: []hook{
			{event: "BeforeAgent", timeout: recordingTimeout},
			{event: "BeforeTool", matcher: "^(replace|write_file)$", guards: true},
			{event: "BeforeTool", matcher: "^run_shell_command$", timeout: recordingTimeout},
			{event: "AfterTool", matcher: "^(replace|write_file|run_shell_command)$", timeout: recordingTimeout},
			{event: "AfterAgent", timeout: recordingTimeout},
			{event: "SessionEnd", timeout: closingTimeout},
		},
	}
}

func geminiParts(s Setup) []part { return []part{geminiHooks(s)} }

func opencodeParts(s Setup) []part {
	// opencode follows the XDG rules on every system.
	configHome := cmp.Or(s.Config.Getenv("XDG_CONFIG_HOME"), filepath.Join(s.Config.Home, ".config"))
	dir := folder(s.Config.Host, "OPENCODE_CONFIG_DIR", filepath.Join(configHome, "opencode"))
	return []part{pluginFile{file: filepath.Join(dir, "plugins", "kazma.js"), setup: s}}
}

// mcpServer is the entry of `kazma mcp` among an agent's servers.
type mcpServer struct {
	Command       string            `json:"command"`
	Args          []string          `json:"args"`
	Env           map[string]string `json:"env,omitempty"`
	TimeoutMillis int64             `json:"timeout,omitempty"`
}

func (s Setup) mcpServer() mcpServer {
	server := mcpServer{Command: s.Program, Args: []string{"mcp", "--tools", MCPTools}}
	// Some agents give a server only a few variables of their own environment.
	if s.Config.DataDir != filepath.Join(s.Config.Home, ".local", "share", "kazma") {
		server.Env = map[string]string{"KAZMA_DATA_DIR": s.Config.DataDir}
	}
	return server
}

// isOwnServer tells the entry that Kazma has added from one that the user has written under the same name.
func isOwnServer(args []string) bool { return strings.Join(args, " ") == "mcp --tools "+MCPTools }
