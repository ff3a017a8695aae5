package runpane

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// commandKey is where a workspace's last command is remembered.
const commandKey = "command"

const runTitle = "Run a command"

// AskForCommand asks for a command line, starting from the last one, and runs it.
func (m *Model) AskForCommand() {
	m.withLastCommand(func(last string) {
		m.PromptSelected(runTitle, "It runs at once and unconfined, in a terminal. You can undo what it changes.", last, func(command string) {
			command = strings.TrimSpace(command)
			if command != "" {
				m.OfferToSave(runTitle, func() {
					m.Focus(keymap.Run)
					m.run(invocation{command: command})
				})
			}
		})
	})
}

// RunAgain saves the open files, and runs the last command that the user typed, where it ran before. It does not focus the pane.
func (m *Model) RunAgain() {
	if m.last.sandbox != "" {
		m.saveAndRun(m.last)
		return
	}
	m.withLastCommand(func(last string) {
		if last == "" {
			m.AskForCommand()
		} else {
			m.saveAndRun(invocation{command: last})
		}
	})
}

func (m *Model) withLastCommand(then func(last string)) {
	m.Await(func(ctx context.Context) func() {
		last, _ := m.Workspace.Drafts.State(ctx, commandKey) // after an error, there is no last command
		return func() { then(string(last)) }
	})
}

// restart runs a tab's command again. An agent's command was accepted as a confined one, so it is refused.
func (m *Model) restart(t *tab) {
	if t.job.Git {
		m.Notify("This is an action of the git pane: %s goes there", m.Keys.Key(keymap.FocusGit))
		return
	}
	if !t.job.Typed {
		m.Notify("This job came from a card of %s, so it is not run again unconfined; %s runs a command of your own", t.job.Source, m.Keys.Key(keymap.RunCommand))
		return
	}
	m.saveAndRun(t.invocation())
}

// saveAndRun saves without asking, since the point of running a command again is to try the edits.
func (m *Model) saveAndRun(what invocation) {
	if len(m.Editor.DirtyPaths()) == 0 {
		m.run(what)
		return
	}
	m.Focus(keymap.Editor) // the editor asks what to do if a save conflicts
	m.Editor.SaveAll(func() { m.run(what) })
}

// run starts a command. If the user runs the same one there already, that is stopped first.
func (m *Model) run(what invocation) {
	m.Reveal(keymap.Run)
	if what.command != shellCommand {
		m.last = what
	}
	var earlier []*ide.Job
	for _, t := range m.tabs {
		if t.job.Typed && t.invocation() == what {
			t.replaced = true
			t.job.Stop()
			earlier = append(earlier, t.job)
		}
	}
	m.Await(func(ctx context.Context) func() {
		m.remember(ctx, what)
		for _, job := range earlier {
			<-job.Done()
		}
		return func() { m.start(what, false) } // the pane has its size by now
	})
}

func (m *Model) start(what invocation, withoutUndo bool) {
	options := ide.JobOptions{Width: m.textWidth(), Height: m.Height, WithoutUndo: withoutUndo}
	var job *ide.Job
	release := m.Hold()
	m.Launch(func(ctx context.Context) (result ide.Result) {
		job, result = m.startJob(ctx, what, options)
		return result
	}, func(result ide.Result) {
		release()
		switch {
		case result.NeedsUndoWaiver:
			m.Ask("Run without undo?", what.command+": "+result.Cause()+".",
				pane.Choice{Key: "n", Label: "do not run it", Do: func() {}},
				pane.Choice{Key: "y", Label: "run it without undo", Do: func() { m.start(what, true) }})
		case job == nil:
			m.last = invocation{} // its sandbox may be gone
			m.ShowResult(result)
		default:
			m.show(job)
			m.current.sandbox = what.sandbox
		}
	})
}

// show shows a job that has just started. If the hits are the places of its earlier run, they are dropped.
func (m *Model) show(job *ide.Job) {
	outdated := slices.ContainsFunc(m.tabs, func(t *tab) bool { return t.replaced && m.Hits.Places() == &t.places })
	m.current = m.add(job)
	if outdated {
		m.Hits.SetPlaces(&m.current.places)
	}
}

// finish shows how a job ended, together with the places in its output.
func (m *Model) finish(t *tab) {
	t.shot = t.job.Terminal.Snapshot()
	m.scan(t, func() {
		t.ended = true
		t.notes = t.job.Notes()
		if t.adoption != nil {
			t.adoption.ended()
			return
		}
		if t.replaced {
			return
		}
		places := ""
		if t == m.current && !t.places.Empty() {
			places = fmt.Sprintf("; %s opens %s", m.Keys.Key(keymap.NextHit), pane.Plural(len(t.places.Items), "place"))
		}
		if t != m.current || !m.Focused {
			state, failed := t.state()
			m.Notice(visible.Line(m.Theme.Shorten(t.label(), 36)+": "+state+places), failed)
		}
	})
}

func (m *Model) stop(t *tab) {
	if t.ended {
		m.Notify("The command has ended already")
		return
	}
	t.job.Stop()
}

func (m *Model) undo(t *tab) {
	switch {
	case !t.ended:
		m.Notify("The command is still running: %s stops it", m.Keys.Key(keymap.RunStop))
	case !t.job.Result().Undoable():
		m.Notify("The command changed nothing that can be undone")
	default:
		m.ConfirmUndo(t.job.ID, func(id ide.ID) {
			m.Act(func(ctx context.Context) ide.Result { return m.Workspace.Checkpoints.Undo(ctx, id) }, m.ShowResult)
		})
	}
}

func (m *Model) copyOutput(t *tab) {
	const most = 64 << 10 // many terminals refuse more
	m.Cmd(tea.SetClipboard(visible.Text(t.shot.Tail(most))))
	m.Notify("Copied the output to the terminal's clipboard")
}

// SendOutput sends the shown command and the end of its output to the agent.
func (m *Model) SendOutput() {
	const most = 16 << 10
	t := m.current
	switch {
	case t == nil:
		m.sayNothingRan()
		return
	case !m.Chat.HasModel():
		m.Perform(keymap.FocusChat) // it offers to set a model up
		return
	}
	state, failed := t.state()
	text := "It is still running. Tell me what its output shows, and fix what is wrong."
	if failed {
		text = "It failed (" + state + "). Find the cause and fix it."
	} else if t.ended {
		text = "It succeeded. Tell me briefly whether anything in its output needs attention."
	}
	send := func() {
		m.Chat.SendOutput("This is about the command `"+t.job.Command+"`. "+text, t.job.Command, t.shot.Tail(most))
		m.Focus(keymap.Chat)
	}
	if t.job.Tree == "" {
		send()
	} else {
		m.Chat.EnterSandbox(t.job.Tree, send)
	}
}

// PickJob lists the jobs, latest first, and shows the one that is chosen.
func (m *Model) PickJob() {
	if len(m.tabs) == 0 {
		m.sayNothingRan()
		return
	}
	var items []pane.Item
	for _, t := range slices.Backward(m.tabs) {
		state, _ := t.state()
		items = append(items, pane.Item{Label: t.label(), Detail: visible.Line(fmt.Sprintf("%s · %s · job %s", state, t.job.Source, t.job.ID)), Do: func() {
			m.current = t
			if !t.places.Empty() {
				m.Hits.SetPlaces(&t.places)
			}
			m.Focus(keymap.Run)
		}})
	}
	m.Pick("Jobs", "Narrow the list", items, nil)
}

func (m *Model) sayNothingRan() {
	m.Notify("No command has run yet: %s runs one", m.Keys.Key(keymap.RunCommand))
}
