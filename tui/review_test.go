package tui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/tui/internal/pane"
)

const (
	helper    = "def is_valid(user, token):\n    if user.is_locked or token.has_expired():\n        return False\n    return check(token)\n"
	totalLine = "▸ 10 -     return c.sum"
)

// Each of these has one of the two changes of taxed.
var (
	withTax   = strings.Replace(taxed, "<= 0", "== 0", 1)
	withLimit = strings.Replace(cart, "== 0", "<= 0", 1)
)

func filler(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "limit_%d = %[1]d\n", i+1)
	}
	return text.String()
}

// write types text at once, as a paste does.
func (d *driver) write(text string) *driver { return d.send(tea.PasteMsg{Content: text}).settle() }

func (d *driver) comment(text string) *driver { return d.press("m").write(text).press("enter") }

// rest lets enough time pass for what is on the screen to count as seen.
func (d *driver) rest() *driver { return d.pass(pane.MinViewTime) }

func (d *driver) reviewTaxed() *driver {
	d.Write("cart/cart.go", taxed)
	return d.press("f10").sees("Working tree since HEAD", totalLine)
}

func (d *driver) hasComments(want ...string) *driver {
	d.t.Helper()
	comments, err := d.W.Comments.List(d.Ctx)
	d.Check(err)
	var got []string
	for _, c := range comments {
		got = append(got, c.String()+" "+c.Text)
	}
	if !slices.Equal(got, want) {
		d.t.Fatalf("the comments are %q, want %q\n%s", got, want, d.screen())
	}
	return d
}

func TestReviewViews(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.Write("auth.py", helper+filler(136))
		d.Git("add", "auth.py")
		d.Git("commit", "-qm", "Add auth")
		d.Write("auth.py", filler(136)+strings.Replace(helper, " or ", " and ", 1))
		d.Write("cart/cart.go", taxed)
		d.Write("README.md", "# The shop\n")
		d.press("f10 y l l j").comment("This lets a locked user in.\nUse `or`.").golden("review")
	})
}

func TestTakeBackALineARangeAHunkAndAFile(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.reviewTaxed().press("t").sees("Took back 2 lines at cart/cart.go:10").Holds("cart/cart.go", withLimit)
		d.press("u").sees(totalLine).Holds("cart/cart.go", taxed)
		d.rest().press("g l j V t").Holds("cart/cart.go", strings.Replace(withLimit, "\treturn c.sum\n", "", 1))
		d.press("u").rest().press("g l l k T").Holds("cart/cart.go", withTax)
		d.rest().press("g t").sees("Nothing has changed").Holds("cart/cart.go", cart)
		d.press("u u").Holds("cart/cart.go", taxed)
		d.rest().press("g l k t").sees("Only added and removed lines count").Holds("cart/cart.go", taxed)
	})
}

func TestALiveReviewKeepsItsLineAndActsOnlyOnWhatWasSeen(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.reviewTaxed().press("j")
		d.Write("a.txt", filler(50))
		d.Write("cart/cart.go", "// Later.\n"+taxed)
		d.changed().settle().sees("▸ 11 +     return c.sum + c.tax()").press("t").sees("only just changed")
		d.Write("cart/cart.go", "// Later still.\n"+taxed) // the screen does not hear of this
		d.rest().press("t").Holds("cart/cart.go", "// Later still.\n"+withLimit)
	})
}

func TestCommentsAreWrittenEditedRemovedAndFollowTheirLines(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.reviewTaxed().comment("Was this wrong?").press("j j V j").comment("Round it.").press("M").write("Add a test.").press("enter")
		d.sees("Comment on old line 10", "Comment on lines 10-11", "3 comments")
		d.sees("▸ 11┃").press("g } } m ctrl+j").write("I doubt it.").press("enter")
		d.hasComments("cart/cart.go Add a test.", "cart/cart.go:10 Was this wrong?\nI doubt it.", "cart/cart.go:10-11 Round it.")
		d.press("D").lacks("I doubt it.").press("u").sees("I doubt it.").press("g } D g } D").hasComments("cart/cart.go:10-11 Round it.")

		d.Write("cart/cart.go", "// Later.\n"+taxed)
		d.changed().settle().sees("Comment on lines 11-12")
		d.Write("cart/cart.go", "package cart\n")
		d.changed().settle().press("g }").sees("these lines are gone", "> return c.sum + c.tax()", "Round it.")
		d.Write("cart/cart.go", cart)
		d.changed().settle().sees("cart/cart.go · no change", "Round it.")
	})
}

