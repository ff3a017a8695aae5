package keymap

import (
	"fmt"
	"strings"
)

// Key returns the label of an action's first key, or "" if it has none.
func (m *Map) Key(a Action) string {
	if b := m.bindings[a]; b != nil && len(b.Keys) > 0 {
		return Label(b.Keys[0])
	}
	return ""
}

// Hint is one entry of the status line.
type Hint struct{ Key, Text string }

// Hints returns the status line's entries for the scopes, in that order.
func (m *Map) Hints(scopes ...Scope) []Hint {
	var hints []Hint
	for _, scope := range scopes {
		for _, s := range m.sections {
			for _, b := range s.Bindings {
				if s.Scope == scope && b.Hint != "" && len(b.Keys) > 0 {
					hints = append(hints, Hint{Label(b.Keys[0]), b.Hint})
				}
			}
		}
	}
	return hints
}

// HintsFor returns the status line's entries for just these actions.
func (m *Map) HintsFor(actions ...Action) []Hint {
	var hints []Hint
	for _, a := range actions {
		if key := m.Key(a); key != "" {
			hints = append(hints, Hint{key, m.bindings[a].Hint})
		}
	}
	return hints
}

// Labels returns all of the binding's keys as help shows them.
func (b Binding) Labels() []string {
	labels := make([]string, len(b.Keys))
	for i, key := range b.Keys {
		labels[i] = Label(key)
	}
	return labels
}

// Markdown returns the key reference: a heading and a table for each scope.
func (m *Map) Markdown() string {
	var out strings.Builder
	for _, s := range m.sections {
		fmt.Fprintf(&out, "\n## %s\n\n| Keys | Does | Action |\n|---|---|---|\n", s.Title)
		for _, b := range s.Bindings {
			keys := "palette"
			if len(b.Keys) > 0 {
				keys = "`" + strings.ReplaceAll(strings.Join(b.Labels(), "` `"), "|", `\|`) + "`"
			}
			fmt.Fprintf(&out, "| %s | %s | `%s` |\n", keys, b.Help, b.Action)
		}
	}
	return out.String()
}

// Help returns what an action does, as the palette words it.
func (m *Map) Help(a Action) string {
	if b := m.bindings[a]; b != nil {
		return b.Help
	}
	return ""
}
