//go:build unix

package confine

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestCaches(t *testing.T) {
	home := t.TempDir()
	for name, content := range map[string]string{".config/go/env": "GOMODCACHE=/mods\n", "bin/go": "", "bin/npm": "", "bin/uv": "", "bin/deno": "", ".pre-commit-config.yaml": ""} {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	env := []string{"PATH=" + home + "/bin", "HOME=" + home, "UV_CACHE_DIR=" + home, "DENO_DIR=relative"}
	want := []string{home + "/.cache/go-build", "/mods", home + "/go/pkg/sumdb", home + "/.npm", home + "/.cache/node-gyp", home + "/.cache/pre-commit"}
	if got := Caches(env, home); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
