package gitread

import (
	"path/filepath"
	"slices"
	"strings"
)

// OnOtherShare reports whether a Windows path names a network share or a device that
// none of the known paths is on. Such a path must be judged by its text: merely looking at it
// contacts the machine that it names, and offers that machine the user's login.
func OnOtherShare(path string, known ...string) bool {
	volume := filepath.VolumeName(path)
	return len(volume) > len("C:") && !slices.ContainsFunc(known, func(other string) bool { return strings.EqualFold(filepath.VolumeName(other), volume) })
}
