package editor

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	tea "charm.land/bubbletea/v2"
	"github.com/dlclark/regexp2/v2"

	"kazma/tui/internal/pane"
	"kazma/tui/internal/panetest"
	"kazma/tui/keymap"
)

// bubble runs f in a synctest bubble, where the editor's timers take no real time.
func bubble(t *testing.T, f func(*testing.T)) {
	synctest.Test(t, func(t *testing.T) {
		defer regexp2.StopTimeoutClock() // chroma leaves it running
		f(t)
	})
}

func scenario(t *testing.T, name string, f func(*testing.T)) {
	t.Run(name, func(t *testing.T) { bubble(t, f) })
}

func TestKeysChangeOnlyTheirBytes(t *testing.T) {
	for _, c := range []struct{ name, before, keys, after string }{
		{"mixed endings", "a\r\nb\nc", "end enter x down end enter y", "a\r\nx\r\nb\ny\nc"},
		{"BOM", "\ufeffa", "x", "\ufeffxa"},
		{"UTF-16", "\xff\xfea\x00\r\x00\n\x00", "é", "\xff\xfe\xe9\x00a\x00\r\x00\n\x00"},
		{"legacy bytes refuse accents", "caf\xe9", "end é s", "caf\xe9s"},
		{"column kept over wide text", "abcde\n日本語\n\tx", "right right right right down 1 left down 2", "abcde\n日本1語\n\t2x"},
		{"cut and paste a line", "a\nb\n", "ctrl+x down ctrl+v", "b\na\n"},
		{"a lone CR survives the clipboard", "a\rb\n", "ctrl+c ctrl+v", "a\rb\na\rb\n"},
		{"select and type", "one two", "ctrl+shift+right x", "x two"},
		{"replace all", "a1 A2\r\n", "ctrl+r alt+r a ( . ) tab $ 1 alt+a", "1 2\r\n"},
		{"replace one", "a a a", "ctrl+f a enter tab b enter", "a b a"},
		{"go to line and back", "a\nbc\n", "ctrl+g 2 : 2 enter x ctrl+o y", "ya\nbxc\n"},
	} {
		scenario(t, c.name, func(t *testing.T) { open(t, "f", c.before).keys(c.keys+" ctrl+s").fileIs("f", c.after) })
	}
}

func TestFiles(t *testing.T) {
	scenario(t, "a clean tab reloads and a dirty one merges", func(t *testing.T) {
		p := open(t, "f", "a\nb\nc\n").changeOnDisk("f", "a\nb\nC\n").sees("C")
		p.keys("x").changeOnDisk("f", "0\n1\na\nb\nC\n").sees("f ●").keys("y ctrl+s").fileIs("f", "0\n1\nxya\nb\nC\n")
	})
	scenario(t, "a save merges with what it finds", func(t *testing.T) {
		p := open(t, "f", "a\nb\n").keys("x")
		p.stored["f"] = "a\nB\n"
		p.keys("ctrl+s").sees("B").keys("y ctrl+s").fileIs("f", "xya\nB\n")
	})
	scenario(t, "a conflict asks", func(t *testing.T) {
		p := open(t, "f", "a\n").keys("x").changeOnDisk("f", "b\n").sees("Changed on disk")
		p.keys("ctrl+s enter").fileIs("f", "b\n").keys("ctrl+s l ctrl+z").sees("xa")
		p.changeOnDisk("f", "c\n").keys("ctrl+s o").fileIs("f", "xa\n")
	})
	scenario(t, "a draft comes back after a crash", func(t *testing.T) {
		p := open(t, "f", "a\nb\n").keys("x")
		p.stored["f"] = "a\nB\n"
		start(t, p.disk).sees("Recovered").keys("enter ctrl+s").fileIs("f", "xa\nB\n")
		if len(p.drafts) != 0 {
			t.Error("the draft outlived the save")
		}
	})
	scenario(t, "Shutdown keeps the last keys and the position", func(t *testing.T) {
		p := open(t, "f", "a\nb\n").keys("down")
		p.Update(tea.PasteMsg{Content: "x"})
		if err := p.Shutdown(false); err != nil {
			t.Fatal(err)
		}
		start(t, p.disk).keys("k y ctrl+s").fileIs("f", "a\nyxb\n")
	})
	scenario(t, "keys wait for a new file, whose tab follows a rename", func(t *testing.T) {
		p := open(t, "f", "")
		p.OpenFile(pane.Location{Path: "d/g"})
		if !p.Holding() || p.settle().Holding() {
			t.Error("input should be held until the file is read, and no longer")
		}
		p.keys("x").Renamed("d", "e")
		p.keys("ctrl+w s").fileIs("e/g", "x")
	})
	scenario(t, "binary is refused", func(t *testing.T) {
		p := open(t, "f", "\x00").sees("No file open")
		if !slices.Equal(p.errorsShown, []string{"Cannot open f: " + errBinary.Error()}) {
			t.Errorf("the errors shown are %q", p.errorsShown)
		}
	})
	scenario(t, "a scratch tab hands over its text", func(t *testing.T) {
		p := open(t, "f", "")
		p.OpenScratch(pane.Scratch{ID: "m", Title: "Message", Purpose: "commit"})
		p.settle().sees("Ctrl+S to commit").keys("x ctrl+s")
		if !slices.ContainsFunc(p.sent, func(msg tea.Msg) bool {
			saved, _ := msg.(pane.ScratchSavedMsg)
			return string(saved.Data) == "x"
		}) {
			t.Errorf("sent %v", p.sent)
		}
	})
}

