package agenttest

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Request is what the model was sent, in the same shape for every protocol.
type Request struct {
	// Number counts from 0.
	Number int
	Time   time.Time
	// Anthropic and Responses name the protocol. It is Chat Completions if neither is set.
	Anthropic, Responses bool
	Header               http.Header
	Body                 string

	Model, System string
	Tools         []string
	Messages      []Message
}

// Message has the Role "user", "assistant" or "tool".
type Message struct {
	Role, Text string
	Calls      []Call
	CallID     string
	// Images holds each image as a data URL.
	Images []string
}

// Last returns the message that the model is to answer.
func (r Request) Last() Message {
	if len(r.Messages) == 0 {
		return Message{}
	}
	return r.Messages[len(r.Messages)-1]
}

// Prompt returns the text of the user's latest message.
func (r Request) Prompt() string {
	for _, m := range slices.Backward(r.Messages) {
		if m.Role == "user" {
			return m.Text
		}
	}
	return ""
}

// Get returns the part of Body at a path such as "messages.1.content".
func (r Request) Get(path string) string { return gjson.Get(r.Body, path).String() }

func parse(from *http.Request, body string) Request {
	all := gjson.Parse(body)
	r := Request{
		Time: time.Now(), Anthropic: strings.HasSuffix(from.URL.Path, "/messages"), Header: from.Header, Body: body,
		Model: all.Get("model").Str, System: text(all.Get("system")),
	}
	for _, tool := range all.Get("tools").Array() {
		r.Tools = append(r.Tools, tool.Get("name").Str+tool.Get("function.name").Str)
	}
	if strings.HasSuffix(from.URL.Path, "/responses") {
		r.Responses = true
		r.System = all.Get("instructions").Str
		r.Messages = parseItems(all.Get("input"))
	}
	for _, given := range all.Get("messages").Array() {
		m := Message{Role: given.Get("role").Str, Text: text(given.Get("content")), CallID: given.Get("tool_call_id").Str, Images: images(given.Get("content"))}
		for _, call := range given.Get("tool_calls").Array() {
			m.Calls = append(m.Calls, Call{call.Get("id").Str, call.Get("function.name").Str, call.Get("function.arguments").Str})
		}
		results := false
		for _, block := range given.Get("content").Array() {
			switch block.Get("type").Str {
			case "tool_use":
				m.Calls = append(m.Calls, Call{block.Get("id").Str, block.Get("name").Str, block.Get("input").Raw})
			case "tool_result":
				results = true
				r.Messages = append(r.Messages, Message{Role: "tool", Text: text(block.Get("content")), CallID: block.Get("tool_use_id").Str})
			}
		}
		if m.Role == "system" || m.Role == "developer" {
			r.System += m.Text
		} else if !results || m.Text != "" {
			r.Messages = append(r.Messages, m)
		}
	}
	return r
}

// parseItems reads the input of the Responses API, in which each call is an item of its own.
func parseItems(input gjson.Result) (messages []Message) {
	for _, item := range input.Array() {
		switch item.Get("type").Str {
		case "reasoning":
		case "function_call_output":
			messages = append(messages, Message{Role: "tool", Text: text(item.Get("output")), CallID: item.Get("call_id").Str})
		case "function_call":
			if len(messages) == 0 || messages[len(messages)-1].Role != "assistant" {
				messages = append(messages, Message{Role: "assistant"})
			}
			last := &messages[len(messages)-1]
			last.Calls = append(last.Calls, Call{item.Get("call_id").Str, item.Get("name").Str, item.Get("arguments").Str})
		default:
			messages = append(messages, Message{Role: item.Get("role").Str, Text: text(item.Get("content")), Images: images(item.Get("content"))})
		}
	}
	return messages
}

func images(content gjson.Result) (urls []string) {
	for _, part := range content.Array() {
		switch part.Get("type").Str {
		case "image_url":
			urls = append(urls, part.Get("image_url.url").Str)
		case "input_image":
			urls = append(urls, part.Get("image_url").Str)
		case "image":
			urls = append(urls, "data:"+part.Get("source.media_type").Str+";base64,"+part.Get("source.data").Str)
		}
	}
	return urls
}

// text joins a content that is a string or a list of parts.
func text(content gjson.Result) (all string) {
	for _, part := range content.Array() {
		all += part.Str + part.Get("text").Str
	}
	return all
}

// problem says why a real server would refuse the request.
func (r Request) problem() string {
	items := gjson.Get(r.Body, "input").Array()
	for i, item := range items {
		if item.Get("type").Str == "reasoning" && (item.Get("encrypted_content").Str != Signature || i+1 == len(items) || !items[i+1].Get("id").Exists()) {
			return "a reasoning item needs its encrypted content, and the item that followed it"
		}
	}
	var open []string
	for _, m := range r.Messages {
		at := slices.Index(open, m.CallID)
		switch {
		case m.Role == "tool" && at < 0:
			return "the result " + m.CallID + " follows no call"
		case m.Role == "tool":
			open = slices.Delete(open, at, at+1)
		case len(open) > 0:
			return "the call " + open[0] + " has no result"
		}
		for _, call := range m.Calls {
			if call.ID == "" || slices.Contains(open, call.ID) || !gjson.Valid(call.Args) {
				return "the call of " + call.Name + " needs an ID of its own and JSON arguments"
			}
			open = append(open, call.ID)
		}
	}
	if len(open) > 0 {
		return "the call " + open[0] + " has no result"
	}
	if len(r.Messages) == 0 || r.Messages[0].Role != "user" {
		return "the first message must be the user's"
	}
	return ""
}
