package keymap

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
)

func TestEveryDefaultKeyReachesItsAction(t *testing.T) {
	m, err := New(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range m.Sections() {
		for _, b := range s.Bindings {
			if b.Action.Scope() != s.Scope || b.Help == "" || !strings.Contains(m.Markdown(), "`"+string(b.Action)+"`") {
				t.Errorf("%s is misfiled or undocumented", b.Action)
			}
			for _, spelled := range b.Keys {
				key, err := Parse(spelled)
				if got := m.Lookup(s.Scope, key); err != nil || got != b.Action {
					t.Errorf("%s gives %q (%v), want %s", spelled, got, err, b.Action)
				}
			}
		}
	}
}

func TestRebinding(t *testing.T) {
	m, err := New(map[string][]string{"editor.save": {"Shift+Ctrl+U"}, "editor.undo": {"ctrl+s"}, "editor.find": {}})
	if err != nil {
		t.Fatal(err)
	}
	if got := m.Lookup(Editor, tea.KeyPressMsg{Code: 's', Mod: tea.ModCtrl}); got != Undo {
		t.Errorf("ctrl+s gives %q", got)
	}
	if got := m.Hints(Editor); len(got) != 2 || got[0] != (Hint{"Ctrl+Shift+U", "save"}) {
		t.Errorf("hints: %v", got)
	}
}

func TestBadRebindings(t *testing.T) {
	for _, c := range []struct{ action, key, want string }{
		{"editor.sav", "f9", `unknown action "editor.sav"`},
		{"editor.save", "control-s", `"control-s" is not a key`},
		{"editor.save", "", `"" is not a key`},
		{"editor.save", "s", "could no longer be typed"},
		{"editor.save", "ctrl+z", "both editor.save and editor.undo"},
		{"global.help", "ctrl+s", "both global.help and editor.save"},
	} {
		if _, err := New(map[string][]string{c.action: {c.key}}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s = %s: got %v, want %q", c.action, c.key, err, c.want)
		}
	}
}

func TestTheViewersDefaultKeysGiveWayToTheUsersOwn(t *testing.T) {
	m, err := New(map[string][]string{"approvals.accept": {"y"}, "editor.save": {"f10"}})
	if err != nil {
		t.Fatal(err)
	}
	if m.Key(MarkSeen) != "." || m.Key(Review) != "Alt+V" || m.Key(CommentLines) != "m" {
		t.Errorf("got %q, %q and %q", m.Key(MarkSeen), m.Key(Review), m.Key(CommentLines))
	}
	if _, err := New(map[string][]string{"approvals.accept": {"y"}, "diff.mark_seen": {"y"}}); err == nil {
		t.Error("two of the user's own keys may not clash")
	}
}
