package baseline

import "golang.org/x/sys/windows"

func freeBytes(Dir string) (free uint64, err error) {
	name, err := windows.UTF16PtrFromString(Dir)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	}
	return free, err
}

// syncFolder has nothing to do: Windows cannot flush a folder.
func syncFolder(string) error { return nil }
