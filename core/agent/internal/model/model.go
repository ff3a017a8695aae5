// Package model asks a language model for one reply, over Chat Completions, OpenAI's Responses or
// Anthropic's Messages. It hides how servers differ in their requests, streams, errors and limits.
// What is known about each server beforehand is in config.Providers.
package model

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"
)

// The values of Message.Role.
const (
	User      = "user"
	Assistant = "assistant"
	Result    = "tool"
)

// Message is one entry of what a model is shown. Conversations store it as JSON.
type Message struct {
	Role  string `json:"role"`
	Text  string `json:"text,omitempty"`
	Calls []Call `json:"calls,omitempty"`
	// Images belong to a User message.
	Images []Image `json:"images,omitempty"`
	// CallID and Failed belong to a Result.
	CallID string `json:"call_id,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	// Reasoning is data that the server expects back with an Assistant message. It is sent only to the
	// server and model that produced it, which Origin names.
	Reasoning json.RawMessage `json:"reasoning,omitempty"`
	Origin    string          `json:"origin,omitempty"`
	// ResetsReasoning is set on the first reply after the server refused the reasoning in the history.
	// The reasoning of the messages before this one is never sent again.
	ResetsReasoning bool `json:"resets_reasoning,omitempty"`
}

// Image is a picture in a message. All vendors take image/png, image/jpeg and image/webp.
type Image struct {
	MIME string `json:"mime"`
	Data []byte `json:"data"`
}

func (i Image) dataURL() string {
	return "data:" + i.MIME + ";base64," + base64.StdEncoding.EncodeToString(i.Data)
}

// Call is a model's request to use a tool.
type Call struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Args is what the model wrote, which need not be JSON.
	Args string `json:"args"`
	// Signature is Gemini's extra_content, which must be sent back.
	Signature json.RawMessage `json:"signature,omitempty"`
}

// Object returns the arguments if they are a JSON object, and else an empty
// one: servers refuse a history that holds anything else.
func (c Call) Object() json.RawMessage {
	if args := strings.TrimSpace(c.Args); strings.HasPrefix(args, "{") && json.Valid([]byte(args)) {
		return json.RawMessage(args)
	}
	return json.RawMessage("{}")
}

// Tool describes a tool to a model.
type Tool struct {
	Name, Description string
	Schema            json.RawMessage
	// Server names the MCP server that the tool belongs to, if any. Such a tool is left out if the
	// model's server refuses it.
	Server string
}

// Request is all that a model is shown.
type Request struct {
	System   string
	Tools    []Tool
	Messages []Message
}

// Reply is a model's whole answer.
type Reply struct {
	Message
	// CutOff says that the length limit ended the reply, and Refused that a filter did.
	CutOff, Refused bool
	// Refusal is the reason for a refusal, if the server gave one.
	Refusal string
	// Input counts every token of the request, the Cached ones included.
	Input, Cached, Output int

	// filledContext is set if the server said that the reply ended because the context is full.
	filledContext bool
	// fingerprint is the reply's system_fingerprint.
	fingerprint string
}

// Listener receives a reply while it streams. Each of its fields must be set.
type Listener struct {
	Text, Thought func(string)
	// Retry reports that the text received so far must be discarded, and when the next attempt starts.
	Retry func(cause error, attempt int, wait time.Duration)
	// Notice reports something that is left out of the request, because the server refuses it.
	Notice func(string)
}

// Silent returns a Listener that ignores everything.
func Silent() Listener {
	ignore := func(string) {}
	return Listener{Text: ignore, Thought: ignore, Notice: ignore, Retry: func(error, int, time.Duration) {}}
}
