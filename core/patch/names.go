package patch

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

const devNull = "/dev/null"

// unquote reads a name that git may have quoted as a C string.
func unquote(name string) string {
	if s, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return s
	}
	return name
}

// splitName reads what follows "--- " or "+++ ". A file dated at the epoch is
// how diff -N marks one that does not exist.
func splitName(field string) (name string, absent bool) {
	name, stamp, _ := strings.Cut(field, "\t")
	if stamp == "" { // the tab may have been turned into spaces
		for i := range name {
			if rest := name[i:]; len(rest) > len(time.DateTime) && rest[0] == ' ' && rest[5] == '-' {
				if _, err := time.Parse(time.DateTime, rest[1:1+len(time.DateTime)]); err == nil {
					name = name[:i]
					stamp = rest[1:]
					break
				}
			}
		}
		name = strings.TrimSpace(name)
	}
	name = unquote(name)
	when, err := time.Parse(time.DateTime+" -0700", stamp)
	return name, name == devNull || err == nil && when.Unix() == 0
}

// stripFolder drops the first folder of a name that has one.
func stripFolder(name string) string {
	if _, rest, ok := strings.Cut(name, "/"); ok {
		return rest
	}
	return name
}

// hasPrefixes reports whether two names carry git's usual a/ and b/.
func hasPrefixes(old, new string) bool {
	old = strings.TrimPrefix(old, `"`)
	new = strings.TrimPrefix(new, `"`)
	return (strings.HasPrefix(old, "a/") || old == devNull) && (strings.HasPrefix(new, "b/") || new == devNull)
}

// gitNames splits the two names of a "diff --git" line. Unquoted names may hold
// spaces, so it prefers the cut that makes them agree.
func gitNames(both string) (old, new string) {
	const longest = 64 << 10 // far past any two paths; trying every cut is quadratic
	if len(both) > longest {
		return "", ""
	}
	if quoted, err := strconv.QuotedPrefix(both); err == nil && both[0] == '"' {
		return unquote(quoted), unquote(strings.TrimSpace(both[len(quoted):]))
	}
	for i, r := range both {
		if r != ' ' {
			continue
		}
		a, b := both[:i], unquote(both[i+1:])
		if stripFolder(a) == stripFolder(b) {
			return a, b
		}
		if old == "" && strings.HasPrefix(b, "b/") {
			old, new = a, b
		}
	}
	return old, new
}

// plainFile reads a ---/+++ header that no "diff --git" line came before.
func plainFile(minus, plus string) File {
	old, created := splitName(minus)
	new, deleted := splitName(plus)
	var f File
	switch {
	case old == devNull && new == devNull:
		return f
	case created && (!deleted || old == devNull):
		f.Op = Create
	case deleted && (!created || new == devNull):
		f.Op = Delete
	}
	f.setPaths(old, new)
	return f
}

// setPaths works out which file the two names of a header mean. Their first
// folders are dropped if they are git's prefixes, or the only difference, as in
// a diff of two trees.
func (f *File) setPaths(old, new string) {
	prefixed := hasPrefixes(old, new) || old != new && stripFolder(old) == stripFolder(new)
	switch {
	case old == devNull || old == "":
		old = new
	case new == devNull || new == "":
		new = old
	case strings.HasPrefix(stripFolder(new), stripFolder(old)) && stripFolder(new) != stripFolder(old):
		old, new = new, old // of x and x.new, the shorter is the file
	}
	readings := []string{new, old, stripFolder(new), stripFolder(old)}
	if prefixed {
		readings = slices.Concat(readings[2:], readings[:2])
	} else if strings.HasPrefix(new, "/") {
		readings = readings[:2]
	}
	for _, r := range readings[1:] {
		if r != readings[0] && r != "" && !slices.Contains(f.AltPaths, r) {
			f.AltPaths = append(f.AltPaths, r)
		}
	}
	if f.Op != Create {
		f.OldPath = readings[0]
	}
	if f.Op != Delete {
		f.NewPath = readings[0]
	}
}
