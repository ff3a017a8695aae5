//go:build unix

package scenario

import (
	"path/filepath"
	"testing"
)

func TestSwitchWorkspaceAndBack(t *testing.T) {
	app := startShop(t, "cart.go")
	app.Write("../other/elsewhere.txt", "")
	command(app, "Switch workspace").Type("/no/such/folder\n").Sees("✗")
	app.Type("x")
	command(app, "Switch workspace").Type(filepath.Join(filepath.Dir(app.Dir), "other") + "\n").Sees("unsaved changes").Press("s")
	app.Sees("elsewhere.txt", "Not a git repository").FileIs("cart.go", "x"+cart)
	command(app, "Switch workspace").Type("project\n").Sees("xpackage shop")
}
