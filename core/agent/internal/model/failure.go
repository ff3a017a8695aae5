package model

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"kazma/core/config"
)

// ErrContextFull reports a request that is too long for the model.
var ErrContextFull = errors.New("the model's context is full")

// groqOverCapacity is the status with which Groq asks for a request to be sent again later.
const groqOverCapacity = 498

type kind int

const (
	permanent kind = iota
	transient
	rateLimited
	stalled
	// filtered is a request that a content filter refused.
	filtered
	contextFull
	staleReasoning
)

// failure is the error of a failed request, worded for the user.
type failure struct {
	kind kind
	text string
	// detail is the server's codes and message in lower case.
	detail string
	// wait is how long the server asks to wait, or negative.
	wait time.Duration
}

func (f *failure) Error() string { return f.text }

func (f *failure) Is(target error) bool { return target == ErrContextFull && f.kind == contextFull }

func (f *failure) mentions(phrases ...string) bool { return containsAny(f.detail, phrases...) }

func containsAny(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// giveUp returns the error for a transient failure that will not be retried again.
func (f *failure) giveUp(attempts int) error {
	switch {
	case f.kind == stalled:
		return fmt.Errorf("%w; try again, or raise model.stall_seconds in config.toml if the model is that slow", f)
	case f.wait > maxRetryAfter:
		return fmt.Errorf("%w; it asks to wait %s, so try again then", f, f.wait.Round(time.Second))
	}
	return fmt.Errorf("%w; gave up after attempt %d, so try again later", f, attempts)
}

func fail(k kind, format string, args ...any) *failure {
	return &failure{kind: k, text: fmt.Sprintf(format, args...), wait: -1}
}

// contextFullError explains a full context, whose cause the format gives.
func contextFullError(m config.Model, format string, args ...any) *failure {
	return fail(contextFull, "%v (%s); send less at once, start a new conversation, or %s", ErrContextFull, fmt.Sprintf(format, args...), largerContext(m))
}

func largerContext(m config.Model) string {
	return cmp.Or(m.Server.LargerContext, "give a local server a larger context, or set model.context_tokens in config.toml to the size of "+m.Name)
}

func (t *transport) stallError() error {
	return fail(stalled, "the reply from %s stalled and timed out (the limit is %s of silence)", t.settings.Host(), t.stallTimeout)
}

// connectionError explains a connection that failed.
func (t *transport) connectionError(err error) error {
	var request *url.Error
	if errors.As(err, &request) {
		err = request.Err
	}
	var dial *net.OpError
	var certificate *tls.CertificateVerificationError
	if errors.As(err, &dial) && dial.Op == "dial" || errors.As(err, &certificate) || errors.Is(err, http.ErrSchemeMismatch) {
		return fail(permanent, "cannot reach the model at %s: %v; check that the server is running, and KAZMA_BASE_URL", t.settings.Host(), err)
	}
	return fail(transient, "the reply from %s broke off: %v", t.settings.Host(), err)
}

// serverError explains an error that the server sent. Status is 0 for one inside a stream.
func (t *transport) serverError(status int, header http.Header, body []byte) error {
	if inner := gjson.GetBytes(body, "0"); inner.IsObject() { // Gemini wraps its error in a list
		body = []byte(inner.Raw)
	}
	message := t.errorMessage(body)
	codes := gjson.GetManyBytes(body, "error.code", "code", "error.status_code", "error.type", "error.param", "error.details.error_code",
		"error.metadata.error_type", "error.details.#.violations.#.quotaId")
	if status == 0 {
		status = cmp.Or(int(codes[0].Int()), int(codes[1].Int()), int(codes[2].Int()), streamStatus(codes[0].Str, codes[1].Str, codes[3].Str))
	}
	detail := ""
	for _, code := range codes {
		detail += code.String() + " "
	}
	detail = strings.ToLower(detail + message)
	wait := requestedWait(header, body, detail)
	failed := t.classify(status, header, cmp.Or(message, http.StatusText(status)), detail, wait >= 0)
	failed.detail = detail
	failed.wait = wait
	return failed
}

// classify decides what kind of failure an error is, and words it for the user.
func (t *transport) classify(status int, header http.Header, message, detail string, asksToWait bool) *failure {
	m := t.settings
	host := m.Host()
	has := func(phrases ...string) bool { return containsAny(detail, phrases...) }
	switch {
	case status/100 == 3:
		return fail(permanent, "%s redirects to %s; if you trust that server, set KAZMA_BASE_URL to it", host, header.Get("Location"))
	case status == http.StatusUnauthorized && m.APIKey == "":
		return fail(permanent, "%s needs an API key (%s); set KAZMA_API_KEY. A vendor's own variable is sent to that vendor only", host, message)
	case status == http.StatusUnauthorized, m.APIKey != "" && status/100 == 4 && has("invalid_api_key", "api key not valid", "valid api key"):
		return fail(permanent, "%s refused the API key (%s); check %s", host, message, m.KeySource)
	case status == http.StatusPaymentRequired && asksToWait: // OpenRouter's budget for the requests under way
	case status == http.StatusPaymentRequired, has("insufficient_quota", "spend_limit_reached", "credit balance", "api usage limits"),
		status == http.StatusForbidden && has("key limit exceeded"):
		return fail(permanent, "the account at %s has no credit or quota left (%s); check its billing", host, message)
	case status == http.StatusTooManyRequests && has("requestsperday", "tokensperday", "limit: 0,"): // Gemini asks for a short wait even then
		return fail(permanent, "the account at %s has used up today's quota (%s); try again tomorrow, or check its billing", host, message)
	case has("tool_use_failed", "output_parse_failed"):
		return fail(transient, "the model wrote a call that %s could not read (%s)", host, message)
	case status != http.StatusTooManyRequests && has("content_filter", "content_policy_violation", "bio_policy", "cyber_policy", "policy_violation", "was flagged", "content exists risk"):
		return fail(filtered, "%s", message)
	case has("request too large for"): // OpenAI calls it a rate limit, but no wait would help
		return fail(contextFull, "the request is larger than the account at %s may send in a minute (%s); send less at once, or set model.context_tokens in config.toml below that limit", host, message)
	case status == http.StatusRequestEntityTooLarge, status != http.StatusTooManyRequests && has(
		"context_length", "context length", "context window", "context size", "context limit", "prompt is too long", "input is too long",
		"maximum model length", "maximum prompt length", "maximum allowed input length", "input token count", "model token limit", "reduce the length of the messages"):
		return contextFullError(m, "%s", message)
	case has("maximum allowed number of output tokens", "max_tokens is too large"):
		return fail(permanent, "%s cannot give so long a reply (%s); lower model.output_tokens in config.toml", m.Name, message)
	case has("does not support tools", "support tool use", "requires --jinja", "requires --enable-auto-tool-choice"):
		return fail(permanent, "%s at %s cannot call tools (%s); choose a model that can, or start the server with tool calls on", m.Name, host, message)
	case has("no endpoints found") && !has("no endpoints found for"):
		return fail(permanent, "%s has no provider of %s for this request (%s); change the account's routing settings, or the model", host, m.Name, message)
	case has("deploymentnotfound"):
		return fail(permanent, "%s has no deployment named %q (%s); set KAZMA_MODEL to the name of a deployment, not of its model", host, m.Name, message)
	case has("model_not_found", "model not exist", "model_decommissioned", "not a valid model", "unknown model", "invalid model", "no endpoints found for"), status == http.StatusNotFound && has("model"):
		return fail(permanent, "%s does not know the model %q (%s); set KAZMA_MODEL to one that `kazma ask --models` lists", host, m.Name, message)
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed, status/100 == 2:
		hint := map[string]string{
			config.Chat: "a Chat Completions URL ends in /v1", config.Messages: "KAZMA_PROVIDER says that it is Anthropic's",
			config.Responses: `if it has no Responses API, set model.protocol to "chat"`,
		}[m.Protocol]
		return fail(permanent, "%s has no model API at that path (%d: %s); check KAZMA_BASE_URL: %s", host, status, message, hint)
	case status == http.StatusBadRequest && has("signature", "invalid_encrypted_content", "type 'reasoning'", "required 'reasoning' item", "blocks in the latest assistant message"):
		return fail(staleReasoning, "%s refused the conversation's earlier reasoning (%s); start a new conversation", host, message)
	case header.Get("X-Should-Retry") == "false",
		status < 500 && status != http.StatusTooManyRequests && status != http.StatusRequestTimeout && status != http.StatusConflict && status != groqOverCapacity:
		return fail(permanent, "%s refused the request (%d: %s)", host, status, message)
	}
	if status == http.StatusTooManyRequests {
		return fail(rateLimited, "%s is limiting the rate of requests (429: %s)", host, message)
	}
	return fail(transient, "%s failed (%d: %s)", host, status, message)
}

// streamStatus is the status that an error with these codes or types would have had outside a stream.
func streamStatus(codes ...string) int {
	statuses := map[string]int{
		"invalid_request_error": 400, "invalid_prompt": 400, "authentication_error": 401, "billing_error": 402, "permission_error": 403,
		"not_found_error": 404, "request_too_large": 413, "rate_limit_error": 429, "rate_limit_exceeded": 429, "overloaded_error": 529,
	}
	for _, code := range codes {
		if status := statuses[code]; status != 0 {
			return status
		}
	}
	return http.StatusInternalServerError
}

// errorMessage finds the server's message in the body of an error, and removes the API key from it.
func (t *transport) errorMessage(body []byte) string {
	text := messageIn(string(body))
	if upstream := gjson.GetBytes(body, "error.metadata.raw").String(); upstream != "" { // OpenRouter passes a provider's error on
		text += ": " + messageIn(upstream)
	}
	if strings.HasPrefix(strings.TrimSpace(text), "<") {
		return "" // a proxy's web page
	}
	if key := t.settings.APIKey; len(key) >= 8 {
		text = strings.ReplaceAll(text, key, "…")
	}
	return fmt.Sprintf("%.400s", strings.Join(strings.Fields(text), " "))
}

func messageIn(body string) string {
	for _, value := range gjson.GetMany(body, "error.message", "error", "message", "detail") {
		if value.Str != "" {
			return value.Str
		}
	}
	return body
}

// statedWait finds a wait such as "1m2.5s" or "20 seconds" in the message of an error.
var statedWait = regexp.MustCompile(`(?:try again in|retry in|retry after) ((?:[\d.]+ ?(?:ms|h|m|s))+)`)

// requestedWait returns how long the server asks to wait, or a negative time. Not every server says it in a header.
func requestedWait(header http.Header, body []byte, detail string) time.Duration {
	for _, field := range []struct {
		name string
		unit time.Duration
	}{{"Retry-After-Ms", time.Millisecond}, {"Retry-After", time.Second}} {
		if n, err := strconv.ParseFloat(header.Get(field.name), 64); err == nil && n >= 0 {
			return time.Duration(min(n, 1e9) * float64(field.unit))
		}
	}
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Until(at), 0)
	}
	if wait, err := time.ParseDuration(gjson.GetBytes(body, "error.details.#(retryDelay).retryDelay").Str); err == nil { // Gemini
		return wait
	}
	if reset := gjson.GetBytes(body, "error.metadata.headers.X-RateLimit-Reset").Int(); reset > 0 { // OpenRouter
		return max(time.Until(time.UnixMilli(reset)), time.Second)
	}
	if match := statedWait.FindStringSubmatch(detail); match != nil {
		if wait, err := time.ParseDuration(strings.ReplaceAll(match[1], " ", "")); err == nil {
			return wait
		}
	}
	return -1
}
