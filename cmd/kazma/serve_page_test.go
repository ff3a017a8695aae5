//go:build unix && interop

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"kazma/core/agent/agenttest"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/visible"
	"kazma/gitread/gittest"
)

const (
	ctrl    = chromedp.ModifierCtrl
	webCart = `package cart

// Cart holds what a customer has chosen.
type Cart struct {
	items []Item
	sum   int
}

// Add puts an item in the cart.
func (c *Cart) Add(item Item) {
	c.items = append(c.items, item)
	c.sum += item.Price
}

// Total is what the customer pays, in cents.
func (c *Cart) Total() int {
	return c.sum
}
`
	twoHunks = `--- a/cart/cart.go
+++ b/cart/cart.go
@@ -2,3 +2,3 @@
 
-// Cart holds what a customer has chosen.
+// Cart is a basket.
 type Cart struct {
@@ -16,3 +16,3 @@
 func (c *Cart) Total() int {
-	return c.sum
+	return c.sum + c.tax()
 }
`
)

func taxed() string { return strings.Replace(webCart, "return c.sum", "return c.sum + c.tax()", 1) }

func shop(t *testing.T, files ...string) driver {
	return newDriver(gittest.Folder(t, "").Sub("shop").Init(append(files, "cart/cart.go", webCart, "README.md", "# Shop\n", "go.mod", "module shop\n")...))
}

func (b *browser) open(name string) *browser {
	b.t.Helper()
	return b.press("p", ctrl).press(name+kb.Enter).sees(".file footer", name)
}

func TestPageOpensEditsAndSaves(t *testing.T) {
	b := browse(t, shop(t).serve()).until(`location.search + location.hash === "" && document.cookie === ""`).sees("#tree", "cart").screenshot("welcome")
	b.click("#tree .row", "cart").click("#tree .row", "cart.go").sees(".cm-s-nord .cm-keyword", "package")
	b.press("// Shop\r").sees(".tab", "●").screenshot("editing").press("s", ctrl).holds("cart/cart.go", "// Shop\n"+webCart).sees(".tab", "×")
	if cards := b.cards("--all"); len(cards) != 1 || cards[0].Status != "applied" || cards[0].Summary != "Save cart/cart.go" {
		t.Errorf("the save's card: %+v", cards)
	}
	b.press("f", ctrl).press("Total\r").sees(".cm-searching", "Total").press(kb.Escape)
	b.press("h", ctrl).press("a", ctrl).press("cents\reuros\r").click(".CodeMirror-dialog button", "All").sees(".CodeMirror", "in euros").press("z", ctrl).sees(".tab", "×")
	b.press("F", ctrl, chromedp.ModifierShift).press("Total").sees("#matches", "DEFINITIONS", "customer pays").screenshot("search")
	b.press(kb.Enter).sees(".file footer", "17:1")

	b.press(kb.F4).sees("#changes", "cart.go").click("#changes .row", "cart.go").sees(".plus", "// Shop").click(".view button", "Stage").sees(".view button", "Unstage")
	b.click("#commit-message", "").press("Name the shop").screenshot("git").click("#commit button", "").sees("#changes", "Nothing has changed")
	if last := b.Git("log", "-1", "--format=%s"); !strings.Contains(last, "Name the shop") {
		t.Errorf("the last commit is %q", last)
	}
	b.click("#side-tabs button", "Files").click("#new-file", "").press(kb.End+"tax.go\r").sees(".file footer", "cart/tax.go").holds("cart/tax.go", "")
	b.click("#tree .row", "tax.go").click("#rename", "").press("a", ctrl).press("vat.go\r").holds("vat.go", "").until(`!tree.innerText.includes("tax.go")`)
	b.click("#tree .row", "vat.go").sees(".file footer", "vat.go").click("#delete", "").click("dialog button", "Delete").until(`!tree.innerText.includes("vat.go")`)
	b.press(kb.F1).sees("dialog", "Go to a file").screenshot("keys")
}

func TestPageSavesWhatIsTypedDuringASave(t *testing.T) {
	b := browse(t, shop(t).serve()).open("README.md")
	b.until(`(window.plain = fetch) && (window.gate = Promise.withResolvers()) && (window.fetch = (...args) => gate.promise.then(() => plain.apply(window, args)))`)
	b.press("a").press("s", ctrl).press("b").press("s", ctrl).until("!gate.resolve()").holds("README.md", "ab# Shop\n")
}

