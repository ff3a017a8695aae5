package index

import (
	"path"
	"slices"
	"strings"
)

// The ranks of TextRank.
const (
	sourceText = iota
	testText
	docsText
	vendoredText
	generatedText
	textRanks
)

// TextRank says how early a file's hits are listed for a person. A lower rank comes first.
// The order is source, tests, documentation, vendored code, generated files.
func TextRank(name string) int { return textRank(name, roleOf(name)) }

func textRank(name string, r role) int {
	base := name[strings.LastIndexByte(name, '/')+1:]
	extension := path.Ext(base)
	switch {
	case r == vendored:
		return vendoredText
	case r == generated, isGeneratedText(base, extension):
		return generatedText
	case r == test:
		return testText
	case isDocumentation(name, base, extension):
		return docsText
	}
	return sourceText
}

func isGeneratedText(base, extension string) bool {
	switch extension {
	case ".lock", ".sum", ".map", ".snap", ".golden", ".svg":
		return true
	}
	stem := strings.TrimSuffix(base, extension)
	return strings.HasSuffix(stem, "-lock") || strings.HasSuffix(stem, "_gen") || strings.HasSuffix(stem, ".gen") || strings.HasPrefix(stem, "zz_generated")
}

func isDocumentation(name, base, extension string) bool {
	switch extension {
	case ".md", ".markdown", ".mdx", ".rst", ".adoc", ".po":
		return true
	case ".txt":
		return base != "CMakeLists.txt"
	case "":
		if slices.Contains([]string{"README", "LICENSE", "COPYING", "CHANGELOG", "CHANGES", "NEWS"}, base) {
			return true
		}
	}
	return strings.HasPrefix(name, "docs/") || strings.HasPrefix(name, "doc/")
}

// sourceFirst returns the files in the order of their TextRank, and otherwise in the order given.
func sourceFirst(files []*file) []*file {
	var ranked [textRanks][]*file
	for _, f := range files {
		r := f.role
		if f.letters == 0 { // the file has only a path
			r = roleOf(f.path)
		}
		rank := textRank(f.path, r)
		ranked[rank] = append(ranked[rank], f)
	}
	return slices.Concat(ranked[:]...)
}

// withUnsaved returns the sorted files, and among them those with unsaved text that the
// selector takes. Such a file may be new or ignored, and so be missing from the list.
func (s selector) withUnsaved(files []*file, unsaved map[string][]byte) []*file {
	for name := range unsaved {
		name, inside := strings.CutPrefix(name, s.resultPrefix)
		at, listed := find(files, name)
		selected := name == s.named || s.named == "" || strings.HasSuffix(s.named, "/") && strings.HasPrefix(name, s.named)
		if inside && selected && !listed && !path.IsAbs(name) {
			files = slices.Concat(files[:at], s.narrow(filesFromPaths([]string{name})), files[at:])
		}
	}
	return files
}
