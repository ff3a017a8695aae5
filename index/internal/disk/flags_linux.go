package disk

import "golang.org/x/sys/unix"

// lookupOnly opens a folder only as a place to look names up in, which is much cheaper.
const lookupOnly = unix.O_PATH
