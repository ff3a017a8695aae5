package model

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"kazma/core/config"
)

const (
	// BytesPerToken is about right for code and English.
	BytesPerToken = 4
	// imageTokens is about what vendors count for a screenshot.
	imageTokens = 1600
	// sizeTimeout limits the wait for a model's sizes, since a request can do without them.
	sizeTimeout = 5 * time.Second
)

// statedContext finds the size of the context in the error for a request that is too long.
var statedContext = regexp.MustCompile(`(?:maximum context length is|maximum model length of|tokens >|available context size \(|maximum number of tokens allowed \(|maximum prompt length is) ?(\d{3,9})\b`)

// sizes holds a model's limits in tokens. A size that is not known is 0.
type sizes struct{ context, output int }

// measuredRequest is the length of a request by Kazma's estimate and by the server's count.
type measuredRequest struct{ messages, estimated, counted int }

// Estimate guesses the tokens of messages from their bytes.
func Estimate(messages ...Message) (tokens int) {
	for _, m := range messages {
		size := len(m.Text) + len(m.Reasoning) + 16
		for _, call := range m.Calls {
			size += len(call.Name) + len(call.Args) + 32
		}
		tokens += size/BytesPerToken + len(m.Images)*imageTokens
	}
	return tokens
}

// Estimate guesses the tokens of a request from its bytes.
func (r Request) Estimate() int {
	size := len(r.System)
	for _, tool := range r.Tools {
		size += len(tool.Name) + len(tool.Description) + len(tool.Schema)
	}
	return size/BytesPerToken + Estimate(r.Messages...)
}

// textEstimate is Estimate without the reasoning and images, which a server may count as nothing.
func (r Request) textEstimate() int {
	tokens := r.Estimate()
	for _, m := range r.Messages {
		tokens -= len(m.Reasoning)/BytesPerToken + len(m.Images)*imageTokens
	}
	return tokens
}

// ContextTokens returns the size of the model's context: the smaller of the setting and the server's
// figure, or a default if there is neither.
func (c *Client) ContextTokens() int {
	fallback := 128_000
	if c.settings.Protocol == config.Messages {
		fallback = 200_000
	}
	return cmp.Or(smaller(c.settings.ContextTokens, c.sizes.context), fallback)
}

// LargerContext tells the user how to give the model a larger context.
func (c *Client) LargerContext() string { return largerContext(c.settings) }

// outputTokens returns the limit to send for a reply, or 0 to leave it to the server.
func (c *Client) outputTokens() int {
	switch {
	case c.settings.OutputTokens > 0:
		return smaller(c.settings.OutputTokens, c.sizes.output)
	case c.settings.Protocol == config.Messages: // it requires a limit, and some servers want that much room left in the context
		return min(cmp.Or(c.sizes.output, 32_000), cmp.Or(c.sizes.context, 200_000)/4)
	}
	return 0
}

// smaller returns the smaller of the sizes that are not 0.
func smaller(a, b int) int { return min(cmp.Or(a, b), cmp.Or(b, a)) }

// AskSizes asks the server for the model's sizes. It asks a vendor only once, but a server that the
// user runs every time. If the server does not say, the defaults apply.
func (c *Client) AskSizes(ctx context.Context) {
	server := c.settings.Server
	if server.SizePath == "" || c.askedSizes && server.Mark == "" {
		return
	}
	limited, stop := context.WithTimeout(ctx, sizeTimeout)
	defer stop()
	name := strings.TrimPrefix(c.settings.Name, "models/")
	document, _ := c.get(limited, strings.ReplaceAll(server.SizePath, "{name}", url.PathEscape(name)), server.SizeKeyHeader)
	c.askedSizes = ctx.Err() == nil
	if c.identify(document.Get("data.0.owned_by").Str) && c.settings.Server.SizePath != server.SizePath {
		c.AskSizes(ctx)
		return
	}
	entry := entryFor(name, document)
	c.sizes = sizes{
		context: firstSize(entry, "top_provider.context_length", "context_length", "context_window", "max_context_length", "max_model_len",
			"max_input_tokens", "inputTokenLimit", "default_generation_settings.n_ctx"),
		output: firstSize(entry, "top_provider.max_completion_tokens", "max_completion_tokens", "max_output_tokens", "max_tokens", "outputTokenLimit"),
	}
}

