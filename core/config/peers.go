package config

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
)

// External is another agent: a program that speaks the Agent Client Protocol on stdio.
type External struct {
	Command []string          `toml:"command"`
	Env     map[string]string `toml:"env"`
	// Mode is the session mode that it is put in before any prompt.
	Mode string `toml:"mode"`
	// TimeoutSeconds is how long the agent may send nothing. Time spent waiting for Kazma or the user does not count.
	TimeoutSeconds int64 `toml:"timeout_seconds"`
	// Package is the npm package of a built-in entry.
	Package string `toml:"-"`
}

// MCP holds the servers whose tools Kazma's agent gets.
type MCP struct {
	Servers map[string]MCPServer `toml:"servers"`
}

// MCPServer is a Command that speaks the Model Context Protocol on stdio, or a URL that does over streamable HTTP.
type MCPServer struct {
	Command []string          `toml:"command"`
	Env     map[string]string `toml:"env"`
	URL     string            `toml:"url"`
	Headers map[string]string `toml:"headers"`
	// Tools, if set, names the only tools that the agent is offered.
	Tools []string `toml:"tools"`
	// Allow names the tools whose calls need no decision.
	Allow []string `toml:"allow"`
	// TimeoutSeconds bounds one call; 0 is limits.command_seconds.
	TimeoutSeconds int64 `toml:"timeout_seconds"`
}

// builtInAgents returns the agents that need no settings. Each is configured to ask before it changes anything.
func builtInAgents() map[string]External {
	return map[string]External{
		"claude": {Package: "@agentclientprotocol/claude-agent-acp", Command: []string{"claude-agent-acp"}, Mode: "default"},
		"codex":  {Package: "@agentclientprotocol/codex-acp", Command: []string{"codex-acp"}, Mode: "read-only"},
		"gemini": {Package: "@google/gemini-cli", Command: []string{"gemini", "--acp"}, Mode: "default"},
		// A subagent's requests never reach the client, so its first edit would wait for ever.
		"opencode": {Package: "opencode-ai", Command: []string{"opencode", "acp"}, Env: map[string]string{"OPENCODE_PERMISSION": `{"edit":"ask","bash":"ask","task":"deny"}`}},
	}
}

// AskingMode returns the session mode in which a built-in agent asks for permission, or "". The agent
// is identified by the name that it reports, so this also works for a user's own entry that starts the
// same program.
func AskingMode(reportedName string) string {
	for _, builtIn := range builtInAgents() {
		if path.Base(builtIn.Package) == path.Base(reportedName) {
			return builtIn.Mode
		}
	}
	return ""
}

// AllAgents returns the built-in entries merged with the user's.
func (c Config) AllAgents() map[string]External {
	all := builtInAgents()
	for name, given := range c.Agents {
		builtIn := all[name]
		env := map[string]string{}
		maps.Copy(env, builtIn.Env)
		maps.Copy(env, given.Env)
		given.Env = env
		given.Mode = cmp.Or(given.Mode, builtIn.Mode)
		if given.Command == nil {
			given.Command = builtIn.Command
			given.Package = builtIn.Package
		}
		all[name] = given
	}
	for name, external := range all {
		external.TimeoutSeconds = cmp.Or(external.TimeoutSeconds, 300)
		all[name] = external
	}
	return all
}

// checkPeers does the work of check for the tables of other agents and MCP servers.
func (c *Config) checkPeers() (key, problem string) {
	all := c.AllAgents()
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		switch external := all[name]; {
		case len(external.Command) == 0 || external.Command[0] == "":
			return "agents." + name, `needs a command, such as command = ["my-agent", "--acp"]`
		case external.TimeoutSeconds < 0:
			return "agents." + name + ".timeout_seconds", "must be above zero"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.MCP.Servers)) {
		server := c.MCP.Servers[name]
		table := "mcp.servers." + name
		address, err := url.Parse(server.URL)
		switch {
		case (len(server.Command) == 0) == (server.URL == ""):
			return table, `needs either a command, such as command = ["my-server", "--stdio"], or a url`
		case server.URL != "" && (err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https"):
			return table + ".url", "must start with http:// or https://"
		case server.TimeoutSeconds < 0:
			return table + ".timeout_seconds", "must be above zero"
		}
	}
	return "", ""
}
