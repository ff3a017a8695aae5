package queue

import (
	"bytes"
	"context"
	"path"
	"slices"
	"time"

	"kazma/core/ide"
	"kazma/core/patch"
	"kazma/tui/diffview"
	"kazma/tui/editor"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/review"
	"kazma/tui/keymap"
)

// choice is what the user has made of a card so far.
type choice struct {
	dropped    map[int]bool     // by hunk number
	edits      map[string]*edit // by path
	unconfined bool
}

// kept counts the hunks of a file that are not dropped.
func (c *choice) kept(file review.File) (count int) {
	for n := file.First; n < file.First+file.Count; n++ {
		if !c.dropped[n] {
			count++
		}
	}
	return count
}

// edit is the user's version of a proposed file.
type edit struct {
	data              []byte
	content, proposed *diffview.Content
}

// draft is a proposed file that is open in a scratch tab.
type draft struct {
	card ide.ID
	file review.File
	from []byte
}

func (m *Model) choice() *choice {
	if m.choices[m.selected] == nil {
		m.choices[m.selected] = &choice{dropped: map[int]bool{}, edits: map[string]*edit{}}
	}
	return m.choices[m.selected]
}

// choosing reports whether the selected card has hunks to choose among.
func (m *Model) choosing() bool {
	return m.detail != nil && m.detail.Status == ide.CardPending && m.review.Page == nil
}

func (m *Model) decision() ide.Decision {
	c := m.choice()
	d := ide.Decision{By: pane.Decider, Unconfined: c.unconfined, Edits: map[string][]byte{}}
	for name, edit := range c.edits {
		d.Edits[name] = edit.data
	}
	if len(c.dropped) > 0 {
		d.Hunks = []int{} // nil would be all
		for _, file := range m.review.Files {
			for n := file.First; n < file.First+file.Count; n++ {
				if !c.dropped[n] {
					d.Hunks = append(d.Hunks, n)
				}
			}
		}
	}
	return d
}

// toggle takes the current hunk, or its whole file, or leaves it out if all of it was taken.
func (m *Model) toggle(wholeFile bool) {
	file, hunk := m.review.Current()
	if file == nil || !m.choosing() {
		return
	}
	c := m.choice()
	if c.edits[file.Path] != nil {
		m.Notify("You edited %s, so it goes in as a whole; %s drops your edit", file.Path, m.Keys.Key(keymap.DropEdit))
		return
	}
	from, to := file.First+hunk, file.First+hunk+1
	if wholeFile {
		from, to = file.First, file.First+file.Count
	}
	before := len(c.dropped)
	for n := from; n < to; n++ {
		delete(c.dropped, n)
	}
	if len(c.dropped) == before {
		for n := from; n < to; n++ {
			c.dropped[n] = true
		}
	}
	m.lookAhead()
}

// touches reports whether the selected card changes one of the sorted paths, or something in one.
func (m *Model) touches(paths []string) bool {
	return len(paths) > 0 && slices.ContainsFunc(m.review.Files, func(file review.File) bool {
		for _, name := range []string{file.Path, file.From} {
			for ; name != path.Dir(name); name = path.Dir(name) {
				if _, found := slices.BinarySearch(paths, name); found {
					return true
				}
			}
		}
		return false
	})
}

// lookAhead finds out what accepting the chosen hunks would meet. The earlier
// forecast stays for a moment, so that a quick one does not flicker.
func (m *Model) lookAhead() {
	if !m.choosing() || m.applying != 0 {
		return
	}
	m.questions++
	asked := m.questions
	m.After(150*time.Millisecond, func() {
		if m.answered < asked {
			m.forecast = nil
		}
	})
	m.forecasting.Go(m.Env, func() pane.Work {
		if !m.choosing() {
			return func(context.Context) func() { return nil }
		}
		oracle, decision, asked := m.oracle, m.decision(), m.questions
		return func(ctx context.Context) func() {
			forecast, err := oracle.Forecast(ctx, decision)
			if err != nil {
				forecast.Conflicts = append(forecast.Conflicts, err.Error())
			}
			return func() {
				if asked == m.questions {
					m.forecast, m.answered = &forecast, asked
				}
			}
		}
	})
}

// Edited lists the waiting cards that hold an edit of the user's, which lives only in this screen.
func (m *Model) Edited() (cards []string) {
	for _, card := range m.cards {
		if c := m.choices[card.ID]; c != nil && len(c.edits) > 0 && card.Status == ide.CardPending {
			cards = append(cards, "card "+card.ID.String())
		}
	}
	return cards
}

func (m *Model) beingEdited() bool {
	for _, d := range m.editing {
		if d.card == m.selected {
			return true
		}
	}
	return false
}

// edit opens the current file, with the chosen hunks in it, in a scratch tab.
func (m *Model) edit() {
	file, hunk := m.review.Current()
	if file == nil || !m.choosing() || !file.Editable {
		m.Notify("There is no proposed text here to edit; reject the card with a note instead")
		return
	}
	c := m.choice()
	scratch := editor.Scratch{
		ID: "card " + m.selected.String() + " " + file.Path, Title: path.Base(file.Path) + " (card " + m.selected.String() + ")",
		Path: file.Path, Purpose: "put this on the card",
	}
	if edit := c.edits[file.Path]; edit != nil {
		scratch.Data = edit.data
	} else {
		scratch.Data = patch.Select(file.Before, file.After, func(i int) bool { return !c.dropped[file.First+i] })
	}
	if hunk < len(file.Hunks) {
		_, scratch.Line = file.Hunks[hunk].FirstChange()
	}
	m.editing[scratch.ID] = draft{m.selected, *file, scratch.Data}
	m.Focus(keymap.Editor)
	m.Cmd(m.Editor.OpenScratch(scratch))
}

// edited puts a scratch tab's text on its card, and goes back to that card.
func (m *Model) edited(msg editor.ScratchSavedMsg) {
	d, ours := m.editing[msg.ID]
	if !ours {
		return
	}
	m.Await(func(ctx context.Context) func() {
		if m.Workspace.Outcome(ctx, d.card).Status != ide.Pending {
			return func() { m.Complain("Card %s was decided meanwhile. Your text stays in its tab, to copy from.", d.card) }
		}
		content := diffview.Diff(diffview.Change{
			Path: d.file.Path, Before: d.file.Before, After: msg.Data, Hunks: patch.Diff(d.file.Before, msg.Data), Header: []string{"edited by you"},
		})
		return func() {
			m.selectCard(d.card)
			m.Focus(keymap.Approvals)
			delete(m.editing, msg.ID)
			m.Cmd(m.Editor.CloseScratch(msg.ID))
			if !bytes.Equal(msg.Data, d.from) {
				m.setEdit(d.file.Path, &edit{data: msg.Data, content: content})
			}
		}
	})
}

// setEdit shows the user's version of a file in place of the proposed one, or with nil, the proposed one again.
func (m *Model) setEdit(name string, e *edit) {
	edits := m.choice().edits
	for i := range m.review.Files {
		if file := &m.review.Files[i]; file.Path == name {
			if old := edits[name]; old != nil {
				file.Content = old.proposed
			}
			if e != nil {
				e.proposed, file.Content = file.Content, e.content
			}
		}
	}
	if edits[name] = e; e == nil {
		delete(edits, name)
	}
	m.review.Select(m.review.Index())
	m.moved()
	m.lookAhead()
}
