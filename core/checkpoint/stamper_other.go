//go:build !linux && !darwin

package checkpoint

import (
	"io/fs"
	"os"
	"path/filepath"
)

// stamper has no time of last change here, so the time of last write stands in.
type stamper struct{ root string }

func (s *stamper) stamp(name string) (stamp, bool) {
	info, err := os.Lstat(filepath.Join(s.root, name))
	if err != nil || info.Mode().Type()&^fs.ModeSymlink != 0 {
		return stamp{}, false
	}
	written := info.ModTime().UnixNano()
	return stamp{Size: info.Size(), Modified: written, Changed: written, Mode: info.Mode()}, true
}

func (s *stamper) close() {}