func TestPageKeepsAFilesBytesWithAndWithoutCodeMirror(t *testing.T) {
	// Each pair is a file before and after "x" is typed at its start.
	files := map[string][2]string{
		"mixed.txt":  {"\ufeffa\r\nb\nc\r\nend", "\ufeffxa\r\nb\nc\r\nend"},
		"latin.txt":  {"caf\xe9\r\n", "xcaf\xe9\r\n"},
		"wide.txt":   {"\xff\xfe\xe9\x00\r\x00\n\x00", "\xff\xfex\x00\xe9\x00\r\x00\n\x00"},
		"return.txt": {"a\rb␍\nc\r\r\nd\n", "xa\rb␍\nc\r\r\nd\n"},
	}
	block := chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, network.SetBlockedURLs, network.SetBlockedURLsParams{URLPatterns: []*network.BlockPattern{{URLPattern: "*://*:*/*/codemirror.js", Block: true}}})
		return err
	})
	for editor, first := range map[string][]chromedp.Action[chromedp.Void]{".CodeMirror": nil, "textarea.plain": {block}} {
		t.Run(editor, func(t *testing.T) {
			d := shop(t)
			for name, pair := range files {
				d.Write(name, pair[0])
			}
			b := browse(t, d.serve(), first...)
			for name, pair := range files {
				b.open(name).press("x").press("s", ctrl).holds(name, pair[1])
			}
			b.open("cart.go").sees(editor, "package cart")
		})
	}
}

func TestPageFollowsAFileAndOverwritesNoChange(t *testing.T) {
	b := browse(t, shop(t, "a.txt", "one\r\ntwo\r\nthree\r\n").serve()).open("a.txt")
	b.Write("a.txt", "")
	b.until(`!document.querySelector(".CodeMirror").innerText.includes("three")`)
	b.Write("a.txt", "one\r\ntwo\r\nlive\r\n")
	b.sees(".CodeMirror", "live").press("my ")
	b.Write("a.txt", "one\r\ntwo\r\ntheirs\r\n")
	b.sees(".CodeMirror", "theirs").press("s", ctrl).holds("a.txt", "my one\r\ntwo\r\ntheirs\r\n").sees(".tab.current", "×")

	b.press("own ")
	b.Write("a.txt", "clash\r\ntwo\r\ntheirs\r\n")
	b.sees(".file .notice", "changed on disk").press("s", ctrl).sees(".file .notice", "Not saved").screenshot("conflict")
	b.open("go.mod").click(".tab .name", "a.txt").sees(".file .notice", "Not saved")
	b.holds("a.txt", "clash\r\ntwo\r\ntheirs\r\n").sees(".CodeMirror", "my own one")
	b.click(".notice button", "Compare").sees(".minus", "clash").click(".view button", "Replace").holds("a.txt", "my own one\r\ntwo\r\ntheirs\r\n")
}

func TestPageDropsAHunkAndUndoesByKeyboard(t *testing.T) {
	b := browse(t, shop(t).serve())
	b.propose(twoHunks)
	b.sees("#waiting", "1 card").press(kb.F5+kb.Enter).decidable("c.tax()").press("j ").sees(".accept", "1 of 2").screenshot("review")
	b.press("a").holds("cart/cart.go", taxed()).sees(".view .tag", "applied").press("u").holds("cart/cart.go", webCart)

	b.sees("#cards .row", "#"+b.propose(twoHunks)+" ").press(kb.F5+kb.Enter).decidable("pending").press("e").sees("dialog .CodeMirror", "basket").press("// Mine\r").screenshot("edit")
	edited := strings.Replace(taxed(), "holds what a customer has chosen", "is a basket", 1)
	edited = strings.Replace(edited, "// Cart is", "// Mine\n// Cart is", 1)
	b.press(kb.Escape+kb.Enter).decidable("your edit").press("a").holds("cart/cart.go", edited)

	b.press(kb.F8).sees("#checkpoints .row:nth-child(3)", "undone").click("#checkpoints .row", "").sees(".view", "Restore all").screenshot("checkpoint")
	b.decidable("Restore hunk").click(".view button", "Restore hunk").holds("cart/cart.go", taxed())
}

func TestPageIsSafeFromStrayKeysAndLateCards(t *testing.T) {
	b := browse(t, shop(t).serve()).open("README.md")
	first := b.propose(twoHunks)
	b.sees("#waiting", "1 card").press("area").sees(".CodeMirror", "area# Shop")

	// An "a" at the moment that the card appears, and later one that is held down.
	b.until(`(window.hit = (repeat) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "a", bubbles: true, repeat}))) &&
		new MutationObserver((_, o) => document.querySelector(".accept") && (o.disconnect(), hit(false))).observe(views, {childList: true, subtree: true}) === undefined`)
	b.press(kb.F5 + kb.Enter).decidable("c.tax()").until("hit(true)")
	late := b.api("ide/write", `{"path":"late.txt","content":"x"}`).Card.String()
	b.sees("#waiting", "2 cards").press("r").press("not now\r").sees(".view .tag", "rejected").press("aaa")
	b.sees(".tab.current", "Card "+first).sees("#waiting", "1 card").holds("cart/cart.go", webCart)
	if cards := b.cards(); len(cards) != 1 || cards[0].ID.String() != late {
		t.Errorf("the pending cards: %+v", cards)
	}
	b.press(kb.F3).click(".tab .name", "README").press("s", ctrl).holds("README.md", "area# Shop\n")
}

