//go:build unix

package scenario

import (
	"testing"

	"kazma/tui/screentest"
)

func taxedCart() screentest.Files {
	return screentest.Files{
		"go.mod":  "module shop\n\ngo 1.22\n",
		"tax.go":  "package shop\n\n// TaxRate is the share of the state.\nfunc TaxRate() int { return 20 }\n",
		"cart.go": "package shop\n\nvar  rate = TaxRate()\n",
	}
}

func TestNavigateCodeWithNothingInstalled(t *testing.T) {
	app := screentest.Start(t, taxedCart(), screentest.Args("tui", "cart.go:3:15"))
	app.Sees("3:15").Press("alt+i").Sees("TaxRate is the share of the state.")
	app.Press("f12").Sees("4:6", "return 20")
	app.Press("alt+u").Sees("References", "places in 2 files", "3  var  rate = TaxRate()")
	app.Type("rate =\n").Sees("3:13")

	app.Press("end").Type(" + TaxR").Press("ctrl+space").Sees("func TaxRate() int")
	app.Press("enter").Type("(").Sees("1 problem")
	app.Press("f8").Sees("Problems", "cart.go:3").Press("esc").NotSees("Problems")
	app.Press("end").Type(")").NotSees("1 problem")
	app.Press("alt+l").Sees("var rate").Press("ctrl+s").FileIs("cart.go", "package shop\n\nvar rate = TaxRate() + TaxRate()\n")

	app.Press("ctrl+g").Type("3:7\n").Press("alt+m").Sees("Rename rate").Type("Share\n").Sees("renaming needs a language server")
}

func TestAHungServerNeverBlocksTyping(t *testing.T) {
	app := screentest.New(t, taxedCart(), screentest.Args("tui", "cart.go"))
	configure(t, app, "[lsp]\ntimeout_seconds = 600\n[lsp.servers.gopls]\ncommand = ['sleep', '600']\n")
	app.Restart().Press("ctrl+k").Type("language servers\n").Sees("gopls").Type("gopls\n").Sees("runs with your rights")
	app.Press("y").Sees("gopls is on").Press("f12", "alt+i", "ctrl+space").Sees("Waiting for an answer").Type("// typed\n").Press("ctrl+s")
	app.FileIs("cart.go", "// typed\n"+taxedCart()["cart.go"]).Press("ctrl+q")
	if code := app.ExitCode(); code != 0 {
		t.Errorf("exit status %d", code)
	}
}

func TestLanguageIntelligenceTurnedOffSaysSo(t *testing.T) {
	app := screentest.Start(t, taxedCart(), screentest.Args("tui", "cart.go"), screentest.Env("KAZMA_IDE_LSP=0"))
	app.Sees("1:1").Press("f12").Sees("KAZMA_IDE_LSP=0")
}
