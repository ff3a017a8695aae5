package connect

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlServers is Codex's config.toml, which lists its MCP servers.
type tomlServers struct {
	file   string
	server mcpServer
}

// codexConfig is what Kazma reads of that file.
type codexConfig struct {
	Servers map[string]struct {
		Command string
		Args    []string
		Env     map[string]string
	} `toml:"mcp_servers"`
	Features map[string]any
	Hooks    struct {
		State map[string]struct {
			Enabled     *bool
			TrustedHash string `toml:"trusted_hash"`
		}
	}
}

func parseCodexConfig(text []byte) (parsed codexConfig, err error) {
	err = toml.Unmarshal(text, &parsed)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		err = fmt.Errorf("line %d: %s", line, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return parsed, err
}

func (f tomlServers) path() string { return f.file }

func (f tomlServers) present(text []byte) (bool, error) {
	parsed, err := parseCodexConfig(text)
	return isOwnServer(parsed.Servers["kazma"].Args), err
}

func (f tomlServers) add(text []byte, o *origin) ([]byte, error) {
	parsed, err := parseCodexConfig(text)
	if err != nil {
		return nil, err
	}
	entry, exists := parsed.Servers["kazma"]
	if exists && (!isOwnServer(entry.Args) || entry.Command == f.server.Command && maps.Equal(entry.Env, f.server.Env)) {
		return text, nil
	}
	text, _ = f.remove(text, *o)
	newline := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	table := strings.Join(f.lines(), newline)
	if len(bytes.TrimSpace(text)) == 0 {
		return []byte(table + newline), nil
	}
	// The table goes before the final newline, so that a file without one can be given back as it was.
	body := bytes.TrimSuffix(text, []byte(newline))
	added := slices.Concat(body, []byte(newline+newline+table), text[len(body):])
	if _, err := parseCodexConfig(added); err != nil {
		return nil, errors.New("mcp_servers is an inline table, which Kazma does not edit, so give each server a heading such as [mcp_servers.NAME]")
	}
	return added, nil
}

func (f tomlServers) lines() []string {
	lines := []string{
		"[mcp_servers.kazma]",
		"command = " + quoteJSON(f.server.Command),
		"args = " + quoteJSON(f.server.Args),
		fmt.Sprintf("tool_timeout_sec = %.0f", DefaultTimeout.Seconds()),
	}
	for name, value := range f.server.Env { // there is at most one
		lines = append(lines, "env = { "+name+" = "+quoteJSON(value)+" }")
	}
	return lines
}

// quoteJSON encodes strings, which reads the same in JSON, TOML and JavaScript.
func quoteJSON(value any) string {
	encoded, _ := json.Marshal(value) // strings always encode
	return string(encoded)
}

// remove removes Kazma's table with the empty line before it, and the tables that Codex has added below it.
func (f tomlServers) remove(text []byte, _ origin) ([]byte, error) {
	for _, table := range slices.Backward(ownTables(text)) {
		start, end := table[0], table[1]
		for range 2 {
			start = len(bytes.TrimSuffix(bytes.TrimSuffix(text[:start], []byte("\n")), []byte("\r")))
		}
		rest := text[end:]
		if start == 0 {
			rest = bytes.TrimLeft(rest, "\r\n")
		}
		text = slices.Concat(text[:start], rest)
	}
	return text, nil
}

// ownTables returns the offsets of the tables under mcp_servers.kazma, each from its heading to the end of its last line.
func ownTables(text []byte) (tables [][2]int) {
	var parser unstable.Parser
	parser.Reset(text)
	inside := false
	for parser.NextExpression() {
		node := parser.Expression()
		var path []string
		var offset int
		for parts := node.Key(); parts.Next(); {
			path = append(path, string(parts.Node().Data))
			offset = int(parts.Node().Raw.Offset)
		}
		if node.Kind == unstable.KeyValue {
			offset = int(node.Raw.Offset + node.Raw.Length)
		} else {
			inside = len(path) >= 2 && path[0] == "mcp_servers" && path[1] == "kazma"
			if inside {
				tables = append(tables, [2]int{bytes.LastIndexByte(text[:offset], '\n') + 1, 0})
			}
		}
		if inside {
			line, _, _ := bytes.Cut(text[offset:], []byte("\n"))
			tables[len(tables)-1][1] = offset + len(bytes.TrimSuffix(line, []byte("\r")))
		}
	}
	return tables
}
