package workspace

import (
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// canonicalName returns an existing path with its last name spelt as its folder lists it.
// Windows also accepts another case, a short name and trailing dots, which would defeat a
// policy that compares names.
func canonicalName(path string) string {
	encoded, err := windows.UTF16PtrFromString(path)
	if err != nil || isFilesystemRoot(path) {
		return path
	}
	var found windows.Win32finddata
	search, err := windows.FindFirstFile(encoded, &found)
	if err != nil {
		return path // its folder may not be listed
	}
	_ = windows.FindClose(search) // nothing was written
	return filepath.Join(filepath.Dir(path), windows.UTF16ToString(found.FileName[:]))
}

// canonicalVolume spells a drive letter one way: editors send c: and the shell C:.
func canonicalVolume(volume string) string {
	if len(volume) == len("c:") {
		return strings.ToUpper(volume)
	}
	return filepath.FromSlash(volume)
}
