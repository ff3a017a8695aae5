package editor

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
)

func TestSeveralCursors(t *testing.T) {
	const down = "alt+shift+down"
	for name, c := range map[string]struct{ text, keys, want string }{
		"whole words":             {"a ab a\na\n", "alt+a alt+a alt+a alt+a é", "é ab é\né\n"},
		"a selection, any match":  {"a ab a\n", "shift+right alt+a x", "x xb a\n"},
		"wraps around":            {"a\nb\na\n", "down down alt+a alt+a x", "x\nb\nx\n"},
		"every match":             {"id idx id id", "alt+* right s", "ids idx ids ids"},
		"a column":                {"abc\r\nd\r\nefg", "right right " + down + " " + down + " -", "ab-c\r\nd-\r\nef-g"},
		"turning back":            {"a\nb\nc\n", down + " " + down + " alt+shift+up -", "-a\n-b\nc\n"},
		"each keeps its column":   {"abc\nabc\n\n\nabc\nabc\n", "end " + down + " down down down down -", "abc\nabc\n\n\nabc-\nabc-\n"},
		"cursors that meet":       {"a\nb\n", down + " backspace backspace -", "-b\n"},
		"new lines":               {"\ta\r\n\tb\r\n", down + " end enter x", "\ta\r\n\tx\r\n\tb\r\n\tx\r\n"},
		"one line is edited once": {"a a\n", "alt+* ctrl+d alt+/", "a a\n# a a\n"},
		"neighbours move as one":  {"a\nb\nc\nd", down + " alt+down alt+down alt+down -", "c\nd\n-a\n-b"},
		"a line for each":         {"a 1\nb 2\n", down + " shift+right ctrl+x end ctrl+v", " 1a\n 2b\n"},
		"undo restores them":      {"a\nb\n", down + " x y esc ctrl+z -", "-a\n-b\n"},
		"escape leaves one":       {"a\nb\n", down + " esc -", "a\n-b\n"},
	} {
		scenario(t, name, func(t *testing.T) { open(t, "f", c.text).keys(c.keys+" ctrl+s").fileIs("f", c.want) })
	}
	scenario(t, "they follow a change on disk", func(t *testing.T) {
		open(t, "f", "a\nb\n").keys(down).changeOnDisk("f", "new\na\nb\n").keys("x ctrl+s").fileIs("f", "new\nxa\nxb\n")
	})
	scenario(t, "a click with Alt adds one", func(t *testing.T) {
		p := open(t, "f", "a\nb\n").send(tea.MouseClickMsg{X: 7, Y: 1, Button: tea.MouseLeft, Mod: tea.ModAlt})
		p.send(tea.PasteMsg{Content: "xy"}).keys("ctrl+s").fileIs("f", "xya\nbxy\n")
	})
	scenario(t, "too many are refused", func(t *testing.T) {
		p := open(t, "f", strings.Repeat("a\n", 1001)).keys("alt+*")
		if len(p.view.Extra()) > 0 || len(p.errorsShown) != 1 {
			t.Errorf("%d extra cursors, and the errors %q", len(p.view.Extra()), p.errorsShown)
		}
	})
}

func TestFindWholeWords(t *testing.T) {
	bubble(t, func(t *testing.T) {
		open(t, "f", "é a éa a\n").keys("ctrl+r a alt+w tab b alt+a ctrl+s").fileIs("f", "é b éa b\n")
	})
}
