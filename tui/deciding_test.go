package tui

import (
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/index"
	"kazma/tui/internal/pane"
)

func (d *driver) proposeTax() *driver {
	return d.propose("file_write", "path", "cart/cart.go", "content", taxed)
}

func TestACardIsDecidedOnlyAfter300msInView(t *testing.T) {
	drive(t, "README.md", func(d *driver) {
		d.proposeTax().pass(time.Minute)
		d.press("f5").pass(299 * time.Millisecond).press("a").sees("only just appeared").press("r").pending(1)
		d.pass(time.Millisecond).press("a").pending(0)
	})
}

func TestADoubledKeyDecidesOneCard(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.proposeTax().propose("file_delete", "path", "README.md").press("f5").pass(pane.MinViewTime)
		d.ahead("a a").pass(time.Second).pending(1).Holds("README.md", "# Shop\n")
	})
}

func TestACardThatTakesAnothersPlaceMustBeSeenToo(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.proposeTax().propose("file_delete", "path", "README.md").press("f5").pass(pane.MinViewTime)
		d.W.Cards.Reject(d.Ctx, 1, "", "elsewhere", "")
		d.changed().settle().press("a").pending(1)
	})
}

func TestACardUnderAnOverlayIsNotInView(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.press("f5 f1").proposeTax().pass(time.Second).press("esc a").pending(1)
		d.pass(pane.MinViewTime).press("ctrl+k A c c e p t enter").pending(0)
	})
}

func TestPastesAndStrayTypingDecideNothing(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.proposeTax().press("f5").pass(time.Second).send(tea.PasteMsg{Content: "a"}).settle().pending(1)
		d.typeAt(200*time.Millisecond, "taraua\n").pending(1).typeAt(0, "a").pending(0)
	})
}

func TestTheForecastFollowsTheChosenHunks(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.propose("file_write", "path", "cart/cart.go", "content", taxed+"func {\n").press("f5").sees("New syntax error")
		d.press("j space").sees("Applies cleanly")
		d.Write("cart/cart.go", "// Later.\n"+cart)
		d.send(ide.Event{Change: index.Change{Paths: []string{"README.md", "cart"}}}).settle().sees("Will be merged")
		d.Write("cart/cart.go", "package other\n")
		d.changed().settle().sees("Would be refused").pass(time.Second).press("a").sees("Nothing was written").pending(1)
	})
}

func TestWithNoHunkChosenNothingIsApplied(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.proposeTax().press("f5 f").pass(time.Second).sees("0 of 2 hunks").press("a").sees("no hunk is chosen").pending(1)
	})
}

func TestKeysTypedAheadGoWhereTheyWereMeant(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.ahead("ctrl+p c a r t : 2 enter x ctrl+s ctrl+t S h o p enter y ctrl+s").settle()
		d.Holds("cart/cart.go", cart[:13]+"x"+cart[13:], "README.md", "# yShop\n")
	})
}

func TestAGlobalKeyTypedAheadWaitsForTheFileToOpen(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.press("ctrl+p c a r t enter alt+e").sees("▾ cart").lacks("Open a file first")
	})
}

func TestACardSaysThatItFollowsARejectedOne(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.send(tea.WindowSizeMsg{Width: 80, Height: 24})
		d.propose("file_write", "path", "new.txt", "content", "first\n").press("f5").pass(time.Second).lacks("differs").press("r enter")
		d.propose("file_write", "path", "new.txt", "content", "second\n").press("f5").pass(time.Second)
		d.sees("Y shows how it differs from the rejected card 1").press("Y").sees("first", "second")
	})
}

func TestProposingAgainTwiceMakesOneCard(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.propose("file_write", "path", "new.txt", "content", "first\n").press("f5").pass(time.Second).press("r enter")
		d.press("f7 Q").changed().settle().press("f7 Q").sees("Card 2 proposes").pending(1)
	})
}
