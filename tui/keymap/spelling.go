package keymap

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
)

// Parse returns the key press spelled by s: any of "ctrl+", "alt+", "shift+"
// and "super+", then a character or a name such as "f5", "pgup" or "space".
// Case matters only for a character on its own.
func Parse(s string) (tea.KeyPressMsg, error) {
	mods := map[string]tea.KeyMod{"ctrl": tea.ModCtrl, "alt": tea.ModAlt, "shift": tea.ModShift, "super": tea.ModSuper}
	var key tea.KeyPressMsg
	name := s
	for {
		prefix, rest, _ := strings.Cut(name, "+")
		mod, ok := mods[strings.ToLower(prefix)]
		if !ok || rest == "" {
			break
		}
		key.Mod |= mod
		name = rest
	}
	if r, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) && unicode.IsPrint(r) {
		key.Code = unicode.ToLower(r)
		switch key.Mod {
		case 0:
			key.Text = name
		case tea.ModShift:
			key.Text = strings.ToUpper(name)
		}
		return key, nil
	}
	key.Code = named(strings.ToLower(name))
	if key.Code == 0 {
		return key, fmt.Errorf("%q is not a key: write one like ctrl+s, alt+up, f5, pgdown, space or x", s)
	}
	if key.Code == tea.KeySpace && key.Mod == 0 {
		key.Text = " "
	}
	return key, nil
}

func named(name string) rune {
	if n, err := strconv.Atoi(strings.TrimPrefix(name, "f")); err == nil && name[0] == 'f' && n >= 1 && n <= 24 {
		return tea.KeyF1 + rune(n-1)
	}
	for _, code := range []rune{
		tea.KeyEnter, tea.KeyTab, tea.KeyBackspace, tea.KeyEscape, tea.KeySpace, tea.KeyUp, tea.KeyDown, tea.KeyLeft,
		tea.KeyRight, tea.KeyInsert, tea.KeyDelete, tea.KeyPgUp, tea.KeyPgDown, tea.KeyHome, tea.KeyEnd,
	} {
		if (tea.Key{Code: code}).Keystroke() == name {
			return code
		}
	}
	return 0
}

// spell returns the one spelling under which a key is in the table.
func spell(key tea.KeyPressMsg) string {
	if isChord(key) {
		return key.Keystroke()
	}
	return key.String()
}

// Label returns a key's spelling as people read it: "Ctrl+S", "Alt+↑", "a".
func Label(key string) string {
	if utf8.RuneCountInString(key) == 1 {
		return key
	}
	special := map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→", "pgup": "PgUp", "pgdown": "PgDn"}
	parts := strings.Split(key, "+")
	for i, part := range parts {
		if label, ok := special[part]; ok {
			parts[i] = label
		} else if r, size := utf8.DecodeRuneInString(part); size > 0 {
			parts[i] = string(unicode.ToUpper(r)) + part[size:]
		}
	}
	return strings.Join(parts, "+")
}
