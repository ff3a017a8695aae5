package workspace

import (
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"kazma/index/typed"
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

// OnDisk returns a path with its accents and spaces encoded as in the existing file names. A name created
// on macOS may store "é" as two code points, while a keyboard produces one, and a screenshot's name
// has a no-break space.
func (g *Guard) OnDisk(path string) string {
	plain := utf8.RuneCountInString(path) == len(path) && !strings.Contains(path, " ")
	if plain || g.onOtherShare(path) || g.CheckDepth(path) != nil {
		return path
	}
	parts := strings.Split(g.expandHome(path), "/")
	for i, part := range parts {
		above := strings.Join(append(parts[:i:i], ""), "/")
		if !filepath.IsAbs(above) {
			above = g.Root + "/" + above
		}
		parts[i] = spellingIn(above, part)
	}
	return strings.Join(parts, "/")
}

// spellingIn returns a name as a folder has it. That is the name itself if it exists, or if no
// other spelling of it does. Dir ends in a slash.
func spellingIn(dir, name string) string {
	for _, spelling := range []string{name, norm.NFC.String(name), norm.NFD.String(name)} {
		if exists(dir + spelling) {
			return spelling
		}
	}
	for _, spelling := range respaced(name) {
		if exists(dir + spelling) {
			return spelling
		}
	}
	return name
}

// respaced returns the spellings of a name in which all of its spaces, or just one, are of another kind.
func respaced(name string) (spellings []string) {
	const mostWords = 16
	words := strings.Split(typed.Spaces(name), " ")
	if len(words) < 2 || len(words) > mostWords {
		return nil
	}
	spellings = append(spellings, strings.Join(words, " "))
	for _, space := range []string{"\u00a0", "\u202f"} {
		spellings = append(spellings, strings.Join(words, space))
		for i := 1; i < len(words); i++ {
			spellings = append(spellings, strings.Join(words[:i], " ")+space+strings.Join(words[i:], " "))
		}
	}
	return spellings
}
