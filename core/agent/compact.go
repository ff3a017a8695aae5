package agent

import (
	"cmp"
	"context"
	"errors"

	"kazma/core/agent/internal/model"
)

// compact carries out /compact: it replaces the model's messages with a summary of them. If that fails, they are unchanged.
func (s *Session) compact(ctx context.Context, turn *Turn) (Stop, error) {
	messages := s.journal.modelMessages()
	if len(messages) == 0 {
		turn.Emit(Event{Type: Printed, Text: "There is nothing to summarise yet.\n"})
		return Finished, nil
	}
	choice, err := s.Using()
	if err == nil {
		err = s.start(ctx, choice, cmp.Or(s.startedIn, s.ws))
	}
	if err != nil {
		return Failed, err
	}
	own, ok := s.agent.(*loop)
	if !ok {
		return Failed, errors.New(choice.Label + " keeps its own context, so Kazma cannot summarise it")
	}
	own.measureContext(ctx)
	r := &loopTurn{loop: own, Turn: turn, request: model.Request{System: instructions}}
	// Some servers refuse two messages of the user in a row.
	if err := r.replaceWithSummary(ctx, messages, []model.Message{{Role: model.Assistant, Text: "(Ready to go on.)"}}); err != nil {
		return Failed, err
	}
	turn.Emit(Event{Type: Printed, Text: "The messages so far are summarised.\n"})
	return Finished, nil
}
