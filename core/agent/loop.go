package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"kazma/core/agent/internal/model"
	"kazma/core/config"
)

// loop is Kazma's own Agent: it asks the model, carries out its calls, and asks again.
type loop struct {
	options Options
	journal *journal
	limits  config.Agent
	client  *model.Client
	// window is the size of the model's context in tokens. It is lowered if the server refuses a request
	// that should have fitted.
	window int
	// tokenRatio is the server's last count of tokens divided by Kazma's estimate of it.
	tokenRatio float64
}

func newLoop(s *Session, settings config.Model) *loop {
	limits := s.ws.Config().Agent
	return &loop{options: s.options, journal: s.journal, limits: limits, client: model.New(settings, limits.Retries), window: settings.ContextTokens, tokenRatio: 1}
}

func (l *loop) Close() error { return nil }

// loopTurn is one turn of the loop.
type loopTurn struct {
	*loop
	*Turn
	tools   *toolRunner
	request model.Request
	// prompt is the user's message, which no summary may replace.
	prompt  model.Message
	replied bool
}

func (l *loop) Turn(ctx context.Context, turn *Turn) (Stop, error) {
	tools, err := newToolRunner(ctx, turn, l.options, l.journal)
	if err != nil {
		return Failed, err
	}
	stable, current := environment(ctx, turn.Workspace, tools.names())
	r := &loopTurn{
		loop: l, Turn: turn, tools: tools,
		request: model.Request{System: instructions + "\n" + stable, Tools: tools.offered},
		prompt:  model.Message{Role: model.User, Text: turn.Workspace.Tools.Mask(ctx, current+"\n\n"+turn.Prompt.String())},
	}
	l.deliverNews(ctx, turn.Inbox)
	l.journal.addMessages(r.prompt)
	stop, err := r.steps(ctx)
	partial := l.journal.partialText()
	switch {
	case errors.Is(err, model.ErrContextFull) && !r.replied:
		l.journal.truncateMessages(len(l.journal.modelMessages()) - 1) // drop the prompt, or every later request would be too long as well
	case ctx.Err() != nil:
		l.journal.closeOpenCalls(notRun, strings.TrimSpace(partial+"\n\n(The user cancelled this turn.)"))
	case err != nil:
		l.journal.closeOpenCalls(notRun, strings.TrimSpace(partial+"\n\n(The turn ended early: "+Headline(err.Error())+")"))
	}
	return stop, err
}

// deliverNews moves the inbox into the model's messages. There the news survives a
// failed request, and unlike the prompt it can be summarised.
func (l *loop) deliverNews(ctx context.Context, inbox Inbox) {
	texts, markDelivered := inbox.Read(ctx)
	for _, text := range texts {
		l.journal.addMessages(model.Message{Role: model.User, Text: text})
	}
	markDelivered()
}

func (r *loopTurn) steps(ctx context.Context) (Stop, error) {
	for range r.limits.Steps {
		reply, err := r.nextReply(ctx)
		if err != nil {
			return Failed, err
		}
		r.replied = true
		empty := strings.TrimSpace(reply.Text) == "" && len(reply.Calls) == 0
		if !empty {
			r.journal.addMessages(reply.Message)
		}
		switch {
		case reply.Refused:
			return Refused, errors.New("the model declined to answer; reword the request")
		case len(reply.Calls) > 0:
		case reply.CutOff:
			return CutOff, errors.New(`the answer was cut off at the model's length limit; say "continue", or raise model.output_tokens in config.toml`)
		case empty && r.journal.modelMessages()[len(r.journal.modelMessages())-1].Role == model.User:
			return Failed, errors.New("the model's answer was empty; ask again, or choose another model")
		default:
			r.journal.closeOpenCalls(notRun, "(Nothing to add.)")
			return Finished, nil
		}
		_, _ = r.journal.save(ctx, false) // a card can wait for hours; a failure to save is reported when the turn ends
		results, stuck := r.tools.runCalls(ctx, reply)
		r.journal.addMessages(results...)
		if ctx.Err() != nil {
			return Cancelled, ctx.Err()
		}
		if stuck != nil {
			return Stuck, stuck
		}
	}
	return StepLimit, fmt.Errorf(`stopped at the step limit of %d; say "continue" to go on, or raise agent.steps in config.toml`, r.limits.Steps)
}

// nextReply gets the model's next reply. If the context is nearly full, it summarises older messages first.
func (r *loopTurn) nextReply(ctx context.Context) (model.Reply, error) {
	if r.contextTokens() > r.window*3/4 {
		if _, err := r.summarise(ctx, r.window/10); err != nil {
			return model.Reply{}, err
		}
	}
	reply, err := r.ask(ctx)
	if !errors.Is(err, model.ErrContextFull) {
		return reply, err
	}
	// Either the context is smaller than the setting says, or this prompt alone is too long.
	previousWindow := r.window
	r.window = min(r.window, r.contextTokens())
	if shortened, failure := r.summarise(ctx, 1); failure != nil {
		err = failure
	} else if shortened {
		reply, err = r.ask(ctx)
	}
	if err != nil {
		r.window = previousWindow
	}
	return reply, err
}

func (r *loopTurn) ask(ctx context.Context) (model.Reply, error) {
	// Save in the background, so that the request does not wait for the disk. A failure is reported when the turn ends.
	saved := make(chan struct{})
	r.request.Messages = r.journal.modelMessages()
	go func() {
		defer close(saved)
		_, _ = r.journal.save(ctx, false)
	}()
	reply, err := r.client.Stream(ctx, r.request, model.Listener{
		Text:    func(text string) { r.Emit(Event{Type: Text, Text: text}) },
		Thought: func(text string) { r.Emit(Event{Type: Thought, Text: text}) },
		Retry:   r.emitRetry,
	})
	<-saved
	if err != nil {
		return reply, err
	}
	if reply.Input > 0 {
		// The ratio has a floor, because Ollama counts only the tokens that it had not cached.
		r.tokenRatio = max(float64(reply.Input)/float64(r.estimate()), 0.75)
	}
	r.emitUsage(reply, r.contextTokens()+cmp.Or(reply.Output, estimate(reply.Message)))
	return reply, nil
}

func (r *loopTurn) emitRetry(cause error, attempt int, wait time.Duration) {
	r.Emit(Event{Type: Retrying, Text: cause.Error(), Retry: Retry{Seconds: wait.Round(time.Millisecond).Seconds(), Attempt: attempt, Of: r.limits.Retries}})
}

func (r *loopTurn) emitUsage(reply model.Reply, filled int) {
	u := r.journal.currentUsage()
	r.Emit(Event{Type: Counted, Usage: Usage{
		Input: u.Input + reply.Input, Cached: u.Cached + reply.Cached, Output: u.Output + reply.Output, Context: filled, Window: r.window,
	}})
}
