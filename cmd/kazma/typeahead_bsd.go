//go:build unix && !linux

package main

import (
	"os"

	"golang.org/x/sys/unix"
)

// discardTypeahead discards what was typed on a terminal and has not been read.
func discardTypeahead(keyboard *os.File) error {
	return unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCFLUSH, unix.TCIFLUSH)
}
