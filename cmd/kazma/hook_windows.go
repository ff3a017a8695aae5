package main

import "os"

// readerIsGone cannot tell on Windows, where agents end the whole tree of a hook's processes.
func readerIsGone(*os.File) bool { return false }
