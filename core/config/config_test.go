package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func load(t *testing.T, file string, env ...string) (Config, error) {
	t.Helper()
	home := t.TempDir()
	if err := os.Mkdir(filepath.Join(home, "kazma"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(home, "kazma", "config.toml"), []byte(file), 0o644); err != nil {
		t.Fatal(err)
	}
	return Load(Host{Env: env, Home: home, ConfigHome: home, DataHome: home})
}

func TestTheFileAsEditorsSaveIt(t *testing.T) {
	const file = "# réglages\r\n[security]\r\nworkspace_roots = ['~/mes projets']\r\n[index]\r\nenabled = false\r\n\r\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	for _, saved := range []string{file, "\ufeff" + file, utf16} {
		c, err := load(t, saved)
		if err != nil || c.Index.Enabled || c.Security.WorkspaceRoots[0] != filepath.Join(c.Home, "mes projets") || c.Limits.CardFiles != 2000 {
			t.Errorf("%q: %+v, %v", saved, c, err)
		}
	}
}

func TestTheEnvironmentWinsOverTheFile(t *testing.T) {
	c, err := load(t, "[index]\nenabled = false\n", "KAZMA_CODE_INDEX=0", "KAZMA_CODE_INDEX=1", "KAZMA_DATA_DIR=~/d", "KAZMA_CODE_EXEC_DOCKER=force")
	if err != nil || !c.Index.Enabled || !c.Commands.Docker || c.DataDir != filepath.Join(c.Home, "d") {
		t.Errorf("%+v, %v", c, err)
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for _, c := range []struct{ file, env, says string }{
		{"\n[scren]\ntheme = 'dark'\n", "", ":2: unknown key scren"},
		{"[screen]\n\nmouse = 'yes'\n", "", ":3:"},
		{"[screen]\nmouse = true\ntheme = 'pink'\n", "", `:3: screen.theme is "pink"; choose one of auto, dark, light`},
		{"[limits]\n# none\ncard_files = 0\n", "", ":3: limits.card_files must be above zero"},
		{"[security]\nworkspace_roots = [\n  'src',\n]\n", "", ":2: security.workspace_roots"},
		{"[limits\n", "", ":1:"},
		{"", "KAZMA_PRODUCTION=maybe", "KAZMA_PRODUCTION=maybe is neither on nor off"},
		{"", "KAZMA_WORKSPACE_ROOT=src", "not an absolute path"},
	} {
		if _, err := load(t, c.file, c.env); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%q %s: %v, want %s", c.file, c.env, err, c.says)
		}
	}
}
