package tui

import (
	"testing"

	tea "charm.land/bubbletea/v2"
)

func TestHelpCutsNothingOnASmallScreen(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.send(tea.WindowSizeMsg{Width: 80, Height: 24}).press("f1").sees("Help File tree")
		for previous := ""; d.screen() != previous; d.press("pgdown") {
			previous = d.lacks("…").screen()
		}
		d.sees("Prompts and pickers")
	})
}

func TestHelpFindsAKey(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.press("f1 /").types("rewind").press("enter").sees("Ctrl+L", "keys for rewind").lacks("File tree")
		d.press("/ U enter").sees("Undo the last commit", "Unstash").lacks("Undo the latest card")
		d.press("/").types("xyzzy").press("enter").sees("Nothing matches")
		d.press("esc").sees("Help File tree").press("esc").lacks("Help")
	})
}

func TestOneKeyClosesEveryListOverThePanes(t *testing.T) {
	drive(t, "", func(d *driver) {
		for _, keys := range []string{"f1", "f7", "f10", "shift+f2", "f4 L", "f4 L space"} {
			d.press(keys)
			if len(d.overlays) != 1 {
				t.Fatalf("%s opened nothing\n%s", keys, d.screen())
			}
			d.press("q")
			if len(d.overlays) != 0 {
				t.Fatalf("q did not close what %s opened\n%s", keys, d.screen())
			}
		}
		d.press("f2 q")
		if d.focused == d.middle {
			t.Error("q left the file tree, so the rest of a word would be typed into the editor")
		}
	})
}

func TestTheTurnsOpenFromAnyList(t *testing.T) {
	drive(t, "README.md", func(d *driver) {
		for _, keys := range []string{"f2", "f4", "f5", "f10"} {
			d.press(keys + " ctrl+l").sees("no turns yet")
		}
		d.press("f3 ctrl+l").lacks("no turns yet")
	})
}

func TestAPickerCutsADetailOnlyWhereItMust(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.send(tea.WindowSizeMsg{Width: 80, Height: 24}).press("ctrl+k").types("global.mode").press("enter")
		d.sees("Edits are applied at once; commands still ask").lacks("…")
	})
}

func TestAQuestionSaysWhatEnterDoes(t *testing.T) {
	drive(t, "README.md", func(d *driver) {
		d.press("x ctrl+q").sees("Enter save")
	})
}
