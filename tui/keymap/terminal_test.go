package keymap

import (
	"os"
	"strconv"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
)

// recording has one line for each key in each terminal and keyboard state: their names, the key, and the bytes that came.
const recording = "testdata/terminals.tsv"

// pressOf decodes bytes as the screen does.
func pressOf(sent string) tea.KeyPressMsg {
	size, event := new(uv.EventDecoder).Decode([]byte(sent))
	if several, ok := event.(uv.MultiEvent); ok {
		event = several[0]
	}
	if report, ok := event.(uv.CursorPositionEvent); ok {
		return MisreadF3(tea.CursorPositionMsg{X: report.X, Y: report.Y})
	}
	press, _ := event.(uv.KeyPressEvent)
	if size != len(sent) {
		return tea.KeyPressMsg{}
	}
	return Normalize(tea.KeyPressMsg(press))
}

// isLimit reports whether a key is one of those that the key reference says cannot work in some state of the keyboard.
func isLimit(m *Map, terminal, state string, b Binding, sent string) bool {
	key := b.Keys[0]
	typed := pressOf(sent).Text
	switch state {
	case "locks": // Caps Lock swaps the two cases of a letter
		return typed != key && strings.EqualFold(typed, key) && (typed > key || m.bound[typed])
	case "russian": // its symbols lie elsewhere, and xterm sends nothing for Alt with its letters
		return strings.ContainsAny(key, "/|$") || terminal == "xterm" && sent == "" && strings.HasPrefix(key, "alt+")
	}
	return false
}

func TestFirstKeysWorkInRealTerminals(t *testing.T) {
	m, _ := New(nil)
	data, err := os.ReadFile(recording)
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range m.bindings {
		if len(b.Keys) > 0 && !strings.Contains(string(data), "\t"+b.Keys[0]+"\t") {
			t.Errorf("%s has never been pressed in a terminal; TestRecordTerminals records it", b.Keys[0])
		}
	}
	for line := range strings.Lines(string(data)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		sent, _ := strconv.Unquote(fields[3])
		for _, s := range m.Sections() {
			for _, b := range s.Bindings {
				if len(b.Keys) == 0 || b.Keys[0] != fields[2] {
					continue
				}
				if got := m.Lookup(s.Scope, pressOf(sent)); got != b.Action && !isLimit(m, fields[0], fields[1], b, sent) {
					t.Errorf("%s: got %q, want %s", strings.TrimSpace(line), got, b.Action)
				}
			}
		}
	}
}

func TestKeysOfOtherLayouts(t *testing.T) {
	m, err := New(map[string][]string{"editor.save_all": {"ctrl+shift+1"}, "editor.find": {"alt+ж"}})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		sent string
		want Action
	}{
		"Dvorak, where S is in the place of a semicolon": {"\x1b[115::59;5u", Save},
		"Greek in xterm":                     {"\x1b[27;5;963~", Save},
		"Hebrew in xterm":                    {"\x1b[27;5;1491~", Save},
		"Arabic in xterm":                    {"\x1b[27;5;1587~", Save},
		"the user's own key with Shift":      {"\x1b[49:33;6u", SaveAll},
		"the user's own key in their script": {"\x1b[1078::59;3u", "editor.find"},
	} {
		if got := m.Lookup(Editor, pressOf(c.sent)); got != c.want {
			t.Errorf("%s: got %q, want %s", name, got, c.want)
		}
	}
}

func TestACapitalWithAnActionIsNotTakenForItsSmallLetter(t *testing.T) {
	m, _ := New(nil)
	for _, sent := range []string{"S", "Ы"} {
		if small, capital := m.Lookup(ReviewStage.Scope(), pressOf(sent)), m.Lookup(Diff, pressOf(sent)); small != "" || capital != SendComments {
			t.Errorf("%s: got %q and %q", sent, small, capital)
		}
	}
}
