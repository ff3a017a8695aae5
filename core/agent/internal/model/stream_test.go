package model_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"kazma/core/agent/agenttest"
	"kazma/core/agent/internal/model"
	"kazma/core/config"
)

type reply = agenttest.Reply

// client is a model.Client that records the text and the retries of its replies.
type client struct {
	*model.Client
	t             *testing.T
	text, thought string
	waits         []time.Duration
	notices       string
	// tools are offered after the tool "read".
	tools []model.Tool
}

func connect(t *testing.T, env []string, change ...func(*config.Model)) *client {
	settings, err := config.Config{Host: config.Host{Env: env}}.ChooseModel("")
	if err != nil {
		t.Fatal(err)
	}
	for _, apply := range change {
		apply(&settings)
	}
	return &client{Client: model.New(settings, 2), t: t}
}

func (c *client) ask(history ...model.Message) (model.Reply, error) {
	return c.Stream(c.t.Context(), model.Request{
		System:   "be brief",
		Tools:    append([]model.Tool{{Name: "read", Schema: []byte(`{"type":"object","properties":{"p":{"type":"string"}}}`)}}, c.tools...),
		Messages: append([]model.Message{{Role: model.User, Text: "hi"}}, history...),
	}, model.Listener{
		Text:    func(s string) { c.text += s },
		Thought: func(s string) { c.thought += s },
		Notice:  func(s string) { c.notices += s },
		Retry:   func(_ error, _ int, wait time.Duration) { c.text, c.waits = "", append(c.waits, wait) },
	})
}

func (c *client) must(history ...model.Message) model.Reply {
	c.t.Helper()
	answer, err := c.ask(history...)
	if err != nil {
		c.t.Fatal(err)
	}
	return answer
}

