package gitread

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// CleanEnv returns env without the variables that point git at another
// repository, index or object store, or change what a path operand means.
// Git sets several of them for its hooks, so they are easily inherited.
func CleanEnv(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		switch variable(entry) {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE",
			"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
			"GIT_NAMESPACE", "GIT_PREFIX", "GIT_INTERNAL_SUPER_PREFIX", "GIT_CEILING_DIRECTORIES",
			"GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_REPLACE_REF_BASE", "GIT_NO_REPLACE_OBJECTS",
			"GIT_CONFIG", "GIT_CONFIG_PARAMETERS", "GIT_ATTR_SOURCE", "GIT_REFERENCE_BACKEND",
			"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS":
			return true
		}
		return false
	})
}

// readEnv is stricter than CleanEnv: of git's variables, a read keeps only
// those that say where git and the user's own settings are.
func readEnv(env []string) []string {
	kept := slices.DeleteFunc(CleanEnv(env), func(entry string) bool {
		name := variable(entry)
		return strings.HasPrefix(name, "GIT_") && !strings.HasPrefix(name, "GIT_CONFIG_") &&
			name != "GIT_EXEC_PATH" && name != "GIT_ATTR_NOSYSTEM"
	})
	return slices.Clip(append(kept,
		"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_TERMINAL_PROMPT=0",
		"GIT_FLUSH=0", emptyVariable+"="))
}

// variable is the name in a NAME=value entry, in upper case since Windows ignores case.
func variable(entry string) string {
	name, _, _ := strings.Cut(entry, "=")
	return strings.ToUpper(name)
}

// Getenv returns the last value of name in env, as the system would.
func Getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if key, value, _ := strings.Cut(entry, "="); key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// WithVariables returns env with more entries, which replace those of the same names.
func WithVariables(env, entries []string) []string {
	kept := slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		return slices.ContainsFunc(entries, func(added string) bool { return variable(added) == variable(entry) })
	})
	return append(kept, entries...)
}

// ErrNotInstalled reports a program that was not found.
var ErrNotInstalled = errors.New("was not found")

// LookPath finds a program through the PATH in env. It passes over relative
// entries, which would let the workspace supply the program.
func LookPath(env []string, name string) (string, error) {
	for _, dir := range filepath.SplitList(Getenv(env, "PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s %w on the PATH; install it, or add its folder to the PATH", name, ErrNotInstalled)
}
