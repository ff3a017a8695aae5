package mcpclient

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"kazma/core/agent"
	"kazma/core/ide"
)

func (s *server) agentTool(source *agent.ToolServer, tool *sdk.Tool) agent.Tool {
	schema, note := portableSchema(tool.InputSchema)
	offered := agent.Tool{Name: toolName(s.name, tool.Name), Description: cmp.Or(tool.Description, tool.Title, tool.Name) + note, Schema: schema, Server: source}
	offered.Call = func(ctx context.Context, use agent.Invocation) ide.Result {
		ws := use.Workspace
		args := use.Args
		var shown bytes.Buffer
		if err := json.Indent(&shown, args, "", "  "); err != nil {
			args = json.RawMessage("{}") // a call with no arguments at all
		}
		result := ws.External.Propose(ctx, use.Caller, "mcp_call", s.name+": "+tool.Name, ide.ExternalAction{
			Text: "Call " + tool.Name + " on the MCP server " + s.name, Preview: shown.String(),
			Warning: "Kazma cannot see or limit what the server does with this call.",
			Rule:    []string{"(mcp)", s.name, tool.Name}, Allowed: slices.Contains(s.spec.Allow, tool.Name), Track: true,
		})
		if result.Status != ide.Pending {
			return result
		}
		if card, err := ws.Cards.Show(ctx, result.Card); err == nil && card.Status == ide.CardPending {
			use.Announce(result.Card)
		}
		return ws.External.RunWhenApproved(ctx, result.Card, func(ctx context.Context) ide.Result {
			answer := s.call(ctx, tool.Name, args)
			answer.Output = ws.Tools.Clip(ws.Tools.Mask(ctx, answer.Output))
			return answer
		})
	}
	return offered
}

// toolName returns a name that models accept: at most 64 letters, digits, "_" and "-". The prefix
// keeps a server's tool from replacing a tool of the registry.
func toolName(server, tool string) string {
	const longest = 64
	full := "mcp__" + server + "__" + tool
	name := strings.Map(func(r rune) rune {
		if r == '-' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return '_'
	}, full)
	if name == full && len(name) <= longest && !strings.Contains(server, "__") {
		return name
	}
	sum := sha256.Sum256([]byte(server + "\x00" + tool))
	return fmt.Sprintf("%.*s_%x", longest-9, name, sum[:4])
}

func (s *server) call(ctx context.Context, tool string, args json.RawMessage) ide.Result {
	seconds := cmp.Or(s.spec.TimeoutSeconds, s.settings.Limits.CommandSeconds)
	limited, stop := context.WithTimeout(ctx, time.Duration(seconds)*time.Second)
	defer stop()
	started := time.Now()
	answer, err := s.send(limited, &sdk.CallToolParams{Name: tool, Arguments: args})
	if log := s.settings.Log; log != nil {
		log.Info("mcp call", "server", s.name, "tool", tool, "failed", err != nil || answer.IsError, "duration", time.Since(started), "error", err)
	}
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return ide.Failure(errors.New("the call was cancelled; the server may have acted on it"))
	case limited.Err() != nil:
		return ide.Failure(fmt.Errorf("the MCP server %s did not answer within %d s; raise mcp.servers.%[1]s.timeout_seconds if it needs longer", s.name, seconds))
	default:
		return ide.Failure(fmt.Errorf("the MCP server %s failed: %w", s.name, err))
	}
	s.checkForChanges(limited)
	result := ide.Result{Status: ide.OK, Output: resultText(answer)}
	if answer.IsError {
		result.Status = ide.Error
		result.Error = "the tool reported a failure"
	}
	return result
}

// send makes a call. If the session had ended before the server took the call, it makes the call in a
// new session. A call that the server may have acted on is never repeated.
func (s *server) send(ctx context.Context, params *sdk.CallToolParams) (*sdk.CallToolResult, error) {
	var dead *sdk.ClientSession
	for {
		session, err := s.liveSession(ctx, dead)
		if err != nil {
			return nil, err
		}
		var status atomic.Int32
		attempt := *params // the SDK adds the session's details to it
		answer, err := session.CallTool(context.WithValue(ctx, postStatusKey{}, &status), &attempt)
		if err == nil || dead != nil || !sessionHadEnded(session, err, status.Load()) {
			return answer, err
		}
		dead = session
	}
}

// sessionHadEnded reports whether a call failed because its session was already over. Status is 0 if there was no HTTP response.
func sessionHadEnded(session *sdk.ClientSession, err error, status int32) bool {
	if status != 0 {
		// The specification asks for 404, but many servers answer an unknown session with 400.
		return status == http.StatusNotFound || status == http.StatusBadRequest && session.ID() != ""
	}
	return errors.Is(err, sdk.ErrConnectionClosed) || errors.Is(err, syscall.EPIPE)
}

func resultText(answer *sdk.CallToolResult) string {
	var parts []string
	for _, content := range answer.Content {
		switch c := content.(type) {
		case *sdk.TextContent:
			parts = append(parts, c.Text)
		case *sdk.ResourceLink:
			parts = append(parts, c.URI)
		case *sdk.EmbeddedResource:
			if c.Resource != nil {
				parts = append(parts, c.Resource.URI+":\n"+cmp.Or(c.Resource.Text, "[binary data, left out]"))
			}
		default:
			parts = append(parts, "[an image or a sound, left out]")
		}
	}
	if data := answer.StructuredContent; data != nil && !slices.ContainsFunc(parts, func(text string) bool { return repeats(text, data) }) {
		encoded, _ := json.Marshal(data) // it was decoded from JSON
		parts = append(parts, string(encoded))
	}
	return strings.Join(parts, "\n")
}

// repeats reports whether a text says the same as a structured result. Python's SDK wraps a value that
// is not an object in one with the field "result".
func repeats(text string, structured any) bool {
	var parsed any
	if json.Unmarshal([]byte(text), &parsed) != nil {
		parsed = text
	}
	return reflect.DeepEqual(structured, parsed) || reflect.DeepEqual(structured, object{"result": parsed})
}
