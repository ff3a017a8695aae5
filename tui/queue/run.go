package queue

import (
	"context"
	"encoding/json"
	"strings"

	"kazma/core/ide"
)

// commandKey is where a workspace's last command is remembered.
const commandKey = "command"

// Command asks for a shell command, starting from the last one, and proposes
// it. As a card it is confined, shows its output and can be undone.
func (m *Model) Command() {
	m.Await(func(ctx context.Context) func() {
		last, _ := m.Workspace.Drafts.State(ctx, commandKey) // after an error the prompt starts empty
		return func() {
			m.PromptSelected("Run a command", "Give a shell command, such as the one that runs the tests. It comes as a card.", string(last), func(text string) {
				text = strings.TrimSpace(text)
				if text != "" {
					m.OfferToSave("Run a command", func() { m.proposeCommand(text) })
				}
			})
		}
	})
}

// proposeCommand proposes a shell command. It does not hold input,
// because a command that a rule allows runs within the call.
func (m *Model) proposeCommand(text string) {
	args, _ := json.Marshal(map[string]string{"command": text})
	asked := m.Now
	m.LaunchCommand(text, func(ctx context.Context) ide.Result {
		_ = m.Workspace.Drafts.SetState(ctx, commandKey, []byte(text))
		return m.Workspace.Tools.Call(ctx, ide.User(), "shell_exec", args)
	}, func(result ide.Result) {
		if result.Card == 0 {
			m.ShowResult(result)
			return
		}
		if result.Status != ide.Pending {
			m.watched = result.Card
			m.reportEnded(result.Card, result)
		}
		if !m.LastInput.After(asked) { // else the user has gone on to something else
			m.ShowCard(result.Card)
		}
	})
}
