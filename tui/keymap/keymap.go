// Package keymap is the screen's one table of actions and their keys. Routing,
// the status line, help, the palette and the key reference all derive from it.
//
// A pane looks a key up in its scope and then performs the action by name, so
// the palette can perform it too. To add a pane, write a file with its scope,
// actions and Section, and list the section in sections.
package keymap

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// Scope is a place where keys apply: a pane, or a mode of one.
type Scope string

// Action names something the user can do, as "scope.verb". The config file uses these names.
type Action string

// Scope returns the scope that the action belongs to.
func (a Action) Scope() Scope {
	scope, _, _ := strings.Cut(string(a), ".")
	return Scope(scope)
}

// Binding is one row of the table.
type Binding struct {
	Action Action
	// Keys are spelled as in the config file. The first works in xterm, kitty and tmux.
	// With none, the action is reached through the palette.
	Keys []string
	// Help says what the action does, for the palette and help.
	Help string
	// Hint is the action's label in the status line, or "" if it is not shown there.
	Hint string
	// yields says that the action gives up a default key which the user has bound to another action.
	yields bool
}

// Section is the bindings of one scope.
type Section struct {
	Scope Scope
	Title string
	// Typing marks a scope in which plain characters are text, and cannot be bound.
	Typing bool
	// With lists the scopes, besides Global, that are active at the same
	// time as this one. They may not share a key with it.
	With     []Scope
	Bindings []Binding
}

func sections() []Section {
	return []Section{
		globalSection(), approvalsSection(), editorSection(), findSection(), filesSection(), gitSection(), finderSection(), hitsSection(), chatSection(),
		runSection(), terminalSection(),
		reviewSection(), historySection(), logSection(), stashesSection(), grantsSection(), sandboxesSection(), listSection(), hunksSection(), diffSection(), commentSection(), pickerSection(),
	}
}

// bind makes a table row from keys separated by spaces.
func bind(a Action, keys, help, hint string) Binding {
	return Binding{Action: a, Keys: strings.Fields(keys), Help: help, Hint: hint}
}

// bindYielding is bind for an action whose default keys give way to the user's own. Use it
// for every new action, so that a config file which already binds one of its keys stays valid.
func bindYielding(a Action, keys, help, hint string) Binding {
	b := bind(a, keys, help, hint)
	b.yields = true
	return b
}

type scopedKey struct {
	scope Scope
	key   string
}

// Map is the table with the user's changes applied. It never changes afterwards.
type Map struct {
	sections []Section
	actions  map[scopedKey]Action
	bindings map[Action]*Binding
	// bound holds the keys of all scopes.
	bound map[string]bool
}

// New returns the table with the keys of some actions replaced. An empty list
// leaves an action without keys. The error lists every unknown action, bad key and clash.
func New(rebind map[string][]string) (*Map, error) {
	m := &Map{sections: sections(), actions: map[scopedKey]Action{}, bindings: map[Action]*Binding{}, bound: map[string]bool{}}
	typing := map[Scope]bool{}
	for _, s := range m.sections {
		typing[s.Scope] = s.Typing
		for i, b := range s.Bindings {
			m.bindings[b.Action] = &s.Bindings[i]
		}
	}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(rebind)) {
		b := m.bindings[Action(name)]
		if b == nil {
			errs = append(errs, fmt.Errorf("keys: unknown action %q: the key reference lists the names, such as %q", name, Save))
			continue
		}
		b.Keys = nil
		b.yields = false
		for _, spelled := range rebind[name] {
			key, err := Parse(spelled)
			if err == nil && key.Text != "" && typing[b.Action.Scope()] {
				err = fmt.Errorf("%q could no longer be typed: add ctrl+ or alt+", spelled)
			}
			if err != nil {
				errs = append(errs, fmt.Errorf("keys: %s: %w", name, err))
				continue
			}
			b.Keys = append(b.Keys, spell(key))
		}
	}
	m.yieldKeys(rebind)
	if err := errors.Join(append(errs, m.index()...)...); err != nil {
		return nil, err
	}
	return m, nil
}

// activeWith returns the scopes that can be active together with a section, its own included.
func (m *Map) activeWith(s Section) (scopes []Scope) {
	for _, o := range m.sections {
		if o.Scope == s.Scope || o.Scope == Global || s.Scope == Global || slices.Contains(s.With, o.Scope) || slices.Contains(o.With, s.Scope) {
			scopes = append(scopes, o.Scope)
		}
	}
	return scopes
}

// yieldKeys takes from the bindings that yield each default key that would clash with one of the user's.
func (m *Map) yieldKeys(rebind map[string][]string) {
	for _, s := range m.sections {
		live := m.activeWith(s)
		for name := range rebind {
			own := m.bindings[Action(name)]
			if own == nil || !slices.Contains(live, own.Action.Scope()) {
				continue
			}
			for i, b := range s.Bindings {
				if b.yields {
					s.Bindings[i].Keys = slices.DeleteFunc(b.Keys, func(key string) bool { return slices.Contains(own.Keys, key) })
				}
			}
		}
	}
}

// index fills the lookup table and returns the clashes.
func (m *Map) index() (errs []error) {
	for _, s := range m.sections {
		live := m.activeWith(s)
		for _, b := range s.Bindings {
			for _, key := range b.Keys {
				for _, scope := range live {
					if other, taken := m.actions[scopedKey{scope, key}]; taken && other != b.Action {
						errs = append(errs, fmt.Errorf("keys: %s is bound to both %s and %s: give one of them another key, or [] for none", key, other, b.Action))
					}
				}
				m.actions[scopedKey{s.Scope, key}] = b.Action
				m.bound[key] = true
			}
		}
	}
	return errs
}

// Lookup returns the action of a key in one scope, or "".
func (m *Map) Lookup(scope Scope, key tea.KeyPressMsg) Action {
	for _, spelling := range Spellings(key) {
		// A more exact spelling wins even if it belongs to another scope, which may be active too.
		if m.bound[spelling] {
			return m.actions[scopedKey{scope, spelling}]
		}
	}
	return ""
}

// Sections returns the whole table, in the order of help. It must not be changed.
func (m *Map) Sections() []Section { return m.sections }

// Typing reports whether plain characters are text in a scope.
func (m *Map) Typing(scope Scope) bool {
	return slices.ContainsFunc(m.sections, func(s Section) bool { return s.Scope == scope && s.Typing })
}
