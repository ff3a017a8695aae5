package index

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"kazma/gitread"
	"kazma/index/regex"
	"kazma/index/typed"
)

// Query is a search for text or for symbols.
type Query struct {
	Pattern           string
	Regex, IgnoreCase bool
	// Word finds only whole words, and for a literal, only definitions of that very name.
	Word bool
	// Fuzzy makes a symbol search ignore case, and also match the starts of words and scattered letters.
	Fuzzy bool
	// Partial lets a symbol search answer before a Live index has finished its first build. It
	// then uses the files read so far, and a few that contain the name. It is meant for a
	// finder, which repeats its query.
	Partial bool
	// Path limits the search to a file or folder, which is read even if it is
	// ignored. For one outside the root, results have absolute paths.
	Path string
	// Glob limits it to matching files: by name if it has no slash, otherwise by
	// path from the root or from Path. A leading "!" leaves them out instead.
	Glob string
	// SourceFirst orders a text search's files by TextRank, and only then by path.
	// Files whose header says that they are generated come last.
	SourceFirst bool
	// Unsaved holds, by path, the text that a text search reads in place of the file on disk.
	// The file need not exist.
	Unsaved map[string][]byte
	// Limit is the most results, or 0 for all.
	Limit int
	// Listing, if set, spares the later queries that are given it a second look at the files.
	Listing *Listing
}

// Options says how the query's pattern is to be read.
func (q Query) Options() regex.Options {
	return regex.Options{Literal: !q.Regex, IgnoreCase: q.IgnoreCase, Word: q.Word}
}

// QueryError is a pattern, glob or path that cannot be searched for.
type QueryError struct {
	// Reason gives the cause and the remedy.
	Reason string
}

func (e *QueryError) Error() string { return e.Reason }

// selection is the files that a query reads.
type selection struct {
	base         string // the folder that paths are relative to
	resultPrefix string // what results have before each path
	files        []*file
	// unindexed says that the files are not in the index, so they have no filters or symbols.
	unindexed bool
}

// selector applies a query's path and glob.
type selector struct {
	base, resultPrefix string
	named              string // relative to base; a folder's ends in a slash; "" is all
	glob               string
	negated            bool
	// literalBrackets is the glob with its brackets taken as text, for a name such as app/[id]/page.tsx. It is "" if there are none.
	literalBrackets string
}

