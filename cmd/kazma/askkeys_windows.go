package main

import (
	"os"

	"golang.org/x/sys/windows"
)

// dropTyped discards what was typed on a terminal and has not been read.
func dropTyped(keyboard *os.File) error {
	return windows.FlushConsoleInputBuffer(windows.Handle(keyboard.Fd()))
}