// answer sends a reply back with a result for each of its calls.
func (c *client) answer(r model.Reply) {
	c.t.Helper()
	history := []model.Message{r.Message}
	for _, call := range r.Calls {
		history = append(history, model.Message{Role: model.Result, CallID: call.ID, Text: "ok"})
	}
	c.must(history...)
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func delta(json string) string { return `data: {"choices":[{"index":0,"delta":` + json + "}]}\n\n" }

func fragments(all ...string) (body string) {
	for _, fragment := range all {
		body += delta(`{"tool_calls":[` + fragment + `]}`)
	}
	return body
}

const (
	stop = `data: {"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}` + "\n\n"
	end  = stop + "data: [DONE]\n\n"
)

// Every one of these streams finishes with "stop", as many servers do after calls.
func TestNonstandardToolCalls(t *testing.T) {
	const one, two = `read{"p":"a"}`, `read{"p":"a"} read{"p":"b"}`
	for name, c := range map[string]struct{ body, want string }{
		"no index": {fragments(
			`{"id":"1","function":{"name":"read","arguments":"{\"p\":"}}`, `{"function":{"arguments":"\"a\"}"}}`,
			`{"id":"2","function":{"name":"read","arguments":"{\"p\":"}}`, `{"function":{"arguments":"\"b\"}"}}`), two},
		"both at index 0": {fragments(
			`{"index":0,"id":"1","function":{"name":"read","arguments":"{\"p\":\"a\"}"}}`,
			`{"index":0,"id":"2","function":{"name":"read","arguments":"{\"p\":"}}`, `{"index":0,"function":{"arguments":"\"b\"}"}}`), two},
		"interleaved by index": {fragments(
			`{"index":1,"id":"1","function":{"name":"read"}}`, `{"index":2,"id":"2","function":{"name":"read"}}`,
			`{"index":1,"function":{"arguments":"{\"p\":\"a\"}"}}`, `{"index":2,"function":{"arguments":"{\"p\":\"b\"}"}}`), two},
		"interleaved by id": {fragments(
			`{"id":"1","function":{"name":"read"}}`, `{"id":"2","function":{"name":"read"}}`,
			`{"id":"1","function":{"arguments":"{\"p\":\"a\"}"}}`, `{"id":"2","function":{"arguments":"{\"p\":\"b\"}"}}`), two},
		"no id": {fragments(
			`{"index":0,"function":{"name":"read","arguments":"{\"p\":\"a\"}"}},{"index":1,"id":"","function":{"name":"read","arguments":"{\"p\":\"b\"}"}}`), two},
		"no id and no index": {fragments(
			`{"function":{"name":"read","arguments":"{\"p\":\"a\"}"}}`, `{"function":{"name":"read","arguments":""}}`, `{"function":{"arguments":"{\"p\":\"b\"}"}}`), two},
		"one id for two calls": {fragments(
			`{"index":0,"id":"1","function":{"name":"read","arguments":"{\"p\":\"a\"}"}}`, `{"index":1,"id":"1","function":{"name":"read","arguments":"{\"p\":\"b\"}"}}`), two},
		"null name later": {fragments(
			`{"index":0,"id":"1","function":{"name":"read","arguments":null}}`, `{"index":0,"id":null,"type":null,"function":{"name":null,"arguments":"{\"p\":\"a\"}"}}`), one},
		"name and id repeated": {fragments(
			`{"index":0,"id":"1","function":{"name":"read","arguments":"{\"p\":"}}`, `{"index":0,"id":"1","function":{"name":"read","arguments":"\"a\"}"}}`,
			`{"index":0,"id":"1","function":{"name":"read","arguments":""}}`), one},
		"a new id on each fragment": {fragments(
			`{"index":0,"id":"1","function":{"name":"read","arguments":"{\"p\":"}}`, `{"index":0,"id":"2","function":{"name":"","arguments":"\"a\"}"}}`), one},
		"name comes late": {fragments(
			`{"index":0,"id":"1","function":{"arguments":"{\"p\":"}}`, `{"index":0,"function":{"name":"read","arguments":"\"a\"}"}}`), one},
		"arguments as an object": {fragments(`{"index":0,"id":"1","function":{"name":"read","arguments":{"p":"a"}}}`), one},
		"an empty object first": {fragments(
			`{"index":0,"id":"1","function":{"name":"read","arguments":"{}"}}`, `{"index":0,"function":{"arguments":"{\"p\":\"a\"}"}}`), one},
		"broken arguments": {fragments(`{"index":0,"id":"1","function":{"name":"read","arguments":"{p:"}}`), "read{p:"},
	} {
		t.Run(name, func(t *testing.T) {
			client := connect(t, agenttest.Start(t, reply{Body: c.body + end}, agenttest.Say("ok")).Env("openai"))
			answer := client.must()
			var got []string
			for _, call := range answer.Calls {
				got = append(got, call.Name+call.Args)
			}
			equal(t, strings.Join(got, " "), c.want)
			client.answer(answer) // the server checks the IDs and the arguments
		})
	}
}

func TestNonstandardFraming(t *testing.T) {
	hello := delta(`{"content":"hel"}`) + delta(`{"content":"lo","tool_calls":null}`)
	for name, r := range map[string]reply{
		"keep-alives":        {Body: ": OPENROUTER PROCESSING\n\n" + delta(`{"content":"hel"}`) + ":\n\ndata:\n\n: ping\n" + delta(`{"content":"lo"}`) + end},
		"CRLF, no space":     {Body: strings.NewReplacer("\n", "\r\n", "data: ", "data:").Replace(hello + end)},
		"no DONE":            {Body: hello + stop},
		"no finish reason":   {Body: hello + "data: [DONE]\n\n"},
		"last event open":    {Body: hello + strings.TrimSpace(stop)},
		"null error":         {Body: `data: {"choices":[],"error":null}` + "\n\n" + hello + end},
		"content as parts":   {Body: delta(`{"content":[{"type":"text","text":"hello"}]}`) + end},
		"open after DONE":    {Body: hello + end, Hold: make(chan struct{})},
		"not streamed":       {Body: "{\n\"choices\":[{\"message\":{\"content\":\"hello\"},\"finish_reason\":\"stop\"}]}", Header: map[string]string{"Content-Type": "application/json"}},
		"mislabelled stream": {Body: hello + end, Header: map[string]string{"Content-Type": "application/json"}},
	} {
		t.Run(name, func(t *testing.T) {
			client := connect(t, agenttest.Start(t, r).Env("openai"))
			equal(t, client.must().Text, "hello")
			equal(t, client.text, "hello")
		})
	}
}

func TestReasoningIsSentBack(t *testing.T) {
	call := `{"index":0,"id":"1","function":{"name":"read","arguments":"{}"}`
	for name, c := range map[string]struct{ body, path, want string }{
		"reasoning_content": {delta(`{"reasoning_content":"h","reasoning":"h"}`) + delta(`{"reasoning_content":"m","reasoning":"m"}`) + fragments(call+"}"), "reasoning_content", "hm"},
		"reasoning":         {delta(`{"reasoning":"hm","reasoning_content":null}`) + fragments(call+"}"), "reasoning", "hm"},
		"reasoning_details": {
			delta(`{"reasoning":"h","reasoning_details":[{"type":"reasoning.text","index":0,"text":"h"}]}`) +
				delta(`{"reasoning":"m","reasoning_details":[{"type":"reasoning.text","index":0,"text":"m","signature":"S"},{"type":"reasoning.encrypted","data":"D"}]}`) + fragments(call+"}"),
			"reasoning_details", `[{"index":0,"signature":"S","text":"hm","type":"reasoning.text"},{"data":"D","type":"reasoning.encrypted"}]`},
		"thought_signature": {delta(`{"reasoning":"hm"}`) + fragments(call+`,"extra_content":{"google":{"thought_signature":"S"}}}`), "tool_calls.0.extra_content.google.thought_signature", "S"},
	} {
		t.Run(name, func(t *testing.T) {
			server := agenttest.Start(t, reply{Body: c.body + end}, agenttest.Say("ok"))
			client := connect(t, server.Env("openai"))
			client.answer(client.must())
			equal(t, client.thought, "hm")
			equal(t, server.Request(1).Get("messages.2."+c.path), c.want)
		})
	}
}

func events(all ...string) (body string) {
	for _, event := range all {
		kind, fields, _ := strings.Cut(event, " ")
		body += fmt.Sprintf("event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, strings.TrimSuffix(","+fields, ","))
	}
	return body
}

func TestAnthropicBlocksGoBackInOrderAndAreCached(t *testing.T) {
	server := agenttest.Start(t, reply{Body: ": keep-alive\n\n" + events(
		`message_start "message":{"usage":{"input_tokens":10,"cache_read_input_tokens":200,"cache_creation_input_tokens":30}}`,
		`content_block_start "index":0,"content_block":{"type":"thinking","thinking":""}`,
		`content_block_delta "index":0,"delta":{"type":"thinking_delta","thinking":"hm"}`,
		`content_block_delta "index":0,"delta":{"type":"signature_delta","signature":"S"}`,
		`ping`, `some_future_event "x":1`,
		`content_block_start "index":1,"content_block":{"type":"text","text":"so"}`,
		`content_block_start "index":2,"content_block":{"type":"redacted_thinking","data":"D"}`,
		`content_block_start "index":3,"content_block":{"type":"tool_use","id":"t1","name":"read","input":{"p":"a"}}`,
		`message_delta "delta":{"stop_reason":"tool_use"},"usage":{"output_tokens":7}`, `message_stop`,
	)}, agenttest.Say("ok"))
	client := connect(t, server.Env("anthropic"), func(m *config.Model) { m.Extra = map[string]any{"thinking": map[string]any{"type": "adaptive"}} })
	answer := client.must()
	equal(t, [3]int{answer.Input, answer.Cached, answer.Output}, [3]int{240, 200, 7})
	client.answer(answer)
	sent := server.Request(1)
	for path, want := range map[string]string{
		"messages.1.content.#.type":               `["thinking","text","redacted_thinking","tool_use"]`,
		"messages.1.content.0.signature":          "S",
		"messages.1.content.0.thinking":           "hm",
		"messages.1.content.2.data":               "D",
		"messages.1.content.3.input.p":            "a",
		"tools.0.input_schema.properties.p.type":  "string",
		"tools.0.eager_input_streaming":           "true",
		"thinking.type":                           "adaptive",
		"system.0.cache_control.type":             "ephemeral",
		"messages.0.content.0.cache_control.type": "ephemeral",
		"messages.2.content.0.cache_control.type": "ephemeral",
	} {
		equal(t, path+"="+sent.Get(path), path+"="+want)
	}
}

func TestRefusedReasoningIsDropped(t *testing.T) {
	server := agenttest.Start(t, reply{Thought: "hm", Calls: []agenttest.Call{agenttest.Tool("read")}},
		reply{Status: 400, Body: `{"error":{"type":"invalid_request_error","message":"messages.1.content.0: Invalid signature in thinking block"}}`}, agenttest.Say("ok"))
	client := connect(t, server.Env("anthropic"))
	client.answer(client.must())
	equal(t, server.Request(1).Get("messages.1.content.0.signature"), agenttest.Signature)
	equal(t, server.Request(2).Get("messages.1.content.#.type"), `["tool_use"]`)
}

func TestChatUsageCountsCachedTokens(t *testing.T) {
	usage := `data: {"choices":[],"usage":{"prompt_tokens":50,"completion_tokens":3,"prompt_tokens_details":{"cached_tokens":40}}}` + "\n\n"
	server := agenttest.Start(t, reply{Body: stop + usage})
	answer := connect(t, server.Env("openai")).must()
	equal(t, [3]int{answer.Input, answer.Cached, answer.Output}, [3]int{50, 40, 3})
	equal(t, server.Request(0).Get("stream_options.include_usage"), "true")
	equal(t, server.Request(0).Get("tools.0.function.parameters.properties.p.type"), "string")
}

func TestAReplyPastTheLimitIsNotReadToItsEnd(t *testing.T) {
	limited := func(m *config.Model) { m.ReplyBytes = 1000 }
	long := strings.Repeat("word ", 400)
	whole := agenttest.Reply{Body: `{"choices":[{"message":{"content":"` + strings.Repeat(long, 10) + `"}}]}`, Header: map[string]string{"Content-Type": "application/json"}}
	for _, provider := range []string{config.OpenAI, "responses", config.Anthropic} {
		for _, reply := range []agenttest.Reply{{Text: long}, {Thought: long}, agenttest.Use("read", "p", long), whole} {
			server := agenttest.Start(t, reply)
			if _, err := connect(t, server.Env(provider), limited).ask(); err == nil || !strings.Contains(err.Error(), "limits.patch_bytes") {
				t.Errorf("%s: got %v", provider, err)
			}
		}
		// What frames each token does not count.
		connect(t, agenttest.Start(t, agenttest.Say(long[:800])).Env(provider), limited).must()
	}
}
