package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kazma/core/agent"
	"kazma/core/config"
	"kazma/core/ide"
	"kazma/tui/keymap"
)

// EnterSandbox implements pane.Chat.
func (m *Model) EnterSandbox(id string, then func()) {
	if !m.isOpen() {
		m.deferUntilOpen(func() { m.EnterSandbox(id, then) })
		return
	}
	session := m.session
	enter := func() {
		m.options.Agent.Mode.Set(config.ModeSandbox)
		m.Focus(keymap.Chat)
		then()
	}
	m.Await(func(ctx context.Context) func() {
		box, turn, err := findSandbox(ctx, m.Workspace, id)
		isOwn := err == nil && belongsTo(ctx, session, box, turn)
		return func() {
			switch {
			case err != nil:
				m.ShowError("%v", err)
			case isOwn && (m.turn == nil || turn.Running):
				enter()
			case m.turn != nil:
				m.ShowError("The agent is working outside the sandbox %s. Try again when its turn has ended.", box.Name)
			case turn.Running:
				m.ShowError("%s is still working in the sandbox %s. Try again when its turn has ended.", turn.Source, box.Name)
			default:
				m.open(turn.Conversation) // a new one, if only programs have worked there
				m.waiting = append(m.waiting, m.Hold(), func() {
					if m.session != session { // otherwise it could not be opened
						m.session.JoinSandbox(box.ID)
						enter()
					}
				})
			}
		}
	})
}

// findSandbox returns a sandbox, and the latest turn that worked in it if there is one.
func findSandbox(ctx context.Context, w *ide.Workspace, id string) (box ide.SandboxInfo, turn ide.Turn, err error) {
	boxes, err := w.Sandboxes.List(ctx)
	if err != nil {
		return box, turn, fmt.Errorf("cannot list the sandboxes: %w", err)
	}
	at := slices.IndexFunc(boxes, func(box ide.SandboxInfo) bool { return box.ID == id })
	if at < 0 {
		return box, turn, errors.New("that sandbox is gone, since nothing in it was undecided")
	}
	box = boxes[at]
	if box.Turn != 0 {
		turn, err = w.Turns.Get(ctx, box.Turn)
	}
	return box, turn, err
}

// belongsTo reports whether a sandbox is that of a session's conversation. Turn is the sandbox's latest.
func belongsTo(ctx context.Context, session *agent.Session, box ide.SandboxInfo, turn ide.Turn) bool {
	if own, found := session.Sandbox(ctx); found {
		return own.ID == box.ID
	}
	if turn.ID == 0 || len(session.History()) == 0 { // asking for the ID would store an empty conversation
		return false
	}
	conversation, err := session.ID(ctx)
	return err == nil && conversation == turn.Conversation
}
