// Package model asks a language model for one reply, over Chat Completions or Anthropic's Messages. It
// hides how servers differ in their streams, errors and rate limits.
package model

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	mathrand "math/rand/v2"
	"strings"
	"time"

	"kazma/core/config"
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
	// CallID and Failed belong to a Result.
	CallID string `json:"call_id,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	// Reasoning is data that the server expects back with an Assistant message. It is sent only to the
	// server and model that produced it, which Origin names.
	Reasoning json.RawMessage `json:"reasoning,omitempty"`
	Origin    string          `json:"origin,omitempty"`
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
	// Input counts every token of the request, the Cached ones included.
	Input, Cached, Output int
}

// Listener receives a reply while it streams. Each of its fields must be set.
type Listener struct {
	Text, Thought func(string)
	// Retry reports that the text received so far must be discarded, and when the next attempt starts.
	Retry func(cause error, attempt int, wait time.Duration)
}

// protocol is one way of talking to a server.
type protocol interface {
	stream(context.Context, *transport, Request, Listener) (Reply, error)
}

// Client talks to one model.
type Client struct {
	settings config.Model
	retries  int
	protocol protocol
}

// New returns a client for a model that config.Config.ChooseModel gave.
func New(settings config.Model, retries int) *Client {
	c := &Client{settings: settings, retries: retries, protocol: chat{settings}}
	if settings.Provider == config.Anthropic {
		c.protocol = messages{settings}
	}
	return c
}

// maxRetryAfter is the longest Retry-After that is waited for. A longer one is reported to the user.
const maxRetryAfter = 10 * time.Minute

// Stream asks for a reply, and retries after a transient failure.
func (c *Client) Stream(ctx context.Context, request Request, listener Listener) (Reply, error) {
	origin := c.settings.Provider + " " + c.settings.Host() + " " + c.settings.Name
	request.Messages = normalizeHistory(request.Messages, origin)
	for attempt := 1; ; attempt++ {
		t, bounded := newTransport(ctx, c.settings)
		reply, err := c.protocol.stream(bounded, t, request, listener)
		err = t.finish(bounded, err)
		t.log("model request", err, "attempt", attempt, "input_tokens", reply.Input, "cached_tokens", reply.Cached, "output_tokens", reply.Output)
		if err == nil {
			reply.Role = Assistant
			reply.Origin = origin
			assignCallIDs(reply.Calls)
			return reply, nil
		}
		var failed *failure
		switch {
		case ctx.Err() != nil:
			return Reply{}, ctx.Err()
		case !errors.As(err, &failed):
			return Reply{}, err
		case failed.kind == staleReasoning && attempt == 1:
			// Signed reasoning can be tied to a history that has since been summarised.
			request.Messages = normalizeHistory(request.Messages, "")
			continue
		case failed.kind != transient && failed.kind != stalled:
			return Reply{}, err
		case attempt > c.retries, failed.wait > maxRetryAfter, failed.kind == stalled && attempt > 1:
			return Reply{}, failed.giveUp(attempt)
		}
		wait := failed.wait
		if wait < 0 {
			wait = time.Second / 2 << min(attempt-1, 6)
			wait += mathrand.N(wait / 4) // so that the workers of a swarm do not all retry at once
		}
		listener.Retry(err, attempt, wait)
		select {
		case <-ctx.Done():
			return Reply{}, ctx.Err()
		case <-time.After(wait):
		}
	}
}

// Models lists the names that the server offers.
func (c *Client) Models(ctx context.Context) ([]string, error) {
	t, bounded := newTransport(ctx, c.settings)
	path := "models"
	if c.settings.Provider == config.Anthropic {
		path += "?limit=1000"
	}
	list, err := t.get(bounded, path)
	err = t.finish(bounded, err)
	t.log("model list", err)
	var names []string
	for _, id := range list.Get("data.#.id").Array() {
		names = append(names, id.Str)
	}
	return names, err
}

// normalizeHistory drops reasoning that another origin made, and joins neighbouring user
// messages, which many chat templates refuse.
func normalizeHistory(history []Message, origin string) []Message {
	var out []Message
	for _, m := range history {
		if m.Origin != origin {
			m.Reasoning = nil
			m.Origin = ""
		}
		if last := len(out) - 1; last >= 0 && m.Role == User && out[last].Role == User {
			out[last].Text += "\n\n" + m.Text
			continue
		}
		out = append(out, m)
	}
	return out
}

// assignCallIDs gives an ID to each call that has none of its own.
func assignCallIDs(calls []Call) {
	seen := map[string]bool{"": true}
	for i := range calls {
		if seen[calls[i].ID] {
			calls[i].ID = NewID()
		}
		seen[calls[i].ID] = true
	}
}

// NewID makes up the ID of a call. Mistral's templates take only nine letters and digits.
func NewID() string { return rand.Text()[:9] }
