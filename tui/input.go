package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// input is a key, paste or mouse event, with its time of arrival. It may be handled some time later.
type input struct {
	msg tea.Msg
	at  time.Time
	// deliberate is set once the key is known not to be stray typing.
	deliberate bool
}

// lookup returns the action of a key where the focus is, or "".
func (r *root) lookup(key tea.KeyPressMsg) keymap.Action {
	active, _ := r.active()
	for _, scope := range append([]keymap.Scope{keymap.Global}, active.Scopes()...) {
		action := r.env.Keys.Lookup(scope, key)
		if action == keymap.ListClose && len(r.overlays) == 0 {
			return ""
		}
		if action != "" {
			return action
		}
	}
	// The key that lists the turns works wherever nothing is typed, since a connected agent has no chat.
	if slices.Contains(active.Scopes(), keymap.List) && r.env.Keys.Lookup(keymap.Chat, key) == keymap.ChatTurns {
		return keymap.ListTurns
	}
	return ""
}

func (r *root) input(msg tea.Msg) {
	active, _ := r.active()
	switch msg := msg.(type) {
	case tea.MouseMsg:
		r.mouse(msg)
		return
	case tea.KeyPressMsg:
		r.notice.dismiss()
		if action := r.lookup(msg); action != "" {
			r.Perform(action)
			return
		}
		// These editor keys work from any pane, because users press them while looking at the editor.
		action := r.env.Keys.Lookup(keymap.Editor, msg)
		anywhere := slices.Contains([]keymap.Action{keymap.Save, keymap.SaveAll, keymap.NextTab, keymap.PreviousTab}, action)
		if _, open := r.editor.Status(); anywhere && open && len(r.overlays) == 0 && active != r.middle.Pane {
			r.Perform(action)
			return
		}
		if msg.String() == "ctrl+c" && active != r.middle.Pane && active != pane.Pane(r.run) {
			r.env.Notify("%s quits", r.env.Keys.Key(keymap.Quit))
		}
	}
	active.Update(msg)
}

// Perform implements pane.Root. An action of a pane that lacks the focus focuses it first.
func (r *root) Perform(action keymap.Action) {
	active, _ := r.active()
	if i := slices.IndexFunc(r.slots, func(s *slot) bool { return s.focus == action }); i >= 0 {
		r.Focus(r.slots[i].scope)
		switch action {
		case keymap.FocusApprovals:
			r.queue.SelectWaiting()
		case keymap.FocusChat:
			r.chat.OfferSetup()
		}
	} else if command := r.commands()[action]; command != nil {
		command()
	} else if s := r.slotOf(action.Scope()); s != nil && s.Pane != active {
		r.Focus(s.scope)
		s.Do(action)
	} else if action.Scope() != keymap.Global {
		active.Do(action)
	}
}
