package tui

import (
	"os"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

func TestMainViews(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.golden("start")
		d.press("ctrl+t t o t a l").golden("search")
		d.press("enter").golden("editor")
		d.propose("file_write", "path", "cart/cart.go", "content", taxed)
		d.propose("file_write", "path", "cart/tax.go", "content", "package cart\n")
		d.press("f5 j space").pass(time.Second).golden("card")
		d.press("a").changed().settle().press("f4").golden("git")
		d.press("f7").golden("history")
		d.press("ctrl+k s t a g e").golden("palette")
		d.press("f5 f1").golden("help")
	})
}

func TestEveryViewFitsEverySize(t *testing.T) {
	drive(t, "cart/cart.go", func(d *driver) {
		d.Write("README.md", "# Changed\n")
		d.propose("file_write", "path", "cart/cart.go", "content", taxed).pass(time.Second)
		for _, keys := range []string{"x", "f2 /", "f4", "L", "f5", "alt+z", "ctrl+p", "alt+h c", "f7", "o", "f10", "m x", "esc /", "ctrl+k", "f1", "ctrl+k A c c e s s enter", "a", "ctrl+q"} {
			d.press(keys)
			for _, width := range []int{0, 1, 11, 12, 13, 20, 39, 40, 109, 110, 200} {
				for _, height := range []int{0, 1, 4, 5, 6, 7, 9, 14, 24, 45} {
					d.send(tea.WindowSizeMsg{Width: width, Height: height}) // send checks the size of every row
				}
			}
		}
	})
}

func TestAPaneAtTheBottomSpansTheMiddleAndTheRight(t *testing.T) {
	drive(t, "", func(d *driver) {
		git := d.slotOf(keymap.Git)
		git.place = bottom
		d.press("f4")
		if want := (rect{26, 20, 94, 9}); git.rect != want {
			t.Errorf("the pane is at %v, want %v", git.rect, want)
		}
	})
}

func TestPanesResizeHideAndZoom(t *testing.T) {
	drive(t, "cart/cart.go", func(d *driver) {
		editorIs := func(x, width int) {
			t.Helper()
			if d.middle.x != x || d.middle.w != width {
				t.Fatalf("the editor is at %v\n%s", d.middle.rect, d.screen())
			}
		}
		editorIs(26, 64)
		d.press("f2 alt+=")
		editorIs(29, 61)
		d.send(tea.MouseClickMsg{X: 28, Y: 5, Button: tea.MouseLeft}).send(tea.MouseReleaseMsg{X: 19, Y: 5, Button: tea.MouseLeft})
		editorIs(20, 70)
		d.press("f5 alt+x")
		editorIs(20, 100)
		d.press("alt+z")
		editorIs(0, 120)
		d.press("f5")
		editorIs(20, 70)
	})
}

func TestEveryByteOfACommandCanBeScrolledTo(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.propose("python_exec", "code", strings.Repeat("print('padding') ; ", 900)+"THE_END # \x1b[2J\u202e").press("f5").pass(pane.MinViewTime)
		for page := 0; !strings.Contains(d.screen(), "<U+202E>"); page++ {
			d.press("pgdown")
			if page > 40 {
				t.Fatalf("the end never came\n%s", d.screen())
			}
		}
		d.sees("THE_END", "␛[2J")
	})
}

func TestLongContextDoesNotHideTheChange(t *testing.T) {
	drive(t, "", func(d *driver) {
		context := strings.Repeat("context ", 500) + "\n"
		d.Write("long.txt", context+"before\n")
		d.propose("file_write", "path", "long.txt", "content", context+"after\n").press("f5").sees("- before", "+ after")
	})
}

func TestAnIdleScreenKeepsNoTimers(t *testing.T) {
	drive(t, "cart/cart.go", func(d *driver) {
		d.proposeTax().press("x ctrl+s f5 ctrl+t c").changed().pass(time.Minute).pass(time.Minute).pass(time.Minute)
		if len(d.running) > 0 {
			t.Errorf("%d commands are still under way", len(d.running))
		}
	})
}

// keysMarker ends the part of the key reference that is written by hand.
const keysMarker = "<!-- Made from tui/keymap. Rewrite with: UPDATE_GOLDEN=1 go test ./tui -run TestKeyReference -->\n"

func TestKeyReferenceIsCurrent(t *testing.T) {
	keys, err := keymap.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	const file = "../docs/keys.md"
	page, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	intro, _, _ := strings.Cut(string(page), keysMarker)
	want := intro + keysMarker + keys.Markdown()
	if os.Getenv("UPDATE_GOLDEN") == "1" {
		err = os.WriteFile(file, []byte(want), 0o644)
	}
	if got, _ := os.ReadFile(file); err != nil || string(got) != want {
		t.Errorf("%s is out of date (%v); run this test with UPDATE_GOLDEN=1", file, err)
	}
}

func TestTheChatGrowsWhileItHasTheFocusOfAShortScreen(t *testing.T) {
	drive(t, "README.md", func(d *driver) {
		d.send(tea.WindowSizeMsg{Width: 80, Height: 24}).press("f6 esc")
		focused := d.chat.Height
		d.press("f3")
		if focused < 12 || d.editor.Height < 12 {
			t.Errorf("with the focus, the chat has %d rows and the editor %d", focused, d.editor.Height)
		}
	})
}