func (x *Index) newSelector(q Query) (selector, error) {
	s := selector{base: x.options.Root}
	s.glob, s.negated = strings.CutPrefix(q.Glob, "!")
	s.glob = typed.Form(strings.TrimPrefix(s.glob, "./"))
	if strings.HasSuffix(s.glob, "/") {
		s.glob += "**"
	}
	if !doublestar.ValidatePattern(s.glob) {
		return s, &QueryError{fmt.Sprintf("bad glob %q: a [ or { is not closed, or it ends in \\; write it as in *.go or src/**/*.{ts,tsx}", q.Glob)}
	}
	if strings.Contains(s.glob, "[") && !strings.Contains(s.glob, `\`) {
		s.literalBrackets = strings.NewReplacer("[", `\[`, "]", `\]`).Replace(s.glob)
	}
	if q.Path == "" {
		return s, nil
	}
	abs := x.absolute(q.Path)
	if gitread.OnOtherShare(abs, s.base) {
		if err := x.allowed(abs); err != nil {
			return s, err
		}
	}
	target, missing := filepath.EvalSymlinks(abs)
	if missing == nil {
		abs = target
	}
	if err := x.allowed(abs); err != nil {
		return s, err
	}
	info, err := os.Stat(abs)
	if err != nil {
		return s, &QueryError{fmt.Sprintf("cannot search %s: there is no such file or folder; a relative path starts at the workspace root", q.Path)}
	}
	var inside bool
	s.named, inside = relative(s.base, abs)
	if !inside {
		s.base, s.named = abs, ""
		if !info.IsDir() {
			s.base = filepath.Dir(abs)
			s.named = filepath.Base(abs)
		}
		s.resultPrefix = strings.TrimSuffix(filepath.ToSlash(s.base), "/") + "/"
	}
	if s.named != "" && info.IsDir() {
		s.named += "/"
	}
	return s, nil
}

func (x *Index) allowed(abs string) error {
	if x.options.Allow != nil {
		if err := x.options.Allow(abs); err != nil {
			return err
		}
	} else if _, inside := relative(x.options.Root, abs); !inside {
		return &QueryError{abs + " is outside the workspace; name a path inside it"}
	}
	for _, excluded := range x.options.Exclude {
		if target, err := filepath.EvalSymlinks(excluded); err == nil {
			excluded = target
		}
		_, holdsPath := relative(excluded, abs)
		_, holdsRoot := relative(excluded, x.options.Root)
		if _, inRoot := relative(x.options.Root, abs); holdsPath && (!holdsRoot || !inRoot) {
			return &QueryError{abs + " holds Kazma's own data, which is never searched"}
		}
	}
	return nil
}

// narrow keeps the sorted files that the path and glob select.
func (s selector) narrow(files []*file) []*file {
	from, _ := find(files, s.named)
	to := len(files)
	if s.named != "" {
		to, _ = find(files, strings.TrimSuffix(s.named, "/")+"0") // the byte after "/"
	}
	files = files[from:to]
	if s.glob == "" {
		return files
	}
	return slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return s.matches(f.Path) == s.negated })
}

func (s selector) matches(name string) bool {
	return s.matchesGlob(s.glob, name) || s.literalBrackets != "" && s.matchesGlob(s.literalBrackets, name)
}

func (s selector) matchesGlob(glob, name string) bool {
	if !strings.Contains(glob, "/") {
		return doublestar.MatchUnvalidated(glob, typed.Form(path.Base(name)))
	}
	glob = strings.TrimPrefix(glob, "/")
	return doublestar.MatchUnvalidated(glob, typed.Form(name)) || doublestar.MatchUnvalidated(glob, typed.Form(strings.TrimPrefix(name, s.named)))
}

// choose returns the files that a selector names. It takes them from the list that all returns
// if that list covers them, and otherwise lists them from the disk.
func (x *Index) choose(ctx context.Context, s selector, all func(context.Context) ([]*file, error)) (selection, error) {
	chosen := selection{base: s.base, resultPrefix: s.resultPrefix, unindexed: true}
	isFile := s.named != "" && !strings.HasSuffix(s.named, "/")
	if isFile {
		if s.glob == "" || s.matches(s.named) != s.negated {
			chosen.files = filesFromPaths([]string{s.named})
		}
		return chosen, nil
	}
	var repo *gitread.Repo
	if s.resultPrefix == "" {
		files, err := all(ctx)
		if err != nil {
			return chosen, err
		}
		if s.named == "" || x.listsFolder(ctx, files, s.named) {
			chosen.files = s.narrow(files)
			chosen.unindexed = false
			return chosen, nil
		}
	} else if found, err := gitread.Open(gitread.Options{Root: s.base, Env: x.options.Env, Log: x.options.Log}); err == nil {
		repo = found
	}
	l := x.newLister(s.base)
	err := l.list(ctx, repo, s.named)
	chosen.files = s.narrow(filesFromPaths(l.paths))
	return chosen, err
}

// listsFolder reports whether files has what a search of the folder should
// read. An ignored folder may hold a few tracked files, and much else.
func (x *Index) listsFolder(ctx context.Context, files []*file, folder string) bool {
	if len(selector{named: folder}.narrow(files)) == 0 {
		return false
	}
	repo := x.repository()
	if repo == nil {
		return true
	}
	ignored, _ := repo.MatchIgnored(ctx, []string{strings.TrimSuffix(folder, "/")}) // git check-ignore fails inside a submodule
	return len(ignored) == 0
}