func TestACommentBindsToTheVersionThatItWasBegunOn(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.reviewTaxed().press("j m").write("Round ")
		d.Write("cart/cart.go", "// Later.\n"+taxed)
		d.changed().settle().lacks("Later").write("it.").press("enter").sees("Later").hasComments("cart/cart.go:11 Round it.")
	})
}

func TestAHalfTypedCommentSurvivesLeavingTheReview(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.reviewTaxed().press("j m").write("Half a tho").press("esc").sees("Draft on line 10").changed().settle().press("q f4").sees("Half a tho")
		d.press("f10 } m").write("ught.").press("enter").lacks("Draft").hasComments("cart/cart.go:10 Half a thought.")
		d.press("g j m").sees("Comment on line 10 ─").lacks("Comment on the file").press("esc").lacks("Draft")
	})
}

func TestASeenFileCollapsesAndThenShowsOnlyWhatIsNew(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.Write("cart/cart.go", withTax)
		d.press("f10 y").sees("✓ seen", "1 of 1 seen").lacks("c.tax()")
		d.Write("cart/cart.go", taxed)
		d.changed().settle().sees("new since seen", "c.sum <= 0").lacks("c.tax()")
		d.press("Y").sees("changed since seen", "c.tax()").press("Y").lacks("c.tax()")
	})
}

func TestSendingMarksOnlyTheFilesThatWereRead(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.Write("long.py", filler(200))
		d.reviewTaxed().press("S").sees("nothing to send").comment("Why?").press("S").sees("1 file that you have read")
		d.press("enter k").hasComments("cart/cart.go:10 Why?").press("S y d").hasComments().sees("1 of 2 seen", "limit_1 =")
	})
}

func TestLinesAreLeftOutOfAPendingCard(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.Apply("file_write", "path", "applied.txt", "content", "by a card\n")
		d.proposeTax().press("f5 J V t").sees("10 ×     return c.sum + c.tax()", "[-] 1", "Without 1 line")
		d.press("u").lacks("×").Holds("applied.txt", "by a card\n")
		d.press("T").sees("[ ] 1").press("t").sees("[x] 1")
		d.press("j V space").sees("20 ×     return c.sum == 0").rest().press("a").pending(0)
		d.Holds("cart/cart.go", strings.Replace(taxed, "\treturn c.sum <=", "\treturn c.sum == 0\n\treturn c.sum <=", 1))
	})
}

func TestCommentsAreTheReasonOfARejectedCardAndTheNextShowsWhatDiffers(t *testing.T) {
	for _, reject := range []string{"S enter", "r enter"} {
		drive(t, "", func(d *driver) {
			d.proposeTax().press("f5 j J").comment("Keep the equality.").rest().press(reject).pending(0).hasComments()
			d.Says(d.W.Cards.Outcome(d.Ctx, 1).Output+d.W.Cards.Outcome(d.Ctx, 1).Error, "cart/cart.go:20", "Keep the equality.")
			d.propose("file_write", "path", "cart/cart.go", "content", withTax).sees("c.tax()")
			d.press("t Y u").sees("compared with the rejected card 1", "+     return c.sum == 0").lacks("c.tax()")
			d.press("space").sees("This compares two cards").rest().press("a").pending(0).Holds("cart/cart.go", withTax)
		})
	}
}

func TestTheReviewKeyAnswersAnAgentThatWaits(t *testing.T) {
	drive(t, "", func(d *driver) {
		request := d.Is(d.W.Reviews.Request(d.Ctx, d.Agent, "I added the tax.", "key"), ide.Pending).Card
		d.reviewTaxed().sees("> I added the tax.", "agent waits for your review").press("S").sees("You have no comments").press("enter")
		d.Is(d.W.Cards.Outcome(d.Ctx, request), ide.OK)
		d.lacks("waits for your review").sees("✓ seen")
	})
}

func TestStagingFromAReviewAndLinesInTheGitPane(t *testing.T) {
	drive(t, "", func(d *driver) {
		staged := func(want string) {
			t.Helper()
			if got := d.Git("show", ":cart/cart.go"); strings.TrimSpace(got) != strings.TrimSpace(want) {
				t.Fatalf("staged:\n%s\n%s", got, d.screen())
			}
		}
		d.reviewTaxed().press("l s")
		staged(withLimit)
		d.press("u")
		staged(cart)
		d.press("q").changed().settle().press("f4 V J s")
		staged(withTax)
		d.rest().press("t").Holds("cart/cart.go", withTax)
		d.press("u").Holds("cart/cart.go", taxed)
	})
}

