package model

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kazma/core/config"
)

var (
	// These find the tool that an error is about, by its place in the list or by its name.
	toolIndex = regexp.MustCompile(`\btools[.\[](\d+)`)
	toolName  = regexp.MustCompile(`(?:schema for (?:function|tool)|for tool) ['"]?([\w-]+)`)
	// toolLimit finds the most tools that a server takes.
	toolLimit = regexp.MustCompile(`tools.*?(?:maximum length|maximum number of items is|at most|maximum of) (\d+)`)
)

// adapt changes later requests so that they avoid a failure, and reports whether it found a way. It
// covers servers that config.Providers does not know, such as a gateway in front of a vendor. Each change
// can be made only once, so the attempts end.
func (c *Client) adapt(failed *failure, sent Request, listener Listener) bool {
	switch {
	case failed.kind == rateLimited:
		return false
	case c.settings.Protocol == config.Chat && failed.mentions("v1/responses", "responses api", "responses endpoint"):
		c.settings.Protocol = config.Responses
		return true
	case c.settings.Server.OutputField == "" && failed.mentions("use 'max_completion_tokens'"):
		c.settings.Server.OutputField = "max_completion_tokens"
		return true
	case c.dropImages(failed, sent, listener):
		return true
	}
	return failed.kind != transient && (c.dropField(failed) || c.dropTools(failed, sent, listener))
}

// dropField stops sending an optional field that the error names.
func (c *Client) dropField(failed *failure) bool {
	fieldFor := map[string]string{
		"stream_options": "stream_options", "prompt_cache_key": "prompt_cache_key", "cache_control": "cache_control",
		"eager_input_streaming": "eager_input_streaming", "reasoning.summary": "reasoning", "encrypted content is not supported": "include",
	}
	before := len(c.refusedFields)
	for phrase, field := range fieldFor {
		if failed.mentions(phrase) {
			c.refusedFields[field] = true
		}
	}
	return len(c.refusedFields) > before
}

// dropImages stops sending the images of a request that failed because of one. Otherwise every later
// request of the conversation would fail too.
func (c *Client) dropImages(failed *failure, sent Request, listener Listener) bool {
	if !failed.mentions("image", "multimodal", " vision", "content must be a string") {
		return false
	}
	before := len(c.refusedImages)
	for _, m := range sent.Messages {
		for _, image := range m.Images {
			c.refusedImages[sha256.Sum256(image.Data)] = true
		}
	}
	if len(c.refusedImages) == before {
		return false
	}
	listener.Notice(fmt.Sprintf("The images so far are left out, so the model does not see them: %v", failed))
	return true
}

// dropTools stops offering the MCP tools that an error is about: one whose schema is refused, or those
// past the server's limit.
func (c *Client) dropTools(failed *failure, sent Request, listener Listener) bool {
	byServer := map[string][]string{}
	for _, tool := range toolsAtFault(failed.detail, sent.Tools) {
		if tool.Server != "" {
			c.refusedTools[tool.Name] = true
			byServer[tool.Server] = append(byServer[tool.Server], tool.Name)
		}
	}
	for _, server := range slices.Sorted(maps.Keys(byServer)) {
		listener.Notice(fmt.Sprintf("These tools of the MCP server %s are left out: %s. The reason is that %v. To choose the tools yourself, set mcp.servers.%[1]s.tools in config.toml.",
			server, strings.Join(byServer[server], ", "), failed))
	}
	return len(byServer) > 0
}

func toolsAtFault(detail string, tools []Tool) []Tool {
	if match := toolName.FindStringSubmatch(detail); match != nil {
		return slices.DeleteFunc(slices.Clone(tools), func(tool Tool) bool { return !strings.EqualFold(tool.Name, match[1]) })
	}
	// Gemini puts all functions into tools[0], and numbers them within it.
	detail = strings.ReplaceAll(detail, "tools[0].function_declarations", "tools")
	if index := firstNumber(toolIndex, detail); index > 0 && index < len(tools) {
		return tools[index : index+1]
	}
	if limit := firstNumber(toolLimit, detail); limit > 0 && limit < len(tools) {
		return tools[limit:]
	}
	return nil
}

// firstNumber returns the number in the first group of a pattern's first match, or 0.
func firstNumber(pattern *regexp.Regexp, text string) int {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	number, _ := strconv.Atoi(match[1]) // a number too large to be real counts as none
	return number
}