// identify recognises an unknown server by its mark, and reports whether it did.
func (c *Client) identify(mark string) bool {
	if mark == "" || c.settings.Server.Name != config.Compatible {
		return false
	}
	server, found := config.FindProvider(func(p config.Provider) bool { return p.Mark == mark })
	if found {
		c.settings.Server = server
	}
	return found
}

// entryFor finds a model in a list. A document that holds no such entry is taken to describe the model itself.
func entryFor(name string, document gjson.Result) gjson.Result {
	for _, entry := range append(document.Get("data").Array(), document.Get("models").Array()...) {
		id := cmp.Or(entry.Get("id").Str, entry.Get("name").Str)
		if strings.EqualFold(id, name) || strings.EqualFold(id, name+":latest") {
			return entry
		}
	}
	return document
}

func firstSize(entry gjson.Result, paths ...string) int {
	for _, path := range paths {
		if size := entry.Get(path).Int(); size > 0 && size < 1e9 {
			return int(size)
		}
	}
	return 0
}

func (c *Client) learnContextSize(detail string) {
	c.sizes.context = cmp.Or(firstNumber(statedContext, detail), c.sizes.context)
}

// checkFits refuses a request that the server would cut without saying so.
func (c *Client) checkFits(request Request) error {
	if tokens := request.textEstimate(); c.settings.Server.Truncates && c.sizes.context > 0 && tokens > c.sizes.context {
		return contextFullError(c.settings, "the request has about %d tokens, and %s would cut it to %d", tokens, c.settings.Server.Label, c.sizes.context)
	}
	return nil
}

// checkContext fails if the model did not see the whole request, or its context filled during the reply.
// It gives a notice if a server that is not known to cut requests seems to have done so.
func (c *Client) checkContext(ctx context.Context, sent Request, reply Reply, listener Listener) error {
	c.identify(reply.fingerprint)
	server := c.settings.Server
	if server.Truncates {
		c.AskSizes(ctx) // Ollama knows the size only while the model is loaded
		if c.wasTruncated(sent, reply.Input) {
			return contextFullError(c.settings, "%s cut the request of about %d tokens to %d, so the model did not see all of it", server.Label, sent.textEstimate(), reply.Input)
		}
	}
	if estimated := sent.textEstimate(); reply.Input > 0 && reply.Input < estimated/3 && !c.warnedOfCount {
		// Some servers count only what they had not cached, so this is not proof.
		c.warnedOfCount = true
		listener.Notice(fmt.Sprintf("%s counted only %d tokens in a request of about %d, so the model may not have seen all of it. If the server cuts long requests, %s.",
			c.settings.Host(), reply.Input, estimated, c.LargerContext()))
	}
	c.previous = measuredRequest{len(sent.Messages), sent.textEstimate(), reply.Input}
	const margin = 16 // a server may stop a few tokens short of its size
	used := reply.Input + reply.Output
	size := smaller(c.settings.ContextTokens, c.sizes.context)
	if reply.filledContext || reply.CutOff && size > 0 && used >= size-margin || server.Truncates && c.sizes.context > 0 && used > c.sizes.context {
		return contextFullError(c.settings, "it filled up during the reply")
	}
	return nil
}

// wasTruncated judges from the server's count of tokens whether it dropped part of a request.
func (c *Client) wasTruncated(sent Request, counted int) bool {
	estimated := sent.textEstimate()
	size := c.sizes.context
	if counted == 0 || estimated < size/3 {
		return false
	}
	// No text takes less than half its estimate, but a chat template may write the tools far more briefly
	// than JSON does. Within a turn, a request also holds the whole of the previous one.
	least := estimated/2 - Request{Tools: sent.Tools}.Estimate()/4
	if last := len(sent.Messages) - 1; sent.Messages[last].Role == Result && last >= c.previous.messages && estimated > c.previous.estimated {
		least = max(least, c.previous.counted)
	}
	// Ollama drops whole messages first. If the last one alone is too long, it cuts that to the size or to half of it.
	cutToHalf := counted >= size/2-1 && counted <= size/2+4 && estimated > counted*5/4
	return counted < least || size > 0 && (estimated > size || counted >= size-1 || cutToHalf)
}
