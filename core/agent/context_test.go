package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
	"kazma/core/config"
)

func lastRequest(model *agenttest.Server) request { return model.Request(len(model.Requests()) - 1) }

func TestAnUnusableSummaryNeverReplacesTheHistory(t *testing.T) {
	t.Parallel()
	for problem, summary := range map[string]reply{
		"was cut off": {Text: "The user", CutOff: true}, "was refused": {Text: "No.", Refused: true}, "was empty": say(" "), "was too long": say(strings.Repeat("word ", 9000)),
	} {
		model := agenttest.Serve(t, func(r request) reply {
			if r.Tools == nil {
				return summary
			}
			return say("ok")
		})
		f := newFixture(t, model.Env("openai")).configure("[model]\ncontext_tokens = 10000\n")
		f.ask("never touch the migrations "+strings.Repeat("word", 6000), agent.Finished)
		f.ask("go on", agent.Finished)
		f.Says(f.text(agent.Noticed), problem)
		f.Says(lastRequest(model).Body, "never touch the migrations")
	}
}

func TestALongHistoryIsSummarisedInPartsWithNothingSkipped(t *testing.T) {
	t.Parallel()
	model := agenttest.Serve(t, func(r request) reply { return say(fmt.Sprintf("answer-%d.", r.Number)) })
	f := newFixture(t, model.Env("openai"))
	var done agent.Event
	for turn := range 6 {
		done = f.ask(fmt.Sprintf("rule-%d %s", turn, strings.Repeat("wörd", 3000)), agent.Finished)
	}
	f.configure("[model]\ncontext_tokens = 10000\n").open(done.Conversation).ask("go on", agent.Finished)
	parts := ""
	for _, r := range model.Requests()[6:] {
		if r.Number > 6 {
			f.Says(r.Body, fmt.Sprintf("answer-%d.", r.Number-1))
		}
		if len(r.Body)/4 > 10_000 {
			t.Errorf("request %d has %d bytes", r.Number, len(r.Body))
		}
		parts += r.Prompt()
	}
	equal(t, "letters that the summaries saw", strings.Count(parts, "ö"), 6*3000)
}

func TestAContextThatFillsDuringAReplyIsSummarised(t *testing.T) {
	t.Parallel()
	stop := `data: {"type":"message_delta","delta":{"stop_reason":"model_context_window_exceeded"}}` + "\n\n"
	for provider, filled := range map[string]reply{
		"anthropic": {Body: `data: {"type":"content_block_start","content_block":{"type":"text","text":"half"}}` + "\n\n" + stop},
		"mistral":   {Body: `data: {"choices":[{"delta":{"content":"half"},"finish_reason":"model_length"}]}` + "\n\n"},
		"llamacpp":  {Text: "half", CutOff: true, Input: 15_998},
	} {
		model := agenttest.Serve(t, func(r request) reply {
			switch {
			case r.Number == 1:
				return filled
			case r.Tools == nil:
				return say("THE GIST")
			}
			return say("whole")
		})
		model.Publish("/props", `{"default_generation_settings":{"n_ctx":16000}}`)
		f := newFixture(t, model.Env(provider))
		f.ask(strings.Repeat("some words here\n", 1000), agent.Finished)
		f.ask("read it", agent.Finished)
		f.Says(lastRequest(model).Body, "THE GIST", "read it")
		f.lacks(shape(f.session.History()), "half")
	}
}

func TestARequestThatOllamaWouldCutIsShortenedOrStopped(t *testing.T) {
	t.Parallel()
	const size = 6000
	model := agenttest.Serve(t, func(r request) reply {
		if len(r.Body)/4 > size {
			return reply{Text: "from a cut request", Input: size, Fingerprint: "fp_ollama"}
		}
		if strings.HasSuffix(r.Last().Text, "read it") {
			return use("file_read", "path", "big.txt")
		}
		return reply{Text: "ok", Fingerprint: "fp_ollama"}
	})
	model.Publish("/api/ps", fmt.Sprintf(`{"models":[{"name":"scripted:latest","context_length":%d}]}`, size))
	f := newFixture(t, model.Env("openai"), "big.txt", strings.Repeat("some words here\n", 2000))
	f.ask("see @big.txt", agent.Failed, "did not see all", "OLLAMA_CONTEXT_LENGTH")
	f.ask("see @big.txt", agent.Failed, "would cut it to 6000", "OLLAMA_CONTEXT_LENGTH")
	equal(t, "requests", len(model.Requests()), 1)
	done := f.ask("read it", agent.Finished)
	equal(t, "answer", f.text(agent.Text), "ok")
	f.Says(lastRequest(model).Last().Text, "some words here", "a range of lines")
	f.Says(f.text(agent.Noticed), "too small for the last results")
	f.ask("see @big.txt", agent.Failed, "would cut it")
	f.lacks(f.text(agent.Noticed), "Summarising")
	equal(t, "window", done.Usage.Window, size)

	model.Publish("/api/ps", `{"models":[{"name":"scripted:latest","context_length":32768}]}`)
	equal(t, "window after a restart", f.ask("hello", agent.Finished).Usage.Window, 32768)
}

