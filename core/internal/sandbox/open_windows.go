package sandbox

import "os"

// openPlain is os.OpenFile for a regular file.
func openPlain(path string, flag int) (*os.File, error) { return os.OpenFile(path, flag, 0o600) }
