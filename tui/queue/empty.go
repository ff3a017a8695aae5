package queue

import (
	"context"
	"fmt"
	"strings"

	"kazma/core/agent"
	"kazma/core/connect"
	"kazma/core/ide"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// connections is what the pane knows of connected agents.
type connections struct {
	agents []string
	// turn is the workspace's latest turn, if it is that of a connected agent.
	turn    ide.Turn
	loaded  bool
	loading pane.Reload
}

// loadConnections reads which agents are connected, and announces the end of a turn of theirs that changed files.
func (m *Model) loadConnections() {
	c := &m.connections
	c.loading.Go(m.Env, func() pane.Work {
		return func(ctx context.Context) func() {
			agents := connect.Connected(m.Workspace.Config())
			var turn ide.Turn
			if len(agents) > 0 {
				turn = latestConnectedTurn(ctx, m.Workspace)
			}
			return func() {
				justEnded := c.loaded && !turn.Running && (turn.ID != c.turn.ID || c.turn.Running)
				c.agents, c.turn, c.loaded = agents, turn, true
				if justEnded && turn.Files > 0 {
					m.Notify("%s: %s; %s reviews it", nameTurn(turn), agent.DescribeTurn(turn), m.Keys.Key(keymap.Review))
				}
			}
		}
	})
}

func latestConnectedTurn(ctx context.Context, w *ide.Workspace) ide.Turn {
	turns, _ := w.Turns.List(ctx, 1) // the pane works without it
	for _, turn := range turns {
		if _, connected := ide.ConnectedAgent(turn.Source); connected {
			return turn
		}
	}
	return ide.Turn{}
}

func nameTurn(turn ide.Turn) string {
	name, _ := ide.ConnectedAgent(turn.Source)
	return fmt.Sprintf("Turn %s of %s", turn.ID, name)
}

// emptyView says how cards get here, or what the connected agent has done.
func (m *Model) emptyView() []string {
	const headline = "No cards waiting"
	c := &m.connections
	lines := []string{"Connect your agent:", "kazma connect"}
	switch working := m.describeSandboxes(); {
	case len(working) > 0:
		lines = working
	case c.turn.Files > 0 && c.turn.RewoundBy == 0:
		lines = []string{nameTurn(c.turn), agent.DescribeTurn(c.turn), m.Keys.Key(keymap.Review) + " reviews it"}
		if m.Focused { // in the editor, the key selects a line
			lines = append(lines, m.Keys.Key(keymap.ChatTurns)+" rewinds")
		}
	case len(c.agents) > 0:
		lines = []string{"Connected: " + strings.Join(c.agents, ", ")}
	}
	if m.Height < 12 {
		return m.EmptyState(m.Width, m.Height, headline, lines...)
	}
	lines = append([]string{"", "What an agent wants to change or run waits here for you.", ""}, lines...)
	lines = append(lines, "", "Propose a patch yourself:", "kazma propose FILE", "", m.Keys.Key(keymap.RunCommand)+" runs a command")
	return m.EmptyState(m.Width, m.Height, headline, lines...)
}
