//go:build !linux

package confine

import "errors"

// LandlockAvailable reports whether this system can limit a command's writes, and if not, why.
func LandlockAvailable() (ok bool, why string) {
	return false, "confinement needs Linux's Landlock; set KAZMA_CODE_EXEC_DOCKER=force to run commands in a container"
}

func restrictWrites([]string) error { return errors.ErrUnsupported }
