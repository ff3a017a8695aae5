//go:build !unix

package config

import "io/fs"

func umask() fs.FileMode { return 0 }
