package tui

import (
	"cmp"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/internal/pane"
	"kazma/tui/internal/stray"
	"kazma/tui/keymap"
)

// keyboard holds the input that has not been acted on yet.
type keyboard struct {
	guard stray.Guard
	// held is the input that has not been handled yet, in order of arrival. Waiting holds earlier keys that
	// the guard delays until a pause, and waitingIn is the pane in which they were pressed.
	held, waiting []input
	waitingIn     pane.Pane
	// quietUntil is the time up to which all input is known to have arrived.
	quietUntil time.Time
}

// takeInput acts on as much of the held input as it can.
func (r *root) takeInput() {
	e, now := r.env, r.env.Now
	for !e.Holding() && !r.ended {
		next := r.quietUntil
		if len(r.held) > 0 {
			next = r.held[0].at
		}
		if len(r.waiting) > 0 && !next.Before(r.guard.Deadline()) {
			r.guard.Reset()
			r.releaseWaiting()
		}
		if len(r.held) == 0 {
			return
		}
		in := r.held[0]
		r.held = r.held[1:]
		e.Now = in.at
		if in.deliberate {
			r.input(in.msg)
		} else {
			r.filterInput(in)
		}
		e.Now = now
		if len(r.held) > 0 {
			r.arrange()
		}
	}
}

// releaseWaiting moves the delayed keys to the front of the held input.
// It drops them if the focus has moved since.
func (r *root) releaseWaiting() {
	if active, _ := r.active(); active == r.waitingIn {
		r.held = slices.Concat(r.waiting, r.held)
	}
	r.waiting = nil
}

func (r *root) filterInput(in input) {
	switch in.msg.(type) {
	case tea.MouseMotionMsg, tea.MouseReleaseMsg, tea.MouseWheelMsg:
		r.input(in.msg)
		return
	}
	key, purpose := r.describe(in)
	switch r.guard.Judge(key) {
	case stray.Pass:
		r.input(in.msg)
	case stray.Wait:
		r.wait(in, purpose)
	case stray.Release:
		r.held = slices.Insert(r.held, 0, in)
		r.releaseWaiting()
	case stray.Abandon:
		r.held = slices.Insert(r.held, 0, in)
		r.dropWaiting()
	case stray.Drop:
		r.waiting = append(r.waiting, in)
		r.dropWaiting()
	case stray.Repeat:
		r.waiting = nil
		r.env.Notify("That may have been typing in the wrong pane: press %s again if you mean it, or %s",
			r.env.Keys.Key(keymap.PickerConfirm), r.env.Keys.Key(keymap.PickerClose))
	}
}

// wait delays a key until the next pause, and shows at once what the key will do.
func (r *root) wait(in input, purpose string) {
	in.deliberate = true
	r.waiting = append(r.waiting, in)
	r.waitingIn, _ = r.active()
	if len(r.waiting) == 1 {
		r.env.Notify("%s…", purpose)
	}
	r.watchForPause(r.guard.Deadline())
}

// watchForPause advances quietUntil at the given time. If the timer fires late, the process was
// stalled and keys may still be unread in the terminal, so it waits a little longer first.
func (r *root) watchForPause(due time.Time) {
	const late = 50 * time.Millisecond
	r.env.After(time.Until(due), func() {
		if r.env.Now.Sub(due) <= late {
			r.quietUntil = r.env.Now
			return
		}
		r.env.After(late, func() { r.quietUntil = r.env.Now })
	})
}

// dropWaiting discards the delayed keys, which turned out to be text. If they only went astray
// because the editor showed an unprompted question, it types them into the editor instead.
func (r *root) dropWaiting() {
	e, text := r.env, r.waiting
	r.waiting = nil
	active, _ := r.active()
	switch {
	case active == r.middle.Pane && r.editor.DismissUnprompted():
		for _, in := range text {
			r.input(in.msg)
		}
	case active == r.middle.Pane || len(r.overlays) > 0:
		e.Notify("Typing does nothing here: pause, then press one key, or %s to go back", e.Keys.Key(keymap.PickerClose))
	default:
		e.Notify("Typing does nothing here: pause, then press one key, or %s for the editor", e.Keys.Key(keymap.FocusEditor))
	}
}

// describe returns the guard's view of some input in the focused pane,
// and a description of what the input would do.
func (r *root) describe(in input) (key stray.Key, purpose string) {
	active, _ := r.active()
	asker, _ := active.(pane.Asker)
	asking := asker != nil && asker.Asking()
	scopes := active.Scopes()
	key = stray.Key{At: in.at, Typed: !asking && (len(scopes) == 0 || r.env.Keys.Typing(scopes[0]))}
	press, isKey := in.msg.(tea.KeyPressMsg)
	if !isKey {
		if _, click := in.msg.(tea.MouseClickMsg); click {
			key.Action = keymap.ListDown // a click selects, so it is as deliberate as a move
		}
		return key, ""
	}
	key.Text = textOf(press)
	key.Action = r.lookup(press)
	if asking {
		if label, answers := asker.Answer(press); answers {
			key.Action = keymap.PickerConfirm
			return key, label
		}
		if active == r.middle.Pane && key.Text == "" {
			key.Action = cmp.Or(key.Action, r.env.Keys.Lookup(keymap.Editor, press))
		}
	}
	overlays := len(r.overlays)
	key.Undo = func() {
		if key.Action.Effect() == keymap.Toggles {
			r.Perform(key.Action)
		} else if len(r.overlays) > overlays {
			r.Close(r.overlays[overlays].Overlay)
		}
	}
	return key, r.env.Keys.Help(key.Action)
}

// textOf returns what a key would type.
func textOf(key tea.KeyPressMsg) string {
	if key.Text != "" || key.Mod&(tea.ModCtrl|tea.ModAlt|tea.ModSuper) != 0 {
		return key.Text
	}
	return map[rune]string{tea.KeyEnter: "\n", tea.KeyTab: "\t", tea.KeyBackspace: "\b"}[key.Code]
}
