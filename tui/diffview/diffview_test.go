package diffview

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"kazma/core/changeset"
	"kazma/core/difflayout"
	"kazma/core/patch"
	"kazma/tui/internal/highlight"
	"kazma/tui/internal/panetest"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

func themed(t *testing.T, name string, c *Content, width, height int) *Model {
	th, err := theme.New(name, nil)
	if err != nil {
		t.Fatal(err)
	}
	m := New(th)
	m.Show(c)
	m.SetSize(width, height)
	return m
}

func view(t *testing.T, c *Content, width, height int) *Model {
	return themed(t, "dark", c, width, height)
}

func file(path, before, after string) Change {
	return Change{Path: path, Before: []byte(before), After: []byte(after), Hunks: patch.Diff([]byte(before), []byte(after))}
}

func change(before, after string) *Content {
	return Changes(Page{}, []Change{file("cart.go", before, after)})
}

func numbered(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "line %d\n", i+1)
	}
	return text.String()
}

const helper = "def is_valid(user, token):\n    if user.is_locked or token.has_expired():\n        return False\n    return check(token)\n"

func movedHelper() Change {
	return file("auth.py", helper+numbered(136), numbered(136)+strings.Replace(helper, " or ", " and ", 1))
}

func sample() *Content {
	middle := strings.Repeat("// 日本語\n", 8)
	cart := file("cart.go", "func Total() int {\n\treturn c.sum\n}\n"+middle+"crlf\r\n\tindent\nlast\n",
		"func Total() int {\n\treturn c.sum + c.tax() // \x1b[2J and a long remark\n}\n"+middle+"crlf\n  indent \nlast")
	cart.Labels = []string{"renamed from basket.go"}
	cart.FirstHunk = 3
	return Changes(Page{Text: "> Add the tax."}, []Change{cart, movedHelper(), {Path: "logo.png", Labels: []string{"binary"}}})
}

func (m *Model) do(actions ...keymap.Action) *Model {
	for _, action := range actions {
		m.Do(action)
	}
	return m
}

// cursorRow returns the text of the row that the cursor is drawn on, with single spaces.
func (m *Model) cursorRow() string {
	_, rest, _ := strings.Cut(theme.Plain(m.View()), "▸")
	row, _, _ := strings.Cut(rest, "\n")
	return strings.Join(strings.Fields(row), " ")
}

func TestGolden(t *testing.T) {
	for _, size := range [][2]int{{36, 12}, {80, 48}, {151, 44}} {
		m := view(t, sample(), size[0], size[1])
		m.Annotate(func(file int) Annotations {
			return map[int]Annotations{0: {Chosen: []bool{true, false}, Cancelled: changeset.Selection{1: {1}}}}[file]
		})
		m.GoToHunk(0, 1)
		panetest.Golden(t, fmt.Sprintf("change-%dx%d", size[0], size[1]), theme.Plain(m.View()))
	}
}

func TestAWordThatChangedInMovedCodeStandsOutInEveryTheme(t *testing.T) {
	for _, name := range []string{"dark", "light", "16", "none"} {
		m := themed(t, name, Changes(Page{}, []Change{movedHelper()}), 100, 30)
		panetest.Run(m.Colour(), func(msg tea.Msg) tea.Cmd {
			msg.(highlight.Result).Apply()
			return nil
		})
		screen, th := strings.Join(m.View(), "\n"), m.theme
		styled := func(style theme.Style, text string) int { return strings.Count(screen, string(style.Append(nil))+text) }
		const loud = theme.Bold | theme.Underline
		if styled(th.AddedWord.With(loud), "and\x1b") != 1 || styled(th.RemovedWord.With(loud), "or\x1b") != 1 || styled(th.Muted, "        return False") != 2 {
			t.Errorf("%s: want the two words marked and the rest dimmed in %q", name, screen)
		}
	}
}

func TestExactAtEverySize(t *testing.T) {
	actions := []keymap.Action{keymap.DiffSplit, keymap.DiffBottom, keymap.DiffUp, keymap.Unfold, keymap.SelectLines, keymap.DiffPageDown, keymap.HideWhitespace, keymap.DiffTop}
	for _, c := range []*Content{sample(), change("", "a\n"), change("a\n", ""), change("\x00", "b"), File("a", []byte("x\ny"), Range{9, 0, 5}), Text("out\n", "ls"), Text("")} {
		m := view(t, c, 0, 0)
		for width := range 60 {
			for height, action := range actions {
				m.SetSize(width, height*height)
				m.Do(action)
				panetest.Exact(t, m.theme, m.View(), width, height*height)
			}
		}
	}
}

func TestTheCursorReachesEveryByteAndStaysInView(t *testing.T) {
	for _, width := range []int{30, 160} {
		for _, action := range []keymap.Action{keymap.DiffDown, keymap.DiffUp} {
			m := view(t, change(strings.Repeat("Q", 3000)+"\n", strings.Repeat("Z", 5000)+"\n"), width, 9)
			if action == keymap.DiffUp {
				m.Do(keymap.DiffBottom)
			}
			seen := map[position]string{}
			for range 400 {
				rows := m.View()
				for y, p := range m.rowsInView() {
					seen[p] = cmp.Or(seen[p], strings.Repeat("Q", strings.Count(rows[y], "Q"))+strings.Repeat("Z", strings.Count(rows[y], "Z")))
				}
				if m.cursorRow() == "" {
					t.Fatalf("the cursor is out of view\n%s", theme.Plain(rows))
				}
				m.Do(action)
			}
			all := strings.Join(slices.Collect(maps.Values(seen)), "")
			if q, z := strings.Count(all, "Q"), strings.Count(all, "Z"); q != 3000 || z != 5000 {
				t.Errorf("%s at width %d: saw %d old and %d new bytes", action, width, q, z)
			}
		}
	}
}

