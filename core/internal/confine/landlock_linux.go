package confine

import (
	"fmt"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// LandlockAvailable reports whether this system can limit a command's writes, and if not, why.
func LandlockAvailable() (ok bool, why string) {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	return checkLandlockVersion(int(version), errno)
}

func checkLandlockVersion(version int, errno unix.Errno) (ok bool, why string) {
	switch {
	case errno == unix.EOPNOTSUPP:
		return false, "Landlock is turned off; add landlock to the kernel's lsm= boot option"
	case errno != 0:
		return false, "the kernel, or the container around Kazma, offers no Landlock; it needs Linux 6.2 or later"
	case version < 3:
		return false, "this kernel's Landlock cannot stop a file being truncated; it needs Linux 6.2 or later"
	}
	return true, ""
}

// A confined command has these rights only on the paths that it is given. It may
// not create device files anywhere.
const (
	fileWrites   = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	folderWrites = fileWrites | unix.LANDLOCK_ACCESS_FS_REFER |
		unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE |
		unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SYM |
		unix.LANDLOCK_ACCESS_FS_MAKE_SOCK | unix.LANDLOCK_ACCESS_FS_MAKE_FIFO
	allWrites = folderWrites | unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK
)

// restrictWrites permanently limits the calling thread to writing under paths.
//
// It calls the kernel directly because go-landlock links libpsx into the whole
// program in order to restrict every thread, and only this one must be.
func restrictWrites(paths []string) error {
	attr := unix.LandlockRulesetAttr{Handled_access_fs: allWrites}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return fmt.Errorf("set up Landlock: %w", errno)
	}
	defer unix.Close(int(ruleset))
	// Test suites open pseudo-terminals, and keep semaphores in /dev/shm.
	devices := []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx", "/dev/pts", "/dev/shm"}
	for _, path := range slices.Concat(paths, devices) {
		if err := allowWrites(ruleset, path); err != nil {
			return fmt.Errorf("let it write %s: %w", path, err)
		}
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("set up Landlock: %w", err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return fmt.Errorf("enter Landlock: %w", errno)
	}
	return nil
}

func allowWrites(ruleset uintptr, path string) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil // a path that cannot be opened stays unwritable
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return err
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: fileWrites, Parent_fd: int32(fd)}
	if stat.Mode&unix.S_IFMT == unix.S_IFDIR {
		rule.Allowed_access = folderWrites
	}
	if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
		return errno
	}
	return nil
}
