package disk

import (
	"io/fs"
	"os"
	"syscall"

	"kazma/core/workspace"
)

// linkCount returns how many names a file has, or 0 if it cannot be opened.
func linkCount(path string, _ fs.FileInfo) int {
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	if syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) != nil {
		return 0
	}
	return int(info.NumberOfLinks)
}

// writtenInPlace holds for every file: a replacement would lose its hard links, access list and streams.
func writtenInPlace(fs.FileInfo) bool { return true }

// mayWrite leaves access lists to the write itself.
func mayWrite(string) error { return nil }

// inherit leaves a replacement with the access list of its folder.
func inherit(*os.File, workspace.Target, fs.FileInfo) error { return nil }

// syncFolder has nothing to do: Windows cannot flush a folder.
func syncFolder(workspace.Target) error { return nil }
