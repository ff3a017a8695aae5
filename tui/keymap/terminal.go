package keymap

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
)

// Terminals report one key press in several ways, and differently again under another layout or with
// a lock key on. This file brings those reports to the spellings of the table.

func isChord(key tea.KeyPressMsg) bool { return key.Mod&(tea.ModCtrl|tea.ModAlt|tea.ModSuper) != 0 }

// Normalize removes from a terminal's report what does not matter to any key: the state of the lock
// keys, and the place of a key that has a Latin character. For a key of another script, BaseCode
// becomes the character in its place on a US keyboard.
func Normalize(key tea.KeyPressMsg) tea.KeyPressMsg {
	key.Mod &^= tea.ModCapsLock | tea.ModNumLock | tea.ModScrollLock
	if isChord(key) {
		key.Text = ""
		key.Code = unicode.ToLower(key.Code)
	}
	if key.Code < utf8.RuneSelf || unicode.Is(unicode.Latin, key.Code) {
		key.BaseCode = 0
	} else if key.BaseCode == 0 {
		key.BaseCode = usCharacter(unicode.ToLower(key.Code))
	}
	return key
}

// MisreadF3 returns the key that a cursor report stands for. Kazma never asks where the cursor is, and
// older versions of kitty send F3 in the same form, with the state of the lock keys as the column.
func MisreadF3(report tea.CursorPositionMsg) tea.KeyPressMsg {
	return tea.KeyPressMsg{Code: tea.KeyF3, Mod: tea.KeyMod(report.X) & (tea.ModShift | tea.ModAlt | tea.ModCtrl)}
}

// usCharacter returns the character that a US keyboard has in the place of a letter of the usual
// Russian, Ukrainian, Greek, Hebrew or Arabic layout, or 0. Only kitty's protocol reports that place.
func usCharacter(letter rune) rune {
	const us = "qwertyuiop[]asdfghjkl;'zxcvbnm,."
	for _, layout := range []string{
		"йцукенгшщзхъфывапролджэячсмитьбю",
		"           ї і        є",
		" ςερτυθιοπ  ασδφγηξκλ  ζχψωβνμ",
		"  \u05e7\u05e8\u05d0\u05d8\u05d5\u05df\u05dd\u05e4  \u05e9\u05d3\u05d2\u05db\u05e2\u05d9\u05d7\u05dc\u05da\u05e3 \u05d6\u05e1\u05d1\u05d4\u05e0\u05de\u05e6\u05ea\u05e5",
		"\u0636\u0635\u062b\u0642\u0641\u063a\u0639\u0647\u062e\u062d\u062c\u062f\u0634\u0633\u064a\u0628\u0644\u0627\u062a\u0646\u0645\u0643\u0637" +
			"\u0626\u0621\u0624\u0631\ufefb\u0649\u0629\u0648\u0632",
	} {
		if i := slices.Index([]rune(layout), letter); i >= 0 {
			return rune(us[i])
		}
	}
	return 0
}

// Spellings returns the spellings that a normalized key press may stand for, the most exact first.
func Spellings(key tea.KeyPressMsg) []string {
	exact := key
	exact.BaseCode = 0
	spellings := []string{spell(exact)}
	if key.BaseCode != 0 {
		key = onUSLayout(key)
		spellings = append(spellings, spell(key))
	}
	shifted := key.Mod.Contains(tea.ModShift)
	plain := key
	plain.Mod &^= tea.ModShift
	switch {
	case !isChord(key) && unicode.IsLetter(key.Code): // Caps Lock may be on
		spellings = append(spellings, string(unicode.ToLower(key.Code)))
	case !isChord(key) || !shifted || !unicode.IsPrint(key.Code):
	case !unicode.IsLetter(key.Code): // Shift is only the way to type the symbol, as in Alt+!
		plain.Code = cmp.Or(key.ShiftedCode, key.Code)
		spellings = append(spellings, spell(plain))
	case plain.Mod == tea.ModAlt: // older terminals report Caps Lock as Shift
		spellings = append(spellings, spell(plain))
	}
	return spellings
}

func onUSLayout(key tea.KeyPressMsg) tea.KeyPressMsg {
	us := tea.KeyPressMsg{Code: key.BaseCode, Mod: key.Mod}
	if first, _ := utf8.DecodeRuneInString(key.Text); unicode.IsUpper(first) {
		us.Text = string(usCapital(us.Code))
	} else if key.Text != "" {
		us.Text = string(us.Code)
	}
	return us
}

// usCapital returns what Shift makes of a key of the US layout that has a letter in other layouts.
func usCapital(code rune) rune {
	if i := strings.IndexRune("[];',.", code); i >= 0 {
		return rune(`{}:"<>`[i])
	}
	return unicode.ToUpper(code)
}
