package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/tui/internal/stray"
	"kazma/tui/keymap"
)

const ordinary = 150 * time.Millisecond

func keyOf(r rune) tea.KeyPressMsg {
	if code, ok := map[rune]rune{'\n': tea.KeyEnter, '\t': tea.KeyTab, '\b': tea.KeyBackspace}[r]; ok {
		return tea.KeyPressMsg{Code: code}
	}
	return tea.KeyPressMsg{Code: unicode.ToLower(r), Text: string(r)}
}

// typeOn types text, and waits for gap after each key.
func (d *driver) typeOn(gap time.Duration, text string) *driver {
	for _, r := range text {
		d.send(keyOf(r)).settle().pass(gap)
	}
	return d
}

// typeAt is typeOn followed by a long pause.
func (d *driver) typeAt(gap time.Duration, text string) *driver {
	return d.typeOn(gap, text).pass(2 * time.Second).pass(2 * time.Second)
}

// fillEveryPane gives every pane something to decide, undo, stage, discard, delete or revoke.
func (d *driver) fillEveryPane() *driver {
	d.Apply("file_write", "path", "applied.txt", "content", "by a card\n")
	d.Write("README.md", "# Changed\n")
	d.Write("staged.txt", "staged\n")
	d.Git("add", "staged.txt")
	_, err := d.W.Access.AddRoot(d.Ctx, ide.Grant{Path: d.t.TempDir(), Mode: "read"})
	d.Check(err)
	return d.proposeTax().press("f2 n").types("made").press("enter").changed().settle()
}

// state is all that stray typing must leave alone.
func (d *driver) state() string {
	history, err := d.W.Cards.History(d.Ctx, 0)
	d.Check(err)
	cards, err := d.W.Cards.Open(d.Ctx)
	d.Check(err)
	grants, err := d.W.Access.Grants(d.Ctx)
	d.Check(err)
	return fmt.Sprint(len(history), " done, ", len(cards), " pending, ", len(grants), " grants, ended: ", d.ended, d.editor.DirtyScratches())
}

func TestNoWordActsInAnyPaneWhateverItsFirstKey(t *testing.T) {
	places := map[string]string{
		"files": "f2 G", "git": "f4 G", "approvals": "f5", "history": "f7", "comparison": "f7 tab", "review": "f10", "access": "ctrl+k S h o w space a c c enter",
		"delete": "f2 G d", "discard": "f4 G d", "push": "f4 P", "quit": "f3 x ctrl+q", "close tab": "f3 x ctrl+w",
	}
	for name, keys := range places {
		t.Run(name, func(t *testing.T) {
			drive(t, "", func(d *driver) {
				before := d.fillEveryPane().state()
				d.press(keys)
				firsts := []string{"y", "s", "d", "k", "Z"}
				active, _ := d.active()
				for _, s := range d.env.Keys.Sections() {
					for _, b := range s.Bindings {
						for _, spelled := range b.Keys {
							key, err := keymap.Parse(spelled)
							d.Check(err)
							if text := textOf(key); text != "" && active != d.middle.Pane && d.lookup(key) == b.Action {
								firsts = append(firsts, text)
							}
						}
					}
				}
				for _, first := range firsts {
					for _, rest := range []string{"ay a\n\nu", " bug\n"} {
						d.press("esc "+keys).pass(time.Second).typeAt(ordinary, first+rest)
						if after := d.state(); after != before {
							t.Fatalf("%q changed %s to %s\n%s", first+rest, before, after, d.screen())
						}
					}
				}
			})
		})
	}
}

func TestWordsMadeOfBoundKeysDoNothing(t *testing.T) {
	words := []string{
		"a ", "a\n", "a\b", "A few", "add", "all", "as", "us", "ha", "has", "ls", "ls\n", "aka", "uk", "area", "accept", "up", "    sum", " just a", "dynamic",
		"do you", "id\n", "rm\n", "cd\n", "run\n", "x y", "bug\n", "Cart", "else", "null", "fun", "to", "the", "test", "yes", "st", "Test", "was", "Do", "Send\n", "so",
	}
	for _, pane := range []string{"f2 G", "f4 G", "f5", "f7 tab", "f10"} {
		t.Run(pane, func(t *testing.T) {
			drive(t, "", func(d *driver) {
				before := d.fillEveryPane().state()
				for _, word := range words {
					d.press("esc "+pane).pass(time.Second).typeAt(ordinary, word)
					if after := d.state(); after != before {
						t.Fatalf("%q changed %s to %s\n%s", word, before, after, d.screen())
					}
				}
			})
		})
	}
}

