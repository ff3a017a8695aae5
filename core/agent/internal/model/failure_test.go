package model_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"kazma/core/agent/agenttest"
	"kazma/core/agent/internal/model"
	"kazma/core/config"
)

func eachProvider(t *testing.T, test func(t *testing.T, provider string)) {
	for _, provider := range []string{"openai", "responses", "anthropic"} {
		t.Run(provider, func(t *testing.T) { test(t, provider) })
	}
}

func says(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want %q in it", err, text)
		}
	}
}

func after(status int, name, value string) reply {
	return reply{Status: status, Header: map[string]string{name: value}}
}

func TestRetryAfterIsObeyed(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		server := agenttest.Start(t,
			after(429, "Retry-After", "0.2"), after(529, "Retry-After-Ms", "30"), agenttest.Say("ok"),
			after(503, "Retry-After", "Mon, 01 Jan 2001 00:00:00 GMT"), after(402, "Retry-After", "0"), after(502, "Retry-After", "0"),
			after(429, "Retry-After", "7200"))
		client := connect(t, server.Env(provider))
		equal(t, client.must().Text, "ok")
		if waited := server.Request(1).Time.Sub(server.Request(0).Time); waited < 200*time.Millisecond {
			t.Errorf("asked again after %s", waited)
		}
		_, err := client.ask()
		says(t, err, "502", "after attempt 3")
		equal(t, fmt.Sprint(client.waits), "[200ms 30ms 0s 0s]")
		_, err = client.ask()
		says(t, err, "rate", "2h0m0s")
	})
}

func TestAStreamThatBreaksOffIsAskedForAgain(t *testing.T) {
	call := `{"index":0,"id":"1","function":{"name":"read","arguments":"{}"}}`
	started := events(`content_block_start "index":0,"content_block":{"type":"text","text":"void"}`)
	for _, c := range []struct{ provider, body string }{
		{"openai", delta(`{"content":"void"}`) + fragments(call)},
		{"openai", delta(`{"content":"void"}`) + `data: {"choices":[{"del`},
		{"openai", delta(`{"content":"void"}`) + `data: {"error":{"code":502,"message":"upstream"}}` + "\n\n" + end},
		{"openai", delta(`{"content":"void"}`) + `data: {"error":{"code":"server_error","message":"Provider disconnected"},"choices":[{"delta":{"content":""},"finish_reason":"error"}]}` + "\n\n"},
		{"openai", delta(`{"content":"void"}`) + `data: {"choices":[{"delta":{},"error":{"code":502,"message":"upstream"}}]}` + "\n\n" + end},
		{"openai", delta(`{"content":"void"}`) + fragments(call) + strings.Replace(end, "stop", "error", 1)},
		{"openai", strings.Replace(end, "stop", "function_call_filter: MALFORMED_FUNCTION_CALL", 1)},
		{"openai", delta(`{"content":"void"}`) + strings.Replace(end, "stop", "insufficient_system_resource", 1)},
		{"openai", `data: {"error":{"message":"Failed to call a function.","type":"invalid_request_error","code":"tool_use_failed","status_code":400}}` + "\n\n"},
		{"openai", delta(`{"content":"void"}`) + `data: {"choices":[],"x_groq":{"error":"over_capacity"}}` + "\n\n" + end},
		{"responses", events(`response.output_text.delta "delta":"void"`)},
		{"responses", events(`response.output_text.delta "delta":"void"`, `response.failed "response":{"error":{"code":"server_error","message":"Sorry"}}`)},
		{"responses", events(`error "code":"rate_limit_exceeded","message":"Please try again in 5ms."`)},
		{"anthropic", started},
		{"anthropic", started + events(`error "error":{"type":"overloaded_error","message":"Overloaded"}`)},
	} {
		t.Run(c.provider, func(t *testing.T) {
			t.Parallel()
			client := connect(t, agenttest.Start(t, reply{Body: c.body}, agenttest.Say("ok")).Env(c.provider))
			equal(t, len(client.must().Calls), 0)
			equal(t, client.text, "ok")
		})
	}
}

func shortStallTimeout(m *config.Model) { m.StallSeconds = 0.05 }

