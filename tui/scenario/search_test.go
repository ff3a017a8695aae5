//go:build unix

package scenario

import (
	"strings"
	"testing"

	"kazma/tui/screentest"
)

func TestSearchStepThroughHitsAndReplace(t *testing.T) {
	app := startShop(t)
	app.Press("ctrl+t", "alt+r").Type("return (").Sees("missing closing")
	app.Type("s)").Sees("3 lines").Press("tab").Type("*.txt").Sees("Nothing found").Press("ctrl+u").Sees("3 lines")
	app.Press("enter").Sees("5:2").Press("f9").Sees("Hit 2 of 3", "10:2").Press("shift+f9").Sees("Hit 1 of 3")
	app.Press("alt+t").Type("emp\n").Sees("14:6")

	app.Press("alt+h").Type("sum\namount\n").Sees("1 card waiting").FileIs("cart.go", cart)
	app.Press("f5").Sees(ready).Press("a").FileIs("cart.go", strings.ReplaceAll(cart, "sum", "amount"))
}

func TestTextSearchWorksWithoutTheIndex(t *testing.T) {
	t.Parallel()
	app := screentest.Start(t, screentest.Files{"cart.go": cart}, screentest.Env("KAZMA_CODE_INDEX=0"))
	app.Press("ctrl+t").Type("Total").Sees("─ 2 lines")
}
