//go:build unix && interop

package main

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// reviewOfNotes opens the review of a working tree in which two lines of notes.txt have changed.
func reviewOfNotes(t *testing.T) (b *browser, changed string) {
	d := shop(t, "notes.txt", numbered(90))
	changed = numbered(90, "line 10.", "line ten.", "line 80.", "line eighty.")
	d.Write("notes.txt", changed)
	return browse(t, d.serve()).press(kb.F9).click("#turn-list .row", "working tree").sees(".code", "eighty"), changed
}

// repeatKey sends what a keyboard sends while a key is held down.
func (b *browser) repeatKey(key rune) *browser {
	b.t.Helper()
	events := kb.Encode(key)
	down := *events[0]
	down.Text = events[1].Text
	down.AutoRepeat = new(true)
	_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, down)
	b.Check(err)
	return b
}

// holdBack makes the page's requests to a route wait until the page calls release().
func (b *browser) holdBack(route string) *browser {
	b.t.Helper()
	return b.until(`((plain, gate) => window.fetch = (url, init) => url.includes(%q) ? gate.then(() => plain(url, init)) : plain(url, init))(
		fetch, new Promise((resolve) => { window.release = resolve }))`, route)
}

func TestPageDoesNotTakeACommentTypedAheadForKeys(t *testing.T) {
	b, changed := reviewOfNotes(t)
	b.click(".plus", "line ten.").decidable("Take back line").holdBack("review/rows").press("zmt").until("!release()")
	b.sees("dialog", "notes.txt:10").press("why").press("\r", ctrl).lacks("dialog", "").sees(".comment", "why")
	// Keys run in order, so a stray take-back would have ended before this dialog opens.
	b.press("S").sees("dialog", "Send 1 comment?").holds("notes.txt", changed)
}

func TestPageUndoesOneTakeBackForAHeldKey(t *testing.T) {
	b, _ := reviewOfNotes(t)
	b.click(".plus", "eighty").decidable("Stage hunk").press("T").lacks(".code", "eighty")
	b.click(".plus", "line ten.").decidable("Take back line").press("T").sees(".view", "Nothing has changed")
	b.press("u").repeatKey('u').press("S").sees("dialog", "1 change taken back").holds("notes.txt", numbered(90, "line 10.", "line ten."))
}

func TestPageDropsTheRowsOfACommentedFileThatIsNoLongerChanged(t *testing.T) {
	b, _ := reviewOfNotes(t)
	b.click(".minus", "line 10.").press("M").sees("dialog", "notes.txt").press("why").press("\r", ctrl).lacks("dialog", "")
	b.Git("restore", "notes.txt")
	b.sees(".review-file .tag", "not changed").sees(".comment", "why").lacks(".code", "eighty")
}

func TestPageSavesTheEditOfACommentThatIsGone(t *testing.T) {
	b, _ := reviewOfNotes(t)
	b.click(".plus", "line ten.").press("m").sees("dialog", "notes.txt:10").press("why").press("\r", ctrl).lacks("dialog", "")
	b.click(".comment button", "Edit").sees("dialog textarea", "why").press(kb.End + " a word")
	b.api("ide/comments/send", `{"to":"client"}`)
	b.lacks(".comment", "").press("\r", ctrl).sees(".comment", "why a word").says(b.must("", "comments").stdout, "notes.txt:10", "why a word")
}

func TestPageLoadsTheRowsThatALostConnectionLeftOut(t *testing.T) {
	b, _ := reviewOfNotes(t)
	b.until(`(window.plain = fetch) && (window.fetch = (url, init) => url.includes("review/rows") ? Promise.reject(new Error("cut")) : plain(url, init))`)
	b.Write("notes.txt", numbered(90, "line 10.", "line zehn."))
	b.sees(".toast.failed", "does not answer").until("window.fetch = plain")
	b.Write("other.txt", "other\n")
	b.sees(".code", "zehn").lacks(".code", "eighty")
}

func TestPageSearchesAReview(t *testing.T) {
	d := shop(t)
	d.Write("a.txt", numbered(3000))
	d.Write("z.txt", numbered(3000, "line 2500.", "a Needle"))
	b := browse(t, d.serve(), chromedp.EmulateViewport(390, 780, chromedp.EmulateMobile))
	b.click("#reviews", "").click("#turn-list .row", "working tree").sees(".code", "line 1.").screenshot("top")
	b.click(".title button", "Search").press("needle").sees("dialog .row", "z.txt:2500").screenshot("search").press("\r").sees(".cursor", "a Needle")
	b.press("/").sees("dialog .row", "a Needle").press("nowhere").sees("dialog", "No line")
}

func TestPageKeepsACardsEditWhenEscapeClosesItsDialog(t *testing.T) {
	b := browse(t, shop(t).serve())
	b.openCard(b.propose(twoHunks)).press("e").sees("dialog .CodeMirror", "basket").press("// Mine\r")
	// A browser lets a page refuse Escape only once.
	b.press(strings.Repeat(kb.Escape, 4)).until(`!document.querySelector("dialog")`).click(".edit", "Edit").sees("dialog .CodeMirror", "// Mine")
}

func TestPageKeepsTheOutputOfACommandWhileAnEarlierOneRuns(t *testing.T) {
	b := browse(t, shop(t).serve()).press(kb.F7).press("echo serving; sleep 600\r").sees("#output", "serving")
	b.press("echo once | tee -a runs.txt\r").repeatKey('\r').sees("#ran-head", "tee", "exit 0")
	b.openCard(b.propose(twoHunks)).sees("#output", "once").holds("runs.txt", "once\n")
}

func TestPageStoresADraftAgainThatAnotherPageHasDropped(t *testing.T) {
	b := browse(t, shop(t).serve()).open("README.md").press("my ").waitForDraft("my # Shop")
	b.until(`fetch("/api/ide/drafts?path=README.md", {method: "DELETE", headers: {"Kazma-Page-Key": localStorage.getItem("kazma-page-key")}})`).waitForDraft(`"drafts":[]`)
	b.until(`!dispatchEvent(new Event("beforeunload", {cancelable: true}))`)
	b.until(`document.dispatchEvent(new Event("visibilitychange"))`).waitForDraft("my # Shop")
}

func TestPageCatchesUpWithTheDiskAfterAConflictIsSettled(t *testing.T) {
	b := browse(t, shop(t, "a.txt", "1\n2\n3").serve()).open("a.txt").press("my ")
	b.Write("a.txt", "clash\n2\n3")
	b.click(".file .notice button", "Settle").click(".version", "on disk")
	b.Write("a.txt", "1\n2\nlater")
	b.sees(".CodeMirror", "later").click("dialog button", "Save").lacks("dialog", "").lacks(".CodeMirror", "my ").sees(".CodeMirror", "later").holds("a.txt", "1\n2\nlater")
}
