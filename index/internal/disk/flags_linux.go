package disk

import "golang.org/x/sys/unix"

// passThrough opens a folder only as a place to look names up in, which is much cheaper.
const passThrough = unix.O_PATH
