package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"kazma/core/config"
)

// streamChat asks through Chat Completions.
func streamChat(ctx context.Context, t *transport, request Request, listener Listener) (Reply, error) {
	reply := chatAssembler{listener: listener}
	for chunk, err := range t.events(ctx, "chat/completions", chatBody(t.settings, request)) {
		switch {
		case err != nil && reply.finished:
			return reply.build(), nil // at most the token counts were lost
		case err != nil:
			return Reply{}, err
		case chunk.Raw == endOfStream:
			return reply.build(), nil
		}
		if err := chunkError(t, chunk); err != nil {
			return Reply{}, err
		}
		if err := t.progress(chunk.Get("choices")); err != nil {
			return Reply{}, err
		}
		reply.add(chunk)
	}
	if !reply.finished {
		return Reply{}, io.ErrUnexpectedEOF
	}
	return reply.build(), nil
}

// chunkError returns the failure that a chunk reports, if any.
func chunkError(t *transport, chunk gjson.Result) error {
	choice := chunk.Get("choices.0")
	reason := choice.Get("finish_reason").Str
	switch {
	case chunk.Get("error").Type != gjson.Null, chunk.Get("0.error").Exists(), chunk.Get("object").Str == "error":
		return t.serverError(0, nil, []byte(chunk.Raw))
	case choice.Get("error").IsObject():
		return t.serverError(0, nil, []byte(choice.Raw))
	case chunk.Get("x_groq.error").Str != "":
		return t.serverError(0, nil, []byte(chunk.Get("x_groq").Raw))
	case containsAny(strings.ToLower(reason), "error", "abort", "insufficient_system_resource", "function_call_filter", "malformed", "unexpected_tool_call"):
		return fmt.Errorf("the server ended it with %.80q", reason)
	}
	return nil
}

func chatBody(settings config.Model, request Request) object {
	server := settings.Server
	body := merge(server.Fields, object{"messages": chatMessages(settings, request)})
	if !server.NoStreamOptions {
		body["stream_options"] = object{"include_usage": true}
	}
	if server.CacheKey {
		body["prompt_cache_key"] = cacheKey(request)
	}
	if settings.OutputTokens > 0 {
		body[cmp.Or(server.OutputField, "max_tokens")] = settings.OutputTokens
	}
	var tools []object
	for _, tool := range request.Tools {
		tools = append(tools, object{"type": "function", "function": chatFunction{tool.Name, tool.Description, tool.Schema}})
	}
	if tools != nil {
		body["tools"] = tools
	}
	return body
}

// chatFunction is a struct so that the name comes first. A local server shows it to the model in this order.
type chatFunction struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// cacheKey is the same for requests with the same instructions, which lets the server route them to one cache.
func cacheKey(request Request) string {
	return fmt.Sprintf("kazma-%.12x", sha256.Sum256([]byte(request.System)))
}

func chatMessages(settings config.Model, request Request) []object {
	marked := config.MatchesAny(settings.Server.CacheMarksFor, settings.Name)
	history := []object{{"role": "system", "content": chatContent(Message{Text: request.System}, marked)}}
	for i, m := range request.Messages {
		content := chatContent(m, marked && i == len(request.Messages)-1)
		switch m.Role {
		case User:
			history = append(history, object{"role": "user", "content": content})
		case Result:
			history = append(history, object{"role": "tool", "content": content, "tool_call_id": m.CallID})
		default:
			history = append(history, assistantMessage(m, settings.Server.Quirks))
		}
	}
	return history
}

// chatContent returns a plain string where it can, since not every server takes a list of parts.
func chatContent(m Message, cacheMark bool) any {
	if len(m.Images) == 0 && !cacheMark {
		return m.Text
	}
	var parts []object
	for _, image := range m.Images {
		parts = append(parts, object{"type": "image_url", "image_url": object{"url": image.dataURL()}})
	}
	text := textBlock(m.Text)
	if cacheMark {
		withCacheMark(text)
	}
	return append(parts, text)
}

func assistantMessage(m Message, server config.Quirks) object {
	message := object{"role": "assistant", "content": m.Text}
	if server.ReasoningField != "" {
		message[server.ReasoningField] = ""
	}
	for key, value := range gjson.ParseBytes(m.Reasoning).Map() {
		message[key] = json.RawMessage(value.Raw)
	}
	var calls []object
	for i, call := range m.Calls {
		sent := object{"type": "function", "id": call.ID, "function": object{"name": call.Name, "arguments": string(call.Object())}}
		if call.Signature != nil {
			sent["extra_content"] = call.Signature
		} else if i == 0 && server.StandInSignature != "" { // only the first call of a reply is signed
			sent["extra_content"] = object{"google": object{"thought_signature": server.StandInSignature}}
		}
		calls = append(calls, sent)
	}
	if calls != nil {
		message["tool_calls"] = calls
	}
	return message
}
