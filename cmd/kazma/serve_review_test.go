//go:build unix && interop

package main

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"kazma/core/agent/agenttest"
)

const taxFunction = "\n// tax is a fifth of the sum, rounded down.\nfunc (c *Cart) tax() int {\n\treturn c.sum / 5\n}\n"

// busyAgent edits two files and moves a function to a third, and then answers whatever comes next.
func busyAgent(t *testing.T) (driver, *agenttest.Server) {
	model := agenttest.Start(t,
		agenttest.Reply{Calls: []agenttest.Call{agenttest.Tool("file_read", "path", "cart/cart.go"), agenttest.Tool("file_read", "path", "notes.txt")}},
		agenttest.Use("file_write", "path", "cart/cart.go", "content", taxed()),
		agenttest.Use("file_write", "path", "cart/tax.go", "content", "package cart\n"+taxFunction),
		agenttest.Use("file_write", "path", "notes.txt", "content", numbered(90, "line 10.", "line ten.", "line 80.", "line eighty.")),
		agenttest.Say("The total has the tax."), agenttest.Say("I will see to that."))
	d := shop(t, "notes.txt", numbered(90)).withModel(model)
	d.Write("cart/cart.go", webCart+taxFunction)
	d.Git("commit", "-am", "Tax")
	return d, model
}

func (b *browser) setMode(mode string) *browser {
	b.t.Helper()
	b.until(`mode.length && (mode.value = %q) && mode.dispatchEvent(new Event("change"))`, mode)
	return b.eventually("the mode", func() (any, bool) {
		response := b.api("chat/mode", "")
		return response, response.Mode == mode
	})
}

func TestPageReviewsATurnByKeyboard(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, browse func(*webServer) *browser) {
		d, model := busyAgent(t)
		b := browse(d.serve()).setMode("edits").press(kb.F6).press("add tax\r").sees("#transcript .turn", "3 files")
		b.press(kb.F9).sees("#turn-list .row:focus", "working tree").press("j\r").decidable("0 of 3 files seen").sees(".move", "moved to cart/tax.go", "moved from cart/cart.go")
		b.press("l").sees(".cursor", "Hunk 1").press("jjjjjjjjjj").sees(".cursor.plus .word", "c.tax()").press("m").sees("dialog", "cart/cart.go:17").press("round it up").press("\r", ctrl)
		b.lacks("dialog", "").sees(".comment", "round it up").screenshot("review").press("y").sees(".cursor", "cart/tax.go").sees(".title", "1 of 3")
		b.press("]l").sees(".cursor", "Hunk 1").lacks(".code", "line 2.").press("z").sees(".code", "line 2.")
		b.press("l").sees(".cursor", "Hunk 2").decidable("Take back hunk").press("t").holds("notes.txt", numbered(90, "line 10.", "line ten."))
		b.sees(".review-bar", "Undo").press("u").holds("notes.txt", numbered(90, "line 10.", "line ten.", "line 80.", "line eighty.")).sees(".code", "eighty")
		b.press("S").sees("dialog", "Send 1 comment?").screenshot("send").click("dialog button", "in the chat").sees("#transcript", "I will see to that").lacks("#stop", "").lacks(".comment", "")
		b.says(model.Request(5).Prompt(), "cart/cart.go:17", "round it up")

		b.click(".view button", "Rewind").sees("dialog", "1 later one").screenshot("rewind").click("dialog button", "files and the conversation")
		b.holds("cart/cart.go", webCart+taxFunction).holds("notes.txt", numbered(90)).lacks("#transcript", "add tax").sees("#message", "add tax")
	})
}

func TestPageReviewsATurnWithAThumb(t *testing.T) {
	d, _ := busyAgent(t)
	b := browse(t, d.serve(), chromedp.EmulateViewport(390, 780, chromedp.EmulateMobile)).setMode("edits")
	b.click("#dock button", "Chat").click("#message", "").press("add tax").click("#send", "").sees("#transcript .turn", "3 files").screenshot("chat")
	b.click(".turn button", "Review").decidable("3 files").click(".minus", "line 80.").click(".review-bar button", "Select").click(".plus", "line eighty.").screenshot("selected")
	b.until(`document.documentElement.scrollWidth <= 390 && [...document.querySelectorAll(".review-bar button")].every((n) => n.offsetHeight >= 44 && n.offsetWidth >= 44)`)
	b.click(".review-bar button", "Take back 2 lines").holds("notes.txt", numbered(90, "line 10.", "line ten.")).lacks(".code", "eighty")
	b.click(".plus", "line ten.").click(".review-bar button", "Comment").press("half a thought").screenshot("comment")
	b.reload().sees(".tab.current", "Turn").click(".plus", "line ten.").click(".review-bar button", "Comment")
	b.sees("dialog textarea", "half a thought").click("dialog button", "Save").sees(".comment", "half a thought").sees(".actions", "Send (2)").screenshot("commented")
	b.says(b.must("", "comments").stdout, "notes.txt:10", "half a thought")
}

func TestPageReviewsASandboxsCard(t *testing.T) {
	d, _ := busyAgent(t)
	b := browse(t, d.serve()).setMode("sandbox").press(kb.F6).press("add tax\r").click(".turn button", "Review").decidable("Made in the sandbox").holds("notes.txt", numbered(90))
	b.click(".review-file .bar .grow", "Hunk 2").click(".review-bar button", "Leave out hunk").sees(".out", "eighty").sees(".review-bar", "Put back hunk").screenshot("sandbox")
	b.click(".actions button", "Decide").decidable("Accept 3 of 4").click(".accept", "").holds("notes.txt", numbered(90, "line 10.", "line ten.")).holds("cart/cart.go", taxed())
	b.click(".title button", "Propose again").sees(".view .tag", "pending").decidable("eighty").press("a").holds("notes.txt", numbered(90, "line 10.", "line ten.", "line 80.", "line eighty."))
}

func TestPageCarriesOutAPlan(t *testing.T) {
	model := agenttest.Start(t, agenttest.Say("1. Add the tax."), agenttest.Use("file_read", "path", "cart/cart.go"), addTax(), agenttest.Say("Done."))
	b := browse(t, shop(t).withModel(model).serve()).setMode("plan").press(kb.F6).press("add tax\r")
	b.sees("#follow-up", "Carry out").screenshot("plan").click("#follow-up button", "edits").holds("cart/cart.go", taxed()).until(`mode.value === "edits"`)
}

func TestPageDrawsOnlyWhatIsInSightOfALargeReview(t *testing.T) {
	inBothBrowsers(t, func(t *testing.T, browse func(*webServer) *browser) {
		d := shop(t)
		for i := range 2000 {
			d.Write(fmt.Sprintf("many/%04d.txt", i), numbered(10, "line", fmt.Sprint("file ", i)))
		}
		d.Write("z.txt", numbered(20000))
		const few = `document.querySelectorAll(".review-file header").length < 20 && document.querySelectorAll(".code").length < 500`
		b := browse(d.serve()).press(kb.F9).click("#turn-list .row", "working tree").sees(".title", "2,001 files").sees(".code", "file 0 1.").until(few)
		b.press("F").press("1500\r").sees(".code", "file 1500 1.").lacks(".code", "file 0 1.").until(few)
		b.until(`(document.querySelector(".body").scrollTop = 1e9) && %s`, findExpression(".code", "line 20000.")).until(few)
	})
}
