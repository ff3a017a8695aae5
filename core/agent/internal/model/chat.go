package model

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/tidwall/gjson"

	"kazma/core/config"
)

// chat is the Chat Completions protocol.
type chat struct{ config.Model }

// options configures a service. Unlike the SDK's client, a service reads no environment variable.
func (c chat) options(t *transport) []option.RequestOption {
	options := []option.RequestOption{option.WithBaseURL(c.BaseURL), option.WithHTTPClient(t), option.WithMaxRetries(0)}
	if c.APIKey != "" {
		options = append(options, option.WithAPIKey(c.APIKey))
	}
	return options
}

func (c chat) models(ctx context.Context, t *transport) (names []string, err error) {
	service := openai.NewModelService(c.options(t)...)
	page, err := service.List(ctx)
	if err != nil {
		return nil, err
	}
	for _, m := range page.Data {
		names = append(names, m.ID)
	}
	return names, nil
}

func (c chat) stream(ctx context.Context, t *transport, request Request, listener Listener) (Reply, error) {
	var response *http.Response
	options := append(c.options(t), option.WithResponseInto(&response))
	for key, value := range c.Extra {
		options = append(options, option.WithJSONSet(key, value))
	}
	service := openai.NewChatCompletionService(options...)
	stream := service.NewStreaming(ctx, c.params(request))
	defer stream.Close()
	if err := stream.Err(); err != nil {
		return Reply{}, err
	}
	// The SDK's chunk type cannot tell a missing index from 0, so the events are read as they came.
	response.Body = &errorLineReader{Closer: response.Body, lines: bufio.NewReader(response.Body)}
	events := ssestream.NewDecoder(response)
	reply := chatAssembler{listener: listener}
	for events.Next() {
		data := bytes.TrimSpace(events.Event().Data)
		if string(data) == "[DONE]" {
			return reply.build(), nil
		}
		if len(data) == 0 {
			continue
		}
		if !gjson.ValidBytes(data) {
			return Reply{}, fmt.Errorf("an event is not JSON: %.80q", data)
		}
		chunk := gjson.ParseBytes(data)
		if chunk.Get("error").Type != gjson.Null || chunk.Get("object").Str == "error" {
			return Reply{}, t.serverError(0, nil, data)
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
	if reply.finished {
		return reply.build(), nil // at most the token counts were lost
	}
	if err := events.Err(); err != nil {
		return Reply{}, err
	}
	return Reply{}, io.ErrUnexpectedEOF
}

// errorLineReader turns the "error:" lines that llama.cpp's 2025 builds send into data events. The
// event decoder ignores such lines, so the failure would look like an empty reply.
type errorLineReader struct {
	io.Closer
	lines *bufio.Reader
	rest  []byte
	err   error
}

func (e *errorLineReader) Read(p []byte) (int, error) {
	if len(e.rest) == 0 && e.err == nil {
		e.rest, e.err = e.lines.ReadBytes('\n')
		if cause, ok := bytes.CutPrefix(e.rest, []byte("error:")); ok {
			e.rest = fmt.Appendf(nil, "data: {\"error\":%s}\n", bytes.TrimSpace(cause))
		}
	}
	if len(e.rest) == 0 {
		return 0, e.err
	}
	n := copy(p, e.rest)
	e.rest = e.rest[n:]
	return n, nil
}

func (c chat) params(request Request) openai.ChatCompletionNewParams {
	params := openai.ChatCompletionNewParams{
		Model:         c.Name,
		Messages:      []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(request.System)},
		StreamOptions: openai.ChatCompletionStreamOptionsParam{IncludeUsage: openai.Bool(true)},
	}
	limit := &params.MaxTokens
	if c.Host() == "api.openai.com" { // other servers may refuse fields that they do not know
		limit = &params.MaxCompletionTokens
		params.PromptCacheKey = openai.String(fmt.Sprintf("kazma-%.12x", sha256.Sum256([]byte(request.System))))
	}
	if c.OutputTokens > 0 {
		*limit = openai.Int(int64(c.OutputTokens))
	}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{
			Name: tool.Name, Description: openai.String(tool.Description), Parameters: fields(tool.Schema),
		}))
	}
	for _, m := range request.Messages {
		switch m.Role {
		case User:
			params.Messages = append(params.Messages, openai.UserMessage(m.Text))
		case Result:
			params.Messages = append(params.Messages, openai.ToolMessage(m.Text, m.CallID))
		default:
			params.Messages = append(params.Messages, assistantMessage(m))
		}
	}
	return params
}

func assistantMessage(m Message) openai.ChatCompletionMessageParamUnion {
	message := openai.AssistantMessage(m.Text)
	message.OfAssistant.SetExtraFields(fields(m.Reasoning))
	for _, call := range m.Calls {
		function := &openai.ChatCompletionMessageFunctionToolCallParam{
			ID:       call.ID,
			Function: openai.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.Name, Arguments: string(call.Object())},
		}
		if call.Signature != nil && m.Origin != "" {
			function.SetExtraFields(map[string]any{"extra_content": call.Signature})
		}
		message.OfAssistant.ToolCalls = append(message.OfAssistant.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{OfFunction: function})
	}
	return message
}

// fields splits a JSON object, and leaves its values as they are written.
func fields(object json.RawMessage) map[string]any {
	all := map[string]any{}
	for key, value := range gjson.ParseBytes(object).Map() {
		all[key] = json.RawMessage(value.Raw)
	}
	return all
}
