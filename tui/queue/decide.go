package queue

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kazma/core/ide"
	"kazma/core/review"
	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// act performs an action on the selected card, whose detail has been read.
func (m *Model) act(action keymap.Action) {
	id := m.selected
	if why := m.disabledReason(action); why != "" {
		m.Notify("%s", why)
		return
	}
	pending := m.detail.Status == ide.CardPending
	switch action {
	case keymap.OpenHunk:
		if m.detail.Plan == ide.PlanReview {
			m.OpenReview(ide.Target{})
		} else {
			m.viewer.Open(!pending)
		}
	case keymap.ToggleHunk, keymap.ToggleFile:
		m.toggle(action == keymap.ToggleFile)
	case keymap.DropEdit:
		file, _ := m.viewer.Current()
		m.choose(ide.Choice{Revert: []string{file.Path}})
	case keymap.ToggleConfinement:
		m.unconfined[id] = !m.unconfined[id]
	case keymap.CancelCommand:
		m.Go(func(ctx context.Context) func() {
			if err := m.Workspace.Cards.Cancel(ctx, id, pane.Decider); err != nil {
				return func() { m.ShowError("%v", err) }
			}
			return nil
		})
	case keymap.ReviewCard:
		m.Send(ReviewMsg{id})
	case keymap.DismissCard:
		m.dismiss()
	case keymap.RunInSandbox:
		m.runner.AskForCommandIn(m.detail.Sandbox.Name)
	case keymap.ShellInSandbox:
		m.runner.OpenShellIn(m.detail.Sandbox.Name)
	case keymap.EditCard:
		m.edit()
	case keymap.Accept, keymap.AlwaysAllow, keymap.Reject:
		switch {
		case m.applying == id:
		case !pending:
			m.dismiss()
		case !m.Focused || !m.viewer.Preview.Seen():
			m.Notify("Card %s has only just appeared: look at it, then press %s again", id, m.Keys.Key(action))
		case action == keymap.Reject:
			m.reject()
		case m.detail.Plan.Runs():
			m.run(action == keymap.AlwaysAllow)
		default:
			m.accept()
		}
	}
}

// disabledReason says why an action does not apply to the selected card,
// and which keys do. It returns "" if the action applies.
func (m *Model) disabledReason(action keymap.Action) string {
	d := m.detail
	card := "Card " + m.selected.String()
	file, _ := m.viewer.Current()
	var state string
	switch {
	case d.Status == ide.CardPending:
		state = fmt.Sprintf("%s is waiting: %s accepts it, and %s rejects it", card, m.Keys.Key(keymap.Accept), m.Keys.Key(keymap.Reject))
	case m.finished():
		state = card + " has ended: " + m.Keys.Key(keymap.DismissCard) + " dismisses it"
	default:
		state = card + " is under way: " + m.Keys.Key(keymap.CancelCommand) + " cancels it"
	}
	unless := func(applies bool, why string) string {
		if applies {
			return ""
		}
		return why + state
	}
	pending := d.Status == ide.CardPending
	if m.viewer.Review.Target.SinceRejected && slices.Contains([]keymap.Action{keymap.ToggleHunk, keymap.ToggleFile, keymap.EditCard, keymap.DropEdit}, action) {
		return "This compares two cards; " + m.Keys.Key(keymap.ShowWhole) + " shows the card itself"
	}
	switch action {
	case keymap.OpenHunk:
		return unless(len(m.viewer.Files) > 0 || d.Plan == ide.PlanReview, "There is no file here to open. ")
	case keymap.ToggleHunk, keymap.ToggleFile:
		return unless(m.choosing(), "There are no hunks to choose. ")
	case keymap.DropEdit:
		return unless(file != nil && file.Edit != nil, "You have not edited this. ")
	case keymap.RunInSandbox, keymap.ShellInSandbox:
		return unless(m.showsSandbox(), "This is not a sandbox's card. ")
	case keymap.ToggleConfinement:
		return unless(d.Can(review.LiftConfinement), "Only a waiting command can be unconfined. ")
	case keymap.AlwaysAllow:
		return unless(pending && d.Plan.Runs(), "Only a waiting command can be always allowed. ")
	case keymap.CancelCommand:
		return unless(!pending && !m.finished(), "Nothing is running. ")
	case keymap.ReviewCard:
		return unless(m.finished() && d.Changed > 0, "There is nothing to restore. ")
	case keymap.DismissCard:
		return unless(m.finished(), "")
	case keymap.Accept, keymap.Reject:
		return unless(pending || m.finished(), "")
	}
	return ""
}