func TestPageKeepsAClickWhileItsListChanges(t *testing.T) {
	b := browse(t, shop(t).serve())
	b.propose(twoHunks)
	x, y := b.locate("#cards .row", "cart.go")
	b.do(chromedp.MouseEvent(chromedp.MousePressed, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	b.api("ide/run", `{"command":"echo late"}`)
	b.sees("#waiting", "2 cards").do(chromedp.MouseEvent(chromedp.MouseReleased, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	b.sees(".view", "c.tax()").sees("#cards", "echo late")
}

func TestPageRunsCommandsAndGrantsPaths(t *testing.T) {
	b := browse(t, shop(t).serve())
	b.api("ide/run", `{"command":"echo first; until test -e go; do sleep 0.1; done; echo made > made.txt"}`)
	b.click("#cards .row", "echo first").decidable("Lift the confinement").screenshot("command").click(".accept", "Run").sees(".output", "first").sees(".view .tag", "running")
	b.Write("go", "")
	b.sees(".view h3", "CHANGED").sees(".view", "made.txt")

	b.press(kb.F7).press("echo mine; sleep 60\r").sees("#output", "mine").screenshot("running").click("#ran-head button", "Stop").sees("#ran-head .tag", "stopped")

	outside := gittest.Folder(t, "").Path
	b.api("ide/tools/request_path_access", fmt.Sprintf(`{"path":%q,"mode":"read","reason":"the specs are there"}`, outside))
	b.click("#cards .row", "request_path_access").decidable("the specs are there").press("a").sees(".view .tag", "applied")
	b.click("#workspace", "").sees("#extra-roots", "Until", outside)
}

func TestPageDecidesACardTiedToAConnection(t *testing.T) {
	b := browse(t, shop(t).serve())
	proposer := idetest.In(b.Dir)
	action := ide.ExternalAction{Text: "tracker: close_ticket", Preview: `{"id": 12}`, Warning: "The server is not confined."}
	card := proposer.Is(proposer.W.External.Propose(proposer.Ctx, proposer.Agent, "tracker", "Close a ticket", action), ide.Pending).Card
	go proposer.W.External.RunWhenApproved(proposer.Ctx, card, func(context.Context) ide.Result { return ide.Result{Status: ide.OK, Output: "Ticket 12 is closed"} })
	b.click("#cards .row", "Close a ticket").decidable(action.Text).sees(".view", action.Preview, action.Warning).press("a").sees(".output", "Ticket 12 is closed")
}

func TestPageAddsAnExtraRootAndSwitches(t *testing.T) {
	b := browse(t, shop(t).serve())
	docs := gittest.Folder(t, "").Sub("docs")
	docs.Write("spec.txt", "tax is 20%\n")
	const path = `input[placeholder="Absolute path"]`
	b.click("#workspace", "").sees(".view", "Folders outside the workspace").click(path, "").press("nowhere\r").sees(".view .notice", "absolute")
	b.press("a", ctrl).press(docs.Path+"\tSpecs\r").sees("#extra-roots", "Specs", docs.Path).screenshot("roots")
	if read := b.api("ide/read?path="+docs.Abs("spec.txt"), ""); read.Content != "tax is 20%\n" {
		t.Errorf("reading in the extra root: %+v", read)
	}
	b.click("#extra-roots button", "Remove").until(`!document.querySelector("#extra-roots .item")`)

	// Unsaved work stays with its own workspace when another client switches.
	b.open("README.md").press("x")
	b.api("workspace/switch", fmt.Sprintf(`{"path":%q}`, docs.Path))
	b.sees("#banner", "The workspace is now").press("s", ctrl).sees(".toast", "nothing was done")
	b.click("#banner button", "Switch back").until("banner.hidden").press(kb.F3).press("s", ctrl).holds("README.md", "x# Shop\n").sees(".tab.current", "×")
	b.click("#workspace", "").click(".view button", "Switch").sees("#workspace", filepath.Base(docs.Path)).sees("#tree", "spec.txt")
}

func TestPageChats(t *testing.T) {
	model := agenttest.Start(t,
		agenttest.Use("file_read", "path", "cart/cart.go"),
		agenttest.Use("file_apply_patch", "path", "cart/cart.go", "old_string", "return c.sum", "new_string", "return c.sum + c.tax()"),
		agenttest.Say("`Total` now **adds the tax**.\n```go\nreturn c.sum + c.tax()\n```\n<img src=x onerror=alert(1)>"),
		agenttest.Reply{Text: "Let me think", Hold: make(chan struct{})})
	d := shop(t)
	d.Env = append(d.Env, model.Env("openai")...)
	b := browse(t, d.serve()).open("cart.go").press(kb.F6).press("add tax to the total\r")
	b.sees("#cards .row", "cart.go").click("#transcript button", "Card").decidable("c.tax()").click(".accept", "").holds("cart/cart.go", taxed())
	b.sees("#transcript", "Total now adds the tax", "<img src=x", "tokens in").until(`!transcript.querySelector("img")`).sees("#send", "Send").screenshot("chat")
	if prompt := model.Request(0).Prompt(); !strings.Contains(prompt, "cart/cart.go") {
		t.Errorf("the model is not told of the open file:\n%s", prompt)
	}
	b.press(kb.F6).press("and shipping?\r").sees("#transcript", "Let me think").press(kb.Escape).sees("#transcript", "Stopped")
	if !strings.Contains(model.Request(3).Body, "adds the tax") {
		t.Error("the second turn does not go on from the first")
	}
	b.click("#new-chat", "").until(`!transcript.innerText && conversations.length === 2`).do(chromedp.Focus("#conversations")).press(kb.ArrowDown)
	b.sees("#transcript", "add tax to the total", "adds the tax")
}

func TestPageApprovesAtPhoneWidth(t *testing.T) {
	b := browse(t, shop(t).serve(), chromedp.EmulateViewport(390, 780, chromedp.EmulateMobile))
	b.propose(twoHunks)
	b.api("ide/run", `{"command":"go test ./..."}`)
	b.sees("#cards", "go test").screenshot("queue").click("#cards .row", "cart.go").decidable("basket").click(".hunk label", "Hunk 1").screenshot("card")
	b.until("document.documentElement.scrollWidth <= 390").click(".accept", "1 of 2").holds("cart/cart.go", taxed()).decidable("go test").screenshot("command")
	b.click("#dock button", "Chat").sees("#send", "Send").screenshot("chat")
}

func TestPageReconnects(t *testing.T) {
	b := browse(t, shop(t).serve()).open("README.md").press("kept ")
	b.stop()
	b.sees("#banner", "Reconnecting")
	b.propose(twoHunks)
	again := b.serve("--addr", strings.TrimPrefix(b.base, "http://"))
	b.sees("#banner", "restarted").until("window.otherTab = open(%q)", again.url)
	b.until(`otherTab.document.querySelector("#tree .row") !== null`).until("otherTab.close(), true")
	b.sees("#waiting", "1 card").until("banner.hidden")
	b.press("s", ctrl).holds("README.md", "kept # Shop\n")
}

func TestPageMarksHiddenText(t *testing.T) {
	const name, text = "<b>\u202ex.txt", "ok\u202e\u200b\x1b[2K\U000e0041 👩‍💻 ❤️ <script>alert(1)</script>\n"
	b := browse(t, shop(t, name, text).serve())
	marked := strings.TrimSpace(visible.Text(text))
	b.click("#tree .row", "<b><U+202E>x.txt").sees(".CodeMirror-line", marked)
	body, err := json.Marshal(map[string]string{"path": name + "2", "content": text})
	b.Check(err)
	b.api("ide/write", string(body))
	b.click("#cards .row", "<b><U+202E>").until(`document.querySelector(".plus .code")?.textContent === %q`, marked).screenshot("marks")

	// Every character that the terminal marks, the page marks the same way, in the editor too.
	var hidden [][2]any
	for r := range unicode.MaxRune {
		if _, mark := visible.Next(string(r)); mark != "" && r != '\n' && r != '\t' {
			hidden = append(hidden, [2]any{r, mark})
		}
	}
	table, err := json.Marshal(hidden)
	b.Check(err)
	missed, err := chromedp.Run(b.ctx, chromedp.Evaluate[[][2]any](`import("/static/visible.js").then(({visible, hiddenUnits}) => `+string(table)+`.filter(([code, mark]) => {
		const text = "a" + String.fromCodePoint(code);
		return visible(text)[1]?.textContent !== mark || text.replace(hiddenUnits, "") !== "a";
	}))`, chromedp.EvalAwaitPromise))
	if err != nil || len(missed) > 0 || len(hidden) == 0 {
		t.Errorf("of %d characters, these are not marked: %v (%v)", len(hidden), missed, err)
	}
}