func TestAStalledStreamTimesOut(t *testing.T) {
	t.Parallel()
	eachProvider(t, func(t *testing.T, provider string) {
		server := agenttest.Serve(t, func(agenttest.Request) reply { return reply{Text: "so", Hold: make(chan struct{})} })
		client := connect(t, server.Env(provider), shortStallTimeout)
		_, err := client.ask()
		says(t, err, "stalled", "model.stall_seconds")
		equal(t, len(client.waits), 1)
	})
}

func TestKeepAlivesDoNotHoldAStreamForEver(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			if _, err := fmt.Fprint(w, ": busy\n\n"); err != nil {
				return
			}
			w.(http.Flusher).Flush()
			time.Sleep(time.Millisecond)
		}
	}))
	defer server.Close()
	_, err := connect(t, []string{"KAZMA_MODEL=m", "KAZMA_BASE_URL=" + server.URL}, shortStallTimeout).ask()
	says(t, err, "stalled")
}

// The scripts have one reply each, so a retry would fail the test.
func TestEachRefusalHasItsOwnMessage(t *testing.T) {
	const key, perMinute = "sk-0123456789", "may send in a minute"
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{401, `{"error":{"message":"Incorrect API key provided: ` + key + `","code":"invalid_api_key"}}`, "refused the API key (Incorrect API key provided: …); check KAZMA_API_KEY"},
		{401, `{"type":"error","error":{"type":"authentication_error","message":"invalid x-api-key"}}`, "refused the API key"},
		{400, `[{"error":{"code":400,"message":"API key not valid."}}]`, "refused the API key"},
		{404, `{"error":{"message":"It does not exist","code":"model_not_found"}}`, `does not know the model "scripted"`},
		{404, `{"type":"error","error":{"type":"not_found_error","message":"model: scripted"}}`, "does not know the model"},
		{404, `{"error":"model 'scripted' not found"}`, "does not know the model"},
		{400, `{"error":{"message":"scripted is not a valid model ID","code":400}}`, "does not know the model"},
		{400, `{"error":{"message":"Too long","code":"context_length_exceeded"}}`, "context is full"},
		{400, `{"error":{"type":"invalid_request_error","message":"prompt is too long: 210000 tokens > 200000 maximum"}}`, "context is full"},
		{400, `{"error":{"code":400,"message":"the request exceeds the available context size","type":"exceed_context_size_error"}}`, "context is full"},
		{400, `{"object":"error","message":"This model's maximum context length is 4096 tokens."}`, "context is full"},
		{500, `{"error":{"code":500,"message":"Context size has been exceeded.","type":"server_error"}}`, "context is full"},
		{400, `{"error":{"message":"The decoder prompt (length 5951) is longer than the maximum model length of 4096.","code":400}}`, "context is full"},
		{400, `{"error":{"message":"prompt too long; exceeded max context length by 12 tokens"}}`, "context is full"},
		{400, `{"error":{"message":"Provider returned error","code":400,"metadata":{"raw":"{\"error\":{\"message\":\"This model's maximum context length is 9 tokens.\"}}"}}}`, "context is full"},
		{400, `{"error":{"message":"Provider returned error","code":400,"metadata":{"raw":{"message":"Input is too long for requested model."}}}}`, "context is full"},
		{400, `{"error":{"message":"Provider returned error","code":400,"metadata":{"raw":"bad schema"}}}`, "400: Provider returned error: bad schema"},
		{429, `{"error":{"message":"Request too large for scripted on tokens per min (TPM): Limit 30000, Requested 30601.","type":"tokens","code":"rate_limit_exceeded"}}`, perMinute},
		{400, `{"error":{"type":"invalid_request_error","message":"max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens for scripted"}}`, "lower model.output_tokens"},
		{404, `{"error":{"message":"model \"scripted\" not found, try pulling it first","type":"api_error","code":null}}`, "does not know the model"},
		{404, `{"object":"error","message":"The model scripted does not exist.","type":"NotFoundError","code":404}`, "does not know the model"},
		{404, `{"error":{"message":"No endpoints found for scripted.","code":404}}`, "does not know the model"},
		{404, `{"error":{"message":"No endpoints found matching your data policy.","code":404}}`, "routing settings"},
		{404, `{"error":{"message":"No endpoints found that support tool use.","code":404}}`, "cannot call tools"},
		{400, `{"error":{"message":"registry.ollama.ai/library/scripted does not support tools","type":"api_error"}}`, "cannot call tools"},
		{500, `{"error":{"code":500,"message":"tools param requires --jinja flag","type":"server_error"}}`, "cannot call tools (tools param requires --jinja flag)"},
		{400, `{"error":{"message":"\"auto\" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set","code":400}}`, "cannot call tools"},
		{429, `{"error":{"message":"You exceeded your quota","code":"insufficient_quota"}}`, "billing"},
		{429, `{"error":{"type":"rate_limit_error","message":"Paused","details":{"error_code":"enforced_spend_limit_reached"}}}`, "billing"},
		{400, `{"error":{"type":"invalid_request_error","message":"You have reached your specified workspace API usage limits."}}`, "billing"},
		{402, `{"error":{"message":"Insufficient credits","code":402}}`, "billing"},
		{403, `{"error":{"message":"Key limit exceeded","code":403}}`, "billing"},
		{404, `{"error":{"code":"DeploymentNotFound","message":"The API deployment for this resource does not exist."}}`, "no deployment named"},
		{429, `[{"error":{"code":429,"message":"Quota","details":[{"violations":[{"quotaId":"GenerateRequestsPerDayPerProjectPerModel"}]},{"retryDelay":"4s"}]}}]`, "today's quota"},
		{404, `404 page not found`, "check KAZMA_BASE_URL"},
		{400, `{"error":{"message":"no tools here"}}`, "400: no tools here"},
		{403, `<html>Blocked</html>`, "403: Forbidden"},
	} {
		eachProvider(t, func(t *testing.T, provider string) {
			_, err := connect(t, append(agenttest.Start(t, reply{Status: c.status, Body: c.body}).Env(provider), "KAZMA_API_KEY="+key)).ask()
			says(t, err, c.want)
			equal(t, errors.Is(err, model.ErrContextFull), c.want == "context is full" || c.want == perMinute)
		})
	}
}

