package agent

import (
	"cmp"
	"context"
	"errors"
	"time"

	"kazma/core/agent/internal/model"
)

// measureContext sets the size of the context at the start of a turn.
func (l *loop) measureContext(ctx context.Context) {
	l.client.AskSizes(ctx)
	l.noteContextSize()
}

// noteContextSize resets the window if the server has given a new size.
func (l *loop) noteContextSize() {
	if size := l.client.ContextTokens(); size != l.statedWindow {
		l.statedWindow = size
		l.window = size
	}
}

// estimate guesses the tokens of the next request from its bytes.
func (r *loopTurn) estimate() int {
	return model.Request{System: r.request.System, Tools: r.request.Tools, Messages: r.journal.modelMessages()}.Estimate()
}

// contextTokens is the estimate, corrected by the server's last count.
func (r *loopTurn) contextTokens() int { return int(float64(r.estimate()) * r.tokenRatio) }

// nextReply gets the model's next reply. If the context is nearly full, it summarises older messages first.
func (r *loopTurn) nextReply(ctx context.Context) (model.Reply, error) {
	if err := r.refreshTools(ctx); err != nil {
		return model.Reply{}, err
	}
	if r.resultsTooLong() {
		r.shortenResults()
	}
	if r.nearlyFull() && !r.summaryFailed {
		err := r.summariseOlder(ctx, r.window/10)
		if unusable, ok := errors.AsType[*summaryError](err); ok { // there may still be room for the whole conversation
			r.summaryFailed = true
			r.notify("The summary " + unusable.problem + ", so the earlier messages are kept.")
		} else if err != nil {
			return model.Reply{}, err
		}
	}
	reply, err := r.ask(ctx)
	if !errors.Is(err, model.ErrContextFull) {
		return reply, err
	}
	// Either the context is smaller than was thought, or this prompt alone is too long.
	previousWindow := r.window
	madeRoom, failure := r.makeRoom(ctx, reply)
	if madeRoom {
		reply, err = r.ask(ctx)
	}
	if err != nil {
		r.window = min(previousWindow, r.statedWindow)
	}
	return reply, cmp.Or(failure, err)
}

func (r *loopTurn) nearlyFull() bool { return r.contextTokens() > r.window*3/4 }

// makeRoom shortens the messages after a request that did not fit, and reports whether it could.
func (r *loopTurn) makeRoom(ctx context.Context, discarded model.Reply) (bool, error) {
	r.tokenRatio = max(r.tokenRatio, float64(discarded.Input)/float64(r.estimate()))
	tooLong := r.resultsTooLong()
	if !tooLong {
		r.window = min(r.window, max(r.contextTokens(), discarded.Input+discarded.Output))
	}
	if old, _ := r.splitHistory(1); old == nil && !tooLong {
		return false, nil
	}
	if discarded.Role != "" { // the reply was streamed, and must be taken off the screen
		r.emitRetry(model.ErrContextFull, 1, 0)
	}
	if tooLong {
		r.shortenResults()
		if !r.nearlyFull() {
			return true, nil
		}
	}
	err := r.summariseOlder(ctx, 1)
	return err == nil, err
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
		Notice:  r.notify,
	})
	<-saved
	r.noteContextSize()
	r.count(reply)
	if err != nil {
		return reply, err
	}
	if reply.Input > 0 {
		// The ratio has a floor, because some servers count only the tokens that they had not cached.
		r.tokenRatio = max(float64(reply.Input)/float64(r.estimate()), 0.75)
	}
	r.emitUsage(r.contextTokens() + cmp.Or(reply.Output, model.Estimate(reply.Message)))
	return reply, nil
}

func (r *loopTurn) notify(text string) { r.Emit(Event{Type: Noticed, Text: text}) }

func (r *loopTurn) emitRetry(cause error, attempt int, wait time.Duration) {
	r.Emit(Event{Type: Retrying, Text: cause.Error(), Retry: Retry{Seconds: wait.Round(time.Millisecond).Seconds(), Attempt: attempt, Of: r.limits.Retries}})
}

// count notes the tokens of a reply, for the next Counted event.
func (r *loopTurn) count(reply model.Reply) {
	r.unreported.Input += reply.Input
	r.unreported.Cached += reply.Cached
	r.unreported.Output += reply.Output
}

// emitUsage reports the tokens used so far, and that filled of them are in the context.
func (r *loopTurn) emitUsage(filled int) {
	u := r.journal.currentUsage()
	r.Emit(Event{Type: Counted, Usage: Usage{
		Input: u.Input + r.unreported.Input, Cached: u.Cached + r.unreported.Cached, Output: u.Output + r.unreported.Output, Context: filled, Window: r.window,
	}})
	r.unreported = Usage{}
}
