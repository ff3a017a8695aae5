//go:build unix

package shell

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEditorCommand(t *testing.T) {
	bin := filepath.Join(t.TempDir(), "my tools")
	if err := os.Mkdir(bin, 0o755); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"vi", "vim", "nano", "code", "other"} {
		if err := os.WriteFile(filepath.Join(bin, name), nil, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	for variables, want := range map[string]string{
		"":                           "vi|+12|/w/a $b.go",
		"EDITOR=nano":                "nano|+12,5|/w/a $b.go",
		"EDITOR=nano;VISUAL=vim":     "vim|+12|+normal! 04l|/w/a $b.go",
		"EDITOR=code --wait;VISUAL=": "code|--wait|--goto|/w/a $b.go:12:5",
		"EDITOR=" + bin + "/other":   "other|/w/a $b.go",
		`EDITOR="$PATH/other" 'a b'`: "other|a b|/w/a $b.go",
		"VISUAL=missing;EDITOR=nano": "VISUAL=missing: missing",
		"EDITOR='vim":                "check its quotes",
	} {
		cmd, err := EditorCommand(append(strings.Split(variables, ";"), "PATH="+bin), "/w", "/w/a $b.go", 12, 5)
		if err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", variables, err, want)
		} else if err == nil && strings.Join(cmd.Args, "|") != bin+"/"+want {
			t.Errorf("%s: got %q, want %q", variables, cmd.Args, want)
		}
	}
}