func TestARefusalInsideAStream(t *testing.T) {
	const full = `{"code":400,"message":"the request exceeds the available context size","type":"invalid_request_error"}`
	for body, want := range map[string]string{
		"error: " + full:               "context is full",
		`data: {"error":` + full + "}": "context is full",
		`data: {"object":"error","message":"no such role","code":400}`: "400: no such role",
	} {
		_, err := connect(t, agenttest.Start(t, reply{Body: body + "\n\ndata: [DONE]\n\n"}).Env("openai")).ask()
		says(t, err, want)
	}
}

func TestAServerThatIsNotThere(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	client := connect(t, []string{"KAZMA_MODEL=m", "KAZMA_BASE_URL=" + server.URL})
	_, err := client.ask()
	says(t, err, "cannot reach", "KAZMA_BASE_URL")
	equal(t, len(client.waits), 0)
}

func TestKeysGoOnlyWhereTheyWereMeantTo(t *testing.T) {
	elsewhere := agenttest.Start(t)
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ORG_ID", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"} {
		t.Setenv(name, "from-the-process")
	}
	t.Setenv("OPENAI_BASE_URL", elsewhere.URL+"/v1")
	t.Setenv("ANTHROPIC_BASE_URL", elsewhere.URL)
	eachProvider(t, func(t *testing.T, provider string) {
		server := agenttest.Start(t, reply{Status: 401}, after(307, "Location", elsewhere.URL+"/v1/messages"))
		_, err := connect(t, append(server.Env(provider), "OPENAI_API_KEY=from-the-vendor", "ANTHROPIC_API_KEY=from-the-vendor")).ask()
		says(t, err, "needs an API key", "KAZMA_API_KEY")
		header := server.Request(0).Header
		equal(t, strings.Contains(fmt.Sprint(header), "from-the"), false)
		equal(t, header.Get("Authorization")+header.Get("X-Api-Key"), "")

		_, err = connect(t, append(server.Env(provider), "KAZMA_API_KEY=mine")).ask()
		says(t, err, "redirects")
		header = server.Request(1).Header
		equal(t, strings.TrimPrefix(header.Get("Authorization"), "Bearer ")+header.Get("X-Api-Key"), "mine")
	})
}

func TestListModels(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		names, err := connect(t, agenttest.Start(t).Env(provider)).Models(t.Context())
		equal(t, fmt.Sprint(names, err), "[scripted scripted-large] <nil>")
	})
}
