package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Place is a file named on the command line. Line is 1 unless one was given.
type Place struct {
	Path         string
	Line, Column int
}

// Argument parses DIR or FILE[:LINE[:COLUMN]], and returns a Terminal whose Scope is the
// workspace to open. For a file outside the usual workspace, that is the file's repository, or
// else its folder.
func (t Terminal) Argument(arg string) (Terminal, Place, error) {
	place := t.parsePlace(arg)
	info, err := os.Stat(place.Path)
	if err == nil && info.IsDir() {
		t.Named = place.Path
		return t, Place{}, nil
	}
	dir, missing := existingFolder(filepath.Dir(place.Path))
	// A name with no extension is more likely a mistyped folder than a new file.
	if missing != nil || err != nil && (filepath.Ext(place.Path) == "" || os.IsPathSeparator(arg[len(arg)-1])) {
		return t, Place{}, fmt.Errorf("%s does not exist; create it, or name another folder or file", place.Path)
	}
	place.Path = realOrSame(filepath.Join(dir, filepath.Base(place.Path)))
	if root, _ := t.Scope(); t.Named != "" || root != "" && Within(realOrSame(root), place.Path) {
		return t, place, nil
	}
	t.Env = ""
	t.Cwd = filepath.Dir(place.Path)
	if root, _ := t.Scope(); root == "" {
		return t, Place{}, fmt.Errorf("opening %s would make all of %s the workspace; if you mean that, add -C %[2]s", place.Path, t.Cwd)
	}
	return t, place, nil
}

// parsePlace splits :LINE and :COLUMN off arg, unless a file has all of arg as its name.
func (t Terminal) parsePlace(arg string) Place {
	var numbers []int
	for len(numbers) < 2 && !exists(t.absolute(arg)) {
		at := strings.LastIndexByte(arg, ':')
		n, err := strconv.Atoi(arg[at+1:])
		if at <= 0 || err != nil || n < 0 {
			break
		}
		arg = arg[:at]
		numbers = append([]int{n}, numbers...)
	}
	numbers = append(numbers, 1, 1)
	return Place{Path: t.absolute(arg), Line: cmp.Or(numbers[0], 1), Column: cmp.Or(numbers[1], 1)}
}

// absolute looks in the folder given by -C first, as git would.
func (t Terminal) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	here := filepath.Join(t.Cwd, path)
	if root, _ := t.Scope(); t.Named != "" && (exists(filepath.Join(root, path)) || !exists(here)) {
		return filepath.Join(root, path)
	}
	return here
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
