package editor

import (
	"slices"
	"strings"
	"testing"
)

func (p *driver) lacks(text string) *driver {
	p.t.Helper()
	if strings.Contains(p.screen(), text) {
		p.t.Fatalf("%q is in\n%s", text, p.screen())
	}
	return p
}

func TestWhatIsFolded(t *testing.T) {
	for name, c := range map[string]struct {
		path, text, keys string
		want             folds
	}{
		"the block around":    {"a.py", "def a():\n  if b:\n    c\n\n    d\n  e\n\nf\n", "down down alt+r", folds{{Header: 1, Last: 4}}},
		"past a label":        {"a.go", "func a() {\n\tb()\nnext:\n\tc()\n}\n", "alt+r", folds{{Header: 0, Last: 3}}},
		"a section":           {"a.md", "# A\n```\n# code\nb\n```\n## B\nc\n\n# C\n", "down down down alt+r", folds{{Header: 0, Last: 6}}},
		"a class's methods":   {"a.py", "class A:\n def b():\n  1\n  2\n def c():\n  3\n  4\n  5", "alt+0", folds{{Header: 1, Last: 3}, {Header: 4, Last: 7}}},
		"nothing":             {"a.py", "a\nb\n", "alt+r alt+0", nil},
		"again unfolds":       {"a.py", "a:\n b\n", "alt+r alt+r", nil},
		"an edit above":       {"a.py", "x\na:\n b\n", "down alt+r up enter ctrl+d", folds{{Header: 3, Last: 4}}},
		"a header's line cut": {"a.py", "a:\n b\nc\n", "alt+r alt+k", nil},
	} {
		scenario(t, name, func(t *testing.T) {
			if p := open(t, c.path, c.text).keys(c.keys); !slices.Equal(p.view.folds, c.want) {
				t.Errorf("got %v, want %v\n%s", p.view.folds, c.want, p.screen())
			}
		})
	}
}

func TestFoldedLinesAreSkippedUntilSomethingLeadsIntoThem(t *testing.T) {
	const text = "def a():\n    hidden\n    too\nafter\n"
	bubble(t, func(t *testing.T) {
		p := open(t, "a.py", text).keys("alt+r").sees("def a():  ⋯ 2 lines").lacks("hidden")
		p.keys("down 1 left left 2 right 3 ctrl+s").fileIs("a.py", "def a():2\n    hidden\n    too\n31after\n").lacks("hidden")
		p.keys("ctrl+g 3 enter").sees("hidden").keys("alt+r").lacks("hidden")
		p.keys("ctrl+f t o o esc").sees("hidden").keys("alt+r").lacks("hidden")
		p.changeOnDisk("a.py", "def a():2\n    changed\n    too\n31after\n").sees("changed")
	})
}
