package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"
	"github.com/tidwall/gjson"

	"kazma/core/config"
)

// messages is Anthropic's Messages protocol.
type messages struct{ config.Model }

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

// options configures a service. Unlike the SDK's client, a service looks for no key or address of its own.
func (m messages) options(t *transport) []option.RequestOption {
	options := []option.RequestOption{
		option.WithBaseURL(strings.TrimSuffix(m.BaseURL, "/v1")), option.WithHTTPClient(t), option.WithMaxRetries(0), option.WithoutOpenTelemetry(),
	}
	if m.APIKey != "" {
		options = append(options, option.WithAPIKey(m.APIKey))
	}
	return options
}

func (m messages) models(ctx context.Context, t *transport) (names []string, err error) {
	service := anthropic.NewModelService(m.options(t)...)
	page, err := service.List(ctx, anthropic.ModelListParams{Limit: anthropic.Int(1000)})
	if err != nil {
		return nil, err
	}
	for _, info := range page.Data {
		names = append(names, info.ID)
	}
	return names, nil
}

func (m messages) stream(ctx context.Context, t *transport, request Request, listener Listener) (Reply, error) {
	options := m.options(t)
	for key, value := range m.Extra {
		options = append(options, option.WithJSONSet(key, value))
	}
	service := anthropic.NewMessageService(options...)
	stream := service.NewStreaming(ctx, m.params(request))
	defer stream.Close()
	reply := messageAssembler{listener: listener}
	for stream.Next() {
		event := stream.Current()
		if err := t.progress(gjson.Parse(event.RawJSON())); err != nil {
			return Reply{}, err
		}
		reply.add(event)
		if event.Type == "message_stop" {
			return reply.build(), nil
		}
	}
	var refused *anthropic.Error
	switch err := stream.Err(); {
	case errors.As(err, &refused):
		return Reply{}, t.serverError(0, nil, []byte(refused.RawJSON()))
	case reply.stop == "":
		return Reply{}, cmp.Or(err, io.ErrUnexpectedEOF)
	}
	return reply.build(), nil
}

// messageAssembler builds a reply from the events of its stream. The SDK's accumulator cannot be used,
// because invalid tool arguments must be kept so that they can be shown to the model.
type messageAssembler struct {
	listener                               Listener
	all                                    []*block
	stop                                   anthropic.StopReason
	uncached, cacheWritten, cached, output int64
}

func (b *messageAssembler) add(event anthropic.MessageStreamEventUnion) {
	switch event.Type {
	case "message_start":
		u := event.Message.Usage
		b.uncached = u.InputTokens
		b.cacheWritten = u.CacheCreationInputTokens
		b.cached = u.CacheReadInputTokens
		b.output = u.OutputTokens
	case "message_delta":
		u := event.Usage
		b.uncached = cmp.Or(u.InputTokens, b.uncached)
		b.cacheWritten = cmp.Or(u.CacheCreationInputTokens, b.cacheWritten)
		b.cached = cmp.Or(u.CacheReadInputTokens, b.cached)
		b.output = cmp.Or(u.OutputTokens, b.output)
		b.stop = cmp.Or(event.Delta.StopReason, b.stop)
	case "content_block_start":
		start := event.ContentBlock
		part := &block{Type: start.Type, index: event.Index, call: Call{ID: start.ID, Name: start.Name, Args: start.JSON.Input.Raw()}}
		b.all = append(b.all, part)
		b.extend(part, start.Text+start.Thinking+start.Data, start.Signature)
	case "content_block_delta":
		if at := slices.IndexFunc(b.all, func(part *block) bool { return part.index == event.Index }); at >= 0 {
			b.extend(b.all[at], event.Delta.Text+event.Delta.Thinking+event.Delta.PartialJSON, event.Delta.Signature)
		}
	}
}

func (b *messageAssembler) extend(part *block, piece, signature string) {
	part.body = append(part.body, piece...)
	part.Signature += signature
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
		CutOff:  b.stop == anthropic.StopReasonMaxTokens || b.stop == anthropic.StopReasonModelContextWindowExceeded,
		Refused: b.stop == anthropic.StopReasonRefusal,
		Input:   int(b.uncached + b.cacheWritten + b.cached), Cached: int(b.cached), Output: int(b.output),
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

func (m messages) params(request Request) anthropic.MessageNewParams {
	// One cache mark covers the tools and instructions, which conversations share.
	params := anthropic.MessageNewParams{
		Model: m.Name, MaxTokens: int64(m.OutputTokens),
		System: []anthropic.TextBlockParam{{Text: request.System, CacheControl: anthropic.NewCacheControlEphemeralParam()}},
	}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: tool.Name, Description: anthropic.String(tool.Description), InputSchema: param.Override[anthropic.ToolInputSchemaParam](tool.Schema),
		}})
	}
	ids := callIDs{current: map[string]string{}, used: map[string]bool{}}
	var turns [][]anthropic.ContentBlockParamUnion // even entries are the user's, and odd ones the assistant's
	for _, message := range request.Messages {
		side := 0
		content := []anthropic.ContentBlockParamUnion{anthropic.NewTextBlock(message.Text)}
		switch message.Role {
		case Assistant:
			side = 1
			content = assistantBlocks(message, ids)
		case Result:
			content[0] = anthropic.NewToolResultBlock(ids.current[message.CallID], message.Text, message.Failed)
		}
		if last := len(turns) - 1; last%2 == side {
			turns[last] = append(turns[last], content...)
		} else if len(content) > 0 {
			turns = append(turns, content)
		}
	}
	for i, content := range turns {
		// A cache mark at the end of this request writes the cache. One at the end of the previous request reads it.
		if mark := content[len(content)-1].GetCacheControl(); mark != nil && (i == len(turns)-1 || i == len(turns)-3) {
			*mark = anthropic.NewCacheControlEphemeralParam()
		}
		if i%2 == 0 {
			params.Messages = append(params.Messages, anthropic.NewUserMessage(content...))
		} else {
			params.Messages = append(params.Messages, anthropic.NewAssistantMessage(content...))
		}
	}
	return params
}

func assistantBlocks(m Message, ids callIDs) (content []anthropic.ContentBlockParamUnion) {
	var parts []block
	if json.Unmarshal(m.Reasoning, &parts) != nil {
		parts = append([]block{{Type: "text", Text: m.Text}}, slices.Repeat([]block{{Type: "tool_use"}}, len(m.Calls))...)
	}
	calls := m.Calls
	for _, part := range parts {
		switch {
		case part.Type == "text" && strings.TrimSpace(part.Text) != "":
			content = append(content, anthropic.NewTextBlock(part.Text))
		case part.Type == "thinking" && part.Signature != "":
			content = append(content, anthropic.NewThinkingBlock(part.Signature, part.Text))
		case part.Type == "redacted_thinking":
			content = append(content, anthropic.NewRedactedThinkingBlock(part.Text))
		case part.Type == "tool_use" && len(calls) > 0:
			content = append(content, anthropic.NewToolUseBlock(ids.assign(calls[0].ID), calls[0].Object(), calls[0].Name))
			calls = calls[1:]
		}
	}
	return content
}

// callIDs renames calls that another server made, since Anthropic takes only
// IDs that are unique in the whole history and hold no punctuation but - and _.
type callIDs struct {
	current map[string]string
	used    map[string]bool
}

func (c callIDs) assign(id string) string {
	name := id
	if c.used[id] || strings.Trim(id, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") != "" {
		name = fmt.Sprintf("renamed_%d", len(c.used))
	}
	c.current[id] = name
	c.used[name] = true
	return name
}
