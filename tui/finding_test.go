package tui

import (
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
)

// add creates a file in a way that the index hears of.
func (d *driver) add(path, content string) *driver {
	d.Apply("file_write", "path", path, "content", content)
	return d.changed().settle()
}

func (d *driver) seesInOrder(texts ...string) *driver {
	d.t.Helper()
	rest := d.screen()
	for _, text := range texts {
		var found bool
		_, rest, found = strings.Cut(rest, text)
		if !found {
			d.t.Fatalf("%q is missing or out of order\n%s", text, d.screen())
		}
	}
	return d
}

func TestHitsAreGroupedWithSourceFirstAndTheMatchInView(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.add("a.lock", "pay\n").add("a.md", "pay\n").add("z.js", strings.Repeat("界 ", 2000)+"'pay now'\nrepay\n")
		d.press("ctrl+t").types("pay").sees("6 lines in 4 files")
		d.seesInOrder("cart/cart.go  2", "z.js  2", "'pay now'", "a.md  1", "a.lock  1")
		d.press("down down").seesInOrder("z.js:1", "'pay now'")
		d.press("alt+w").sees("5 lines in 4 files").lacks("repay")
	})
}

func TestUnsavedTextIsSearched(t *testing.T) {
	drive(t, "cart/cart.go", func(d *driver) {
		d.press("down").send(tea.PasteMsg{Content: "func Subtotal() {}\n"})
		d.press("ctrl+t").types("total").seesInOrder("2 definitions, 3 lines", "cart/cart.go:10", "Subtotal", "cart/cart.go:2")
		d.press("enter").cursorAt("cart/cart.go", 10)
		d.press("ctrl+a backspace ctrl+t").sees("Nothing found")
	})
}

func TestTheListOfHitsStaysOpen(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.add("y.go", "// pay\n").add("z.go", "\n// pay\n")
		d.press("ctrl+t").types("pay").press("alt+9").sees("1 of 4 for pay")
		d.press("space").cursorAt("cart/cart.go", 8).press("j enter").cursorAt("cart/cart.go", 18).sees("2 of 4 for pay")
		d.Apply("file_delete", "path", "y.go")
		d.Apply("file_move", "from", "z.go", "to", "moved.go")
		d.press("f9").sees("y.go no longer exists").press("f9").cursorAt("moved.go", 2)
		d.press("ctrl+t").types("zebra").press("esc alt+9").sees("for pay")
		d.press("g delete").sees("1 of 3 for pay").press("f9").cursorAt("cart/cart.go", 18)
	})
}

func TestReferencesBecomeTheListOfHits(t *testing.T) {
	drive(t, "cart/cart.go", func(d *driver) {
		d.press("ctrl+g 5 : 2 enter alt+u").sees("References", "4 places in 1 file", "cart/cart.go:5")
		d.press("down enter").cursorAt("cart/cart.go", 10).press("f9").cursorAt("cart/cart.go", 15).sees("Hit 3 of 4 for sum")
	})
}

func TestFindAFileByAPastedPlace(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.press("ctrl+p").send(tea.PasteMsg{Content: "\t" + filepath.Join(d.W.Root(), "cart", "cart.go") + ":9:6 +0x1d\n"})
		d.press("enter").cursorAt("cart/cart.go", 9).sees("9:6")
		d.press("ctrl+p : 1 4 enter").cursorAt("cart/cart.go", 14)
	})
}
