package store

import (
	"fmt"
	"os"

	"golang.org/x/sys/windows"
)

// folderIdentity returns what stays the same when a folder is renamed, or "".
func folderIdentity(dir string) string {
	file, err := os.Open(dir)
	if err != nil {
		return ""
	}
	defer file.Close()
	var info windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info); err != nil {
		return ""
	}
	return fmt.Sprintf("%d.%d %d", info.FileIndexHigh, info.FileIndexLow, info.CreationTime.Nanoseconds())
}
