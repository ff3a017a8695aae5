package model

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// outputItem is one item of a reply of the Responses API. A reply with reasoning is kept as its
// items, since they must go back with their IDs and in order.
type outputItem struct {
	Type string `json:"type"`
	ID   string `json:"id,omitempty"`
	// Text and Phase belong to a message.
	Text  string `json:"text,omitempty"`
	Phase string `json:"phase,omitempty"`
	// Reasoning is the whole of a reasoning item.
	Reasoning json.RawMessage `json:"reasoning,omitempty"`
}

// streamResponses asks through OpenAI's Responses API.
func streamResponses(ctx context.Context, t *transport, request Request, listener Listener) (Reply, error) {
	reply := responseAssembler{listener: listener}
	t.settings.Extra = responsesExtra(t.settings.Extra)
	for event, err := range t.events(ctx, "responses", responsesBody(t, request)) {
		response := event.Get("response")
		switch kind := event.Get("type").Str; {
		case err != nil:
			return Reply{}, err
		case kind == "error", event.Get("error").IsObject():
			return Reply{}, t.serverError(0, nil, []byte(event.Raw))
		case kind == "response.failed":
			return Reply{}, t.serverError(0, nil, []byte(response.Raw))
		case kind == "response.completed", kind == "response.incomplete":
			return reply.build(response), nil
		case kind == "keepalive":
			continue
		}
		if err := t.progress(event.Get("delta")); err != nil {
			return Reply{}, err
		}
		reply.add(event)
		if reply.itemBytes > 6*t.settings.ReplyBytes {
			return Reply{}, t.tooLarge()
		}
	}
	return Reply{}, io.ErrUnexpectedEOF
}

// responseAssembler builds a reply from the events of its stream.
type responseAssembler struct {
	listener  Listener
	items     []gjson.Result
	itemBytes int64
	// streamedText and streamedThought say whether the listener has been given any.
	streamedText, streamedThought bool
}

func (r *responseAssembler) add(event gjson.Result) {
	switch event.Get("type").Str {
	case "response.output_item.added":
		if r.streamedText && event.Get("item.type").Str == "message" {
			r.listener.Text("\n\n")
		}
	case "response.output_text.delta", "response.refusal.delta":
		r.streamedText = true
		r.listener.Text(event.Get("delta").Str)
	case "response.reasoning_summary_part.added":
		if r.streamedThought {
			r.listener.Thought("\n\n")
		}
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		r.streamedThought = true
		r.listener.Thought(event.Get("delta").Str)
	case "response.output_item.done":
		r.items = append(r.items, event.Get("item"))
		r.itemBytes += int64(len(event.Raw))
	}
}

func (r *responseAssembler) build(response gjson.Result) Reply {
	reason := response.Get("incomplete_details.reason").Str
	usage := response.Get("usage")
	reply := Reply{
		CutOff: reason != "" && reason != "content_filter", Refused: reason == "content_filter",
		Input: int(usage.Get("input_tokens").Int()), Cached: int(usage.Get("input_tokens_details.cached_tokens").Int()), Output: int(usage.Get("output_tokens").Int()),
	}
	if len(r.items) == 0 {
		r.items = response.Get("output").Array()
	}
	var kept []outputItem
	var texts []string
	for _, item := range r.items {
		out := outputItem{Type: item.Get("type").Str, ID: item.Get("id").Str, Phase: item.Get("phase").Str}
		switch out.Type {
		case "message":
			for _, part := range item.Get("content").Array() {
				out.Text += part.Get("text").Str + part.Get("refusal").Str
				reply.Refused = reply.Refused || part.Get("type").Str == "refusal"
			}
			texts = append(texts, out.Text)
		case "function_call":
			reply.Calls = append(reply.Calls, Call{ID: item.Get("call_id").Str, Name: item.Get("name").Str, Args: item.Get("arguments").Str})
		case "reasoning":
			out.Reasoning = json.RawMessage(item.Raw)
		}
		kept = append(kept, out)
	}
	reply.Text = strings.Join(texts, "\n\n")
	if !r.streamedText && reply.Text != "" {
		r.listener.Text(reply.Text)
	}
	reply.Reasoning = replayable(kept)
	return reply
}

