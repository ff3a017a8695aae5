//go:build unix

package scenario

import (
	"fmt"
	"strings"
	"testing"

	"kazma/core/agent/agenttest"
	"kazma/tui/screentest"
)

// atBothSizes runs a story on a small screen and on a large one.
func atBothSizes(t *testing.T, story func(t *testing.T, size screentest.Option)) {
	for _, size := range [][2]int{{80, 24}, {160, 45}} {
		t.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(t *testing.T) {
			t.Parallel()
			story(t, screentest.Size(size[0], size[1]))
		})
	}
}

func TestReviewTheWorkingTreeAndThenOnlyWhatIsNew(t *testing.T) {
	atBothSizes(t, func(t *testing.T, size screentest.Option) {
		app := screentest.New(t, screentest.Files{"cart.go": cart}, screentest.Args("review"), size)
		app.Write("cart.go", withBoth).Write("tax.go", "package shop\n\nconst tax = 20\n").Restart()
		app.Sees("Working tree since HEAD · 2 files", "+     return sum + tax")
		app.Press("l", "t").FileIs("cart.go", withTax).Sees("Took back 2 lines").NotSees("<= 0")
		app.Press("/").Type("= 20\n").Sees("▸  3 + const tax").Press("m").Type("A rate, not").Sees("A rate, not")

		// What was typed outlives the screen.
		app.Press("ctrl+q").ExitCode()
		app.Restart().Sees("Draft on line 3", "A rate, not").Press("}", "enter").Type(" a sum.\n").Sees("1 comment")
		says(t, app.Run("comments").Stdout, "tax.go:3", "A rate, not a sum.", "Taken back")

		app.Press("S").Sees("copy them").Press("y").Sees("count the comments as sent").Press("d").Sees("2 of 2 seen")
		app.Write("tax.go", "package shop\n\nconst tax = 0.2\n").Sees("new since seen", "- const tax = 20", "+ const tax = 0.2").NotSees("sum + tax")
	})
}

func TestReadACardLeaveOutALineAndAcceptIt(t *testing.T) {
	atBothSizes(t, func(t *testing.T, size screentest.Option) {
		const helper = "def is_valid(user, token):\n    if user.is_locked or token.has_expired():\n        return False\n    return check(token)\n"
		middle := strings.Repeat("pass\n", 136)
		moved := middle + strings.Replace(helper, " or ", " and ", 1)
		app := screentest.New(t, screentest.Files{"auth.py": helper + middle}, screentest.Args("review", "--card", "1"), size)
		call(t, app, "file_write", map[string]any{"path": "auth.py", "content": moved + "print('debug')\n"})

		app.Restart().Sees("Card 1 (pending)", "moved to line 137, 1 line changed", ready).NotSees("Approvals")
		app.Press("J", "%").Sees("moved from line 1", "138 +     if user.is_locked and")
		app.Press("J", "J", "J").Press("t").Sees("141 × print", "Without 1 line")
		app.Press("a").FileIs("auth.py", moved)
	})
}

func TestReviewABranchAndTakeBackAHunk(t *testing.T) {
	atBothSizes(t, func(t *testing.T, size screentest.Option) {
		app := screentest.New(t, screentest.Files{"cart.go": cart}, screentest.Args("review", "main...HEAD"), size)
		app.Git("switch", "-qc", "tax")
		app.Write("cart.go", withBoth).Git("commit", "-qam", "Add tax")

		app.Restart().Sees("main", "sum + tax", "⋯ 3 lines").Press("Z").Sees("return sum + price")
		app.Press("l", "T").FileIs("cart.go", withTax).Sees("15 ×").Press("u").FileIs("cart.go", withBoth).NotSees("15 ×")
		app.Press("enter").Sees("15:1").Press("f10").Sees("sum <= 0")
	})
}

func TestOneKeyReviewsATurnAndItsCommentsGoToTheChat(t *testing.T) {
	atBothSizes(t, func(t *testing.T, size screentest.Option) {
		model := agenttest.Start(t,
			agenttest.Use("file_apply_patch", "patch", taxPatch), agenttest.Say("Done."),
			agenttest.Use("file_apply_patch", "path", "cart.go", "old_string", "sum + tax", "new_string", "round(sum + tax)"), agenttest.Say("Rounded."))
		app := screentest.Start(t, screentest.Files{"cart.go": cart}, screentest.Env(model.Env("openai")...), size).Sees("Ask scripted")
		app.Press("f6").Type("/mode edits\n").Sees("mode edits").Type("add the tax\n").Sees("Turn 1 changed")

		app.Press("f10").Sees("Turn 1, from its start to its end: add the tax")
		app.Press("l", "t").FileIs("cart.go", withTax).NotSees("<= 0")
		app.Press("g", "l", "V", "j", "m").Type("Round it.\n").Sees("1 comment").Press("S").Sees("send them in the chat").Press("enter")
		app.Sees("Turn 2 changed")
		says(t, model.Request(2).Prompt(), "cart.go:5", "Round it.", "Taken back", "sum <= 0")
		app.Until("the comments to count as sent", func() bool { return !strings.Contains(app.Run("comments").Stdout, "Round it.") })

		app.Press("f10").Sees("Turn 2", "+     return round(sum + tax)")
		app.Press("f10").Sees("Working tree since HEAD", "new since seen")
	})
}

func TestCommentsStayUnsentIfTheModelFails(t *testing.T) {
	model := agenttest.Start(t, agenttest.Reply{Status: 401})
	app := withModel(t, model).Write("cart.go", withTax)
	app.Run("comments", "add", "cart.go:5", "Round it.")
	app.Press("f10").Sees("Round it.").Press("S").Sees("send them in the chat").Press("enter").Sees("still unsent")
	says(t, app.Run("comments").Stdout, "Round it.")
}
