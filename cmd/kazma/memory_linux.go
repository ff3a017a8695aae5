package main

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// unmapConstants lets go of the pages of the program's read-only data, most of which are the tables of
// parsers that only indexing needs. Those that are used again come back from the system's file cache.
func unmapConstants() {
	program, _ := os.Readlink("/proc/self/exe")
	mappings, _ := os.ReadFile("/proc/self/smaps") // without them, the pages stay
	var start, end uintptr
	unwritten := false
	for line := range strings.Lines(string(mappings)) {
		fields := strings.Fields(line)
		switch {
		case len(fields) < 2:
		case fields[1] == "r--p" && strings.HasSuffix(line, " "+program+"\n"):
			_, _ = fmt.Sscanf(fields[0], "%x-%x", &start, &end)
		case fields[0] == "Anonymous:":
			unwritten = fields[1] == "0"
		case fields[0] == "Swap:":
			// The loader has written to some read-only pages, and those could not be read from the file again.
			if unwritten && fields[1] == "0" && start < end {
				_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_DONTNEED)
			}
			start, end = 0, 0
		}
	}
}
