package writelog

import "golang.org/x/sys/unix"

const (
	nativeArch  = unix.AUDIT_ARCH_AARCH64
	exitGroup32 = 248
)

// olderCalls is empty: this architecture has only the "at" form of each call.
func olderCalls() map[uint32]systemCall { return nil }
