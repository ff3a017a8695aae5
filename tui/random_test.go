package tui

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"kazma/core/visible"
	"kazma/tui/keymap"
)

// randomInput presses random keys of the scopes that scopes names, amid pastes,
// resizes, pauses and cards. It returns how many cards it proposed.
func (d *driver) randomInput(seed uint64, steps int, scopes func() []keymap.Scope, mouse bool) (cards int) {
	r := rand.New(rand.NewPCG(seed, 0))
	d.shuffle = rand.New(rand.NewPCG(seed, 1))
	keys := map[keymap.Scope][]string{}
	for _, s := range d.env.Keys.Sections() {
		for _, b := range s.Bindings {
			if len(b.Keys) > 0 && !slices.Contains([]keymap.Action{keymap.Quit, keymap.CloseTab, keymap.RunCommand, keymap.RunAgain, keymap.CodeActions, keymap.GitFetch, keymap.GitPull}, b.Action) {
				keys[s.Scope] = append(keys[s.Scope], b.Keys[0])
			}
		}
	}
	texts := []string{"a", "r\ru", "日本語", "e\u0301", "\x1b]0;x\a", "\u202e", "cart", "\t", "👩‍👩‍👧"}
	for range steps {
		if active, _ := d.active(); strings.Contains(active.Title(), "Run a command") {
			d.closeOverlays() // random text must not run as a command
		}
		at := tea.Mouse{X: r.IntN(d.width + 1), Y: r.IntN(d.height + 1), Button: tea.MouseLeft}
		switch n := r.IntN(100); {
		case n < 2:
			cards++
			d.Card("file_write", "path", fmt.Sprintf("new/%s%d.go", texts[2+r.IntN(4)], cards), "content", cart+texts[r.IntN(len(texts))])
			d.changed()
		case n < 4:
			d.changed()
		case n < 7:
			d.send(tea.WindowSizeMsg{Width: r.IntN(190), Height: r.IntN(40)})
		case n < 11:
			d.send(tea.PasteMsg{Content: texts[r.IntN(len(texts))]})
		case n < 19:
			d.pass(400 * time.Millisecond)
		case n < 27 && mouse:
			wheel := tea.Mouse{X: at.X, Y: at.Y, Button: tea.MouseWheelDown}
			d.send([]tea.Msg{tea.MouseClickMsg(at), tea.MouseClickMsg(at), tea.MouseMotionMsg(at), tea.MouseReleaseMsg(at), tea.MouseWheelMsg(wheel)}[r.IntN(5)])
		case n < 33:
			d.send(keyOf(rune("aruyc"[r.IntN(5)])))
		default:
			live := scopes()
			choice := keys[live[r.IntN(len(live))]]
			d.ahead(choice[r.IntN(len(choice))])
		}
		for r.IntN(6) > 0 && d.deliver() {
		}
		if text := ansi.Strip(strings.Join(d.rows(), "\n")); visible.Text(text) != text {
			d.t.Fatalf("hidden text reached the screen: %q", text)
		}
	}
	d.pass(time.Minute).pass(time.Minute)
	return cards
}

func TestRandomInputNeverBreaksTheScreen(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			drive(t, "cart/cart.go", func(d *driver) {
				d.Write("README.md", "# Changed\n")
				d.proposeTax()
				d.randomInput(seed, 500, func() []keymap.Scope {
					active, _ := d.active()
					own := active.Scopes()
					if own == nil {
						own = []keymap.Scope{d.editor.Scope()}
					}
					return append(own, own[0], keymap.Global)
				}, true)
				if len(d.held) > 0 || d.env.Holding() || d.env.Slow() {
					t.Errorf("the keyboard is stuck behind %d keys", len(d.held))
				}
			})
		})
	}
}

func TestRandomInputNeverBreaksTheViewer(t *testing.T) {
	for seed, open := range []string{"f10", "f5", "f4", "f7"} {
		t.Run(open, func(t *testing.T) {
			drive(t, "", func(d *driver) {
				d.Write("long.py", helper+filler(60))
				d.Git("add", "long.py")
				d.Apply("file_write", "path", "long.py", "content", filler(60)+helper)
				d.proposeTax().press(open)
				d.randomInput(uint64(seed), 300, func() []keymap.Scope {
					active, _ := d.active()
					if !slices.Contains(active.Scopes(), keymap.Diff) && len(d.overlays) == 0 && active == d.focused.Pane {
						d.ahead(open)
					}
					return append(active.Scopes(), keymap.Diff, keymap.Diff, keymap.Hunks)
				}, true)
				if len(d.held) > 0 || d.env.Holding() {
					t.Errorf("the keyboard is stuck behind %d keys", len(d.held))
				}
			})
		})
	}
}

func TestRandomEditingDecidesNoCardAndUndoesToTheOriginal(t *testing.T) {
	drive(t, "cart/cart.go", func(d *driver) {
		const steps = 400
		cards := d.randomInput(7, steps, func() []keymap.Scope { return []keymap.Scope{keymap.Editor} }, false)
		d.send(tea.WindowSizeMsg{Width: 40, Height: 10}).press("esc esc")
		if text, _ := d.editor.Text("cart/cart.go"); string(text) == cart || cards == 0 {
			t.Fatal("the random input changed nothing")
		}
		d.press(strings.Repeat("ctrl+z ", steps)+"ctrl+s").pending(cards).Holds("cart/cart.go", cart)
	})
}