func TestTheReviewKeyGoesBackToWhereTheEditorWasOpened(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.reviewTaxed().press("l j enter").cursorAt("cart/cart.go", 20).press("f10").sees("▸ 20 +")
		d.press("ctrl+k").types("whitespace").press("enter").sees("no whitespace", "▸ 20 +")
		d.press("q f10").sees(totalLine)
	})
}

func TestTheMouseInAReview(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.Write("long.py", filler(200))
		at := func(text string) tea.Mouse {
			t.Helper()
			before, _, _ := strings.Cut(d.sees(text).screen(), text)
			return tea.Mouse{X: d.env.Theme.Width(before[strings.LastIndexByte(before, '\n')+1:]), Y: strings.Count(before, "\n"), Button: tea.MouseLeft}
		}
		d.reviewTaxed().send(tea.MouseClickMsg(at("⋯ 6 lines"))).sees("package cart")
		d.send(tea.MouseClickMsg(at("long.py  "))).send(tea.MouseClickMsg(at("limit_2 "))).send(tea.MouseMotionMsg(at("limit_4 ")))
		d.press("t").Holds("long.py", strings.Replace(filler(200), "limit_2 = 2\nlimit_3 = 3\nlimit_4 = 4\n", "", 1))
		d.send(tea.MouseWheelMsg{X: 60, Y: 9, Button: tea.MouseWheelDown}).lacks("limit_1 ").sees("▼ long.py")
	})
}

func TestThePaletteMarksAndReviewsARange(t *testing.T) {
	drive(t, "", func(d *driver) {
		command := func(name string) *driver { return d.press("ctrl+k").write(name).press("enter").changed().settle() }
		d.reviewTaxed()
		command("Mark the working").sees("since the mark", "Nothing has changed")
		command("Clear the mark").sees("since HEAD", "c.tax()")
		d.Git("commit", "-qam", "Add tax")
		command("git range").write("HEAD~1..HEAD").press("enter").sees("c.tax()").press("t").sees("10 ×").Holds("cart/cart.go", withLimit)
		command("git range").write("nowhere").press("enter").sees("Nothing to review", "nowhere")
	})
}

func TestACardTakesASmallScreenAndShowsItsIntent(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.Agent.Intent = "Adding the tax."
		d.proposeTax().sees("│ Adding the tax.", "> Adding the tax.").send(tea.WindowSizeMsg{Width: 80, Height: 24})
		d.press("f5").sees("> Adding the tax.", "a accept").lacks("Approvals").press("o").sees("Approvals")
		d.press("j space").rest().press("a f7").sees("1 of 2", "   Adding the tax.")
	})
}

func TestTheApprovalsKeyGoesToTheCardThatWaits(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.propose("shell_exec", "command", "git --version").press("f5").rest().press("a").changed().settle().proposeTax()
		d.press("tab").sees("Finished").press("f5").sees("Card 2 (pending)")
	})
}

func TestALaterCommandReplacesAnEarlierFailure(t *testing.T) {
	drive(t, "", func(d *driver) {
		const check = "git ls-files --error-unmatch --others fixed.txt"
		d.propose("shell_exec", "command", check).press("f5").rest().press("a").changed().settle().sees("✗ Card 1", "✗ Ended")
		d.Apply("file_write", "path", "fixed.txt", "content", "fixed\n")
		d.Apply("shell_exec", "command", check)
		d.changed().settle().sees("Card 3", "✓ Finished").lacks("✗")
	})
}

func TestALargeReviewShowsItsStartFirstAndHoldsKeysForTheRest(t *testing.T) {
	drive(t, "", func(d *driver) {
		for i := range 70 {
			d.Write(fmt.Sprintf("new/%02d.txt", i), fmt.Sprintf("file %d\n", i))
		}
		d.ahead("f10 G")
		for !strings.Contains(d.screen(), "reading the rest") && d.deliver() {
		}
		d.sees("reading the rest", "+ file 0").settle().sees("70 files", "▸  1 + file 69")
	})
}

func TestAnUndoThatWasRefusedCanBeTriedAgain(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.reviewTaxed().press("t").sees("Took back 2 lines").Holds("cart/cart.go", withLimit)
		d.Write("cart/cart.go", strings.Replace(withLimit, "return c.sum\n", "return 0\n", 1))
		d.rest().press("u").sees("conflict")
		d.Write("cart/cart.go", withLimit)
		d.rest().press("u").sees(totalLine).Holds("cart/cart.go", taxed)
	})
}

func TestUndoInAReviewNamesTheAction(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.reviewTaxed().press("T").sees("Took back").press("u").sees("Undone: Take back 2 lines at cart/cart.go:10")
	})
}
