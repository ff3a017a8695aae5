package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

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
	// statedWindow is the size that the settings or the server gave.
	statedWindow int
	// unreported holds the tokens that no Counted event has included yet.
	unreported Usage
	// tokenRatio is the server's last count of tokens divided by Kazma's estimate of it.
	tokenRatio float64
}

func newLoop(s *Session, settings config.Model) *loop {
	limits := s.ws.Config().Agent
	return &loop{options: s.options, journal: s.journal, limits: limits, client: model.New(settings, limits.Retries), tokenRatio: 1}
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
	// summaryFailed stops further summaries in this turn, until the context is really full.
	summaryFailed bool
}

func (l *loop) Turn(ctx context.Context, turn *Turn) (Stop, error) {
	l.measureContext(ctx)
	tools, err := newToolRunner(ctx, turn, l.options, l.journal)
	if err != nil {
		return Failed, err
	}
	stable, current := environment(ctx, turn.Workspace, tools.names())
	r := &loopTurn{
		loop: l, Turn: turn, tools: tools,
		request: model.Request{System: instructions + "\n" + stable + tools.serverInstructions(ctx), Tools: tools.offered},
		prompt:  model.Message{Role: model.User, Text: turn.Workspace.Tools.Mask(ctx, current+"\n"+turn.ModeNote()+"\n\n"+turn.Prompt.String())},
	}
	l.deliverNews(ctx, turn.Inbox, turn.Prompt.Text)
	r.prompt.Images = turn.Prompt.Images
	l.journal.addMessages(r.prompt)
	stop, err := r.steps(ctx)
	partial := l.journal.partialText()
	switch {
	case errors.Is(err, model.ErrContextFull) && !r.replied:
		r.forgetTurn() // or every later request would be too long as well
	case stop == Refused:
	case ctx.Err() != nil:
		l.journal.closeOpenCalls(notRun, strings.TrimSpace(partial+"\n\n(The user cancelled this turn.)"))
	case err != nil:
		l.journal.closeOpenCalls(notRun, strings.TrimSpace(partial+"\n\n(The turn ended early: "+Headline(err.Error())+")"))
	}
	return stop, err
}

// deliverNews moves the inbox into the model's messages. There the news survives a
// failed request, and unlike the prompt it can be summarised.
func (l *loop) deliverNews(ctx context.Context, inbox Inbox, alongside string) {
	texts, markDelivered := inbox.Read(ctx, alongside)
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
			return Refused, r.forgetRefusedTurn(reply)
		case len(reply.Calls) > 0:
		case reply.CutOff:
			return CutOff, errors.New(`the answer was cut off at the model's length limit; say "continue", or raise model.output_tokens in config.toml`)
		case empty && r.journal.modelMessages()[len(r.journal.modelMessages())-1].Role == model.User:
			return Failed, errors.New("the model's answer was empty; ask again, or choose another model")
		case r.steering.waiting():
			r.journal.closeOpenCalls(notRun, "(Nothing to add.)")
			r.ForgetIntent()
			r.deliverUpdates(ctx, nil)
			continue
		default:
			if r.askForRealCall(reply.Message) {
				r.ForgetIntent()
				continue
			}
			r.journal.closeOpenCalls(notRun, "(Nothing to add.)")
			return Finished, nil
		}
		_, _ = r.journal.save(ctx, false) // a card can wait for hours; a failure to save is reported when the turn ends
		results, stuck := r.tools.runCalls(ctx, reply)
		r.journal.addMessages(results...)
		if ctx.Err() != nil {
			return Cancelled, ctx.Err()
		}
		if stuck != nil && !r.steering.waiting() {
			return Stuck, stuck
		}
		r.deliverUpdates(ctx, results)
	}
	return StepLimit, fmt.Errorf(`stopped at the step limit of %d; say "continue" to go on, or raise agent.steps in config.toml`, r.limits.Steps)
}
