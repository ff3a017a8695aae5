package tui

import (
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
)

func TestAPasteWithKeyCodesInItArrivesAsCopied(t *testing.T) {
	drive(t, "README.md", func(d *driver) {
		d.send(tea.PasteMsg{Content: "one\x1b[27;5;106~two\x1b[106;5u\x1b[27;5;105~three\x1b[109;5u"})
		d.press("ctrl+s").Holds("README.md", "one\ntwo\n\tthree\n# Shop\n")
	})
}

func TestALateClipboardReplacesTheFallbackPaste(t *testing.T) {
	drive(t, "README.md", func(d *driver) {
		d.press("x ctrl+c ctrl+v").pass(time.Second).send(tea.ClipboardMsg{Content: "late"})
		d.press("ctrl+s").Holds("README.md", "xlate# Shop\n")

		d.press("ctrl+v").pass(time.Second).press("ctrl+z y").send(tea.ClipboardMsg{Content: "later"}).settle().sees("too late")
		d.press("ctrl+v").pass(time.Second).press("ctrl+s").Holds("README.md", "xlateylater# Shop\n")
	})
}
