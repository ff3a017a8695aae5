package confine

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kazma/gitread"
)

// Toolchains returns the folders outside the system's own that hold the user's compilers, interpreters
// and their libraries. Environments are folders that may be Python virtual environments, whose interpreters count too.
func Toolchains(env []string, home string, environments []string) []string {
	data := cmp.Or(gitread.Getenv(env, "XDG_DATA_HOME"), filepath.Join(home, ".local/share"))
	cache := cmp.Or(gitread.Getenv(env, "XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	folders := slices.Concat(
		below(home, ".rustup .nvm .fnm .volta .pyenv .rbenv .rvm .asdf .sdkman .ghcup .opam .dotnet .jdks .nix-profile .virtualenvs .local/lib .local/pipx sdk"),
		below(data, "uv/python uv/tools pipx mise fnm virtualenvs pnpm"),
		below(cache, "ms-playwright puppeteer Cypress node/corepack"))
	for _, name := range strings.Fields("GOROOT JAVA_HOME RUSTUP_HOME VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT NVM_DIR DOTNET_ROOT ANDROID_HOME GEM_HOME") {
		folders = append(folders, gitread.Getenv(env, name))
	}
	programs := filepath.SplitList(gitread.Getenv(env, "PATH"))
	for _, dir := range slices.Concat(programs, environments) {
		programs = append(programs, linkedFolders(dir)...)
	}
	slices.Sort(programs)
	for _, dir := range slices.Compact(programs) {
		folders = append(folders, installation(dir, home))
	}
	slices.Sort(folders)
	return slices.DeleteFunc(slices.Compact(folders), func(dir string) bool {
		return !filepath.IsAbs(dir) || contains(dir, home) || inSystemFolder(dir) || !exists(dir)
	})
}

// ToolSettings returns the user's settings files on which builds and commits depend.
func ToolSettings(env []string, home string) []string {
	config := cmp.Or(gitread.Getenv(env, "XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	cargo := cmp.Or(gitread.Getenv(env, "CARGO_HOME"), filepath.Join(home, ".cargo"))
	return slices.Concat(
		below(home, ".gitconfig .gitignore .gitignore_global .tool-versions"),
		below(config, "git/config git/ignore git/attributes go/env mise/config.toml uv/uv.toml"),
		below(cargo, "config.toml config"))
}

func below(dir, names string) (paths []string) {
	for name := range strings.FieldsSeq(names) {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

// linkedFolders returns the folders of the programs that the links in a folder lead to. For a
// virtual environment, those are the links in its bin.
func linkedFolders(dir string) (folders []string) {
	if exists(filepath.Join(dir, "pyvenv.cfg")) {
		dir = filepath.Join(dir, "bin")
	} else if !filepath.IsAbs(dir) || inSystemFolder(dir) && !strings.HasPrefix(dir, "/usr/local/") {
		return nil
	}
	entries, _ := os.ReadDir(dir) // a folder on the PATH need not exist
	for _, entry := range entries {
		if entry.Type()&os.ModeSymlink == 0 {
			continue
		}
		target, err := filepath.EvalSymlinks(filepath.Join(dir, entry.Name()))
		if info, _ := os.Stat(target); err == nil && info != nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			folders = append(folders, filepath.Dir(target))
		}
	}
	return folders
}

// installation returns the folder that holds a folder of programs together with their libraries. If
// there is none, or it may hold a project or credentials as well, it returns the folder of programs.
func installation(programs, home string) string {
	if before, _, found := strings.Cut(programs, "/node_modules/"); found {
		return before + "/node_modules"
	}
	parent := filepath.Dir(programs)
	has := func(names string) bool { return slices.ContainsFunc(below(parent, names), exists) }
	switch {
	case parent == filepath.Join(home, ".local") || contains(parent, home):
	case has("shims") && has("versions installs"): // a version manager, which is often a git clone
		return parent
	case has("lib libexec") && !has(".git"):
		return parent
	}
	return programs
}

func inSystemFolder(path string) bool {
	return slices.ContainsFunc(systemFolders(), func(dir string) bool { return contains(dir, path) })
}

// contains reports whether path is dir or lies below it.
func contains(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
