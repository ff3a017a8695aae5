// Package sandboxes is the overlay that lists the workspace's sandboxes with their state and size.
// From it the user goes to a sandbox's card, tries its change, goes on with its work or removes it.
package sandboxes

import (
	"context"
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Model is the overlay's state.
type Model struct {
	pane.Base
	runner pane.SandboxRunner
	boxes  []ide.SandboxInfo
	// cards holds the open cards by ID, and sizes the measured bytes by sandbox ID.
	cards map[ide.ID]ide.Card
	sizes map[string]int64
	list  theme.List

	listing, measuring pane.Reload
}

// New returns the overlay.
func New(e *pane.Env, runner pane.SandboxRunner) *Model {
	m := &Model{Base: pane.Base{Env: e}, runner: runner}
	m.reload(e.Hold())
	return m
}

// Scopes implements pane.Pane.
func (m *Model) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Sandboxes, keymap.List} }

// reload reads the list again. The selection stays on its sandbox.
func (m *Model) reload(after ...func()) {
	m.listing.Go(m.Env, func() pane.Work {
		return func(ctx context.Context) func() {
			boxes, listErr := m.Workspace.Sandboxes.List(ctx)
			open, cardsErr := m.Workspace.Cards.Open(ctx)
			cards := map[ide.ID]ide.Card{}
			for _, card := range open {
				cards[card.ID] = card
			}
			return func() {
				if err := errors.Join(listErr, cardsErr); err != nil {
					m.ShowError("Cannot list the sandboxes: %v", err)
				}
				was, _ := m.selected()
				m.boxes = boxes
				m.cards = cards
				m.SetSize(m.Width, m.Height)
				if at := slices.IndexFunc(boxes, func(box ide.SandboxInfo) bool { return box.ID == was.ID }); at >= 0 {
					m.list.Select(at)
				}
				m.measure()
			}
		}
	}, after...)
}

// measure reads the sizes, which takes longer than the list.
func (m *Model) measure() {
	m.measuring.Go(m.Env, func() pane.Work {
		boxes := slices.Clone(m.boxes)
		return func(context.Context) func() {
			m.Workspace.Sandboxes.Measure(boxes)
			sizes := map[string]int64{}
			for _, box := range boxes {
				sizes[box.ID] = box.Bytes
			}
			return func() { m.sizes = sizes }
		}
	})
}

func (m *Model) selected() (box ide.SandboxInfo, found bool) {
	if len(m.boxes) == 0 {
		return box, false
	}
	return m.boxes[m.list.Index()], true
}

// Update implements pane.Pane.
func (m *Model) Update(msg tea.Msg) {
	if event, ok := msg.(ide.Event); ok && event.Cards {
		m.reload()
	} else if i, clicked := pane.HandleListMouse(&m.list, msg, 0); clicked {
		m.list.Select(i)
	}
}

// Do implements pane.Pane.
func (m *Model) Do(action keymap.Action) {
	box, found := m.selected()
	switch {
	case pane.Navigate(&m.list, action):
	case action == keymap.ListBack:
		m.Close(m)
	case !found:
	case action == keymap.SandboxOpen && box.Card == 0:
		m.Notify("The sandbox %s has no card: %s", box.Name, explain(box))
	case action == keymap.SandboxOpen:
		m.ShowCard(box.Card)
	case action == keymap.SandboxRun:
		m.runner.AskForCommandIn(box.Name)
	case action == keymap.SandboxShell:
		m.runner.OpenShellIn(box.Name)
	case action == keymap.SandboxChat:
		m.Chat.EnterSandbox(box.ID, func() { m.Notify("Your next message goes on in the sandbox %s", box.Name) })
	case action == keymap.SandboxRemove:
		m.remove(box, false)
	}
}

// remove removes a sandbox. Unless discard is set, it first asks about undecided work.
func (m *Model) remove(box ide.SandboxInfo, discard bool) {
	var err error
	release := m.Hold()
	m.Launch(func(ctx context.Context) ide.Result {
		err = m.Workspace.Sandboxes.Remove(ctx, box.Name, discard, pane.Decider)
		return ide.Result{Status: ide.OK}
	}, func(ide.Result) {
		m.reload(release)
		switch {
		case errors.Is(err, ide.ErrUndecided):
			m.confirmRemoval(box, err)
		case errors.Is(err, ide.ErrInUse):
			m.ShowError("The sandbox %s is in use. End the program or job that runs there, or leave its conversation with /clear.", box.Name)
		case err != nil:
			m.ShowError("%v", err)
		default:
			m.Notify("Removed the sandbox %s", box.Name)
		}
	})
}

func (m *Model) confirmRemoval(box ide.SandboxInfo, cause error) {
	text := fmt.Sprintf("That work would be lost: %v.", cause)
	if box.Card != 0 {
		text = fmt.Sprintf("You have not decided on its work. Card %s would be withdrawn, and %s in the history (%s) can propose it again.",
			box.Card, m.Keys.Key(keymap.ProposeAgain), m.Keys.Key(keymap.History))
	}
	m.Ask("Remove the sandbox "+box.Name+"?", text,
		pane.Choice{Key: "n", Label: "keep it", Do: func() {}},
		pane.Choice{Key: "y", Label: "remove it", Do: func() { m.remove(box, true) }})
}
