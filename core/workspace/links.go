package workspace

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const maxLinks = 40

// realPath resolves the links in an absolute path as the kernel would, so
// "link/.." is the parent of the link's target. Unlike filepath.EvalSymlinks
// it also answers for what does not exist yet, behind dangling links too.
func realPath(path string, followLast bool) (string, error) {
	return (*Copy)(nil).realPath(path, followLast)
}

// realPath resolves a path as a command in the sandbox sees it. The copy may be nil.
func (c *Copy) realPath(path string, followLast bool) (string, error) {
	resolved, rest := c.split(path)
	for links := 0; len(rest) > 0; {
		next := c.step(resolved, rest[0])
		rest = rest[1:]
		info, err := os.Lstat(c.Stored(next))
		if err != nil || len(rest) == 0 && !followLast {
			resolved = next
			continue
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			resolved = canonicalName(next)
			continue
		}
		links++
		if links > maxLinks {
			return "", fmt.Errorf("%s leads through a loop of symbolic links; mend the link", path)
		}
		target, err := os.Readlink(c.Stored(next))
		if err != nil {
			return "", err
		}
		top, parts := c.split(target)
		if filepath.IsAbs(target) {
			resolved = top
		}
		rest = append(parts, rest...)
	}
	return resolved, nil
}

func split(path string) (top string, parts []string) {
	volume := filepath.VolumeName(path)
	parts = strings.FieldsFunc(path[len(volume):], func(r rune) bool { return r == '/' || r == filepath.Separator })
	return canonicalVolume(volume) + string(filepath.Separator), parts
}

func realOrSame(path string) string {
	if resolved, err := realPath(path, true); err == nil {
		return resolved
	}
	return path
}

// Within reports whether path is dir or lies below it. Both are clean and absolute.
func Within(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || os.IsPathSeparator(rest[0]) || isFilesystemRoot(dir))
}

func withinAny(dirs []string, path string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return Within(dir, path) })
}

func isFilesystemRoot(dir string) bool { return filepath.Dir(dir) == dir }

// ResolveLinks returns the file that an absolute path leads to, whether or not that exists yet. If a link
// cannot be followed, it returns the path itself.
func ResolveLinks(path string) string { return realOrSame(path) }
