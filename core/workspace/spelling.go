package workspace

import (
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// expandHome reads a leading "~/" as a shell would. Taken literally, it would
// make a folder called "~", which is dangerous to remove.
func (g *Guard) expandHome(path string) string {
	rest, found := strings.CutPrefix(path, "~/")
	if !found || g.Home == "" || exists(filepath.Join(g.Root, "~")) {
		return path
	}
	return g.Home + string(filepath.Separator) + rest
}

// Fold normalizes the case and accents of a name. Names that some filesystem treats as equal give the same result.
func Fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// OnDisk returns a path with its accents encoded as in the existing file names. A name created
// on macOS may store "é" as two code points, while a keyboard produces one.
func (g *Guard) OnDisk(path string) string {
	if utf8.RuneCountInString(path) == len(path) || g.onOtherShare(path) || g.CheckDepth(path) != nil {
		return path
	}
	parts := strings.Split(g.expandHome(path), "/")
	for i, part := range parts {
		above := strings.Join(append(parts[:i:i], ""), "/")
		if !filepath.IsAbs(above) {
			above = g.Root + "/" + above
		}
		for _, spelling := range []string{part, norm.NFC.String(part), norm.NFD.String(part)} {
			if exists(above + spelling) {
				parts[i] = spelling
				break
			}
		}
	}
	return strings.Join(parts, "/")
}
