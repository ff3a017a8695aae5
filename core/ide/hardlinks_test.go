package ide_test

import (
	"os"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

func oneFile(b *idetest.Fixture, one, other string) bool {
	first, err := os.Stat(b.Abs(one))
	b.Check(err)
	second, err := os.Stat(b.Abs(other))
	b.Check(err)
	return os.SameFile(first, second)
}

func TestAChangeNeverReachesAnotherProjectThroughAHardLink(t *testing.T) {
	const name, twin, outside = "node_modules/pad/index.js", "node_modules/.pnpm/pad.js", "../other/index.js"
	for what, change := range map[string]func(*idetest.Fixture){
		"a card": func(b *idetest.Fixture) {
			id := b.Card("file_apply_patch", "path", name, "old_string", "2", "new_string", "4")
			b.Says(b.Show(id).Text(), "hard link outside the workspace")
			b.Is(b.Accept(id), ide.OK, twin)
		},
		"a save": func(b *idetest.Fixture) {
			_, _, err := b.W.Files.Save(b.Ctx, name, []byte("width = 2\n"), []byte("width = 4\n"))
			b.Check(err)
		},
		"a card that is older than the link": func(b *idetest.Fixture) {
			b.Check(os.Remove(b.Abs(outside)))
			id := b.Card("file_write", "path", name, "content", "width = 4\n")
			b.Check(os.Link(b.Abs(name), b.Abs(outside)))
			b.Is(b.Accept(id), ide.OK)
		},
	} {
		t.Run(what, func(t *testing.T) {
			b := idetest.New(t, ".gitignore", "node_modules\n")
			b.Write(outside, "width = 2\n", "node_modules/pad/README", "", "node_modules/.pnpm/README", "")
			b.Check(os.Link(b.Abs(outside), b.Abs(name)))
			b.Check(os.Link(b.Abs(outside), b.Abs(twin)))
			change(b)
			b.Holds(name, "width = 4\n", twin, "width = 4\n", outside, "width = 2\n")
			if !oneFile(b, name, twin) {
				t.Error("the names in the workspace are no longer one file")
			}
			b.Is(b.W.Checkpoints.Undo(b.Ctx, 1), ide.OK)
			b.Holds(name, "width = 2\n", twin, "width = 2\n")
		})
	}
}

func TestAChangeOfModeStaysInTheWorkspace(t *testing.T) {
	b := idetest.New(t, "run.sh", "echo\n")
	b.Check(os.Link(b.Abs("run.sh"), b.Abs("../run.sh")))
	b.Apply("file_apply_patch", "patch", "diff --git a/run.sh b/run.sh\nold mode 100644\nnew mode 100755\n")
	if info, err := os.Stat(b.Abs("../run.sh")); err != nil || info.Mode()&0o100 != 0 {
		t.Errorf("outside the workspace: %v, %v", info.Mode(), err)
	}
}
