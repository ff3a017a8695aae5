package checkpoint

import (
	"path"
	"strings"
)

// InGitFolder reports whether a slash-separated path is, or lies in, a .git.
func InGitFolder(name string) bool { return strings.Contains("/"+name+"/", "/.git/") }

// IsGitSetting reports whether a file in a .git is a hook or a config, which decide what git runs.
func IsGitSetting(name string) bool {
	name = "/" + name
	if strings.Contains(name, "/refs/") {
		return false
	}
	return strings.HasPrefix(path.Base(name), "config") || strings.Contains(name, "/hooks/") && !strings.HasSuffix(name, ".sample")
}

func isGitIndex(name string) bool {
	return InGitFolder(name) && path.Base(name) == "index" && !strings.Contains(name, "/refs/")
}

// isGitRecord reports whether only git writes a file. Merging two versions of one would corrupt the repository.
func isGitRecord(name string) bool {
	return InGitFolder(name) && !IsGitSetting(name) && path.Base(path.Dir(name)) != "info"
}
