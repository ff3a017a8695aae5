package gitpane

import (
	"context"
	"fmt"
	"strings"
	"time"

	"kazma/core/gitaction"
	"kazma/core/ide"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// Jobs is what the git pane needs from the run pane, which holds the terminal in which git runs.
type Jobs interface {
	Adopt(job *ide.Job, asking, ended func())
	Select(job *ide.Job)
	HasFocus() bool
	Leave(to keymap.Scope)
}

// quickTime is how long keys wait for git, so that those typed ahead of a quick action find it done.
const quickTime = 700 * time.Millisecond

// task is a git action, with what to tell the user about it.
type task struct {
	action gitaction.Action
	// doing names the action while it runs, as in "Pushing".
	doing string
	// done returns the notice for its success. It is called once the status has been read again.
	done func() string
	// failed, if set, is called after an error. A conflict does not count as one. It reports
	// whether it has told the user, so that git's error need not be shown.
	failed func(ide.Result) (explained bool)
	// stopped, if set, is called when git has stopped at conflicts.
	stopped func()
}

// says returns a task's done function for a fixed notice.
func says(format string, args ...any) func() string {
	return func() string { return fmt.Sprintf(format, args...) }
}

// activity is the task that is running.
type activity struct {
	task
	// job is nil until git has started.
	job *ide.Job
	// prompted says that the focus went to git's terminal for a prompt.
	prompted bool
}

// Progress returns a line about the git action that is running, or "". It may hold any character.
func (m *Model) Progress() string {
	switch a := m.activity; {
	case a == nil && m.cancelDraft != nil:
		return "Drafting the commit message…"
	case a == nil:
		return ""
	case a.job == nil || a.job.Terminal.Snapshot().Asking():
		return a.doing + "…"
	default:
		return strings.TrimSpace(a.doing + "… " + strings.TrimPrefix(a.job.Terminal.Snapshot().LastLine(), "remote: "))
	}
}

// preview passes the plan of an action to then, or shows why it cannot be done.
func (m *Model) preview(action gitaction.Action, then func(gitaction.Plan)) {
	var plan gitaction.Plan
	m.Try(func(ctx context.Context) (err error) {
		plan, err = m.Workspace.Git.Preview(ctx, action)
		return err
	}, func() { then(plan) })
}

// confirmWarnings calls then, but first asks if the plan of an action has warnings.
func (m *Model) confirmWarnings(action gitaction.Action, then func()) {
	m.preview(action, func(plan gitaction.Plan) {
		if len(plan.Warnings) == 0 {
			then()
			return
		}
		m.Ask(plan.Summary, strings.Join(plan.Warnings, "\n\n"),
			pane.Choice{Key: "n", Label: "leave it as it is", Do: func() {}},
			pane.Choice{Key: "y", Label: "go on", Do: then})
	})
}

// runOnFiles is run for a task that may change files, which the editor must not hold unsaved.
func (m *Model) runOnFiles(t task) { m.offerToSave(t.doing, func() { m.run(t) }) }

// offerToSave is OfferToSave, which moves the focus to the editor in order to save. This brings it
// back, so that the next key for this pane is not typed into a file.
func (m *Model) offerToSave(title string, then func()) {
	focused := m.Focused
	m.OfferToSave(title, func() {
		if focused && !m.Focused {
			m.Focus(keymap.Git)
		}
		then()
	})
}

// run carries out a task. Only one runs at a time, since git locks its index.
func (m *Model) run(t task) {
	if m.activity != nil {
		m.ShowError("%s has not ended yet: wait for it, or stop it with %s in the git pane", m.activity.doing, m.Keys.Key(keymap.GitStop))
		return
	}
	m.activity = &activity{task: t}
	if gitaction.Connects(t.action) && m.Workspace.Git.SSHAsksOnOwnTerminal() {
		m.Foreground("git", func(ctx context.Context) ide.Result { return m.Workspace.Git.Do(ctx, t.action) }, m.finish)
		return
	}
	m.start(ide.JobOptions{Width: 76, Height: 20}) // this fits the zoomed run pane on the smallest usual screen
}

func (m *Model) start(options ide.JobOptions) {
	a := m.activity
	var job *ide.Job
	release := m.Hold()
	m.After(quickTime, release)
	m.Launch(func(ctx context.Context) (result ide.Result) {
		job, result = m.Workspace.Git.Start(ctx, a.action, options)
		return result
	}, func(result ide.Result) {
		a.job = job
		if job == nil {
			release()
			m.notStarted(result, options)
			return
		}
		lastInput := m.LastInput
		m.jobs.Adopt(job, func() {
			release()
			m.showPrompt(m.Focused || m.LastInput.Equal(lastInput))
		}, func() {
			m.finish(job.Result())
			release()
		})
	})
}

func (m *Model) notStarted(result ide.Result, options ide.JobOptions) {
	if !result.NeedsUndoWaiver {
		m.finish(result)
		return
	}
	a := m.activity
	m.activity = nil
	options.WithoutUndo = true
	m.Ask("Run without undo?", a.doing+": "+result.Cause()+".",
		pane.Choice{Key: "n", Label: "do not run it", Do: func() {}},
		pane.Choice{Key: "y", Label: "run it without undo", Do: func() {
			m.activity = a
			m.start(options)
		}})
}

// showPrompt shows git's terminal when it asks for something. It takes the focus only from a user who is waiting for git.
func (m *Model) showPrompt(takeFocus bool) {
	m.jobs.Select(m.activity.job)
	if !takeFocus && !m.jobs.HasFocus() {
		m.Reveal(keymap.Run)
		m.ShowError("Git is asking for something: %s goes there to answer", m.Keys.Key(keymap.FocusRun))
		return
	}
	m.activity.prompted = true
	m.Focus(keymap.Run)
}

func (m *Model) stop() {
	switch {
	case m.activity != nil && m.activity.job != nil:
		m.activity.job.Stop()
	case m.cancelDraft != nil:
		m.cancelDraft()
	default:
		m.Notify("Git is not running; %s quits", m.Keys.Key(keymap.Quit))
	}
}

// finish tells the user what came of the running task.
func (m *Model) finish(result ide.Result) {
	a := m.activity
	m.activity = nil
	if a.prompted {
		m.jobs.Leave(keymap.Git)
	}
	m.rememberForUndo(result)
	m.reload(m.Hold(), func() {
		switch {
		case result.Card != 0 && len(m.conflicts()) > 0 && gitaction.MayConflict(a.action):
			if a.stopped != nil {
				a.stopped()
			}
			m.showConflicts()
		case result.Status == ide.OK:
			m.Notify("%s", a.done()+m.undoHint(result))
		case a.job != nil && a.job.Stopped():
			m.Notify("%s was stopped%s", a.doing, m.undoHint(result))
		case a.failed == nil || !a.failed(result):
			m.showFailure(a.job, result)
		}
	})
}

// showFailure shows git's error. If git, a hook or a server has more to say, it shows the job's terminal too.
func (m *Model) showFailure(job *ide.Job, result ide.Result) {
	const mostLines = 6
	if job == nil {
		m.ShowResult(result)
		return
	}
	m.jobs.Select(job)
	said := gitaction.Remarks(job.Terminal.Snapshot().Tail(8<<10), result.Error)
	if len(said) > 0 {
		m.Reveal(keymap.Run)
	}
	if !m.Focused { // while this pane has the focus, a small screen has no room for the run pane
		said = nil
	}
	failure := result.Error
	if result.Undoable() {
		failure += fmt.Sprintf(" Something changed before the failure: %s in the git pane undoes that.", m.Keys.Key(keymap.GitUndo))
	}
	m.ShowError("%s\n%s", failure, strings.Join(said[max(len(said)-mostLines, 0):], "\n"))
}
