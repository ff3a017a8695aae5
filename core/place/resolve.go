package place

import (
	"path"
	"path/filepath"
	"strings"
)

// Resolver finds the file of a workspace that a place means.
type Resolver struct {
	root   string
	byName map[string][]string
}

// NewResolver returns a resolver for the files under root. Their paths are relative to it and slash-separated.
func NewResolver(root string, files []string) *Resolver {
	r := &Resolver{root: strings.TrimSuffix(filepath.ToSlash(root), "/") + "/", byName: map[string][]string{}}
	for _, file := range files {
		r.byName[path.Base(file)] = append(r.byName[path.Base(file)], file)
	}
	return r
}

// Resolve returns the file that a path of a place means, or "" if it is not one of the files.
//
// A program often prints a path relative to a folder of its own, so a relative path may be the end of
// several files' paths. The first hint that names the folder of one decides. A hint is any text,
// such as the command line. Without one, only the exact path or a single match counts.
func (r *Resolver) Resolve(written string, hints ...string) string {
	name := path.Clean(strings.ReplaceAll(written, `\`, "/"))
	name, absolute := strings.CutPrefix(name, r.root)
	for strings.HasPrefix(name, "../") {
		name = name[len("../"):]
	}
	var exact string
	var longer []string
	for _, file := range r.byName[path.Base(name)] {
		if file == name {
			exact = file
		} else if !absolute && strings.HasSuffix(file, "/"+name) {
			longer = append(longer, file)
		}
	}
	for _, hint := range hints {
		best := ""
		for _, file := range longer {
			if len(file) > len(best) && namesFolder(hint, strings.TrimSuffix(file, "/"+name)) {
				best = file
			}
		}
		if best != "" {
			return best
		}
		if exact != "" && hint != "" {
			return exact
		}
	}
	if exact == "" && len(longer) == 1 {
		return longer[0]
	}
	return exact
}

// namesFolder reports whether a word of a text ends with a folder's path.
func namesFolder(text, folder string) bool {
	for word := range strings.FieldsSeq(text) {
		if strings.HasSuffix("/"+strings.TrimRight(word, "/.;'\""), "/"+folder) {
			return true
		}
	}
	return false
}

// GoPackage returns the package that a line of `go test` reports on, or "". The lines before it name their files without a folder.
func GoPackage(line string) string {
	if !strings.HasPrefix(line, "FAIL") && !strings.HasPrefix(line, "ok ") {
		return ""
	}
	words := strings.Fields(line)
	if len(words) < 3 || words[0] != "FAIL" && words[0] != "ok" {
		return ""
	}
	return words[1]
}
