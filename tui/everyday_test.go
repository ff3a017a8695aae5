package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"kazma/core/ide"
	"kazma/index"
	"kazma/tui/internal/pane"
)

func TestTabsFollowMovesMadeElsewhere(t *testing.T) {
	drive(t, "cart/cart.go", func(d *driver) {
		d.press("down x")
		d.Apply("file_move", "from", "cart/cart.go", "to", "cart/é b.go")
		d.Apply("file_move", "from", "cart", "to", "basket")
		d.changed().settle().cursorAt("basket/é b.go", 2).sees("é b.go ●", "was moved to")

		d.Is(d.W.Checkpoints.Undo(d.Ctx, 0), ide.OK)
		d.changed().settle().cursorAt("cart/é b.go", 2).press("ctrl+s")
		d.Holds("cart/é b.go", cart[:13]+"x"+cart[13:])
	})
}

func TestATabLearnsOfAMoveOnceItsCardHasEnded(t *testing.T) {
	drive(t, "README.md", func(d *driver) {
		d.Git("rm", "-q", "README.md")
		d.send(ide.Event{Change: index.Change{Paths: []string{"README.md"}}}).settle().sees("README.md (deleted)")
		d.Write("README.md", "# Shop\n")
		d.Apply("file_move", "from", "README.md", "to", "about.md")
		d.send(ide.Event{Cards: true}).settle().cursorAt("about.md", 1).lacks("(deleted)")
	})
}

func TestATabDoesNotFollowTheMoveOfAnEarlierFile(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.Apply("file_move", "from", "README.md", "to", "about.md")
		d.Write("README.md", "another\n")
		d.changed().pass(time.Second).press("ctrl+p R E A D enter").sees("another")
		d.Git("rm", "-qf", "README.md")
		d.changed().settle().sees("README.md (deleted)")
	})
}

func TestTheApprovalsKeepTheirPlace(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.propose("file_delete", "path", "README.md").proposeTax()
		d.press("f5 tab j enter").cursorAt("cart/cart.go", 20)
		d.press("f5").sees("Approvals 2/2", "▸ [x] 2").press("tab").sees("Approvals 1/2")
	})
}

func TestAKeyThatDoesNotApplySaysWhatDoes(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.press("f3 x").sees("No file is open").press("f4 space").sees("No file has changed").press("a").sees("No file has changed")
		d.press("f2 n").types("../../x").press("enter").sees("outside the workspace", "Show access")
		d.press("f5 a").sees("No card is waiting")
		d.proposeTax().pass(pane.MinViewTime)
		for _, key := range []string{"A", "!", "c", "R", "x", "E"} {
			d.press(key).sees("Card 1 is waiting: a accepts it").pending(1)
		}
		d.press("tab").sees("no other card").press("a").propose("shell_exec", "command", "ls").pass(pane.MinViewTime)
		for _, key := range []string{"space", "f", "enter"} {
			d.press(key).sees("Card 2 is waiting")
		}
	})
}

func TestWhatReadsTheDiskSaysThatItMissesUnsavedEdits(t *testing.T) {
	drive(t, "README.md", func(d *driver) {
		d.types("Empty").press("space ctrl+t").types("Empty").sees("Empty # Shop")
		d.press("alt+h enter").types("Bare").press("enter").sees("save them first")
		d.press("s").pass(pane.MinViewTime).sees("press a to apply 2 of 2").press("a").Holds("README.md", "Bare # Shop\n")

		d.changed().press("f3 x").propose("shell_exec", "command", "ls").press("f5").sees("will not see your unsaved edits")
		d.press("f4 a c").sees("unsaved edits to README.md will not be in the commit")
	})
}

func TestSearchHitsFollowEditsAboveThem(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.press("ctrl+t").types("Total").press("enter").cursorAt("cart/cart.go", 9)
		d.press("ctrl+home enter enter f9").cursorAt("cart/cart.go", 10)
		d.press("shift+f9").cursorAt("cart/cart.go", 11)
	})
}

func TestAnExactNameHidesThoseWithOnlyItsLetters(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.Write("more.go", "package more\n\nfunc AndDoDone() {}\n\nfunc AddAll() {}\n")
		d.Apply("file_append", "path", "more.go", "content", "\n")
		d.press("ctrl+t").types("ad").sees("3 definitions").types("d").sees("2 definitions").lacks("AndDoDone")
	})
}

