package model

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kazma/core/config"
)

// contextWindowExceeded is the stop reason of a reply during which the context filled.
const contextWindowExceeded = "model_context_window_exceeded"

// block is one part of a reply. A reply with reasoning is kept as its blocks,
// since they must go back unchanged and in order.
type block struct {
	Type      string `json:"type"`
	Text      string `json:"text,omitempty"`
	Signature string `json:"signature,omitempty"`

	index int64
	call  Call
	body  []byte
}

// streamMessages asks through Anthropic's Messages.
func streamMessages(ctx context.Context, t *transport, request Request, listener Listener) (Reply, error) {
	reply := messageAssembler{listener: listener}
	for event, err := range t.events(ctx, "messages", messagesBody(t.settings, request)) {
		switch kind := event.Get("type").Str; {
		case kind == "message_stop", err != nil && reply.stop != "":
			return reply.build(), nil
		case err != nil:
			return Reply{}, err
		case kind == "error":
			return Reply{}, t.serverError(0, nil, []byte(event.Raw))
		case kind == "ping":
			continue
		}
		if err := t.progress(event); err != nil {
			return Reply{}, err
		}
		reply.add(event)
	}
	if reply.stop == "" {
		return Reply{}, io.ErrUnexpectedEOF
	}
	return reply.build(), nil
}

// messageAssembler builds a reply from the events of its stream.
type messageAssembler struct {
	listener                               Listener
	all                                    []*block
	stop, refusal                          string
	uncached, cacheWritten, cached, output int64
}

func (b *messageAssembler) add(event gjson.Result) {
	index := event.Get("index").Int()
	switch event.Get("type").Str {
	case "message_start":
		b.count(event.Get("message.usage"))
	case "message_delta":
		b.count(event.Get("usage"))
		b.stop = cmp.Or(event.Get("delta.stop_reason").Str, b.stop)
		b.refusal = cmp.Or(event.Get("delta.stop_details.explanation").Str, event.Get("delta.stop_details.category").Str, b.refusal)
	case "content_block_start":
		start := event.Get("content_block")
		call := Call{ID: start.Get("id").Str, Name: start.Get("name").Str, Args: start.Get("input").Raw}
		part := &block{Type: start.Get("type").Str, index: index, call: call}
		b.all = append(b.all, part)
		b.extend(part, start)
	case "content_block_delta":
		if at := slices.IndexFunc(b.all, func(part *block) bool { return part.index == index }); at >= 0 {
			b.extend(b.all[at], event.Get("delta"))
		}
	}
}

func (b *messageAssembler) count(usage gjson.Result) {
	b.uncached = cmp.Or(usage.Get("input_tokens").Int(), b.uncached)
	b.cacheWritten = cmp.Or(usage.Get("cache_creation_input_tokens").Int(), b.cacheWritten)
	b.cached = cmp.Or(usage.Get("cache_read_input_tokens").Int(), b.cached)
	b.output = cmp.Or(usage.Get("output_tokens").Int(), b.output)
}

func (b *messageAssembler) extend(part *block, delta gjson.Result) {
	piece := delta.Get("text").Str + delta.Get("thinking").Str + delta.Get("data").Str + delta.Get("partial_json").Str
	part.body = append(part.body, piece...)
	part.Signature += delta.Get("signature").Str
	switch {
	case piece == "":
	case part.Type == "text":
		b.listener.Text(piece)
	case part.Type == "thinking":
		b.listener.Thought(piece)
	}
}

func (b *messageAssembler) build() Reply {
	reply := Reply{
		CutOff: b.stop == "max_tokens", filledContext: b.stop == contextWindowExceeded,
		Refused: b.stop == "refusal", Refusal: b.refusal,
		Input: int(b.uncached + b.cacheWritten + b.cached), Cached: int(b.cached), Output: int(b.output),
	}
	reasoned := false
	for _, part := range b.all {
		switch part.Type {
		case "tool_use":
			part.call.Args = cmp.Or(string(part.body), part.call.Args)
			reply.Calls = append(reply.Calls, part.call)
		case "text":
			part.Text = string(part.body)
			reply.Text += part.Text
		case "thinking", "redacted_thinking":
			part.Text = string(part.body)
			reasoned = true
		}
	}
	if reasoned {
		reply.Reasoning, _ = json.Marshal(b.all) // strings always encode
	}
	return reply
}

func messagesBody(settings config.Model, request Request) object {
	// One cache mark covers the tools and instructions, which conversations share.
	body := object{"max_tokens": settings.OutputTokens, "system": []object{withCacheMark(textBlock(request.System))}}
	var tools []object
	for _, tool := range request.Tools {
		// Without eager streaming the server holds an argument back until it is complete, so a long file looks like a stall.
		tools = append(tools, object{"name": tool.Name, "description": tool.Description, "input_schema": tool.Schema, "eager_input_streaming": true})
	}
	if tools != nil {
		body["tools"] = tools
	}
	var turns [][]object // even entries are the user's, and odd ones the assistant's
	for _, message := range request.Messages {
		side := 0
		var content []object
		switch message.Role {
		case Assistant:
			side = 1
			content = assistantBlocks(message)
		case Result:
			content = []object{{"type": "tool_result", "tool_use_id": message.CallID, "content": message.Text, "is_error": message.Failed}}
		default:
			for _, image := range message.Images {
				content = append(content, object{"type": "image", "source": object{"type": "base64", "media_type": image.MIME, "data": image.Data}})
			}
			content = append(content, textBlock(message.Text))
		}
		if last := len(turns) - 1; last%2 == side {
			turns[last] = append(turns[last], content...)
		} else if len(content) > 0 {
			turns = append(turns, content)
		}
	}
	var history []object
	for i, content := range turns {
		role := []string{"user", "assistant"}[i%2]
		// A cache mark at the end of this request writes the cache. One at the end of the previous request reads it.
		if role == "user" && i >= len(turns)-3 {
			withCacheMark(content[len(content)-1])
		}
		history = append(history, object{"role": role, "content": content})
	}
	body["messages"] = history
	return body
}

func textBlock(text string) object { return object{"type": "text", "text": text} }

// withCacheMark asks the server to cache the request up to the end of a block, and returns the block.
func withCacheMark(block object) object {
	block["cache_control"] = object{"type": "ephemeral"}
	return block
}

func assistantBlocks(m Message) (content []object) {
	var parts []block
	if json.Unmarshal(m.Reasoning, &parts) != nil {
		parts = append([]block{{Type: "text", Text: m.Text}}, slices.Repeat([]block{{Type: "tool_use"}}, len(m.Calls))...)
	}
	calls := m.Calls
	for _, part := range parts {
		switch {
		case part.Type == "text" && strings.TrimSpace(part.Text) != "":
			content = append(content, textBlock(part.Text))
		case part.Type == "thinking" && part.Signature != "":
			content = append(content, object{"type": "thinking", "thinking": part.Text, "signature": part.Signature})
		case part.Type == "redacted_thinking":
			content = append(content, object{"type": "redacted_thinking", "data": part.Text})
		case part.Type == "tool_use" && len(calls) > 0:
			content = append(content, object{"type": "tool_use", "id": calls[0].ID, "name": calls[0].Name, "input": calls[0].Object()})
			calls = calls[1:]
		}
	}
	return content
}
