package config

import "testing"

func TestABuiltInAgentKeepsWhatTheUserLeavesOut(t *testing.T) {
	all := Config{Agents: map[string]External{"opencode": {Env: map[string]string{"A": "b"}}, "gemini": {Command: []string{"mine"}}}}.AllAgents()
	if o := all["opencode"]; o.Command[0] != "opencode" || o.Env["A"] != "b" || o.Env["OPENCODE_PERMISSION"] == "" || o.TimeoutSeconds <= 0 {
		t.Errorf("opencode is %+v", o)
	}
	if g := all["gemini"]; len(g.Command) != 1 || g.Package != "" || g.Mode != "default" {
		t.Errorf("gemini is %+v", g)
	}
}

func TestPeersThatCannotWorkAreRefused(t *testing.T) {
	server := func(s MCPServer) Config { return Config{MCP: MCP{Servers: map[string]MCPServer{"s": s}}} }
	for _, c := range []struct {
		config Config
		key    string
	}{
		{Config{Agents: map[string]External{"mine": {}}}, "agents.mine"},
		{Config{Agents: map[string]External{"codex": {TimeoutSeconds: -1}}}, "agents.codex.timeout_seconds"},
		{server(MCPServer{}), "mcp.servers.s"},
		{server(MCPServer{Command: []string{"x"}, URL: "http://localhost"}), "mcp.servers.s"},
		{server(MCPServer{URL: "localhost:80"}), "mcp.servers.s.url"},
		{server(MCPServer{URL: "http://localhost/mcp"}), ""},
	} {
		if key, _ := c.config.checkPeers(); key != c.key {
			t.Errorf("%+v %+v: refused at %q, want %q", c.config.Agents, c.config.MCP, key, c.key)
		}
	}
}
