//go:build unix && interop

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func (b *browser) openCard(id string) *browser {
	b.t.Helper()
	return b.click("#cards .row", "#"+id+" ").sees(".tab.current", "Card "+id).decidable("pending")
}

func TestPageKeepsADroppedHunkOutOfAnEdit(t *testing.T) {
	b := browse(t, shop(t).serve())
	id := b.propose(twoHunks)
	b.openCard(id).click(".hunk label", "Hunk 1").click(".edit", "Edit").sees("dialog .CodeMirror", "holds what").press("// Mine\r")
	b.click("dialog button", "Use this text").decidable("edited by you").sees(".notice", "Hunk 1 is left out").sees(".plus", "// Mine").screenshot("edited")
	b.click(".accept", "1 of 2").holds("cart/cart.go", strings.Replace(taxed(), "// Cart holds", "// Mine\n// Cart holds", 1))
	b.sees(".output", "Applied 1 of 2 hunks", "dropped hunk 1").sees(".plus", "// Mine").screenshot("applied")
	b.until(`![...document.querySelectorAll(".plus")].some(line => line.innerText.includes("basket"))`)
}

func TestPageKeepsChoicesAcrossCardsAndReloads(t *testing.T) {
	b := browse(t, shop(t).serve())
	id := b.propose(twoHunks)
	other := b.api("ide/write", `{"path":"other.txt","content":"theirs\n"}`).Card.String()
	b.openCard(id).click(".hunk label", "Hunk 1").sees(".accept", "1 of 2")
	b.openCard(other).press("e").sees("dialog .CodeMirror", "theirs").press("mine ").click("dialog button", "Use this text").sees(".plus", "mine theirs")
	b.reload().openCard(id).sees(".accept", "1 of 2").press("a").holds("cart/cart.go", taxed())
	b.decidable("mine theirs").press("a").holds("other.txt", "mine theirs\n")
}

// holdGetRequests delays the page's GET requests until the test calls gate.resolve(), as a slow
// connection would. Other requests still go through.
func (b *browser) holdGetRequests() *browser {
	b.t.Helper()
	return b.until(`(window.plain ??= fetch) && (window.gate = Promise.withResolvers()) &&
		(window.fetch = (url, init) => (init.method === "GET" ? gate.promise : Promise.resolve()).then(() => plain.call(window, url, init)))`)
}

func TestPageAcceptsOnlyTheRevisionThatItShowed(t *testing.T) {
	b := browse(t, shop(t).serve())
	id := b.propose(twoHunks)
	b.openCard(id).holdGetRequests()
	b.api("ide/cards/"+id+"/choose", `{"hunks":[2]}`)
	b.press("a").until("!gate.resolve()").sees(".toast", "changed since it was shown").holds("cart/cart.go", webCart)
	b.decidable("1 of 2").press("a").holds("cart/cart.go", taxed())
}

func TestPageRestoresTheHunkThatItShowed(t *testing.T) {
	b := browse(t, shop(t).serve())
	b.api("ide/cards/"+b.propose(twoHunks)+"/accept", `{"hunks":[2]}`)
	b.press(kb.F8).click("#checkpoints .row", "cart.go").decidable("Restore hunk").holdGetRequests()
	b.Write("cart/cart.go", "// Mine\n"+taxed())
	b.click(".view button", "Restore all").until("!gate.resolve()").sees(".toast", "changed since it was shown").decidable("// Mine")
	b.holds("cart/cart.go", "// Mine\n"+taxed())

	b.Write("cart/cart.go", taxed())
	b.until(`!document.querySelector(".view").innerText.includes("// Mine")`).decidable("Restore hunk").holdGetRequests()
	b.Write("cart/cart.go", "// Mine\n"+taxed())
	b.click(".view button", "Restore hunk").holds("cart/cart.go", "// Mine\n"+webCart)
}

func TestPageTakesASecondTapForNothing(t *testing.T) {
	for name, width := range map[string]int64{"wide": 1360, "phone": 390} {
		t.Run(name, func(t *testing.T) {
			b := browse(t, shop(t).serve())
			b.openCard(b.propose(twoHunks)).click(".hunk label", "Hunk 1").do(chromedp.EmulateViewport(width, 820)).decidable("1 of 2")
			x, y := b.locate(".accept", "1 of 2")
			b.do(chromedp.MouseClickXY(x, y)).decidable("Undo")
			b.until(`!document.elementFromPoint(%f, %f).closest("button:enabled")`, x, y)
			b.holds("cart/cart.go", taxed()).click(".view button", "Undo").holds("cart/cart.go", webCart)
		})
	}
}

func TestPageHoldsTheNextCardBackFromASecondTap(t *testing.T) {
	b := browse(t, shop(t).serve())
	id := b.propose(twoHunks)
	next := b.api("ide/write", `{"path":"next.txt","content":"x"}`).Card.String()
	b.sees("#waiting", "2 cards").openCard(id)
	// The page's own clock makes the tap, 600 ms after the next card has come, however loaded the machine is.
	b.until(`new MutationObserver((_, observer) => {
		if (!document.querySelector(".view").innerText.includes("next.txt")) return;
		observer.disconnect();
		const tap = new MouseEvent("click", {detail: 1});
		Object.defineProperty(tap, "timeStamp", {value: performance.now() + 600});
		setTimeout(() => { document.querySelector(".accept").dispatchEvent(tap); window.tapped = true }, 600);
	}).observe(views, {childList: true, subtree: true}) === undefined`)
	b.click(".accept", "Accept").until("window.tapped").decidable("next.txt").press("r").press("\r").sees(".view .tag", "rejected")
	if cards := b.cards("--all"); cards[1].ID.String() != next || cards[1].Status != "rejected" {
		t.Errorf("the cards: %+v", cards)
	}
}

func TestPageShowsAChangeOfModeBesideAccept(t *testing.T) {
	b := browse(t, shop(t).serve())
	id := b.propose("diff --git a/cart/cart.go b/cart/cart.go\nold mode 100644\nnew mode 100755\n" + twoHunks)
	b.openCard(id).sees(".title .tag", "cart/cart.go: mode 644 → 755").screenshot("reshaped")
}

func TestPageAsksBeforeACommandWithoutUndoAndBeforeAnUncertainUndo(t *testing.T) {
	b := browse(t, shop(t).serve())
	id := b.proposeCommand("echo made > made.txt")
	b.must("", "cards", "accept", id, "--unconfined")
	b.click("#undo", "").sees("dialog", "made.txt", "another program").screenshot("uncertain").click("dialog button", "Undo them").sees(".toast", "Undid card")

	baselines := filepath.Join(b.data, "spaces", "1", "baselines")
	b.Check(os.RemoveAll(baselines))
	b.Check(os.WriteFile(baselines, nil, 0o600))
	b.openCard(b.proposeCommand("echo again > made.txt")).click(".accept", "Run").sees("dialog", "was not started")
	b.click("dialog button", "Run without undo").holds("made.txt", "again\n")
}