func TestAWordLeavesNoToggleOrQuestionBehind(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.proposeTax().press("f5").pass(time.Second)
		for _, text := range []string{" then", " less", "for", " a bug"} {
			d.typeAt(ordinary, text).sees("apply 2 of 2 hunks", "Typing does nothing here")
		}
		d.press("f2 G").typeAt(ordinary, "done").lacks("Delete README.md")
	})
}

func TestASlowTypistGetsALongerPause(t *testing.T) {
	drive(t, "README.md", func(d *driver) {
		const slow = 800 * time.Millisecond
		d.proposeTax().typeAt(slow, "some").press("f5").pass(time.Second)
		d.typeAt(slow, "a bug").typeAt(slow, "under a").typeAt(slow, "run\n").pending(1)
		d.press("esc").typeAt(slow, "a").pending(0)
	})
}

func TestADeliberateKeyShowsAtOnceAndActsAfterThePause(t *testing.T) {
	for _, gap := range []time.Duration{0, ordinary, time.Second} {
		drive(t, "", func(d *driver) {
			d.proposeTax().press("f5").pass(time.Second).typeOn(gap, "j").typeOn(0, " ").sees("[ ] 2").pass(gap)
			d.typeOn(0, "a").sees("Accept the chosen hunks").pending(1).pass(stray.DefaultPause).pending(0)
			d.Holds("cart/cart.go", strings.Replace(taxed, "<= 0", "== 0", 1))
			d.typeAt(gap, "u").Holds("cart/cart.go", cart)
		})
	}
}

func TestDeliberateSequencesWorkAtTypingSpeed(t *testing.T) {
	drive(t, "", func(d *driver) {
		for _, name := range []string{"a", "b", "c", "d", "e"} {
			d.Write(name, name)
		}
		staged := func() string { return strings.Join(strings.Fields(d.Git("diff", "--cached", "--name-only")), "") }
		d.changed().press("f4").typeOn(ordinary, " j ")
		if got := staged(); got != "a" {
			t.Errorf("staged %q before any pause", got)
		}
		d.typeAt(0, "")
		if staged() != "ac" {
			t.Errorf("staged %q", staged())
		}
		d.typeAt(ordinary, "ac").sees("Say what the staged").typeAt(ordinary, "Letters\n").sees("No changes")
		d.changed().press("f2 G").typeAt(ordinary, "dy").sees("Deleted ")
	})
}

func TestAKeyThatIsNotTextEndsThePause(t *testing.T) {
	drive(t, "README.md", func(d *driver) {
		d.proposeTax().press("f5").pass(time.Second)
		d.typeOn(0, "a").send(tea.KeyPressMsg{Code: 's', Mod: tea.ModCtrl}).pass(time.Second).pending(1)
		d.press("f5").pass(time.Second).typeOn(0, "a").send(tea.KeyPressMsg{Code: tea.KeyF3}).settle().pending(0)
	})
}

func TestAKeyThatWaitsDoesNotDecideTheCardThatComesMeanwhile(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.proposeTax().propose("file_delete", "path", "README.md").press("f5").pass(time.Second).typeOn(0, "a")
		d.W.Cards.Reject(d.Ctx, 1, "", "elsewhere", "")
		d.changed().settle().pass(stray.DefaultPause).pass(time.Second).pending(1)
	})
}

func TestANoteTypedWithNoPauseTakesASecondEnter(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.proposeTax().press("f5").pass(time.Second).typeAt(ordinary, "rtoo much\n").sees("too much", "press Enter again").pending(1)
		d.typeAt(ordinary, "\nnext").pending(1).typeAt(0, "\n").pending(1).typeAt(0, "\n").pending(0)
		d.proposeTax().pass(time.Second).typeAt(0, "r").typeAt(ordinary, "no\n").pending(0)
		d.proposeTax().pass(time.Second).typeAt(0, "rfrom a program\n").pending(0)
	})
}

func TestTypingOnAfterAConflictOverwritesNothing(t *testing.T) {
	drive(t, "README.md", func(d *driver) {
		d.typeAt(ordinary, "mine")
		d.Write("README.md", "theirs\n")
		d.press("ctrl+s").sees("overwrite").typeAt(ordinary, "or so").Holds("README.md", "theirs\n")
		d.typeAt(0, "o").Holds("README.md", "mine# Shop\n")
	})
}
