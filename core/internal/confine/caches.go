package confine

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kazma/gitread"
)

// Caches returns the folders where the toolchains on env's PATH keep downloads
// and build results, which a confined command may write. Folders that also hold
// programs or settings, such as ~/.cargo itself, are not among them.
func Caches(env []string, root string) []string {
	home := gitread.Getenv(env, "HOME")
	under := func(dir string, names ...string) (paths []string) {
		for _, name := range names {
			paths = append(paths, filepath.Join(dir, name))
		}
		return paths
	}
	setting := func(name string, otherwise ...string) string {
		return cmp.Or(gitread.Getenv(env, name), filepath.Join(otherwise...))
	}
	cache := setting("XDG_CACHE_HOME", home, ".cache")
	data := setting("XDG_DATA_HOME", home, ".local/share")

	// Settings stored by "go env -w" apply unless the environment overrides them. The file is optional.
	stored, _ := os.ReadFile(setting("GOENV", setting("XDG_CONFIG_HOME", home, ".config"), "go/env"))
	goSetting := func(name string, otherwise ...string) string {
		return cmp.Or(gitread.Getenv(env, name), gitread.Getenv(strings.Split(string(stored), "\n"), name), filepath.Join(otherwise...))
	}
	gopath := filepath.SplitList(goSetting("GOPATH", home, "go"))[0]

	preCommit := setting("PRE_COMMIT_HOME", cache, "pre-commit")
	var dirs []string
	for _, tool := range []struct {
		programs string
		dirs     []string
	}{
		{"go", []string{goSetting("GOCACHE", cache, "go-build"), goSetting("GOMODCACHE", gopath, "pkg/mod"), filepath.Join(gopath, "pkg/sumdb")}},
		{"golangci-lint", []string{setting("GOLANGCI_LINT_CACHE", cache, "golangci-lint")}},
		{"staticcheck", under(cache, "staticcheck")},
		{"npm", []string{cmp.Or(gitread.Getenv(env, "NPM_CONFIG_CACHE"), setting("npm_config_cache", home, ".npm")), filepath.Join(cache, "node-gyp")}},
		{"yarn", []string{setting("YARN_CACHE_FOLDER", cache, "yarn"), filepath.Join(home, ".yarn/berry")}},
		{"pnpm", []string{filepath.Join(cache, "pnpm"), filepath.Join(data, "pnpm/store")}},
		{"bun", under(home, ".bun/install/cache")},
		{"deno", []string{setting("DENO_DIR", cache, "deno")}},
		{"pip pip3", []string{setting("PIP_CACHE_DIR", cache, "pip")}},
		{"uv", []string{setting("UV_CACHE_DIR", cache, "uv")}},
		{"poetry", under(cache, "pypoetry")},
		{"pre-commit", []string{preCommit}},
		{"cargo", under(setting("CARGO_HOME", home, ".cargo"), "registry", "git")},
		{"mvn java", under(home, ".m2/repository", ".m2/wrapper")},
		{"gradle java", under(setting("GRADLE_USER_HOME", home, ".gradle"), "caches", "daemon", "native", "wrapper", "workers", "notifications", ".tmp")},
		{"dotnet", []string{setting("NUGET_PACKAGES", home, ".nuget/packages")}},
		{"composer", under(cache, "composer")},
		{"ccache", []string{setting("CCACHE_DIR", cache, "ccache")}},
		{"zig", under(cache, "zig")},
	} {
		if slices.ContainsFunc(strings.Fields(tool.programs), func(name string) bool {
			_, err := gitread.LookPath(env, name)
			return err == nil
		}) {
			dirs = append(dirs, tool.dirs...)
		}
	}
	// A git hook finds pre-commit in its virtual environment, which need not be on the PATH.
	if _, err := os.Stat(filepath.Join(root, ".pre-commit-config.yaml")); err == nil && !slices.Contains(dirs, preCommit) {
		dirs = append(dirs, preCommit)
	}
	// A cache set to the home folder, or above it, would undo the confinement.
	return slices.DeleteFunc(dirs, func(dir string) bool {
		rel, err := filepath.Rel(dir, home)
		return !filepath.IsAbs(dir) || err == nil && filepath.IsLocal(rel)
	})
}
