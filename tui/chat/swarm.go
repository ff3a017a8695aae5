package chat

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kazma/core/agent"
	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// sendToSwarm starts a worker for each line of the message, or asks for a task if there is none.
func (m *Model) sendToSwarm() {
	if m.modelErr != nil {
		m.ShowError("%v", m.modelErr)
		return
	}
	if text := m.takeInput(); text != "" {
		m.delegate(text)
		return
	}
	about := "What should the worker do?"
	if open := m.prompt("").Editor; open.Selection != "" {
		about += " It gets your selection in " + open.Path + "."
	} else if open.Path != "" {
		about += " It is told that you have " + open.Path + " open."
	}
	m.Prompt("Send to swarm", about, "", func(text string) {
		if strings.TrimSpace(text) != "" {
			m.delegate(text)
		}
	})
}

// delegate runs /ide swarm in a session of its own, so that it need not wait for the conversation's turn.
func (m *Model) delegate(tasks string) {
	prompt := m.prompt("/ide swarm " + tasks)
	choice := m.choice
	done := make(chan string, 1)
	m.running.Go(func() {
		session, err := agent.Open(m.scope(m.Ctx), m.options.Service, 0, m.options.Agent)
		if err == nil {
			err = session.Use(choice)
		}
		if err != nil {
			done <- err.Error()
			return
		}
		done <- session.Prompt(m.Ctx, prompt, func(agent.Event) {}).Text
	})
	m.listen()
	m.Await(func(context.Context) func() {
		problem := <-done
		return func() {
			m.readWorkers()
			if problem != "" {
				m.ShowError("%s", problem)
			}
		}
	})
}

func (m *Model) readWorkers() { m.workers = slices.DeleteFunc(m.swarm.Workers(), agent.Worker.Ended) }

// receiveFromWorker handles a worker's event. Only the worker's final report goes into the transcript.
func (m *Model) receiveFromWorker(event agent.Event) {
	if event.Type == agent.Text || event.Type == agent.Thought {
		return
	}
	m.readWorkers()
	for _, w := range m.swarm.Workers() {
		if event.Type == agent.Done && w.Name == event.Worker {
			report := m.transcript.push(agent.Printed, strings.TrimSpace(w.Answer+"\n\n"+w.Doing))
			report.worker = &w
		}
	}
}

// progress describes a worker's state in plain text.
func (m *Model) progress(w agent.Worker) string {
	text := w.State
	switch {
	case w.State == agent.Waiting:
		text = "waiting for card " + w.Card.String()
	case w.Doing != "":
		text += ": " + w.Doing
	}
	if w.Root != m.Workspace.Root() {
		text = "in " + filepath.Base(w.Root) + ", " + text
	}
	return visible.Line(text)
}

func (m *Model) workerRow(w agent.Worker) string {
	t := m.Theme
	style := map[string]theme.Style{agent.Queued: t.Muted, agent.Working: t.Accent, agent.Waiting: t.Warning}[w.State]
	return t.Spread(" "+style.Render("◇ "+w.Name)+" "+visible.Line(w.Task), " "+style.Render(t.Shorten(m.progress(w), m.Width/2))+" ", m.Width)
}

func (m *Model) pickWorker() {
	var items []pane.Item
	for _, w := range slices.Backward(m.swarm.Workers()) {
		items = append(items, pane.Item{Label: w.Name + " " + w.Task, Detail: m.progress(w), Do: func() { m.askAboutWorker(w) }})
	}
	if len(items) == 0 {
		m.Notify("There are no workers; %s starts one", m.Keys.Key(keymap.ChatSwarm))
		return
	}
	m.Pick("Workers", "Which one?", items, nil)
}

// askAboutWorker asks what to do about a worker.
func (m *Model) askAboutWorker(w agent.Worker) {
	here := w.Root == m.Workspace.Root()
	text := w.Task + "\n\n" + m.progress(w) + "\n" + w.Usage.String()
	choices := []pane.Choice{{Key: "l", Label: "leave it be", Do: func() {}}}
	switch {
	case w.Card != 0 && here:
		choices = []pane.Choice{{Key: "o", Label: "go to its card", Do: func() { m.ShowCard(w.Card) }}}
	case w.Card != 0:
		text += fmt.Sprintf("\n\nThe card is in the queue of %s. Decide it in a Kazma there, or with `kazma -C %[1]s cards accept %s`.", w.Root, w.Card)
	case w.Conversation != 0 && here:
		choices = []pane.Choice{{Key: "o", Label: "open its conversation", Do: func() { m.switchTo(w.Conversation) }}}
	}
	if !w.Ended() {
		choices = append(choices, pane.Choice{Key: "c", Label: "stop the worker", Do: func() { _ = m.swarm.Cancel(w.Name) }}) // Cancel fails only for an unknown worker
	}
	m.Ask(w.Name, strings.TrimSpace(text), choices...)
}
