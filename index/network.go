package index

import "kazma/index/internal/disk"

// OnNetwork reports whether a folder lies on a file system that other machines may write.
func OnNetwork(dir string) bool { return disk.OnNetwork(dir) }
