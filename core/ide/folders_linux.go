package ide

import (
	"fmt"
	"os"
)

// pathOf returns the path that an open file has now, or "".
func pathOf(file *os.File) string {
	path, _ := os.Readlink(fmt.Sprintf("/proc/self/fd/%d", file.Fd()))
	return path
}
