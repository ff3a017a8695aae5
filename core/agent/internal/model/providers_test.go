package model_test

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"kazma/core/agent/agenttest"
	"kazma/core/agent/internal/model"
	"kazma/core/config"
)

func refusal(status int, message string) reply {
	return reply{Status: status, Body: fmt.Sprintf(`{"error":{"message":%q}}`, message)}
}

// has checks the values at some paths of a request, given as pairs of path and value.
func has(t *testing.T, sent agenttest.Request, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		equal(t, pairs[i]+"="+sent.Get(pairs[i]), pairs[i]+"="+pairs[i+1])
	}
}

// foreignCall is a call and its result from a conversation with another model.
func foreignCall(id string) []model.Message {
	return []model.Message{
		{Role: model.Assistant, Origin: "openai elsewhere other", Reasoning: []byte(`{"reasoning":"theirs"}`), Calls: []model.Call{{ID: id, Name: "read", Args: "{}"}}},
		{Role: model.Result, CallID: id, Text: "ok"},
	}
}

func TestEachProviderGetsItsOwnFields(t *testing.T) {
	for _, c := range []struct {
		provider, name string
		want           []string
	}{
		{"compatible", "m", []string{"max_tokens", "99", "messages.0.content", "be brief", "prompt_cache_key", "", "messages.2.reasoning", "", "messages.4.role", "user"}},
		{"azure", "gpt-4.1", []string{"max_completion_tokens", "99", "max_tokens", ""}},
		{"azure", "gpt-6-astra", []string{"max_output_tokens", "99", "store", "false", "tools.0.strict", "false", "messages", ""}},
		{"gemini", "m", []string{"messages.2.tool_calls.0.extra_content.google.thought_signature", "skip_thought_signature_validator"}},
		{"deepseek", "m", []string{"messages.2.@keys", `["content","reasoning_content","role","tool_calls"]`}},
		{"mistral", "m", []string{"stream_options", "", "messages.#.role", `["system","user","assistant","tool","assistant","user"]`}},
		{"groq", "m", []string{"max_completion_tokens", "99"}},
		{"llamacpp", "m", []string{"return_progress", "true"}},
		{"openrouter", "google/gemini", []string{"messages.0.content", "be brief", "plugins.0.enabled", "false"}},
		{"openrouter", "anthropic/claude", []string{"messages.0.content.0.cache_control.type", "ephemeral", "messages.4.content.0.cache_control.type", "ephemeral"}},
	} {
		t.Run(c.provider+" "+c.name, func(t *testing.T) {
			server := agenttest.Start(t, agenttest.Say("ok"))
			client := connect(t, append(server.Env(c.provider), "KAZMA_MODEL="+c.name), func(m *config.Model) { m.OutputTokens = 99 })
			client.must(append(foreignCall("c1"), model.Message{Role: model.User, Text: "also"})...)
			has(t, server.Request(0), c.want...)
		})
	}
}

func TestCallIDsOfAnotherServerAreMadePortable(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		server := agenttest.Start(t, reply{Calls: []agenttest.Call{{ID: "functions_read_0", Name: "read", Args: "{}"}}}, agenttest.Say("ok"))
		client := connect(t, server.Env(provider))
		long := "chatcmpl-tool." + strings.Repeat("0", 40)
		history := append(foreignCall(long), foreignCall(long)...)
		own := client.must(history...)
		client.must(append(history, own.Message, model.Message{Role: model.Result, CallID: own.Calls[0].ID, Text: "ok"})...)
		first := server.Request(0).Messages
		second := server.Request(1).Messages
		equal(t, regexp.MustCompile(`^[a-zA-Z0-9]{18}$`).MatchString(first[2].CallID+first[4].CallID), true)
		equal(t, first[2].CallID != first[4].CallID, true)
		equal(t, second[2].CallID+second[4].CallID, first[2].CallID+first[4].CallID)
		equal(t, second[6].CallID, "functions_read_0")
	})
}

