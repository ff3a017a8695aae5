package index

import (
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"kazma/index/fuzzy"
	"kazma/index/internal/disk"
	"kazma/index/internal/grep"
	"kazma/index/internal/symtab"
)

// file is one version of a file. Each change creates a new one, so a query can keep using the
// list that it started with, and a version's filter and symbols never become wrong.
type file struct {
	disk.Version
	// letters and knownRole are set only by a Live index, which uses them in many queries. Otherwise letters is 0.
	letters   uint64
	knownRole role
	// processed says that the build has finished setting filter and symbols.
	processed atomic.Bool

	// filter is nil if the snapshot has it.
	filter  atomic.Pointer[grep.Filter]
	symbols atomic.Pointer[symtab.Table]
	// previousSymbols is the table of an earlier version. It is reused if the content is the same.
	previousSymbols atomic.Pointer[symtab.Table]
}

// newFile makes a version of a file that follows old, which may be nil.
func newFile(version disk.Version, old *file) *file {
	f := &file{Version: version}
	if old == nil {
		f.Path = strings.Clone(f.Path) // so as not to keep all of git's output alive
		f.knownRole = roleOf(f.Path)
		f.letters = fuzzy.Letters(f.Path)
		return f
	}
	f.Path = old.Path
	f.knownRole = old.knownRole
	f.letters = old.letters
	f.previousSymbols.Store(old.previousSymbols.Load())
	if table := old.symbols.Load(); table != nil {
		f.previousSymbols.Store(table)
	}
	return f
}

func (f *file) role() role {
	if f.letters == 0 {
		return roleOf(f.Path)
	}
	return f.knownRole
}

// filesFromVersions makes files at the least cost, for a process that may search only once.
func filesFromVersions(versions []disk.Version) []*file {
	all := make([]file, len(versions))
	files := make([]*file, len(versions))
	for i := range versions {
		all[i].Version = versions[i]
		files[i] = &all[i]
	}
	return files
}

// filesFromPaths makes files that have only a path, with no stamp, filter or symbols.
func filesFromPaths(paths []string) []*file {
	all := make([]file, len(paths))
	files := make([]*file, len(paths))
	for i, name := range paths {
		all[i].Path = name
		files[i] = &all[i]
	}
	return files
}

// find returns where name is, or would be, in sorted files.
func find(files []*file, name string) (int, bool) {
	return slices.BinarySearchFunc(files, name, func(f *file, name string) int { return strings.Compare(f.Path, name) })
}

// role ranks a file by how likely it is to be the one that a search is for.
type role uint8

const (
	source role = iota
	test
	vendored
	generated
)

func roleOf(name string) role {
	dir, base := path.Split(name)
	stem := strings.TrimSuffix(base, path.Ext(base))
	endsIn := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(stem, suffix) })
	}
	found := source
	if endsIn(".min", ".pb", "_pb2", ".generated", "_generated", ".Designer") {
		return generated
	} else if endsIn("_test", ".test", "_spec", ".spec", "Test", "Tests") || strings.HasPrefix(stem, "test_") {
		found = test
	}
	for folder := range strings.SplitSeq(dir, "/") {
		switch folder {
		case "vendor", "_vendor", "third_party", "third-party":
			return vendored
		case "test", "tests", "testdata", "__tests__", "spec", "fixtures":
			found = test
		}
	}
	return found
}
