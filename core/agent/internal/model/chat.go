package model

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"

	"github.com/tidwall/gjson"

	"kazma/core/config"
)

// chat is the Chat Completions protocol.
type chat struct{ config.Model }

func (c chat) stream(ctx context.Context, t *transport, request Request, listener Listener) (Reply, error) {
	reply := chatAssembler{listener: listener}
	for chunk, err := range t.events(ctx, "chat/completions", c.body(request)) {
		switch {
		case err != nil && reply.finished:
			return reply.build(), nil // at most the token counts were lost
		case err != nil:
			return Reply{}, err
		case chunk.Raw == endOfStream:
			return reply.build(), nil
		}
		if chunk.Get("error").Type != gjson.Null || chunk.Get("object").Str == "error" {
			return Reply{}, t.serverError(0, nil, []byte(chunk.Raw))
		}
		if choice := chunk.Get("choices.0"); choice.Get("error").IsObject() {
			return Reply{}, t.serverError(0, nil, []byte(choice.Raw))
		} else if reason := choice.Get("finish_reason").Str; reason == "error" || reason == "abort" {
			return Reply{}, fmt.Errorf("the server ended it with %q", reason)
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

func (c chat) body(request Request) object {
	body := object{"stream_options": object{"include_usage": true}}
	limit := "max_tokens"
	if c.Host() == "api.openai.com" { // other servers may refuse fields that they do not know
		limit = "max_completion_tokens"
		body["prompt_cache_key"] = fmt.Sprintf("kazma-%.12x", sha256.Sum256([]byte(request.System)))
	}
	if c.OutputTokens > 0 {
		body[limit] = c.OutputTokens
	}
	var tools []object
	for _, tool := range request.Tools {
		tools = append(tools, object{"type": "function", "function": object{"name": tool.Name, "description": tool.Description, "parameters": tool.Schema}})
	}
	if tools != nil {
		body["tools"] = tools
	}
	history := []object{{"role": "system", "content": request.System}}
	for _, m := range request.Messages {
		switch m.Role {
		case User:
			history = append(history, object{"role": "user", "content": m.Text})
		case Result:
			history = append(history, object{"role": "tool", "content": m.Text, "tool_call_id": m.CallID})
		default:
			history = append(history, assistantMessage(m))
		}
	}
	body["messages"] = history
	return body
}

func assistantMessage(m Message) object {
	message := object{"role": "assistant", "content": m.Text}
	for key, value := range gjson.ParseBytes(m.Reasoning).Map() {
		message[key] = json.RawMessage(value.Raw)
	}
	var calls []object
	for _, call := range m.Calls {
		sent := object{"type": "function", "id": call.ID, "function": object{"name": call.Name, "arguments": string(call.Object())}}
		if call.Signature != nil && m.Origin != "" {
			sent["extra_content"] = call.Signature
		}
		calls = append(calls, sent)
	}
	if calls != nil {
		message["tool_calls"] = calls
	}
	return message
}