func (m *Model) finished() bool { return m.detail != nil && !m.detail.Status.Open() }

func (m *Model) dismiss() {
	if m.finished() {
		m.watched = 0
		m.setCards(m.cards)
	}
}

// removeDecided takes a decided card off the list without waiting for the next listing.
func (m *Model) removeDecided(id ide.ID) {
	m.setCards(slices.DeleteFunc(m.cards, func(c ide.Card) bool { return c.ID == id }))
	m.reload()
}

func (m *Model) accept() {
	if m.beingEdited() {
		m.ShowError("Card %s is open in the editor: save that tab to put your edit on the card, or close it.", m.selected)
		return
	}
	id := m.selected
	decision := m.decision()
	diffs := m.detail.Diffs
	release := m.Hold()
	m.applying = id
	m.Launch(func(ctx context.Context) ide.Result { return m.Workspace.Cards.Accept(ctx, id, decision) }, func(result ide.Result) {
		release()
		m.applying = 0
		m.ShowResult(result)
		if result.Status == ide.Error {
			m.updateForecast()
			return
		}
		for _, d := range diffs {
			if d.From != "" && slices.Contains(result.Files, d.Path) {
				m.editor.Renamed(d.From, d.Path)
			}
		}
		m.removeDecided(id)
	})
}

func (m *Model) run(always bool) {
	id := m.selected
	decision := m.decision()
	decision.Always = always
	m.watched = id
	m.viewer.Preview.MarkUnseen()
	var command string
	if m.detail.Command != nil {
		command = m.detail.Command.Text
	}
	m.launch(id, command, decision)
}

func (m *Model) launch(id ide.ID, command string, decision ide.Decision) {
	m.LaunchCommand(command, func(ctx context.Context) ide.Result { return m.Workspace.Cards.Accept(ctx, id, decision) }, func(result ide.Result) {
		if !result.NeedsUndoWaiver {
			m.reportEnded(id, result)
			return
		}
		decision.WithoutUndo = true
		m.Ask("Run without undo?", fmt.Sprintf("Card %s: %s.", id, result.Cause()),
			pane.Choice{Key: "n", Label: "leave it waiting", Do: func() {}},
			pane.Choice{Key: "y", Label: "run it without undo", Do: func() { m.launch(id, command, decision) }})
	})
}

func (m *Model) reportEnded(id ide.ID, result ide.Result) {
	if result.Status == ide.Error {
		m.failure = visible.Text(strings.TrimSpace("Card " + id.String() + ": " + result.Error))
		m.Notice(m.failure, true)
	} else if d := m.detail; d != nil && d.ID == id && d.Command != nil && d.Command.Background {
		m.Notify("Card %s started a job: %s lists it", id, m.Keys.Key(keymap.ListJobs))
	} else {
		m.Notify("Card %s: the command finished", id)
	}
	m.reload()
}

func (m *Model) reject() {
	card, shown := m.detail.Card, m.viewer.ReadPart()
	var warning string
	if m.showsSandbox() {
		warning = fmt.Sprintf("These changes will leave the sandbox. To have them improved, cancel this and send comments with %s.\n\n", m.Keys.Key(keymap.SendComments))
	}
	if len(shown.Comments) > 0 {
		m.Prompt("Reject card "+card.ID.String(), warning+"Your comments go to "+card.Source+" as the reason. Add a note, or leave it empty.", "", func(note string) {
			m.viewer.Reject(shown, note, func() { m.removeDecided(card.ID) })
		})
		return
	}
	m.Prompt("Reject card "+card.ID.String(), warning+"Tell "+card.Source+" why, or leave the note empty.", "", func(note string) {
		m.Act(func(ctx context.Context) ide.Result {
			return m.Workspace.Cards.Reject(ctx, card.ID, card.Revision, pane.Decider, note)
		}, func(ide.Result) {
			m.Notify("Rejected card %s", card.ID)
			m.removeDecided(card.ID)
		})
	})
}

// undo takes back what the user last did in the selected card's viewer, or else the changes of
// the selected, finished command. If there is neither, it takes back the latest card.
func (m *Model) undo() {
	if !m.viewer.Undos.Empty() {
		m.viewer.Undos.Undo(m.Env)
		return
	}
	var id ide.ID
	if m.finished() && m.detail.Changed > 0 {
		id = m.selected
	}
	m.ConfirmUndo(id, func(id ide.ID) {
		m.Act(func(ctx context.Context) ide.Result { return m.Workspace.Checkpoints.Undo(ctx, id) }, func(result ide.Result) {
			m.ShowResult(result)
			if result.Card == m.selected {
				m.dismiss()
			}
		})
	})
}
