package agent

import (
	"cmp"
	"context"
	"errors"
	"time"

	"kazma/core/agent/internal/model"
)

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
