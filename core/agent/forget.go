package agent

import (
	"fmt"
	"slices"

	"kazma/core/agent/internal/model"
)

func (r *loopTurn) isPrompt(m model.Message) bool {
	return m.Role == model.User && m.Text == r.prompt.Text
}

// forgetTurn removes this turn's prompt and all that follows it from the model's messages, and reports
// whether that included any calls.
func (r *loopTurn) forgetTurn() (hadCalls bool) {
	for i, m := range slices.Backward(r.journal.modelMessages()) {
		hadCalls = hadCalls || len(m.Calls) > 0
		if r.isPrompt(m) {
			r.journal.truncateMessages(i)
			break
		}
	}
	return hadCalls
}

// forgetRefusedTurn removes a turn that the model refused, since the server would go on refusing any
// conversation that holds it. It returns the error for the user.
func (r *loopTurn) forgetRefusedTurn(reply model.Reply) error {
	if r.forgetTurn() {
		r.journal.addMessages(model.Message{Role: model.User, Text: "(A turn was removed from the conversation here. It may have changed files, so read them before you rely on them.)"})
	}
	reason := ""
	if reply.Refusal != "" {
		reason = " (" + Headline(reply.Refusal) + ")"
	}
	return fmt.Errorf("the model declined to answer%s; this turn is left out of the conversation, so reword the request or choose another model", reason)
}