func TestARefusedTurnIsLeftOutOfTheConversation(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		model := agenttest.Start(t, say("first answer"), use("file_read", "path", "a.txt"), reply{Text: "FLAGGED answer", Refused: true}, say("ok"))
		f := newFixture(t, model.Env(provider))
		f.ask("hello", agent.Finished)
		done := f.ask("FLAGGED wording", agent.Refused, "declined", "left out")
		f.open(done.Conversation).ask("other wording", agent.Finished)
		f.lacks(model.Request(3).Body, "FLAGGED", "alpha")
		f.Says(model.Request(3).Body, "first answer", "may have changed files")
	})
}

func TestImagesAreSentStoredAndCounted(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		blind := reply{Status: 500, Body: `{"error":{"message":"image input is not supported"}}`}
		model := agenttest.Start(t, reply{Text: "a cat", Input: -1}, blind, say("ok"), say("ok"))
		f := newFixture(t, model.Env(provider))
		done := f.prompt(f.Ctx, agent.Prompt{Text: "what is it?", Images: []agent.Image{{MIME: "image/png", Data: []byte("\x89PNG")}}}, agent.Finished)
		if least := len(model.Request(0).Body)/4 + 500; done.Usage.Context < least {
			t.Errorf("the context holds %d tokens, want at least %d", done.Usage.Context, least)
		}
		f.open(done.Conversation).ask("and now?", agent.Finished)
		equal(t, "image", fmt.Sprint(model.Request(1).Messages[0].Images), "[data:image/png;base64,iVBORw==]")
		f.Says(f.text(agent.Noticed), "images so far are left out")
		f.ask("go on", agent.Finished)
		equal(t, "images after the refusal", len(model.Request(3).Messages[0].Images), 0)
	})
}

func TestTryingSettingsThatAreNotSaved(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, use("confirm"), say("hello"), reply{Status: 401})
	model.Publish("/props", `{"default_generation_settings":{"n_ctx":4096}}`)
	f := newFixture(t, nil)
	unsaved := config.Model{Provider: "llamacpp", BaseURL: model.URL, APIKey: "typed"}
	names, err := agent.ListModels(f.Ctx, f.W.Config(), unsaved)
	equal(t, "models", fmt.Sprint(names, err), "[scripted scripted-large] <nil>")
	unsaved.Name = names[0]
	for _, want := range []string{"only 4096 tokens", "did not call", "refused the API key"} {
		f.Says(fmt.Sprint(agent.TryModel(f.Ctx, f.W.Config(), unsaved)), want)
	}
	equal(t, "key", model.Request(0).Header.Get("Authorization"), "Bearer typed")
}

// A real tokenizer counts one token for about 3.8 bytes of this request, so the limit stands for 2,500 tokens.
func TestTheFirstRequestIsShort(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, say("hello"))
	newFixture(t, model.Env("openai")).ask("hi", agent.Finished)
	if size := len(model.Request(0).Body); size > 9400 {
		t.Errorf("the first request has %d bytes; shorten the instructions or the descriptions of the tools", size)
	}
}

func TestAReadRepeatedInOneReplyIsSentOnce(t *testing.T) {
	t.Parallel()
	read := tool("file_read", "path", "a.txt")
	model := agenttest.Start(t, reply{Calls: calls{read, read, tool("file_write", "path", "a.txt", "content", "new"), read}}, say("ok"))
	f := newFixture(t, model.Env("openai"))
	f.accepting()
	f.ask("go", agent.Finished)
	results := model.Request(1).Messages[2:]
	equal(t, "first read", results[0].Text, "alpha\n")
	f.Says(results[1].Text, "The same as")
	equal(t, "read after the write", results[3].Text, "new")
}
