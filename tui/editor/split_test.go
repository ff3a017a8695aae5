package editor

import (
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/internal/panetest"
)

func TestASplitShowsOneFileTwice(t *testing.T) {
	bubble(t, func(t *testing.T) {
		text := "first\n" + strings.Repeat("\n", 50) + "last"
		p := open(t, "f", text).keys(`ctrl+\ ctrl+end !`).sees("first").sees("last!")
		p.keys("alt+' ? ctrl+s").fileIs("f", "?"+text+"!")
		for _, size := range [][2]int{{121, 9}, {120, 9}, {60, 13}, {60, 3}, {0, 0}, {60, 12}} {
			p.SetSize(size[0], size[1])
			panetest.Exact(t, p.Theme, p.View(), size[0], size[1])
		}
		p.keys(`ctrl+\`).sees("first").lacks("last")
		if len(p.tabs) != 1 {
			t.Errorf("%d tabs are left", len(p.tabs))
		}
	})
}

func TestASplitShowsTwoFiles(t *testing.T) {
	bubble(t, func(t *testing.T) {
		p := open(t, "f", "one\n")
		p.stored["g"] = "two\n"
		p.stored["h"] = "three\n"
		p.keys(`ctrl+\`).opens("g").opens("h").sees("one").sees("three").keys("alt+.").sees("one").sees("two")
		if len(p.tabs) != 3 {
			t.Errorf("%d tabs are open", len(p.tabs))
		}
		p.send(tea.MouseClickMsg{X: 7, Y: 1, Button: tea.MouseLeft}).keys("x ctrl+s").fileIs("f", "oxne\n")
		p.opens("g").sees("oxne").keys("y")
		if x, y, _ := p.Cursor(); x != 7 || y != 7 {
			t.Errorf("the cursor is at %d,%d", x, y)
		}
		p.keys("ctrl+w").sees("unsaved changes").keys("s").fileIs("g", "ytwo\n").sees("oxne").lacks("three")
		if !slices.Equal(p.Paths(), []string{"f", "h"}) || p.split.other != nil {
			t.Errorf("%v are open, and the other side is %v", p.Paths(), p.split.other)
		}
	})
}
