package theme

import (
	"image/color"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

func named(t *testing.T, name string, environ ...string) *Theme {
	t.Helper()
	th, err := New(name, environ)
	if err != nil {
		t.Fatal(err)
	}
	return th
}

func TestRowsAreExactAtEverySize(t *testing.T) {
	th := named(t, "dark")
	text := th.Error.Render("日本語") + " e\u0301 👩\u200d👧 " + th.Muted.Render("本の tail")
	prompt := NewPrompt("Find", "text")
	prompt.SetValue("日本語 and more")
	for width := -1; width < 30; width++ {
		for height := -1; height < 5; height++ {
			rows := th.Frame(text, th.Center([]string{text}, width-2, height-2), width, height, true)
			if len(rows) != max(height, 0) {
				t.Fatalf("%dx%d: %d rows", width, height, len(rows))
			}
			field, _ := prompt.View(th, width)
			rows = append(rows, th.Fit(text, width), th.Spread(text, "右", width), Fill(th.Fit(text, width), th.Selected), field)
			th.Overlay(rows, []string{"本x", "y", "zzz", "本本", "q"}, height+1, 0)
			for _, row := range rows {
				if th.Width(row) != max(width, 0) {
					t.Fatalf("%dx%d: %q is %d wide", width, height, row, th.Width(row))
				}
			}
		}
	}
}

func TestFocusShowsWithoutColor(t *testing.T) {
	th := named(t, "light", "NO_COLOR=1")
	th.Update(tea.ColorProfileMsg{Profile: colorprofile.TrueColor})
	got := Plain(Beside(th.Frame("Git", nil, 8, 2, false), th.Frame("Chat", nil, 9, 2, true)))
	if want := "╭ Git ─╮┏ Chat ━┓\n╰──────╯┗━━━━━━━┛\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestOnlyAutoFollowsTheTerminal(t *testing.T) {
	auto := named(t, "auto")
	dark := named(t, "dark")
	light := named(t, "", "COLORFGBG=0;15")
	auto.Update(tea.BackgroundColorMsg{Color: color.White})
	dark.Update(tea.BackgroundColorMsg{Color: color.White})
	if auto.Palette != light.Palette || dark.Palette == light.Palette {
		t.Error("auto should turn light, and dark stay dark")
	}
	if _, err := New("pink", nil); err == nil || !strings.Contains(err.Error(), "dark, light") {
		t.Errorf("unknown theme: %v", err)
	}
}

func TestListKeepsItsCursorInView(t *testing.T) {
	var l List
	l.Resize(10, 3)
	l.Move(5)
	if first, end := l.Visible(); first != 3 || end != 6 {
		t.Errorf("visible %d to %d", first, end)
	}
	l.Resize(2, 3)
	if first, _ := l.Visible(); first != 0 || l.Index() != 1 {
		t.Errorf("after shrinking: top %d, index %d", first, l.Index())
	}
}

func TestTypingReplacesSelectedText(t *testing.T) {
	p := NewPrompt("", "")
	p.SetSelected("old")
	p.Update(tea.KeyPressMsg{Code: 'n', Text: "n"})
	p.Update(tea.PasteMsg{Content: "ew"})
	if p.Value() != "new" {
		t.Errorf("got %q", p.Value())
	}
}

func TestWidthAgreesWithTheTerminalsMeasure(t *testing.T) {
	th := named(t, "dark")
	texts := []string{"", "plain ~", "▸ ▾", "a\u0301", "─\u0301", "1\ufe0f\u20e3", "\x1b[", "\x1b[1", "\x1b[2Jx", "\x1b[4:3mx", "\t\x7f", "\xe2\x94", th.Badge.Render("a │")}
	for r := '─' - 1; r <= '╿'+1; r++ {
		texts = append(texts, string(r))
	}
	for _, th.Method = range []ansi.Method{ansi.WcWidth, ansi.GraphemeWidth} {
		for _, text := range texts {
			if got, want := th.Width(text), th.Method.StringWidth(text); got != want {
				t.Errorf("%q is %d wide, want %d", text, got, want)
			}
		}
	}
}