func TestSelectedChangesAreTheRealLines(t *testing.T) {
	const before, after = "a = 1\nb = 2\nend\n", "if x:\n  a = 1\n  b = 3\nend\n"
	const down, selectLines, hide = keymap.DiffDown, keymap.SelectLines, keymap.HideWhitespace
	for _, c := range []struct {
		name    string
		actions []keymap.Action
		want    string // the file with the selection taken back
	}{
		{"a line with the one that it was edited into", []keymap.Action{down}, "if x:\n  a = 1\nb = 2\nend\n"},
		{"a new line", []keymap.Action{down, down}, "  a = 1\n  b = 3\nend\n"},
		{"just the selected line", []keymap.Action{down, down, down, down, selectLines}, "if x:\n  a = 1\nend\n"},
		{"a line below hidden whitespace", []keymap.Action{hide, down}, "if x:\n  a = 1\nb = 2\nend\n"},
		{"a range over hidden whitespace", []keymap.Action{hide, selectLines, keymap.DiffUp}, "a = 1\n  b = 3\nend\n"},
		{"a row side by side", []keymap.Action{keymap.DiffSplit, down, selectLines}, "if x:\n  a = 1\nb = 2\nend\n"},
	} {
		m := view(t, change(before, after), 80, 20)
		m.GoToHunk(0, 0)
		part := m.do(c.actions...).SelectedChanges()
		whole := changeset.Change{Before: &changeset.File{Data: []byte(before)}, After: &changeset.File{Data: []byte(after)}}
		if got := string(whole.Revert(part).Data); got != c.want {
			t.Errorf("%s: got %q, want %q\n%s", c.name, got, c.want, theme.Plain(m.View()))
		}
	}
}

func TestTheCursorKeepsItsLineWhenFilesChange(t *testing.T) {
	before := numbered(60)
	after := strings.Replace(before, "line 40\n", "line 40\nfirst\nsecond\n", 1)
	m := view(t, change(before, after), 80, 20)
	m.GoToLine(0, difflayout.New, 42)
	for _, c := range []struct {
		files []Change
		want  string
	}{
		{[]Change{file("a.go", "", numbered(30)), file("cart.go", before, "top\n"+after)}, "43 + second"},
		{[]Change{file("cart.go", before, strings.Replace(after, "first\n", "", 1))}, "41 + second"},
		{[]Change{file("cart.go", "top\n"+before, "top\n"+after)}, "43 + second"},
		{[]Change{file("a.go", "", "a\n"), file("z.go", "", "z\n")}, "▼ a.go +1 1/2"},
		{nil, ""},
	} {
		m.Refresh(Changes(Page{}, c.files))
		if got := m.cursorRow(); got != c.want {
			t.Errorf("the cursor is on %q, want %q", got, c.want)
		}
	}
}

func TestFoldsOpenByStepsAndTheFileNameStaysInSight(t *testing.T) {
	m := view(t, change(numbered(100), numbered(100)+"end\n"), 60, 12)
	m.GoToHunk(0, 0)
	m.Do(keymap.Unfold)
	if got := m.cursorRow(); got != "101 + end" || !strings.Contains(m.View()[0], "cart.go") {
		t.Errorf("the cursor is on %q\n%s", got, theme.Plain(m.View()))
	}
	for _, c := range []struct {
		action keymap.Action
		want   string
	}{{keymap.DiffDown, "⋯ 77 lines"}, {keymap.Unfold, "1 line 1"}, {keymap.UnfoldFile, "1 line 1"}, {keymap.UnfoldFile, "hunk +1 ── ⋯ 97 lines"}} {
		if c.action == keymap.DiffDown {
			m.Do(keymap.DiffTop)
		}
		if got := m.do(c.action).cursorRow(); !strings.Contains(got, c.want) {
			t.Errorf("after %s the cursor is on %q, want %q", c.action, got, c.want)
		}
	}
}

func TestSearchCrossesFilesOpensThemAndWrapsAround(t *testing.T) {
	m := view(t, Changes(Page{}, []Change{file("a", "Needle one\n", ""), file("b", "", "hay\n"), file("c", "", "needle two\n")}), 60, 8)
	m.Annotate(func(file int) Annotations { return Annotations{Collapsed: file > 0} })
	m.SetQuery("needle")
	for _, want := range []string{"1 - Needle one", "1 + needle two", "1 - Needle one"} {
		if !m.StepMatch(1) || m.cursorRow() != want {
			t.Errorf("the cursor is on %q, want %q", m.cursorRow(), want)
		}
	}
	m.SetQuery("NEEDLE")
	if m.StepMatch(1) || !m.Collapsed(1) {
		t.Error("a capital letter must match case, and a file without a match must stay collapsed")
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
