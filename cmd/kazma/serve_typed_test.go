//go:build unix && interop

package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"kazma/core/agent/agenttest"
)

// numbered returns a file whose lines say their numbers, with some of them replaced. Edits are pairs of old and new text.
func numbered(count int, edits ...string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "line %d.\n", i+1)
	}
	return strings.NewReplacer(edits...).Replace(text.String())
}

func TestPageFollowsARenamedFolder(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, browse func(*webServer) *browser) {
		b := browse(shop(t, "old/a.txt", "\ufeffone\r\ntwo\r\n").serve()).open("old/a.txt").press("my ")
		b.click("#tree .row", "old").click("#rename", "").press("a", ctrl).press("new\r").sees(".file footer", "new/a.txt")
		b.sees(`#tree [aria-selected="true"]`, "new").press("s", ctrl).holds("new/a.txt", "\ufeffmy one\r\ntwo\r\n").sees(".tab.current", "×")
		if _, err := os.Stat(b.Abs("old")); err == nil {
			t.Error("the old folder is back")
		}
		b.Check(os.Remove(b.Abs("new/a.txt")))
		b.click(".file .notice button", "Save it again").holds("new/a.txt", "\ufeffmy one\r\ntwo\r\n")
	})
}

func TestPageBringsBackTabsAndUnsavedText(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, browse func(*webServer) *browser) {
		b := browse(shop(t, "a.txt", "one\r\ntwo\r\n").serve()).open("go.mod").open("a.txt").press("my ").waitForDraft("my one")
		b.reload().sees(".tab", "go.mod").sees(".tab.current", "a.txt", "●").sees(".CodeMirror", "my one").holds("a.txt", "one\r\ntwo\r\n")

		// Another server, with another port and so another storage in the browser, has the text too.
		b.stop()
		b.Write("a.txt", "one\r\ntheirs\r\n")
		b = browse(b.serve()).sees(".toast", "Recovered").sees(".CodeMirror", "my one", "theirs")
		b.press("s", ctrl).holds("a.txt", "my one\r\ntheirs\r\n").waitForDraft(`"drafts":[]`)
	})
}

// waitForDraft waits until the server's list of drafts holds a text.
func (b *browser) waitForDraft(text string) *browser {
	b.t.Helper()
	b.until(`(window.drafts = "") || true`)
	return b.until(`!void fetch("/api/ide/drafts/adopt", {method: "POST", headers: {"Kazma-Page-Key": localStorage.getItem("kazma-page-key")}})
		.then((r) => r.text()).then((text) => { window.drafts = text }) && window.drafts.includes(%q)`, text)
}

func TestPageUndoesOnlyTheUsersOwnEdit(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, browse func(*webServer) *browser) {
		b := browse(shop(t, "a.txt", numbered(50)).serve()).press("p", ctrl).press("a.txt:5\r").sees(".file footer", "5:1").press("x")
		theirs := numbered(50, "line 1.", "first\nand second", "line 40.", "theirs")
		b.Write("a.txt", theirs)
		b.sees(".CodeMirror", "and second").press("s", ctrl).holds("a.txt", strings.Replace(theirs, "line 5.", "xline 5.", 1)).sees(".tab.current", "×")
		b.press("z", ctrl).press("z", ctrl).sees(".tab.current", "●").press("s", ctrl).holds("a.txt", theirs)
	})
}

func TestPageSettlesJustTheConflict(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, browse func(*webServer) *browser) {
		b := browse(shop(t, "a.txt", "1\r\n2\r\n3\r\n4\r\n5\r\n").serve()).open("a.txt").press("a" + kb.ArrowDown + kb.ArrowDown + kb.End + "b")
		b.Write("a.txt", "1\r\n2\r\nclash\r\n4\r\ntheirs\r\n")
		b.click(".file .notice button", "Settle").sees("dialog", "Line 3", "3b", "clash").click(".version", "on disk").screenshot("conflict")
		b.click("dialog button", "Save").holds("a.txt", "a1\r\n2\r\nclash\r\n4\r\ntheirs\r\n").lacks(".file .notice", "").sees(".tab.current", "×")
	})
}

