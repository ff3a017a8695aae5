//go:build unix

package scenario

import "testing"

func TestStashViewDropAndPop(t *testing.T) {
	app := startShop(t).Write("cart.go", withTax).Write("new.txt", "brand new\n").Sees("M cart.go", "? new.txt")
	app.Press("f4", "W").Sees("untracked files too").Press("a").Sees("Name these changes").Type("tax\n").Sees("Stashed", "No changes").NoFile("new.txt")
	app.Press("H").Sees("On main: tax", "sum + tax", "brand new").Press("d").Sees("Nothing is stashed")
	app.Press("u").Sees("Drop the stash").Press("y").Sees("sum + tax")
	app.Press("U").Sees("and dropped it").FileIs("cart.go", withTax).FileIs("new.txt", "brand new\n")
	if list := app.Git("stash", "list"); list != "" {
		t.Errorf("the stash still has %s", list)
	}
}

func TestASwitchOffersAStashAndABranch(t *testing.T) {
	app := startShop(t)
	app.Git("switch", "-q", "--detach")
	commit(app, "Adrift", "cart.go", withTax)
	app.Write("cart.go", withBoth).Sees("detached at", "M cart.go")
	app.Press("f4", "b").Sees("A branch to switch to").Type("main\n").Sees("on no branch", "Adrift").Press("b").Sees("Name the branch").Type("kept\n")
	app.Sees("would overwrite your changes to cart.go").Press("s").Sees("On branch main").FileIs("cart.go", cart)
	says(t, app.Git("log", "-1", "kept")+app.Git("stash", "show", "-p"), "Adrift", "sum <= 0")
	app.Press("u").Sees("Switch to branch main").Press("y").Sees("detached at").FileIs("cart.go", withBoth)
}

func TestAPopThatGitDoesOnlyInPartSaysHowToUndoIt(t *testing.T) {
	app := startShop(t).Write("cart.go", withTax).Write("new.txt", "brand new\n")
	app.Git("stash", "-u")
	app.Write("cart.go", withBoth).Sees("M cart.go").Press("f4", "H").Sees("brand new").Press("U").Sees("overwritten", "undoes that").NotSees("git add")
	app.Press("u").Sees("Pop the stash").Press("y").Sees("Undone").NoFile("new.txt").FileIs("cart.go", withBoth)
}
