package shell

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"kazma/gitread"
)

// needsPrivileges reports whether a command line names a program that gains privileges, or that
// starts one. It cannot see what a script or a makefile runs.
func needsPrivileges(script string, env []string) bool {
	const deepEnough = 100
	command, _ := Parse(script, deepEnough) // a line that cannot be parsed names no program
	return slices.ContainsFunc(command.Parts, func(part Part) bool {
		if !oneOf(part.Words[0], wrappers) {
			return isPrivileged(part.Words[0], env)
		}
		return slices.ContainsFunc(part.Words, func(word string) bool { return isPrivileged(word, env) })
	})
}

func isPrivileged(program string, env []string) bool {
	if oneOf(path.Base(program), "sudo doas su pkexec podman buildah distrobox toolbox snap flatpak ping") {
		return true
	}
	found, err := gitread.LookPath(env, program)
	if err != nil {
		return false
	}
	info, err := os.Stat(found)
	return strings.HasPrefix(found, "/snap/") || err == nil && info.Mode()&(fs.ModeSetuid|fs.ModeSetgid) != 0
}
