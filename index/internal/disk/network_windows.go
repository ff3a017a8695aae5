package disk

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// OnNetwork reports whether a folder lies on a file system that other machines may write.
func OnNetwork(dir string) bool {
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(dir) + `\`)
	return err == nil && windows.GetDriveType(root) == windows.DRIVE_REMOTE
}
