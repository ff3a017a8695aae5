package confine

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"kazma/gitread"
)

// daemonFolders returns the folders through which some programs find a daemon to do their work. A daemon
// that was started outside a view sees the original, and one that was started inside sees the copy, so each side needs its own.
func daemonFolders(env []string) (folders []string) {
	home := gitread.Getenv(env, "HOME")
	setting := func(name, otherwise string) string { return cmp.Or(gitread.Getenv(env, name), otherwise) }
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil && filepath.IsAbs(path)
	}
	if codex := setting("CODEX_HOME", filepath.Join(home, ".codex")); exists(codex) {
		sockets := fmt.Sprint("/tmp/codex-daemon-", os.Getuid())
		folders = append(folders, filepath.Join(codex, "app-server-control"), filepath.Join(codex, "app-server-daemon"), sockets)
	}
	if gradle := setting("GRADLE_USER_HOME", filepath.Join(home, ".gradle")); exists(gradle) {
		folders = append(folders, filepath.Join(gradle, "daemon"))
	}
	if _, err := gitread.LookPath(env, "tmux"); err == nil {
		folders = append(folders, filepath.Join(setting("TMUX_TMPDIR", "/tmp"), fmt.Sprint("tmux-", os.Getuid())))
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) })
}
