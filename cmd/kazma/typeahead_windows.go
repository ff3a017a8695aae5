package main

import (
	"os"

	"golang.org/x/sys/windows"
)

// discardTypeahead discards what was typed on a terminal and has not been read.
func discardTypeahead(keyboard *os.File) error {
	return windows.FlushConsoleInputBuffer(windows.Handle(keyboard.Fd()))
}
