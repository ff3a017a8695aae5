package agent

import (
	"context"
	"strings"
	"sync"

	"kazma/core/agent/internal/model"
	"kazma/core/agent/slash"
)

// overtaken is the result of a call that the model made before it had read the user's latest message.
const overtaken = "This call was not made, since the user has sent a message meanwhile. Read it, then decide whether the call is still wanted."

// steering holds the messages that the user sends during a turn, until the model gets them.
type steering struct {
	mu sync.Mutex
	// open is true while a turn of Kazma's own agent runs.
	open    bool
	prompts []Prompt
}

// Steer gives the running turn a message. The model gets it with the next tool result, and none of
// its changes or commands is proposed until then. A Steered event reports that. If the turn ends without
// one, the message was not delivered. Steer returns false if there is no turn that it can reach, as with a hosted agent.
func (s *Session) Steer(prompt Prompt) bool {
	s.steering.mu.Lock()
	defer s.steering.mu.Unlock()
	taken := s.steering.open && !slash.Is(prompt.Text)
	if taken {
		s.steering.prompts = append(s.steering.prompts, prompt)
	}
	return taken
}

// setOpen starts or ends taking messages. It drops those that were not delivered.
func (s *steering) setOpen(open bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open = open
	s.prompts = nil
}

func (s *steering) waiting() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.prompts) > 0
}

func (s *steering) take() (prompts []Prompt) {
	s.mu.Lock()
	defer s.mu.Unlock()
	prompts = s.prompts
	s.prompts = nil
	return prompts
}

// deliverUpdates moves the news, and then the user's waiting messages, into the model's messages.
// Results are those of the step that has just ended.
func (r *loopTurn) deliverUpdates(ctx context.Context, results []model.Message) {
	prompts := r.steering.take()
	var alongside []string
	for _, result := range results {
		alongside = append(alongside, result.Text) // the reason for a rejection can list take-backs
	}
	for _, prompt := range prompts {
		alongside = append(alongside, prompt.Text)
	}
	r.deliverNews(ctx, r.Inbox, strings.Join(alongside, "\n"))
	for _, prompt := range prompts {
		if err := attachMentions(ctx, r.Workspace, r.Caller(), &prompt); err != nil {
			r.notify(err.Error()) // the words still count
		}
		r.Emit(Event{Type: Steered, Text: prompt.Text})
		r.journal.addMessages(model.Message{Role: model.User, Text: r.Workspace.Tools.Mask(ctx, prompt.String()), Images: prompt.Images})
	}
}