func TestResponsesCarryReasoningBetweenSteps(t *testing.T) {
	server := agenttest.Start(t, reply{Body: events(
		`response.reasoning_summary_text.delta "delta":"hm"`,
		`response.output_item.done "item":{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"`+agenttest.Signature+`"}`,
		`response.output_item.done "item":{"type":"message","id":"msg_1","phase":"commentary","content":[{"type":"output_text","text":"so"}]}`,
		`response.output_item.done "item":{"type":"function_call","id":"fc_1","call_id":"call_1","name":"read","arguments":"{p:"}`,
		`response.output_item.done "item":{"type":"reasoning","id":"rs_2","summary":[],"encrypted_content":"x"}`,
		`response.completed "response":{"usage":{"input_tokens":50,"output_tokens":3,"input_tokens_details":{"cached_tokens":40}}}`,
	)}, agenttest.Say("ok"))
	client := connect(t, server.Env("responses"), func(m *config.Model) { m.Extra = map[string]any{"reasoning_effort": "high"} })
	answer := client.must()
	equal(t, client.thought+" "+client.text, "hm so")
	equal(t, [3]int{answer.Input, answer.Cached, answer.Output}, [3]int{50, 40, 3})
	client.answer(answer)
	has(t, server.Request(1), "input.#.id", `["rs_1","msg_1","fc_1"]`, "input.2.phase", "commentary", "input.3.arguments", "{}", "input.4.call_id", "call_1",
		"reasoning", `{"effort":"high","summary":"auto"}`, "reasoning_effort", "", "instructions", "be brief")
}

func TestMistralsThinkingGoesBackAsContent(t *testing.T) {
	thinking := delta(`{"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]}]}`)
	server := agenttest.Start(t, reply{Body: thinking + delta(`{"content":"so"}`) + end}, agenttest.Say("ok"))
	client := connect(t, server.Env("mistral"))
	answer := client.must()
	equal(t, client.thought+" "+answer.Text, "hm so")
	client.must(answer.Message, model.Message{Role: model.User, Text: "more"})
	has(t, server.Request(1), "messages.2.content.0.thinking.0.text", "hm", "messages.2.content.1.text", "so")
}

func TestRefusedReasoningIsDroppedOnceAndNewReasoningIsKept(t *testing.T) {
	for provider, stale := range map[string]reply{
		"anthropic": refusal(400, "messages.1.content.0: Invalid `signature` in `thinking` block."),
		"responses": {Status: 400, Body: `{"error":{"code":"invalid_encrypted_content","message":"It could not be verified."}}`},
	} {
		t.Run(provider, func(t *testing.T) {
			step := func(thought string) reply {
				return reply{Thought: thought, Calls: []agenttest.Call{agenttest.Tool("read")}}
			}
			server := agenttest.Start(t, step("OLD"), after(529, "Retry-After", "0"), stale, step("NEW"), agenttest.Say("ok"))
			var history []model.Message
			for range 3 {
				answer := connect(t, server.Env(provider)).must(history...) // a new client, as after --continue
				for _, call := range answer.Calls {
					history = append(history, answer.Message, model.Message{Role: model.Result, CallID: call.ID, Text: "ok"})
				}
			}
			equal(t, fmt.Sprint(regexp.MustCompile("OLD|NEW").FindAllString(server.Request(2).Body+server.Request(4).Body, -1)), "[OLD NEW]")
			equal(t, strings.Contains(server.Request(4).Body, "OLD"), false)
		})
	}
}

func TestAWaitInTheBodyOfA429IsObeyed(t *testing.T) {
	for body, want := range map[string]time.Duration{
		`[{"error":{"code":429,"message":"Quota","details":[{"@type":"Help"},{"@type":"RetryInfo","retryDelay":"41s"}]}}]`: 41 * time.Second,
		`{"error":{"message":"Rate limit reached. Please try again in 1m2.5s. Upgrade today."}}`:                           62500 * time.Millisecond,
		`{"error":{"message":"Rate limit reached. Please try again in 340ms."}}`:                                           340 * time.Millisecond,
		`{"error":{"code":"429","message":"Please retry after 20 seconds."}}`:                                              20 * time.Second,
		`{"error":{"code":429,"message":"Limit","metadata":{"headers":{"X-RateLimit-Reset":"1000"}}}}`:                     time.Second,
	} {
		ctx, cancel := context.WithCancel(t.Context())
		listener := model.Silent()
		var got time.Duration
		listener.Retry = func(_ error, _ int, wait time.Duration) {
			got = wait
			cancel()
		}
		client := connect(t, agenttest.Start(t, reply{Status: 429, Body: body}).Env("openai"))
		_, err := client.Stream(ctx, model.Request{Messages: []model.Message{{Role: model.User, Text: "hi"}}}, listener)
		cancel()
		says(t, err, "canceled")
		equal(t, got, want)
	}
}