func TestStagingAFileMovesOnToTheNext(t *testing.T) {
	drive(t, "", func(d *driver) {
		for _, name := range []string{"a", "b", "c", "d"} {
			d.Write(name, name)
		}
		d.changed().press("f4").press("j space space")
		if staged := d.Git("diff", "--cached", "--name-only"); strings.Join(strings.Fields(staged), " ") != "b c" {
			t.Errorf("staged %q\n%s", staged, d.screen())
		}
	})
}

func TestKeysWaitForACardThatIsListedButNotYetRead(t *testing.T) {
	drive(t, "README.md", func(d *driver) {
		d.Card("file_write", "path", "cart/cart.go", "content", taxed)
		d.send(ide.Event{Cards: true})
		for d.queue.Waiting() == 0 && d.deliver() {
		}
		d.press("f5 space").sees("[ ] 1")
	})
}

func TestSlowWorkSaysSoAndKeepsKeysForIt(t *testing.T) {
	drive(t, "README.md", func(d *driver) {
		release := d.env.Hold()
		d.press("x").pass(time.Second).sees("working…").pass(5 * time.Second).lacks("x# Shop")
		d.send(pane.Done(release)).sees("x# Shop").lacks("working…")

		d.env.Hold()
		d.press("y").pass(time.Second).pass(time.Minute).sees("xy# Shop")
	})
}

func TestThePaletteFindsWhatWasMeant(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.press("f5 ctrl+k").types("test").press("enter").sees("It runs at once")
		d.press("ctrl+k").types("new").press("space").types("file").press("enter").sees("Give its path")
		d.press("ctrl+k").types("file").press("space").types("rename").sees("File tree: Rename or move")
	})
}

func TestManyWarningsLeaveRoomForTheCard(t *testing.T) {
	drive(t, "", func(d *driver) {
		var patch strings.Builder
		for _, name := range strings.Split("abcdefghij", "") {
			patch.WriteString("--- /dev/null\n+++ b/" + name + ".go\n@@ -0,0 +1 @@\n+broken\n")
		}
		d.propose("file_apply_patch", "patch", patch.String()).press("f5").sees("error at b.go", "8 more files get a syntax error").lacks("error at c.go")
	})
}

func TestSavingWorksFromAnyPane(t *testing.T) {
	drive(t, "README.md", func(d *driver) {
		d.press("x f2 ctrl+s").Holds("README.md", "x# Shop\n")
		d.press("y f4 alt+s").Holds("README.md", "xy# Shop\n")
	})
}

func TestStagingConflictMarkersAsksFirst(t *testing.T) {
	drive(t, "", func(d *driver) {
		for _, text := range []string{"theirs\n", "ours\n"} {
			d.Write("README.md", text)
			d.Git("commit", "-qam", text)
		}
		d.Git("update-ref", "refs/heads/other", "HEAD~")
		d.Git("read-tree", "-m", "HEAD~2", "HEAD", "other")
		d.Git("checkout", "-m", "README.md")
		d.changed().settle().press("f4 a").sees("README.md:1 still has a conflict marker").press("esc space e").cursorAt("README.md", 1)
		d.press("ctrl+a x ctrl+s").changed().settle().press("f4 space").sees("Staged").lacks("Conflicts")
	})
}

func TestChatKeysWaitForTheConversationToOpen(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.press("f6").press("esc").ahead("ctrl+n ctrl+n ctrl+o").settle().sees("Set up a model")
	})
}

func TestTheChatsFileMenuSaysWhenItIsCut(t *testing.T) {
	drive(t, "", func(d *driver) {
		const note = "The best 20 files"
		for i := range 21 {
			d.Write(fmt.Sprintf("notes/%02d.txt", i), "")
		}
		d.press("f6").press("esc").types("@notes/").sees("@notes/00.txt", note)
		d.types("17").sees("@notes/17.txt").lacks(note)
	})
}

func TestAnUnsentMessageIsStoredWhileItIsTyped(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.press("f6").press("esc").types("wish").pass(time.Second).pass(time.Second)
		if text, err := d.W.Drafts.AdoptMessage(d.Ctx, "chat message"); err != nil || text != "wish" {
			t.Errorf("stored %q, %v", text, err)
		}
	})
}
