//go:build unix

package confine

import (
	"os"
	"strings"
	"testing"

	"kazma/gitread/gittest"
)

func TestToolchainsLeaveOutProjectsAndTheHomeFolder(t *testing.T) {
	home := gittest.Folder(t, "")
	home.Write("bin/tool", "", "lib/x", "", ".local/bin/tool", "", ".local/lib/x", "", "project/bin/tool", "", "project/lib/x", "", "project/.git/HEAD", "",
		"node/bin/node", "", "node/lib/x", "", "manager/shims/tool", "", "manager/versions/1", "", "manager/.git/HEAD", "",
		"python/bin/python", "", "python/lib/x", "", "app/.venv/pyvenv.cfg", "", "app/.venv/bin/activate", "")
	home.Check(os.Chmod(home.Abs("python/bin/python"), 0o755))
	home.Check(os.Symlink(home.Abs("python/bin/python"), home.Abs("app/.venv/bin/python")))
	path := strings.ReplaceAll("PATH=~:~/bin:~/.local/bin:~/project/bin:~/node/bin:~/manager/shims:~/missing:relative", "~", home.Path)
	got := strings.ReplaceAll(strings.Join(Toolchains([]string{path}, home.Path, []string{home.Abs("app/.venv")}), " "), home.Path+"/", "")
	if want := ".local/bin .local/lib bin manager node project/bin python"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
