package chat

import (
	"cmp"
	"context"
	"fmt"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/tui/internal/pane"
)

// listedTurns is how many of the latest turns the list offers.
const listedTurns = 500

func describeChange(done agent.Event) string {
	return fmt.Sprintf("Turn %s changed %s", done.Turn, done.Change)
}

// PickTurn offers the turns, to review or rewind one.
func (m *Model) PickTurn() {
	m.Await(func(ctx context.Context) func() {
		turns, err := m.Workspace.Turns.List(ctx, listedTurns+1)
		return func() {
			title := "Turns"
			if len(turns) > listedTurns {
				turns = turns[:listedTurns]
				title = fmt.Sprintf("The latest %d turns", listedTurns)
			}
			var items []pane.Item
			for _, turn := range turns {
				items = append(items, pane.Item{
					Label: turnLabel(turn), Keywords: turn.Source,
					Detail: agent.DescribeTurn(turn) + " · " + pane.Age(m.Now, turn.Started), Do: func() { m.askAboutTurn(turn) },
				})
			}
			switch {
			case err != nil:
				m.ShowError("%v", err)
			case len(items) == 0:
				m.Notify("This workspace has no turns yet")
			default:
				m.Pick(title, "Which one to review or rewind?", items, nil)
			}
		}
	})
}

// turnLabel gives a turn's id and prompt, and the name of its agent if that is a connected one.
func turnLabel(turn ide.Turn) string {
	label := turn.ID.String() + " "
	if name, connected := ide.ConnectedAgent(turn.Source); connected {
		label += name + ": "
	}
	return label + agent.Headline(turn.Prompt)
}

// askAboutTurn offers to review a turn or to rewind it, and says what a rewind would take back.
func (m *Model) askAboutTurn(turn ide.Turn) {
	m.Await(func(ctx context.Context) func() {
		preview, err := m.Workspace.Turns.PreviewRewind(ctx, turn.ID)
		return func() {
			choices := []pane.Choice{{Key: "v", Label: "review it", Do: func() { m.OpenReview(ide.Target{Turn: turn.ID}) }}}
			offer := func(key, label string, scope ide.RewindScope) {
				choices = append(choices, pane.Choice{Key: key, Label: label, Do: func() { m.rewind(turn, scope) }})
			}
			name, connected := ide.ConnectedAgent(turn.Source) // such an agent keeps its conversation itself
			if err == nil && preview.Obstacle == nil && (len(preview.Files) > 0 || preview.Move != "") {
				if connected {
					offer("r", "rewind the files; "+name+" keeps its conversation", ide.OnlyFiles)
				} else {
					offer("r", "rewind the files and the conversation", ide.FilesAndConversation)
					offer("f", "rewind only the files", ide.OnlyFiles)
				}
			}
			text := preview.String()
			if err != nil {
				text = "It cannot be rewound now: " + err.Error()
			} else if !connected {
				offer("c", "rewind only the conversation", ide.OnlyConversation)
			}
			m.Ask("Turn "+turn.ID.String(), agent.Headline(turn.Prompt)+"\n\n"+text, choices...)
		}
	})
}

// rewind rewinds a turn. If that includes the conversation, the chat goes on from there, with the turn's prompt ready to edit.
func (m *Model) rewind(turn ide.Turn, scope ide.RewindScope) {
	var rewound ide.Rewound
	m.Act(func(ctx context.Context) ide.Result {
		rewound = m.Workspace.Turns.Rewind(ctx, turn.ID, scope)
		return rewound.Result
	}, func(result ide.Result) {
		if rewound.Conversation != 0 && m.turn == nil {
			m.rewinds.Stop()
			if !m.opening { // otherwise the chat is following this rewind already
				m.open(rewound.Conversation)
			}
			m.input.Set(cmp.Or(m.input.Text, turn.Prompt))
		}
		m.ShowResult(result)
	})
}

// followRewind goes to the conversation that a rewind, or the undo of one, has put in place of the open one.
func (m *Model) followRewind() {
	if !m.isOpen() || m.turn != nil {
		return
	}
	session := m.session
	m.rewinds.Go(m.Env, func(ctx context.Context) func() {
		id := session.Successor(ctx)
		return func() {
			if id != 0 && m.session == session && m.isOpen() && m.turn == nil {
				m.open(id)
			}
		}
	})
}
