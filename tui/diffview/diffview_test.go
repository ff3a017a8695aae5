package diffview

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"kazma/core/patch"
	"kazma/tui/internal/panetest"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

func view(t *testing.T, c *Content, width, height int) *Model {
	th, err := theme.New("dark", nil)
	if err != nil {
		t.Fatal(err)
	}
	m := New(th)
	m.Show(c)
	m.SetSize(width, height)
	return m
}

func change(before, after string) *Content {
	b := []byte(before)
	a := []byte(after)
	return Diff(Change{Path: "cart.go", Before: b, After: a, Hunks: patch.Diff(b, a), Header: []string{"renamed from basket.go"}, FirstHunk: 3})
}

func sample() *Content {
	middle := strings.Repeat("// 日本語\n", 8)
	return change("func Total() int {\n\treturn c.sum\n}\n"+middle+"crlf\r\n\tindent\nlast\n",
		"func Total() int {\n\treturn c.sum + c.tax() // \x1b[2J and a long remark\n}\n"+middle+"crlf\n  indent \nlast")
}

func TestGolden(t *testing.T) {
	for _, size := range [][2]int{{36, 12}, {80, 24}, {151, 20}} {
		m := view(t, sample(), size[0], size[1])
		m.SetChosen([]bool{true, false})
		panetest.Run(m.GoToHunk(1), m.Update)
		panetest.Golden(t, fmt.Sprintf("change-%dx%d", size[0], size[1]), theme.Plain(m.View()))
	}
}

func TestExactAtEverySize(t *testing.T) {
	for _, c := range []*Content{sample(), change("", "a\n"), change("a\n", ""), change("\x00", "b"), File("a", []byte("x\ny"), Range{9, 0, 5}), Text("out\n", "ls"), Text("")} {
		m := view(t, c, 0, 0)
		for width := range 60 {
			for height, action := range []keymap.Action{keymap.DiffSplit, keymap.DiffBottom, keymap.DiffUp, keymap.DiffPageDown, keymap.DiffTop} {
				m.SetSize(width, height*height)
				m.Do(action)
				panetest.Exact(t, m.theme, m.View(), width, height*height)
			}
		}
	}
}

func TestScrollingReachesEveryByte(t *testing.T) {
	for _, width := range []int{30, 160} {
		m := view(t, change(strings.Repeat("Q", 3000)+"\n", strings.Repeat("Z", 5000)+"\n"), width, 5)
		m.Do(keymap.DiffTop)
		seen := theme.Plain(m.View())
		for top := m.top; ; top = m.top {
			m.Do(keymap.DiffDown)
			if m.top == top {
				break
			}
			seen += m.View()[4]
		}
		q := strings.Count(seen, "Q")
		z := strings.Count(seen, "Z")
		if q != 3000 || z != 5000 {
			t.Errorf("width %d: saw %d old and %d new bytes", width, q, z)
		}
	}
}

func TestChangedWords(t *testing.T) {
	const line = "total := price * count + tax"
	var got []string
	for _, s := range changedWords(line, "total := cost * count") {
		got = append(got, line[s.From:s.To])
	}
	if strings.Join(got, "|") != "price| + tax" {
		t.Errorf("got %q", got)
	}
}

func TestPreviewOpensAtItsMark(t *testing.T) {
	filler := strings.Repeat("x\n", 100000)
	m := view(t, File("a.txt", []byte(filler+"a needle\n"+filler), Range{100001, 2, 8}), 40, 6)
	if row := m.View()[2]; !strings.Contains(row, "100001") || !strings.Contains(row, "mneedle") {
		t.Errorf("got %q", row)
	}
}

func TestSideBySideGivesWayWhenTheViewShrinks(t *testing.T) {
	m := view(t, change("old\n", "new\n"), 100, 10)
	m.Do(keymap.DiffSplit)
	for _, c := range []struct {
		width      int
		sideBySide bool
	}{{100, true}, {40, true}, {39, false}, {12, false}, {100, true}} {
		m.SetSize(c.width, 10)
		rows := m.View()
		panetest.Exact(t, m.theme, rows, c.width, 10)
		rowOf := func(text string) int {
			return slices.IndexFunc(rows, func(row string) bool { return strings.Contains(ansi.Strip(row), text) })
		}
		removed := rowOf("- old")
		added := rowOf("+ new")
		if removed < 0 || added < 0 || (removed == added) != c.sideBySide {
			t.Errorf("at width %d, want both lines, and side by side: %t\n%s", c.width, c.sideBySide, theme.Plain(rows))
		}
	}
}
