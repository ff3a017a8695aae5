//go:build unix

package scenario

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kazma/tui/screentest"
)

func TestMain(m *testing.M) { screentest.Main(m) }

const (
	cart = `package shop

// Total is the price to pay.
func Total(sum int) int {
	return sum
}

// Add puts an item in the cart.
func Add(sum, price int) int {
	return sum + price
}

// Empty reports whether there is nothing to pay.
func Empty(sum int) bool {
	return sum == 0
}
`
	taxPatch = `--- a/cart.go
+++ b/cart.go
@@ -4,3 +4,3 @@
 func Total(sum int) int {
-	return sum
+	return sum + tax
 }
@@ -14,3 +14,3 @@
 func Empty(sum int) bool {
-	return sum == 0
+	return sum <= 0
 }
`
	// ready is on the screen once a key can decide the card shown.
	ready = "press a to"
)

var (
	withTax  = strings.Replace(cart, "return sum\n", "return sum + tax\n", 1)
	withBoth = strings.Replace(withTax, "== 0", "<= 0", 1)
)

// startShop starts the screen on a small repository, and waits until it has read it.
func startShop(t *testing.T, args ...string) *screentest.App {
	t.Helper()
	t.Parallel()
	files := screentest.Files{"cart.go": cart, "docs/notes.txt": "one\n", ".gitignore": "*.log\n"}
	return screentest.Start(t, files, screentest.Args(append([]string{"tui"}, args...)...)).Sees("No changes", "docs", "No cards waiting")
}

// call calls a danger tool from another terminal, and leaves its card waiting.
func call(t *testing.T, app *screentest.App, tool string, args map[string]any) {
	t.Helper()
	encoded, _ := json.Marshal(args)
	if r := app.Run("tool", tool, string(encoded), "--no-wait"); r.Code != 0 {
		t.Fatalf("%s: %+v", tool, r)
	}
}

func says(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Fatalf("no %q in\n%s", want, text)
		}
	}
}

func configure(t *testing.T, app *screentest.App, toml string) {
	t.Helper()
	dir := filepath.Join(app.Home, ".config", "kazma")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "config.toml"), []byte(toml), 0o644); err != nil {
		t.Fatal(err)
	}
}

// command runs an action from the palette.
func command(app *screentest.App, name string) *screentest.App {
	return app.Press("ctrl+k").Type(name + "\n")
}
