package model

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// chatAssembler builds a Chat Completions reply from the chunks of its stream.
type chatAssembler struct {
	listener Listener
	reply    Reply
	finished bool

	text, thought strings.Builder
	// thoughtField is the field in which this server sends reasoning, and expects it in later requests.
	thoughtField     string
	thoughtSignature string
	details          []map[string]any
	calls            []*partialCall
}

// thoughtInContent is the thoughtField of Mistral, whose reasoning is a part of the content.
const thoughtInContent = "content"

// partialCall is a tool call whose fragments are still arriving.
type partialCall struct {
	Call
	index string
	args  strings.Builder
}

func (c *chatAssembler) add(chunk gjson.Result) {
	c.reply.fingerprint = cmp.Or(chunk.Get("system_fingerprint").Str, c.reply.fingerprint)
	c.count(chunk.Get("x_groq.usage"))
	c.count(chunk.Get("usage"))
	choice := chunk.Get("choices.0")
	delta := choice.Get("delta")
	if !delta.Exists() {
		delta = choice.Get("message")
	}
	for _, field := range []string{"reasoning_content", "reasoning"} {
		if value := delta.Get(field); value.Type == gjson.String && c.thought.Len() == 0 {
			c.thoughtField = field
		}
		if field == c.thoughtField {
			appendPiece(&c.thought, delta.Get(field).Str, c.listener.Thought)
		}
	}
	for _, detail := range delta.Get("reasoning_details").Array() {
		c.addDetail(detail)
	}
	for _, part := range delta.Get("content").Array() { // a string, or a list of parts
		appendPiece(&c.text, cmp.Or(part.Str, part.Get("text").Str), c.listener.Text)
		for _, piece := range part.Get("thinking.#.text").Array() {
			c.thoughtField = thoughtInContent
			appendPiece(&c.thought, piece.Str, c.listener.Thought)
		}
		c.thoughtSignature += part.Get("signature").Str
	}
	if refusal := delta.Get("refusal").Str; refusal != "" {
		c.reply.Refused = true
		appendPiece(&c.text, refusal, c.listener.Text)
	}
	for _, fragment := range delta.Get("tool_calls").Array() {
		c.addFragment(fragment)
	}
	// The finish reason does not show whether there are tool calls, because many servers end those with "stop" too.
	if reason := choice.Get("finish_reason").Str; reason != "" {
		c.finished = true
		c.reply.CutOff = c.reply.CutOff || reason == "length"
		c.reply.filledContext = c.reply.filledContext || reason == "model_length" || choice.Get("native_finish_reason").Str == contextWindowExceeded
		if cause, ok := strings.CutPrefix(reason, "content_filter"); ok { // Gemini adds its cause after a colon
			c.reply.Refused = true
			c.reply.Refusal = strings.TrimLeft(cause, ": ")
		}
	}
}

func (c *chatAssembler) count(usage gjson.Result) {
	if !usage.IsObject() {
		return
	}
	c.reply.Input = int(usage.Get("prompt_tokens").Int())
	// Gemini counts its reasoning in the total only.
	c.reply.Output = max(int(usage.Get("completion_tokens").Int()), int(usage.Get("total_tokens").Int())-c.reply.Input)
	c.reply.Cached = int(max(usage.Get("prompt_tokens_details.cached_tokens").Int(), usage.Get("prompt_cache_hit_tokens").Int()))
}

func appendPiece(all *strings.Builder, piece string, notify func(string)) {
	if piece != "" {
		all.WriteString(piece)
		notify(piece)
	}
}

// addDetail joins OpenRouter's pieces of signed reasoning into the blocks that it expects in later requests.
func (c *chatAssembler) addDetail(piece gjson.Result) {
	detail, ok := piece.Value().(map[string]any)
	if !ok {
		return
	}
	if n := len(c.details); n > 0 && detail["data"] == nil {
		last := c.details[n-1]
		if kind, _ := last["type"].(string); kind == piece.Get("type").Str && sameIndex(last, piece) {
			for _, key := range []string{"text", "summary", "signature"} {
				if more := piece.Get(key).Str; more != "" {
					before, _ := last[key].(string)
					last[key] = before + more
				}
			}
			return
		}
	}
	c.details = append(c.details, detail)
}

func sameIndex(detail map[string]any, piece gjson.Result) bool {
	index, _ := detail["index"].(float64)
	return index == piece.Get("index").Num
}

func (c *chatAssembler) addFragment(fragment gjson.Result) {
	id := fragment.Get("id").String()
	name := fragment.Get("function.name").Str
	index := fragment.Get("index").String()
	args := fragment.Get("function.arguments")
	piece := args.Str
	if args.Type == gjson.JSON {
		piece = args.Raw
	}
	call := c.continuedCall(id, name, index, piece)
	if call == nil {
		call = &partialCall{index: index}
		c.calls = append(c.calls, call)
	}
	call.ID = cmp.Or(call.ID, id)
	call.Name = cmp.Or(call.Name, name)
	if call.args.String() == "{}" && strings.TrimSpace(piece) != "" {
		call.args.Reset() // that was a placeholder
	}
	call.args.WriteString(piece)
	if signature := fragment.Get("extra_content"); signature.IsObject() {
		call.Signature = json.RawMessage(signature.Raw)
	}
}

// continuedCall finds the call that a fragment continues, or nil if it starts one.
// Neither the index nor the ID can be relied on alone.
func (c *chatAssembler) continuedCall(id, name, index, piece string) *partialCall {
	var last *partialCall
	for _, call := range slices.Backward(c.calls) {
		if index != "" && call.index != "" && index != call.index {
			continue
		}
		if id != "" && id == call.ID {
			last = call
			break
		}
		last = cmp.Or(last, call)
	}
	switch {
	case last == nil:
		return nil
	case name == "" || last.Name == "":
		return last // some servers make up an ID for every fragment
	case name != last.Name, id != "" && last.ID != "" && id != last.ID:
		return nil
	case (strings.HasPrefix(piece, "{") || piece == "" && id == "" && index == "") && gjson.Valid(last.args.String()):
		return nil // the same tool again, since the last call is complete
	}
	return last
}

func (c *chatAssembler) build() Reply {
	reply := c.reply
	reply.Text = c.text.String()
	for _, call := range c.calls {
		call.Args = call.args.String()
		if call.Name != "" || call.Args != "" {
			call.Name = cmp.Or(call.Name, "unnamed")
			reply.Calls = append(reply.Calls, call.Call)
		}
	}
	reasoning := map[string]any{}
	if len(c.details) > 0 {
		reasoning["reasoning_details"] = c.details
	} else if c.thoughtField == thoughtInContent {
		reasoning[thoughtInContent] = c.contentWithThought()
	} else if c.thoughtField != "" {
		reasoning[c.thoughtField] = c.thought.String()
	}
	if len(reasoning) > 0 {
		reply.Reasoning, _ = json.Marshal(reasoning) // it came from JSON
	}
	return reply
}

func (c *chatAssembler) contentWithThought() []object {
	content := []object{{"type": "thinking", "thinking": []object{textBlock(c.thought.String())}}}
	if c.thoughtSignature != "" {
		content[0]["signature"] = c.thoughtSignature
	}
	if c.text.Len() > 0 {
		content = append(content, textBlock(c.text.String()))
	}
	return content
}