func (d driver) hook(name, script string) {
	d.Check(os.MkdirAll(d.Abs(".git/hooks"), 0o755))
	d.Check(os.WriteFile(d.Abs(".git/hooks/"+name), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
}

func TestPageKeepsACommitMessageThatASlowHookRefuses(t *testing.T) {
	d := shop(t)
	d.hook("pre-commit", "echo checking; until test -e .git/go; do sleep 0.1; done; test -e .git/fine || { echo no tests; exit 1; }")
	d.Write("README.md", "# Store\n")
	d.Git("add", "README.md")
	b := browse(t, d.serve()).press(kb.F4).click("#changes .row", "README").sees(".view button", "Unstage")
	b.click("#commit-message", "").press("Name it").click("#commit button", "").sees("#output", "checking")
	b.Write(".git/go", "")
	b.sees(".toast.failed", "no tests").sees("#commit-message", "Name it")
	b.Write(".git/fine", "")
	b.reload().press(kb.F4).click("#changes .row", "README").sees("#commit-message", "Name it").click("#commit button", "").sees("#changes", "Nothing has changed")
	b.sees(".view", "no staged change").lacks(".view button", "Unstage").until(`document.activeElement.id === "changes"`).until(`document.getElementById("commit-message").value === ""`)
	b.says(b.Git("log", "-1", "--format=%s"), "Name it")
}

func TestPageKeepsANoteAndAnEditThatCannotBeDelivered(t *testing.T) {
	b := browse(t, shop(t).serve())
	id := b.propose(twoHunks)
	b.openCard(id).press("r").press("too wordy")
	b.until(`(window.plain = fetch) && (window.fetch = () => Promise.reject(new Error("offline")))`).press("\r").sees("dialog .notice", "does not answer")
	b.until(`window.fetch = plain`).press("\r").sees(".view .tag", "rejected").sees(".view", "too wordy")

	id = b.propose(twoHunks)
	b.openCard(id).press("e").sees("dialog .CodeMirror", "basket").press("// Mine\r")
	b.reload().openCard(id).press("e").sees("dialog .CodeMirror", "// Mine")
	b.must("", "cards", "accept", id)
	b.click("dialog button", "Use this text").sees(".toast", "kept with the card").sees(".view", "NOT APPLIED", "// Mine")
	b.holds("cart/cart.go", strings.Replace(taxed(), "holds what a customer has chosen", "is a basket", 1))
}

func (d driver) withModel(model *agenttest.Server) driver {
	d.Env = append(d.Env, model.Env("openai")...)
	return d
}

func addTax() agenttest.Reply {
	return agenttest.Use("file_apply_patch", "path", "cart/cart.go", "old_string", "return c.sum", "new_string", "return c.sum + c.tax()")
}

func TestPagePicksUpATurnAndSteersIt(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, browse func(*webServer) *browser) {
		model := agenttest.Start(t, agenttest.Use("file_read", "path", "cart/cart.go"), addTax(), agenttest.Say("Done, in cents."))
		b := browse(shop(t).withModel(model).serve()).press(kb.F6).press("add tax\r").sees("#cards .row", "cart.go")
		b.reload().sees("#transcript", "add tax").sees("#stop", "Stop")
		b.press(kb.F6).press("use cents\r").sees("#follow-up", "use cents", "Withdraw card").screenshot("waiting")
		b.click("#transcript button", "Card").decidable("c.tax()").click(".accept", "").holds("cart/cart.go", taxed())
		b.sees("#transcript", "use cents", "Done, in cents.").lacks("#follow-up", "use cents")
		b.says(model.Request(2).Body, "use cents")
	})
}
