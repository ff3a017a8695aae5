package theme

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"kazma/core/visible"
)

// Prompt is a one-line text field with the usual editing keys. Enter, Escape
// and the like are left to its owner. It shows the terminal's own cursor, so
// it needs no timer.
type Prompt struct {
	// Label is shown before the text. Placeholder is shown while the text is empty.
	Label, Placeholder string
	// Secret draws a dot in place of each character.
	Secret bool

	input    textinput.Model
	selected bool
}

// NewPrompt returns an empty prompt.
func NewPrompt(label, placeholder string) *Prompt {
	input := textinput.New()
	input.SetVirtualCursor(false)
	input.KeyMap.Paste.SetEnabled(false) // it would run a clipboard program
	input.Focus()
	return &Prompt{Label: label, Placeholder: placeholder, input: input}
}

// Value returns the text.
func (p *Prompt) Value() string { return p.input.Value() }

// SetValue replaces the text and puts the cursor at its end.
func (p *Prompt) SetValue(s string) {
	p.input.SetValue(s)
	p.input.CursorEnd()
	p.selected = false
}

// SetSelected sets the text and shows it selected: typing replaces it, moving keeps it.
func (p *Prompt) SetSelected(s string) {
	p.SetValue(s)
	p.selected = true
}

// Update takes a key press or a paste, and reports whether the text changed.
func (p *Prompt) Update(msg tea.Msg) bool {
	before := p.Value()
	key, isKey := msg.(tea.KeyPressMsg)
	if _, isPaste := msg.(tea.PasteMsg); !isKey && !isPaste {
		return false
	}
	if p.selected && (!isKey || key.Text != "" || key.Code == tea.KeyBackspace) {
		p.input.SetValue("")
	}
	p.selected = false
	p.input, _ = p.input.Update(msg)
	return p.Value() != before
}

// View returns the prompt's row and the column of its cursor.
func (p *Prompt) View(t *Theme, width int) (row string, cursor int) {
	label := ""
	if p.Label != "" {
		label = t.Accent.Render(p.Label) + " "
	}
	text := []rune(p.Value())
	if p.Secret {
		text = []rune(strings.Repeat("•", len(text)))
	}
	at := min(p.input.Position(), len(text))
	before := t.Tail(visible.Line(string(text[:at])), width-t.Width(label)-1)
	shown := before + visible.Line(string(text[at:]))
	if len(text) == 0 {
		shown = t.Muted.Render(p.Placeholder)
	} else if p.selected {
		shown = t.Selected.Render(shown)
	}
	return t.Fit(label+shown, width), max(min(t.Width(label+before), width-1), 0)
}
