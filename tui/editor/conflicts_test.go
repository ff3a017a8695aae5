package editor

import (
	"strings"
	"testing"

	"kazma/gitread"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

const twoConflicts = "top\n<<<<<<< HEAD\nours\n||||||| base\nold\n=======\ntheirs\n>>>>>>> 1234567 (Add tax)\nmiddle\n<<<<<<< HEAD\n=======\nadded\n>>>>>>> 1234567 (Add tax)"

// openUnmerged opens a file that git lists as being in conflict during an operation.
func openUnmerged(t *testing.T, text, operation string) *driver {
	p := start(t, &disk{stored: map[string]string{"a.txt": text}, drafts: map[string][2][]byte{}})
	p.SetSize(70, 18)
	return p.send(gitread.Status{Operation: operation, Entries: []gitread.Entry{{Path: "a.txt", Conflicted: true}}}).opens("a.txt")
}

func (p *driver) isAt(line, conflicts int) *driver {
	p.t.Helper()
	if s, _ := p.Status(); s.Line != line || s.Conflicts != conflicts {
		p.t.Fatalf("at line %d with %d conflicts, want line %d with %d\n%s", s.Line, s.Conflicts, line, conflicts, p.screen())
	}
	return p
}

func TestResolveConflicts(t *testing.T) {
	bubble(t, func(t *testing.T) {
		for _, ending := range []string{"\n", "\r\n"} {
			withEnding := func(text string) string { return strings.ReplaceAll(text, "\n", ending) }
			for keys, want := range map[string]string{
				"alt+< alt+) alt+>":              "top\nours\nmiddle\nadded\n",
				"alt+( alt+< alt+) alt+&":        "top\nours\ntheirs\nmiddle\n",
				"alt+< ctrl+z alt+> alt+) alt+&": "top\ntheirs\nmiddle\nadded\n",
			} {
				openUnmerged(t, withEnding(twoConflicts), "merge").isAt(2, 2).keys(keys+" ctrl+s").fileIs("a.txt", withEnding(want))
			}
		}
		p := openUnmerged(t, twoConflicts, "merge")
		p.Do(keymap.KeepBase)
		p.isAt(2, 1).keys("alt+< ctrl+s").fileIs("a.txt", "top\nold\n"+twoConflicts[strings.Index(twoConflicts, "middle"):])
	})
}

func TestTheSidesOfAConflictAreNamed(t *testing.T) {
	bubble(t, func(t *testing.T) {
		openUnmerged(t, twoConflicts, "merge").sees("ours: your current branch").sees("base: before both changes").sees("Shift+F6 theirs")
		openUnmerged(t, twoConflicts, "rebase").sees("ours: the branch you rebase onto").sees("theirs: your commit 1234567 (Add tax)")
	})
}

func TestConflictsHideProblemsUntilResolved(t *testing.T) {
	bubble(t, func(t *testing.T) {
		p := openUnmerged(t, "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n", "merge")
		p.SetDiagnostics("a.txt", []pane.Diagnostic{{Line: 2, Column: 1, Message: "undefined"}})
		if strings.Contains(p.keys("down").screen(), "undefined") {
			t.Errorf("a problem is shown:\n%s", p.screen())
		}
		p.keys("alt+<").sees("undefined")
	})
}

func TestAConflictThatArrivesInAnOpenFile(t *testing.T) {
	bubble(t, func(t *testing.T) {
		p := open(t, "a.txt", "top\n").changeOnDisk("a.txt", twoConflicts)
		p.OpenFile(pane.Location{Path: "a.txt", Line: pane.FirstConflict})
		p.isAt(2, 2).changeOnDisk("a.txt", "top\nours\n=======\ntheirs\n>>>>>>> topic\n")
		p.OpenFile(pane.Location{Path: "a.txt", Line: pane.FirstConflict})
		p.isAt(5, 0)
	})
}

func TestMarkersThatAreAFilesOwnText(t *testing.T) {
	bubble(t, func(t *testing.T) {
		open(t, "a.txt", twoConflicts).isAt(1, 0)
		long := strings.NewReplacer("<", "<<", "=", "==", ">", ">>").Replace("<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n")
		openUnmerged(t, twoConflicts+"\n"+long, "merge").isAt(14, 1).keys("alt+>").isAt(14, 0)
	})
}
