package language

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"kazma/core/lsp"
	"kazma/tui/internal/pane"
)

const (
	slowAnswerDelay = 700 * time.Millisecond
	waitingNotice   = "Waiting for an answer about this code…"
)

func (m *Model) cursor() pane.Location {
	open, _ := m.editor.Status()
	return open.Location
}

func location(q lsp.Question) pane.Location {
	return pane.Location{Path: q.Path, Line: q.Line, Column: q.Column}
}

// ask sends a request about the cursor's position, and cancels any earlier request.
func ask[T any](m *Model, put func(context.Context, lsp.Question) (T, error), answered func(lsp.Question, T)) {
	at := m.cursor()
	text, err := m.text(at.Path)
	if err != nil {
		m.ShowError("%v", err)
		return
	}
	q := lsp.Question{Path: at.Path, Text: text, Line: at.Line, Column: at.Column}
	// A server's first answer can take many seconds, so tell the user that the key was received.
	m.After(slowAnswerDelay, func() {
		if m.request.Busy() {
			m.Notify(waitingNotice)
		}
	})
	m.request.Go(m.Env, func(ctx context.Context) func() {
		answer, err := put(ctx, q)
		return func() {
			m.ClearNotice(waitingNotice)
			if err != nil {
				m.ShowError("%v", err)
			} else {
				answered(q, answer)
			}
		}
	})
}

// Hover shows what the name at the cursor is.
func (m *Model) Hover() {
	ask(m, m.Workspace.Language.Hover, func(q lsp.Question, found lsp.Answer[string]) {
		m.editor.ShowHover(location(q), found.Value)
		if found.Value == "" || found.Note != "" {
			m.Notify("%s", cmp.Or(found.Note, "Nothing is known of this place"))
		}
	})
}

func (m *Model) complete() {
	ask(m, m.Workspace.Language.Complete, func(q lsp.Question, found lsp.Answer[[]lsp.Completion]) {
		items := make([]pane.Completion, len(found.Value))
		for i, item := range found.Value {
			items[i] = pane.Completion{Label: item.Label, Detail: item.Detail, Insert: item.Insert}
			if found.Served {
				items[i].Chosen = func() { m.addImport(q, item) }
			}
		}
		m.editor.ShowCompletions(location(q), items)
		if len(items) == 0 || found.Cut {
			m.Notify("%s", cmp.Or(found.Note, "No completions"))
		}
	})
}

// addImport adds the import that a chosen completion needs, if any. The user can type on meanwhile.
func (m *Model) addImport(q lsp.Question, chosen lsp.Completion) {
	m.Go(func(ctx context.Context) func() {
		needed, err := m.Workspace.Language.Import(ctx, q, chosen)
		return func() {
			now, open := m.editor.Text(q.Path)
			text := now
			if err == nil && open {
				text, err = needed.ApplyTo(now)
			}
			if err != nil {
				m.ShowError("%v", err)
			} else if !bytes.Equal(text, now) {
				m.editor.ReplaceText(q.Path, now, text)
			}
		}
	})
}

// Definition goes to the definition of the name at the cursor, or offers the candidates.
func (m *Model) Definition() { ask(m, m.Workspace.Language.Definition, m.goToPlaces("Definitions")) }

// References offers the uses of the name at the cursor.
func (m *Model) References() { ask(m, m.Workspace.Language.References, m.goToPlaces("References")) }

func (m *Model) goToPlaces(title string) func(lsp.Question, lsp.Answer[[]lsp.Place]) {
	return func(q lsp.Question, found lsp.Answer[[]lsp.Place]) {
		// Ignore a late answer if the user has moved the cursor since asking.
		if m.cursor() != location(q) {
			return
		}
		items := make([]pane.Place, len(found.Value))
		for i, place := range found.Value {
			items[i] = pane.Place{Location: pane.Location{Path: place.Path, Line: place.Line, Column: place.Column}, Text: place.Text}
		}
		switch {
		case len(items) == 0:
			found.Note = cmp.Or(found.Note, "No "+strings.ToLower(title)+" found")
		case len(items) == 1:
			m.Open(items[0].Location)
		case found.Cut:
			m.finder.PickUse(fmt.Sprintf("%s: the first %d", title, len(items)), m.editor.Word(), items)
		default:
			m.finder.PickUse(title, m.editor.Word(), items)
		}
		if found.Note != "" {
			m.Notify("%s", found.Note)
		}
	}
}

// Format formats the current file, as one step of the editor's undo.
func (m *Model) Format() {
	ask(m, func(ctx context.Context, q lsp.Question) (lsp.Answer[[]byte], error) {
		settings, _ := m.Workspace.Files.EditorConfig(ctx, q.Path) // without settings, the style is guessed from the text
		width, _ := strconv.Atoi(settings["indent_size"])
		tabs := settings["indent_style"] == "tab" || settings["indent_style"] == "" && bytes.Contains(q.Text, []byte("\n\t"))
		return m.Workspace.Language.Format(ctx, q.Path, q.Text, lsp.Style{Width: cmp.Or(width, 4), Spaces: !tabs})
	}, func(q lsp.Question, formatted lsp.Answer[[]byte]) {
		if bytes.Equal(formatted.Value, q.Text) {
			m.Notify("Already formatted")
		} else {
			m.editor.ReplaceText(q.Path, q.Text, formatted.Value)
		}
	})
}
