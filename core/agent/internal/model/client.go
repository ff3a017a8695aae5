package model

import (
	"context"
	"crypto/sha256"
	"errors"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"kazma/core/config"
)

// Client talks to one model, and remembers what it learns about the server. It is not safe for concurrent use.
type Client struct {
	settings config.Model
	retries  int

	// sizes is what the server has said about the model, and askedSizes whether it has been asked.
	sizes      sizes
	askedSizes bool
	// previous measures the last request that was answered.
	previous measuredRequest
	// warnedOfCount is set once the user has been told that the server counts too few tokens.
	warnedOfCount bool

	// These hold what the server has refused, which later requests leave out.
	refusedFields, refusedTools map[string]bool
	refusedImages               map[[sha256.Size]byte]bool
}

// New returns a client for a model that config.Config.ChooseModel gave.
func New(settings config.Model, retries int) *Client {
	return &Client{
		settings: settings, retries: retries,
		refusedFields: map[string]bool{}, refusedTools: map[string]bool{}, refusedImages: map[[sha256.Size]byte]bool{},
	}
}

// maxRetryAfter is the longest Retry-After that is waited for. A longer one is reported to the user.
const maxRetryAfter = 10 * time.Minute

// Stream asks for a reply. It retries after a transient failure, and changes the request if the server
// refuses a part that can be left out. If the error is ErrContextFull, any text that was streamed must
// be discarded, and only the counts of tokens in the Reply are of use.
func (c *Client) Stream(ctx context.Context, request Request, listener Listener) (Reply, error) {
	resetReasoning := false
	for attempt := 1; ; {
		sent := c.prepare(request, resetReasoning)
		reply, err := c.attempt(ctx, sent, listener, attempt)
		var failed *failure
		switch {
		case err == nil:
			reply.Role = Assistant
			reply.Origin = c.origin()
			reply.ResetsReasoning = resetReasoning
			assignCallIDs(reply.Calls)
			return reply, c.checkContext(ctx, sent, reply, listener)
		case ctx.Err() != nil:
			return Reply{}, ctx.Err()
		case !errors.As(err, &failed):
			return Reply{}, err
		case failed.kind == filtered:
			return Reply{Refused: true, Refusal: failed.text}, nil
		case failed.kind == contextFull:
			c.learnContextSize(failed.detail)
			return Reply{}, err
		case failed.kind == staleReasoning && !resetReasoning:
			// Signed reasoning is tied to the instructions, tools and messages before it, which can change.
			resetReasoning = true
			continue
		case c.adapt(failed, sent, listener):
			continue
		case failed.kind != transient && failed.kind != rateLimited && failed.kind != stalled:
			return Reply{}, err
		case attempt > c.retries, failed.wait > maxRetryAfter, failed.kind == stalled && attempt > 1:
			return Reply{}, failed.giveUp(attempt)
		}
		wait := failed.waitBefore(attempt)
		listener.Retry(err, attempt, wait)
		select {
		case <-ctx.Done():
			return Reply{}, ctx.Err()
		case <-time.After(wait):
		}
		attempt++
	}
}

// attempt sends one request.
func (c *Client) attempt(ctx context.Context, request Request, listener Listener, number int) (Reply, error) {
	if err := c.checkFits(request); err != nil {
		return Reply{}, err
	}
	settings := c.settings
	settings.OutputTokens = c.outputTokens()
	t, bounded := newTransport(ctx, settings)
	t.refusedFields = c.refusedFields
	stream := streamChat
	switch settings.Protocol {
	case config.Responses:
		stream = streamResponses
	case config.Messages:
		stream = streamMessages
	}
	reply, err := stream(bounded, t, request, listener)
	err = t.finish(bounded, err)
	t.log("model request", err, "attempt", number, "input_tokens", reply.Input, "cached_tokens", reply.Cached, "output_tokens", reply.Output)
	return reply, err
}

// waitBefore returns how long to wait after a failed attempt.
func (f *failure) waitBefore(attempt int) time.Duration {
	if f.wait >= 0 {
		return f.wait
	}
	wait := time.Second / 2
	if f.kind == rateLimited {
		wait = 2 * time.Second // most limits are per minute, and five waits then add up to one
	}
	wait = min(wait<<min(attempt-1, 6), 32*time.Second)
	return wait + rand.N(wait/4) // so that the workers of a swarm do not all retry at once
}

// origin names the protocol, server and model, for Message.Origin.
func (c *Client) origin() string {
	protocol := map[string]string{config.Chat: "openai", config.Responses: "responses", config.Messages: "anthropic"}[c.settings.Protocol]
	return protocol + " " + c.settings.Host() + " " + c.settings.Name
}

// Models lists the names that the server offers.
func (c *Client) Models(ctx context.Context) ([]string, error) {
	path := "models"
	if c.settings.Protocol == config.Messages {
		path += "?limit=1000"
	}
	list, err := c.get(ctx, path, "")
	var names []string
	for _, id := range list.Get("data.#.id").Array() {
		names = append(names, strings.TrimPrefix(id.Str, "models/")) // Gemini lists its models with this prefix
	}
	return names, err
}

// get reads a JSON document from the server. KeyHeader, if set, carries the key in place of a bearer token.
func (c *Client) get(ctx context.Context, path, keyHeader string) (gjson.Result, error) {
	t, bounded := newTransport(ctx, c.settings)
	document, err := t.get(bounded, path, keyHeader)
	err = t.finish(bounded, err)
	t.log("model list", err)
	return document, err
}
