package main

import (
	"os"

	"golang.org/x/sys/unix"
)

// dropTyped discards what was typed on a terminal and has not been read.
func dropTyped(keyboard *os.File) error {
	return unix.IoctlSetInt(int(keyboard.Fd()), unix.TCFLSH, unix.TCIFLUSH)
}
