package agenttest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Signature is what signs a Thought in Anthropic's protocol, and its encrypted content in the Responses API.
const Signature = "c2lnbmVk"

// events returns the stream of a reply, in the parts before and after Hold.
func (r Reply) events(request Request) (before, after []string) {
	r.Input = cmp.Or(r.Input, len(request.Body)/4)
	r.Calls = slices.Clone(r.Calls)
	for i := range r.Calls {
		r.Calls[i].ID = cmp.Or(r.Calls[i].ID, fmt.Sprintf("call_%d_%d", request.Number, i))
	}
	if request.Anthropic {
		return r.messageEvents()
	}
	if request.Responses {
		return r.responseEvents()
	}
	return r.chatEvents()
}

// pieces cuts a text as a stream would, a few characters at a time.
func pieces(text string) (all []string) {
	for piece := range slices.Chunk([]rune(text), max(7, len(text)/200)) {
		all = append(all, string(piece))
	}
	return all
}

func (r Reply) output() int { return len(r.Text+r.Thought)/4 + 10*len(r.Calls) + 1 }

func (r Reply) reason(plain, calls, cut, refused string) string {
	switch {
	case r.Refused:
		return refused
	case r.CutOff:
		return cut
	case len(r.Calls) > 0:
		return calls
	}
	return plain
}

func (r Reply) chatEvents() (before, after []string) {
	chunk := func(choices []object, usage any) {
		after = append(after, "data: "+encode(object{"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": Model, "system_fingerprint": r.Fingerprint, "choices": choices, "usage": usage})+"\n\n")
	}
	delta := func(delta object, reason any) {
		chunk([]object{{"index": 0, "delta": delta, "finish_reason": reason}}, nil)
	}
	delta(object{"role": "assistant", "content": ""}, nil)
	for _, piece := range pieces(r.Thought) {
		delta(object{"reasoning_content": piece}, nil)
	}
	for _, piece := range pieces(r.Text) {
		delta(object{"content": piece}, nil)
	}
	before = after
	after = nil
	for i, call := range r.Calls {
		delta(object{"tool_calls": []object{{"index": i, "id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": ""}}}}, nil)
		for _, piece := range pieces(call.Args) {
			delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}}, nil)
		}
	}
	delta(object{}, r.reason("stop", "tool_calls", "length", "content_filter"))
	chunk([]object{}, object{"prompt_tokens": r.Input, "completion_tokens": r.output(), "total_tokens": r.Input + r.output()})
	return before, append(after, "data: [DONE]\n\n")
}

func (r Reply) messageEvents() (before, after []string) {
	event := func(kind string, data object) {
		data["type"] = kind
		after = append(after, "event: "+kind+"\ndata: "+encode(data)+"\n\n")
	}
	index := 0
	block := func(start object, kind, field, text string) {
		event("content_block_start", object{"index": index, "content_block": start})
		for _, piece := range pieces(text) {
			event("content_block_delta", object{"index": index, "delta": object{"type": kind, field: piece}})
		}
		if strings.HasPrefix(kind, "thinking") {
			event("content_block_delta", object{"index": index, "delta": object{"type": "signature_delta", "signature": Signature}})
		}
		event("content_block_stop", object{"index": index})
		index++
	}
	event("message_start", object{"message": object{
		"id": "msg_1", "type": "message", "role": "assistant", "model": Model, "content": []object{}, "usage": object{"input_tokens": r.Input, "output_tokens": 1},
	}})
	event("ping", object{})
	if r.Thought != "" {
		block(object{"type": "thinking", "thinking": "", "signature": ""}, "thinking_delta", "thinking", r.Thought)
	}
	if r.Text != "" {
		block(object{"type": "text", "text": ""}, "text_delta", "text", r.Text)
	}
	before = after
	after = nil
	for _, call := range r.Calls {
		block(object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": object{}}, "input_json_delta", "partial_json", call.Args)
	}
	event("message_delta", object{"delta": object{"stop_reason": r.reason("end_turn", "tool_use", "max_tokens", "refusal")}, "usage": object{"output_tokens": r.output()}})
	event("message_stop", object{})
	return before, after
}

func (r Reply) responseEvents() (before, after []string) {
	event := func(kind string, data object) {
		data["type"] = "response." + kind
		after = append(after, "event: response."+kind+"\ndata: "+encode(data)+"\n\n")
	}
	var output []object
	item := func(whole object, deltaKind, text string) {
		whole["id"] = fmt.Sprint("item_", len(output))
		event("output_item.added", object{"output_index": len(output), "item": object{"id": whole["id"], "type": whole["type"]}})
		for _, piece := range pieces(text) {
			event(deltaKind, object{"output_index": len(output), "delta": piece})
		}
		event("output_item.done", object{"output_index": len(output), "item": whole})
		output = append(output, whole)
	}
	event("created", object{"response": object{"status": "in_progress", "error": nil}})
	if r.Thought != "" {
		item(object{"type": "reasoning", "summary": []object{{"type": "summary_text", "text": r.Thought}}, "encrypted_content": Signature}, "reasoning_summary_text.delta", r.Thought)
	}
	if r.Text != "" {
		item(object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": r.Text}}}, "output_text.delta", r.Text)
	}
	before = after
	after = nil
	for _, call := range r.Calls {
		item(object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": call.Args}, "function_call_arguments.delta", call.Args)
	}
	response := object{"output": output, "usage": object{"input_tokens": r.Input, "output_tokens": r.output()}}
	status := "completed"
	if reason := r.reason("", "", "max_output_tokens", "content_filter"); reason != "" {
		status = "incomplete"
		response["incomplete_details"] = object{"reason": reason}
	}
	event(status, object{"response": response})
	return before, after
}
