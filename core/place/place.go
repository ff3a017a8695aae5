// Package place finds the positions in source files that a text mentions, such as a compiler's
// "path:line:column" or the frames of a stack trace. It reads no files.
package place

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Place is a position in a file, as a line of text mentions it.
type Place struct {
	// Path is as it was written, and need not exist. It may be absolute, or only the end of
	// the file's path. For a frame of a Java trace, it starts with the folders of the package.
	Path string
	// Line and Column count from 1. Column is 0 if the text gives none.
	Line, Column int
	// Start and End are the byte offsets of the mention in its line.
	Start, End int
}

// maxLine is how many bytes of a line are searched.
const maxLine = 4096

// pathPattern matches a path without spaces. It may be a file URL, or start with a Windows drive.
const pathPattern = `(?P<path>(?:file://)?(?:/?\b[A-Za-z]:[\\/])?(?:[\pL\pN\pM_.~@+$%/\\-]|[\\/]\([\w.-]+\)|[\\/]\[+[\w.-]+\]+)+)`

const lineAndColumn = `:(?P<line>\d+)(?::(?P<column>\d+))?`

// formats returns the ways in which programs write a place. Where two overlap, the earlier one counts.
var formats = sync.OnceValue(func() (compiled []*regexp.Regexp) {
	for _, pattern := range []string{
		// Python and OCaml: File "app/main.py", line 12
		`File "(?P<path>[^"<][^"]*)", line (?P<line>\d+)`,
		// pdb: > /home/app/main.py(12)run()
		`^[> ] (?P<path>(?:/|[A-Za-z]:\\).*\.py)\((?P<line>\d+)\)`,
		// Java and Kotlin: at com.example.App.run(App.java:12)
		`\bat (?:\S*/)?(?P<package>(?:[\w$]+\.)*)[\w$]+\.[\w$<>` + "`" + ` -]+\((?P<path>[\w$]+\.\w+):(?P<line>\d+)\)`,
		// Node, Go and Rust frames, whose absolute paths may have spaces: at run (/my app/main.js:12:5)
		`(?:^\s*at (?:.*? \(|async )?|^\s+(?:--> )?)(?P<path>(?:file://|/|[A-Za-z]:[\\/])[^:]*\.\w+)` + lineAndColumn,
		// Maven: App.java:[12,5]
		pathPattern + `:\[(?P<line>\d+),(?P<column>\d+)\]`,
		// TypeScript and MSBuild: src/app.ts(12,5)
		pathPattern + `\((?P<line>\d+),(?P<column>\d+)(?:,\d+,\d+)?\)`,
		// Most compilers and test runners: src/app.go:12:5
		pathPattern + lineAndColumn,
		// Shells, Perl, PHP, .NET, links and prose: run.sh: line 12, app.php on line 12, App.cs:line 12, app.go#L12
		pathPattern + "(?:`?(?:[:,]? |:| on )line |#L)" + `(?P<line>\d+)`,
	} {
		compiled = append(compiled, regexp.MustCompile(pattern))
	}
	return compiled
})

// InLine returns the places that one line of plain text mentions, from left to right.
func InLine(line string) []Place {
	line = line[:min(len(line), maxLine)]
	if !mayHavePlace(line) {
		return nil
	}
	var places []Place
	for _, format := range formats() {
		for _, match := range format.FindAllStringSubmatchIndex(line, -1) {
			found, ok := fromMatch(format, line, match)
			overlaps := func(p Place) bool { return p.Start < found.End && found.Start < p.End }
			if ok && !slices.ContainsFunc(places, overlaps) {
				places = append(places, found)
			}
		}
	}
	slices.SortFunc(places, func(a, b Place) int { return cmp.Compare(a.Start, b.Start) })
	return places
}

// InText returns the places that a plain text mentions, in order. Their offsets count from the start of the text.
func InText(text string) []Place {
	var places []Place
	offset := 0
	for line := range strings.Lines(text) {
		for _, found := range InLine(line) {
			found.Start += offset
			found.End += offset
			places = append(places, found)
		}
		offset += len(line)
	}
	return places
}

// mayHavePlace quickly rules out a line in which no number follows a separator that a format uses.
func mayHavePlace(line string) bool {
	for i := 1; i < len(line); i++ {
		if line[i] >= '1' && line[i] <= '9' && (strings.IndexByte(":([L", line[i-1]) >= 0 || strings.HasSuffix(line[:i], "line ")) {
			return true
		}
	}
	return false
}

func fromMatch(format *regexp.Regexp, line string, match []int) (found Place, ok bool) {
	group := func(name string) string {
		at := 2 * format.SubexpIndex(name)
		if at < 0 || match[at] < 0 {
			return ""
		}
		return line[match[at]:match[at+1]]
	}
	found = Place{Path: group("path"), Start: match[2*format.SubexpIndex("path")], End: match[1]}
	found.Line, _ = strconv.Atoi(group("line"))
	found.Column, _ = strconv.Atoi(group("column"))
	if rest, isURL := strings.CutPrefix(found.Path, "file://"); isURL {
		found.Path = pathOfURL(rest)
	}
	found.Path = strings.ReplaceAll(group("package"), ".", "/") + found.Path
	const maxLineNumber = 1 << 30
	return found, found.Line > 0 && found.Line < maxLineNumber && looksLikeFile(found.Path)
}

// pathOfURL decodes what follows "file://".
func pathOfURL(rest string) string {
	if decoded, err := url.PathUnescape(rest); err == nil {
		rest = decoded
	}
	if len(rest) > 2 && rest[0] == '/' && rest[2] == ':' {
		return rest[1:] // a Windows drive
	}
	return rest
}

// looksLikeFile tells a file's name from a time of day, a network address or a word.
func looksLikeFile(name string) bool {
	if strings.HasPrefix(name, "//") { // the rest of a web address
		return false
	}
	name = strings.ReplaceAll(name, `\`, "/")
	base := path.Base(name)
	hasLetter := func(s string) bool { return strings.Trim(s, "0123456789.-T") != "" }
	if extension := path.Ext(base); extension != "" {
		return hasLetter(extension)
	}
	return hasLetter(base) && (strings.Contains(name, "/") || strings.HasSuffix(base, "file"))
}