// replayable encodes the items of a reply for Message.Reasoning. It returns nil if they add nothing to
// the text and the calls, or if the server could not read them back, given that it stores nothing.
func replayable(items []outputItem) json.RawMessage {
	for len(items) > 0 && items[len(items)-1].Reasoning != nil {
		items = items[:len(items)-1] // the server refuses reasoning that no item follows
	}
	useful := false
	for _, item := range items {
		reasoning := gjson.ParseBytes(item.Reasoning)
		if reasoning.Exists() && reasoning.Get("encrypted_content").Str == "" && !reasoning.Get("content.0").Exists() {
			return nil
		}
		useful = useful || reasoning.Exists() || item.Phase != ""
	}
	if !useful {
		return nil
	}
	encoded, _ := json.Marshal(items) // it came from JSON
	return encoded
}

func responsesBody(t *transport, request Request) object {
	// The server stores nothing, so the reasoning comes back encrypted and is sent with the next request.
	body := object{
		"instructions": request.System, "store": false, "include": []string{"reasoning.encrypted_content"},
		"reasoning": object{"summary": "auto"}, "prompt_cache_key": cacheKey(request),
	}
	if t.settings.OutputTokens > 0 {
		body["max_output_tokens"] = t.settings.OutputTokens
	}
	var tools []object
	for _, tool := range request.Tools {
		// In strict mode, which is the default here, the model must fill in every optional argument.
		tools = append(tools, object{"type": "function", "name": tool.Name, "description": tool.Description, "parameters": tool.Schema, "strict": false})
	}
	if tools != nil {
		body["tools"] = tools
	}
	var input []any
	for _, m := range request.Messages {
		switch m.Role {
		case User:
			content := []object{{"type": "input_text", "text": m.Text}}
			for _, image := range m.Images {
				content = append(content, object{"type": "input_image", "image_url": image.dataURL(), "detail": "auto"})
			}
			input = append(input, object{"type": "message", "role": "user", "content": content})
		case Result:
			input = append(input, object{"type": "function_call_output", "call_id": m.CallID, "output": m.Text})
		default:
			input = append(input, assistantItems(m)...)
		}
	}
	body["input"] = input
	return body
}

func assistantItems(m Message) (input []any) {
	var items []outputItem
	if json.Unmarshal(m.Reasoning, &items) != nil {
		items = append([]outputItem{{Type: "message", Text: m.Text}}, slices.Repeat([]outputItem{{Type: "function_call"}}, len(m.Calls))...)
	}
	calls := m.Calls
	for _, item := range items {
		sent := object{"type": item.Type}
		if item.ID != "" {
			sent["id"] = item.ID
		}
		if item.Phase != "" {
			sent["phase"] = item.Phase
		}
		switch {
		case item.Reasoning != nil:
			input = append(input, item.Reasoning)
		case item.Type == "message" && item.ID != "":
			content := []object{{"type": "output_text", "text": item.Text, "annotations": []string{}}}
			input = append(input, merge(sent, object{"role": "assistant", "status": "completed", "content": content}))
		case item.Type == "message" && item.Text != "":
			input = append(input, merge(sent, object{"role": "assistant", "content": item.Text}))
		case item.Type == "function_call" && len(calls) > 0:
			input = append(input, merge(sent, object{"call_id": calls[0].ID, "name": calls[0].Name, "arguments": string(calls[0].Object())}))
			calls = calls[1:]
		}
	}
	return input
}

// responsesExtra renames the extra fields that are written as for Chat Completions, since the user
// need not know which protocol a model gets.
func responsesExtra(extra object) object {
	renamed := maps.Clone(extra)
	for name, value := range extra {
		replacement := map[string]object{
			"reasoning_effort": {"reasoning": object{"effort": value}}, "verbosity": {"text": object{"verbosity": value}},
			"max_completion_tokens": {"max_output_tokens": value}, "max_tokens": {"max_output_tokens": value},
		}[name]
		if replacement != nil {
			delete(renamed, name)
			renamed = merge(replacement, renamed)
		}
	}
	return renamed
}
