package pane

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"kazma/core/visible"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Choice is one answer to a question.
type Choice struct {
	Key, Label string
	Do         func()
}

// dialog asks for a choice or a line of text.
type dialog struct {
	Base
	title, text string
	choices     []Choice
	prompt      *theme.Prompt
	answer      func(string)
	edited      func(string) // or nil
	expand      func()       // or nil
}

// Ask opens a dialog with a question. Enter selects the first choice, and Escape cancels.
func (e *Env) Ask(title, text string, choices ...Choice) {
	e.Push(&dialog{Base: Base{Env: e}, title: title, text: text, choices: choices})
}

// Prompt asks for a line of text, starting from value.
func (e *Env) Prompt(title, text, value string, answer func(string)) {
	d := e.pushPrompt(title, text, answer)
	d.prompt.SetValue(value)
}

// PromptSecret asks for a line of text that is never shown.
func (e *Env) PromptSecret(title, text string, answer func(string)) {
	e.pushPrompt(title, text, answer).prompt.Secret = true
}

// PromptSelected is Prompt with the value selected, so that typing replaces it.
func (e *Env) PromptSelected(title, text, value string, answer func(string)) {
	e.pushPrompt(title, text, answer).prompt.SetSelected(value)
}

// TextPrompt asks for a line of text that should survive a cancelled prompt, and may grow to several lines.
type TextPrompt struct {
	Title, Text, Value string
	// Selected says that typing replaces the value. Otherwise the cursor starts at its end.
	Selected bool
	// Edited is called after each change to the text, and Expand when the user asks for the editor.
	Edited, Answer func(string)
	Expand         func()
}

// PromptText opens a TextPrompt.
func (e *Env) PromptText(p TextPrompt) {
	d := e.pushPrompt(p.Title, p.Text, p.Answer)
	d.edited = p.Edited
	d.expand = p.Expand
	if p.Selected {
		d.prompt.SetSelected(p.Value)
	} else {
		d.prompt.SetValue(p.Value)
	}
}

func (e *Env) pushPrompt(title, text string, answer func(string)) *dialog {
	d := &dialog{Base: Base{Env: e}, title: title, text: text, prompt: theme.NewPrompt(" ›", ""), answer: answer}
	e.Push(d)
	return d
}

func (d *dialog) Title() string          { return d.Heading(visible.Line(d.title), "") }
func (d *dialog) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Picker} }

// Hints implements Hinter. In a question, it says which choice Enter takes.
func (d *dialog) Hints() []keymap.Hint {
	hints := d.Keys.Hints(keymap.Picker)
	for i, hint := range hints {
		if d.Asking() && hint.Key == d.Keys.Key(keymap.PickerConfirm) {
			hints[i].Text = d.Theme.Shorten(d.choices[0].Label, 48)
		}
	}
	return hints
}

func (d *dialog) Asking() bool { return d.prompt == nil }

func (d *dialog) Answer(key tea.KeyPressMsg) (label string, ok bool) {
	if d.Keys.Lookup(keymap.Picker, key) == keymap.PickerConfirm {
		return d.choices[0].Label, true
	}
	c, ok := d.choiceOf(key)
	return c.Label, ok
}

func (d *dialog) choiceOf(key tea.KeyPressMsg) (Choice, bool) {
	for _, spelling := range keymap.Spellings(key) {
		if i := slices.IndexFunc(d.choices, func(c Choice) bool { return c.Key == spelling }); i >= 0 {
			return d.choices[i], true
		}
	}
	return Choice{}, false
}

func (d *dialog) PreferredSize(width, height int) (int, int) {
	width = min(width, 66)
	return width, min(height, len(d.lines(width)))
}

func (d *dialog) lines(width int) (lines []string) {
	t := d.Theme
	for _, line := range t.Wrap(visible.Text(d.text), width-2) {
		lines = append(lines, " "+line)
	}
	lines = append(lines, "")
	if d.prompt != nil {
		row, _ := d.prompt.View(t, width)
		return append(lines, row)
	}
	for _, c := range d.choices {
		lines = append(lines, " "+t.Fit(t.Accent.With(theme.Bold).Render(c.Key), 5)+c.Label)
	}
	return append(lines, " "+t.Fit(t.Accent.With(theme.Bold).Render(d.Keys.Key(keymap.PickerClose)), 5)+"cancel")
}

// View cuts off the start of a question that is too long, so that the choices stay visible.
func (d *dialog) View() []string {
	lines := d.lines(d.Width)
	return d.Theme.Block(lines[max(len(lines)-d.Height, 0):], d.Width, d.Height)
}

func (d *dialog) Cursor() (x, y int, ok bool) {
	if d.prompt == nil {
		return 0, 0, false
	}
	_, x = d.prompt.View(d.Theme, d.Width)
	return x, d.Height - 1, true
}

func (d *dialog) Do(action keymap.Action) {
	switch action {
	case keymap.PickerClose:
		d.Close(d)
	case keymap.PickerEditor:
		if d.expand != nil {
			d.Close(d)
			d.expand()
		}
	case keymap.PickerConfirm:
		d.Close(d)
		if d.prompt != nil {
			d.answer(d.prompt.Value())
		} else {
			d.choices[0].Do()
		}
	}
}

func (d *dialog) Update(msg tea.Msg) {
	if d.prompt != nil && d.prompt.Update(msg) && d.edited != nil {
		d.edited(d.prompt.Value())
	}
	key, _ := msg.(tea.KeyPressMsg)
	click, clicked := msg.(tea.MouseClickMsg)
	chosen, picked := d.choiceOf(key)
	for i, c := range d.choices {
		if picked && chosen.Key == c.Key || clicked && click.Y == d.Height-1-len(d.choices)+i {
			d.Close(d)
			c.Do()
		}
	}
}
