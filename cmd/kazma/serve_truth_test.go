//go:build unix && interop

package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"kazma/gitread/gittest"
)

func TestPageWaitsForASlowStageAndShowsGitsReason(t *testing.T) {
	d := shop(t, ".gitattributes", "*.md filter=slow\n")
	d.Git("config", "filter.slow.clean", "sleep 0.4; echo the filter is broken >&2; exit 1")
	d.Git("config", "filter.slow.required", "true")
	d.Write("new.md", "new\n")
	b := browse(t, d.serve()).press(kb.F4).click("#changes .row", "new.md").click(".view button", "Stage")
	b.sees(".toast.failed", "the filter is broken").sees(".title", "Not staged").sees("#cards", "No cards")
	if staged := b.Git("ls-files", "new.md"); staged != "" {
		t.Errorf("the index has %q", staged)
	}
}

func TestPageShowsWhatAcceptWillWrite(t *testing.T) {
	b := browse(t, shop(t).serve())
	id := b.propose(twoHunks)
	b.Write("cart/cart.go", strings.Replace(webCart, "has chosen", "wants", 1))
	b.openCard(id).sees(".forecast .notice", "Would be refused").click(".hunk label", "Hunk 1").lacks(".notice", "Would be refused")
	b.click(".hunk label", "Hunk 2").sees(".accept:disabled", "0 of 2").press("a").click(".hunk label", "Hunk 2").decidable("1 of 2").click(".accept", "")
	b.holds("cart/cart.go", strings.Replace(taxed(), "has chosen", "wants", 1)).sees(".view .tag", "applied").lacks(".plus", "basket")
	b.press(kb.F8).sees("#checkpoints .row", "1 of 2 hunks", "+1")
}

func TestPageNamesWhatAnUndoWouldReverse(t *testing.T) {
	b := browse(t, shop(t).serve())
	b.api("ide/cards/"+b.api("ide/write", `{"path":"made.txt","content":"x"}`).Card.String()+"/accept", "{}")
	b.openCard(b.propose(twoHunks)).press("u").sees("dialog", "made.txt").press(kb.Escape).holds("made.txt", "x")
	b.click("#undo", "").sees("dialog", "made.txt").click("dialog .primary", "Undo").sees(".toast", "Undid").lacks("#tree", "made.txt")
}

func TestPageKeepsItsListsCurrent(t *testing.T) {
	long := strings.Repeat("padding ", 30) + "needle here\n"
	b := browse(t, shop(t, "a.txt", "1\n"+long).serve()).press("F", ctrl, chromedp.ModifierShift).press("needle").sees("#matches mark", "needle")
	b.until(`document.querySelector("#matches mark").getBoundingClientRect().right < side.clientWidth`).screenshot("search")
	b.Write("a.txt", "0\n1\n"+long)
	b.sees("#matches .dim", "3").click("#matches .row", "needle").sees(".file footer", "3:241")
	b.press(kb.Home, ctrl).press("\r").click("#matches .row", "needle").sees(".file footer", "4:241")

	for i := range 101 {
		card := b.api("ide/write", fmt.Sprintf(`{"path":"n.txt","content":"%d"}`, i)).Card
		b.api("ide/cards/"+card.String()+"/accept", "{}")
	}
	b.press(kb.F8).click("#checkpoints .row", "Show older").sees("#checkpoints .row", "Create n.txt").lacks("#checkpoints .row", "Show older")
}

func TestPageLeavesNoCardWhenTheAnswerToASaveIsLost(t *testing.T) {
	b := browse(t, shop(t).serve()).open("README.md").press("x")
	b.until(`(window.plain = fetch) && (window.fetch = (url, init) => url.includes("/save") ? plain(url, init).then(() => Promise.reject(new Error("cut"))) : plain(url, init))`)
	b.press("s", ctrl).sees(".toast", "does not answer").holds("README.md", "x# Shop\n").sees(".tab.current", "×")
	if cards := b.cards(); len(cards) != 0 {
		t.Errorf("these cards wait: %+v", cards)
	}
}

func TestPageMakesAFolderAndRefusesABlankName(t *testing.T) {
	b := browse(t, shop(t).serve()).click("#new-file", "").press("  \r").sees("dialog .notice", "only spaces")
	b.press("a", ctrl).press("docs/\r").sees(`#tree [aria-expanded][aria-selected="true"]`, "docs")
	b.click("#new-file", "").press(kb.End+"a.md\r").holds("docs/a.md", "").sees(".file footer", "docs/a.md")
	b.click("#rename", "").press("a", ctrl).press("docs/ \r").sees("dialog .notice", "only spaces").holds("docs/a.md", "")
}

func TestPageCommitsAMergeThatChangesNothing(t *testing.T) {
	d := shop(t)
	d.Git("switch", "-c", "other")
	d.Write("README.md", "# Theirs\n")
	d.Git("commit", "-am", "Theirs")
	d.Git("switch", "-")
	d.Git("merge", "--no-ff", "--no-commit", "-s", "ours", "other")
	b := browse(t, d.serve()).press(kb.F4).sees("#commit-message", "Merge branch 'other'").click("#commit button", "").sees(".toast", "Committed")
	b.holds("README.md", "# Shop\n").says(b.Git("log", "-1", "--merges", "--format=%s"), "Merge branch 'other'")
}

func TestPageRunsATypedCommandAsATerminalWould(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, browse func(*webServer) *browser) {
		d := shop(t, "run.sh", `printf '10%%\r100%%\n\033[31mred\033[0m\nName: '; read name; echo "$name" > name.txt; echo waiting; sleep 600`)
		b := browse(d.serve()).press(kb.F7).press("sh run.sh\r").sees("#output .ansi-fg", "red").until(`output.innerText.startsWith("100%%\nred")`)
		b.reload().sees("#output", "Name:").click("#answer-line", "").screenshot("asking").press("me\r").holds("name.txt", "me\n").sees("#output", "waiting")
		b.click("#ran-head button", "Stop").sees("#ran-head .tag", "stopped").sees("#output .ansi-fg", "red")
	})
}

func TestPageListsTheWorkspaceThatItLeft(t *testing.T) {
	other := gittest.Folder(t, "").Sub("other")
	other.Write("b.txt", "b\n")
	b := browse(t, shop(t).serve()).click("#workspace", "").click(`input[placeholder="Folder on the server"]`, "").press(other.Path+"\r").sees("#tree", "b.txt")
	b.click("#workspace", "").sees(".item", b.Path).click(".item button", "Remove").lacks(".item", b.Path).holds("README.md", "# Shop\n")
}

func TestPageFindsFilesAndTellsTheirTabsApart(t *testing.T) {
	d := shop(t, "a/io/reader.go", numbered(40), "b/io/reader.go", numbered(40), ".gitignore", "*.log\n")
	d.Write("build.log", "ignored\n")
	b := browse(t, d.serve(), chromedp.EmulateViewport(390, 780, chromedp.EmulateMobile))
	b.click("#find", "").press("a/io/reader.go:30:5\r").sees(".file footer", "30:5")
	b.click("#find", "").press(b.Abs("b/io/reader.go")+"\r").sees(".tab .hint", "a/io", "b/io").screenshot("tabs")
	b.click("#find", "").press("build.log\r").sees(".CodeMirror", "ignored")
	for _, name := range []string{"build.log", "b/io", "reader.go"} {
		b.sees(".tab.current", name).click(".tab.current .cross", "")
	}
	b.until(`document.activeElement.id === "welcome"`)
}
