//go:build unix

package main

import (
	"os"

	"golang.org/x/sys/unix"
)

// readerIsGone reports whether the other end of a pipe or socket has been closed.
func readerIsGone(out *os.File) bool {
	polled := []unix.PollFd{{Fd: int32(out.Fd()), Events: unix.POLLOUT}}
	_, err := unix.Poll(polled, 0)
	return err == nil && polled[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
}