func TestEveryFormOfRefusal(t *testing.T) {
	for _, c := range []struct {
		provider string
		reply    reply
		reason   string
	}{
		{"anthropic", reply{Body: events(`message_delta "delta":{"stop_reason":"refusal","stop_details":{"category":"cyber"}}`, `message_stop`)}, "cyber"},
		{"gemini", reply{Body: strings.Replace(end, "stop", "content_filter: RECITATION", 1)}, "RECITATION"},
		{"azure", reply{Status: 400, Body: `{"error":{"code":"content_filter","message":"Filtered"}}`}, "Filtered"},
		{"openai", reply{Body: delta(`{"refusal":"No."}`) + end}, ""},
		{"responses", reply{Body: events(`response.failed "response":{"error":{"code":"bio_policy","message":"Blocked"}}`)}, "Blocked"},
		{"responses", reply{Body: events(`response.completed "response":{"output":[{"type":"message","content":[{"type":"refusal","refusal":"No."}]}]}`)}, ""},
	} {
		answer := connect(t, agenttest.Start(t, c.reply).Env(c.provider)).must()
		equal(t, fmt.Sprint(c.provider, answer.Refused, answer.Refusal), fmt.Sprint(c.provider, true, c.reason))
	}
}

func TestARefusedOptionalFieldIsLeftOutFromThenOn(t *testing.T) {
	for _, c := range []struct{ provider, message, field string }{
		{"openai", "Extra inputs are not permitted: stream_options", `"stream_options"`},
		{"openai", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", `"max_tokens"`},
		{"anthropic", "tools.0.custom.eager_input_streaming: Extra inputs are not permitted", `"eager_input_streaming"`},
		{"responses", "Unsupported parameter: 'reasoning.summary' is not supported with this model.", `"summary"`},
	} {
		server := agenttest.Serve(t, func(r agenttest.Request) reply {
			if strings.Contains(r.Body, c.field) {
				return refusal(400, c.message)
			}
			return agenttest.Say("ok")
		})
		client := connect(t, server.Env(c.provider), func(m *config.Model) { m.OutputTokens = 99 })
		client.must()
		client.must()
		equal(t, fmt.Sprint(c.field, len(server.Requests())), fmt.Sprint(c.field, 3))
	}
}

func TestRefusedMCPToolsAreLeftOutAndNamed(t *testing.T) {
	for message, want := range map[string]string{
		"tools.2.custom.input_schema: JSON schema is invalid":                                     "[read a c]",
		"Invalid schema for function 'c': array schema missing items.":                            "[read a b]",
		"GenerateContentRequest.tools[0].function_declarations[1].parameters: missing field":      "[read b c]",
		"Invalid 'tools': array too long. Expected an array with maximum length 2, but got more.": "[read a]",
		"'tools' : maximum number of items is 3":                                                  "[read a b]",
	} {
		server := agenttest.Start(t, refusal(400, message), agenttest.Say("ok"))
		client := connect(t, server.Env("openai"))
		for _, name := range []string{"a", "b", "c"} {
			client.tools = append(client.tools, model.Tool{Name: name, Server: "shop", Schema: []byte("{}")})
		}
		client.must()
		equal(t, fmt.Sprint(server.Request(1).Tools), want)
		equal(t, strings.Contains(client.notices, "MCP server shop"), true)
	}
	_, err := connect(t, agenttest.Start(t, refusal(400, "Invalid schema for function 'read'")).Env("openai")).ask()
	says(t, err, "Invalid schema")
}

func TestSizesComeFromTheServer(t *testing.T) {
	const list = `{"data":[{"id":"other","context_length":1},{"id":"scripted",%s}]}`
	for _, c := range []struct {
		provider, path, document string
		setting, want            int
	}{
		{"anthropic", "/v1/models", fmt.Sprintf(list, `"max_input_tokens":9000,"max_tokens":500`), 0, 9000},
		{"anthropic", "/props", `{"default_generation_settings":{"n_ctx":9000}}`, 0, 9000},
		{"gemini", "/models/scripted", `{"inputTokenLimit":9000,"outputTokenLimit":500}`, 0, 9000},
		{"openrouter", "/v1/models", fmt.Sprintf(list, `"context_length":20000,"top_provider":{"context_length":9000,"max_completion_tokens":500}`), 0, 9000},
		{"groq", "/v1/models", fmt.Sprintf(list, `"context_window":9000,"max_completion_tokens":500`), 0, 9000},
		{"mistral", "/v1/models/scripted", `{"max_context_length":9000}`, 0, 9000},
		{"openai", "/v1/models", fmt.Sprintf(list, `"max_model_len":9000`), 5000, 5000},
		{"ollama", "/api/ps", `{"models":[{"name":"scripted:latest","context_length":9000}]}`, 32768, 9000},
		{"openai", "/props", `{"default_generation_settings":{"n_ctx":9000}}`, 0, 9000},
		{"ollama", "/api/ps", `{"models":[]}`, 0, 128_000},
	} {
		t.Run(c.provider+c.path, func(t *testing.T) {
			server := agenttest.Start(t, agenttest.Say("ok"))
			server.Publish("/v1/models", `{"data":[{"id":"model.gguf","owned_by":"llamacpp","meta":{"n_ctx_train":65536}}]}`)
			server.Publish(c.path, c.document)
			client := connect(t, server.Env(c.provider), func(m *config.Model) {
				m.ContextTokens = c.setting
				m.OutputTokens = 700
			})
			client.AskSizes(t.Context())
			equal(t, client.ContextTokens(), c.want)
			client.must()
			limit := server.Request(0).Get("max_tokens") + server.Request(0).Get("max_completion_tokens")
			equal(t, limit == "500", strings.Contains(c.document, ":500"))
		})
	}
}

func TestTheSizeInAnErrorIsRemembered(t *testing.T) {
	for _, message := range []string{
		"This model's maximum context length is 9000 tokens. However, you requested 9500 tokens.",
		"prompt is too long: 9500 tokens > 9000 maximum",
		"request (9500 tokens) exceeds the available context size (9000 tokens), try increasing it",
	} {
		client := connect(t, agenttest.Start(t, refusal(400, message)).Env("openai"))
		_, err := client.ask()
		says(t, err, "context is full")
		equal(t, client.ContextTokens(), 9000)
	}
}

func TestOllamasSilentCutsAreNoticed(t *testing.T) {
	for name, c := range map[string]struct {
		estimated, counted int
		cut                bool
	}{
		"whole":                        {3000, 3100, false},
		"whole, and sparse":            {3000, 1900, false},
		"cut to the size":              {3500, 4096, true},
		"cut to half of the size":      {3500, 2050, true},
		"older messages dropped":       {3500, 900, true},
		"more than can have been read": {5000, 3900, true},
	} {
		t.Run(name, func(t *testing.T) {
			server := agenttest.Start(t, reply{Text: "ok", Input: c.counted, Fingerprint: "fp_ollama"})
			server.Publish("/api/ps", `{"models":[{"name":"scripted","context_length":4096}]}`)
			_, err := connect(t, server.Env("openai")).ask(model.Message{Role: model.User, Text: strings.Repeat("word", c.estimated)})
			equal(t, err != nil, c.cut)
			if c.cut {
				says(t, err, "did not see all", "OLLAMA_CONTEXT_LENGTH")
			}
		})
	}
}

func TestReasoningStoredByTheFirstReleaseIsStillSent(t *testing.T) {
	for provider, reasoning := range map[string]string{
		"openai":    `{"reasoning_content":"KEPT"}`,
		"anthropic": `[{"type":"thinking","text":"KEPT","signature":"S"},{"type":"tool_use"}]`,
	} {
		server := agenttest.Start(t, agenttest.Say("ok"))
		stored := fmt.Sprintf(`[{"role":"assistant","calls":[{"id":"call_1","name":"read","args":"{}"}],"reasoning":%s,"origin":"%s %s scripted"},
			{"role":"tool","text":"ok","call_id":"call_1"}]`, reasoning, provider, strings.TrimPrefix(server.URL, "http://"))
		var history []model.Message
		equal(t, json.Unmarshal([]byte(stored), &history), nil)
		connect(t, server.Env(provider)).must(history...)
		equal(t, strings.Contains(server.Request(0).Body, "KEPT"), true)
		equal(t, server.Request(0).Last().CallID, "call_1")
	}
}

func TestToolsThatATemplateWritesBrieflyAreNotTakenForACut(t *testing.T) {
	server := agenttest.Start(t, reply{Text: "ok", Input: 800, Fingerprint: "fp_ollama"})
	server.Publish("/api/ps", `{"models":[{"name":"scripted","context_length":4096}]}`)
	client := connect(t, server.Env("openai"))
	client.tools = []model.Tool{{Name: "wide", Schema: []byte(`{"title":"` + strings.Repeat("word", 2000) + `"}`)}}
	equal(t, client.must().Text, "ok")
}

func TestAnotherServersLowCountIsReportedOnce(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		client := connect(t, agenttest.Start(t, agenttest.Say("ok"), reply{Text: "ok", Input: 2800}, reply{Text: "ok", Input: 2800}).Env(provider))
		for _, want := range []int{0, 1, 1} {
			client.must(model.Message{Role: model.User, Text: strings.Repeat("word", 11_000)})
			equal(t, strings.Count(client.notices, "counted only 2800 tokens"), want)
		}
	})
}