func TestTerminalPasteIsOneStep(t *testing.T) {
	bubble(t, func(t *testing.T) {
		p := open(t, "f", "a\r\n")
		p.send(tea.PasteMsg{Content: "1\r2\r"}).keys("ctrl+s").fileIs("f", "1\r\n2\r\na\r\n")
		p.keys("ctrl+z ctrl+s").fileIs("f", "a\r\n")
	})
}

func TestMouse(t *testing.T) {
	bubble(t, func(t *testing.T) {
		const gutter = 6
		p := open(t, "first", "日本 word\n\tnext\n")
		at := func(x, y int) tea.Mouse { return tea.Mouse{X: x, Y: y, Button: tea.MouseLeft} }
		p.opens("second").send(tea.MouseClickMsg(at(1, -1)))
		for _, c := range []struct {
			msg  tea.Msg
			want string
		}{
			{tea.MouseClickMsg(at(gutter+2, 0)), ""},
			{tea.MouseMotionMsg(at(gutter+5, 1)), "本 word\n\tn"},
			{tea.MouseClickMsg(at(gutter+6, 0)), ""},
			{tea.MouseClickMsg(at(gutter+6, 0)), "word"},
			{tea.MouseClickMsg(at(gutter+6, 0)), "日本 word\n"},
		} {
			if got := p.send(c.msg).Selection(); got != c.want {
				t.Errorf("after %T, %q is selected, want %q", c.msg, got, c.want)
			}
		}
	})
}

func TestLanguageHooks(t *testing.T) {
	bubble(t, func(t *testing.T) {
		p := open(t, "a.go", "package a\n\nfunc f() {\n\tfmt.\n} // \x1b\u202e\n").keys("ctrl+g 4 : 6 enter P")
		p.SetDiagnostics("a.go", []pane.Diagnostic{{Line: 4, Column: 2, Message: "undefined: fmt"}})
		p.sees("undefined: fmt").ShowCompletions(pane.Location{Path: "a.go", Line: 4, Column: 6}, []pane.Completion{{Label: "Printf", Detail: "func"}, {Label: "Println"}, {Label: "Scan"}})
		panetest.Golden(t, "completion", p.screen())
		p.keys("l enter").sees("fmt.Println\n")
		was, _ := p.Text("a.go")
		p.ReplaceText("a.go", was, append([]byte("// doc\n"), was...))
		p.settle().keys("(").sees("fmt.Println(")
		p.SetAnnotations("a.go", []pane.Annotation{{Short: "last week"}})
		p.ShowHover(pane.Location{Path: "a.go", Line: 5, Column: 14}, "prints a line")
		panetest.Golden(t, "hover", p.screen())
	})
}

func TestRandomInput(t *testing.T) {
	texts := []string{
		"", "\ufefffunc f() {\r\n\t日本 e\u0301 👩\u200d👧\n}\r\r\n/* x", "caf\xe9\n\x1b[2J\n", "\xff\xfea\x00\n\x00",
		strings.Repeat("long (line) é\t", 400) + "\n" + strings.Repeat("short\n", 90),
		strings.Repeat("func a() {\n\tif a {\n\t\ta()\n\n\t}\n}\n", 9) + "b:\n c",
	}
	for seed := range uint64(15) {
		bubble(t, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 0))
			original := texts[int(seed)%len(texts)]
			p := open(t, "a.go", original)
			names := strings.Fields("a é ( } . * space 1 e 日")
			for _, s := range p.Keys.Sections() {
				for _, b := range s.Bindings {
					if (s.Scope == keymap.Editor || s.Scope == keymap.Find) && b.Action != keymap.CloseTab && len(b.Keys) > 0 {
						names = append(names, b.Keys[0])
					}
				}
			}
			for range 400 {
				at := tea.Mouse{X: rng.IntN(70) - 3, Y: rng.IntN(20) - 3, Button: tea.MouseLeft}
				switch n := rng.IntN(30); n {
				case 0:
					p.SetSize(rng.IntN(1<<rng.IntN(8)), rng.IntN(16))
					p.settle()
				case 1, 2, 3, 4:
					wheel := tea.MouseWheelMsg{Button: tea.MouseWheelUp + tea.MouseButton(rng.IntN(4))}
					p.send([]tea.Msg{tea.MouseClickMsg(at), tea.MouseMotionMsg(at), wheel, tea.PasteMsg{Content: "\u0301x\r\ty\x07"}}[n-1])
				case 5:
					p.ShowHover(p.view.location(), "some words 日本語\nmore")
					p.SetDiagnostics("a.go", []pane.Diagnostic{{Line: at.Y, Column: at.X, Message: "wrong"}})
				case 6:
					p.ShowCompletions(p.view.location(), []pane.Completion{{Label: "alpha"}, {Label: "eel", Detail: "本"}})
				default:
					p.keys(names[rng.IntN(len(names))])
				}
				panetest.Exact(t, p.Theme, p.View(), p.split.width, p.split.height)
				if x, y, ok := p.Cursor(); ok && (x < 0 || y < 0 || x >= p.split.width || y >= p.split.height) {
					t.Fatalf("seed %d: cursor at %d,%d in %dx%d", seed, x, y, p.Width, p.Height)
				}
			}
			p.keys("esc") // a question would take the undo
			for p.view.State() != 0 {
				p.Do(keymap.Undo)
			}
			if err := p.Shutdown(false); err != nil || string(p.view.doc.snapshot().encoded()) != original {
				t.Fatalf("seed %d: undoing everything gives %q (%v)", seed, p.view.Text(), err)
			}
		})
	}
}
