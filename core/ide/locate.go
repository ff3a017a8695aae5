package ide

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kazma/core/place"
	"kazma/core/workspace"
	"kazma/index"
)

// Located is the files that a person may mean by some text, best first, and the position that the text gives.
type Located struct {
	Files []index.FileMatch
	// Line and Column count from 1, and are 0 if the text gives none.
	Line, Column int
}

// Locate finds up to limit files by whatever a person types or pastes: some letters or words of a
// path, an absolute path, a path with a position, or a line of a trace. A whole path also finds an
// ignored file. If the text names only a file that may not be read, the error says why.
func (s Search) Locate(ctx context.Context, typed string, limit int) (Located, error) {
	readings := place.Typed(typed)
	var denied error
	for i, reading := range readings {
		name, exists, err := s.nameOf(ctx, reading.Path)
		if errors.Is(err, workspace.ErrDenied) && denied == nil {
			denied = err
		}
		if exists {
			return s.locateExact(ctx, name, reading, limit)
		}
		if err == nil && filepath.IsAbs(reading.Path) {
			readings[i].Path = strings.TrimPrefix(name, ".")
		}
	}
	for _, find := range []func(context.Context, string, int) ([]index.FileMatch, error){s.filesByLetters, s.filesByEnding} {
		for _, reading := range readings {
			files, err := find(ctx, reading.Path, limit)
			if err != nil || len(files) > 0 {
				return Located{files, reading.Line, reading.Column}, err
			}
		}
	}
	return Located{}, denied
}

// nameOf returns the workspace's name for a path, and whether a regular file is there.
func (s Search) nameOf(ctx context.Context, written string) (name string, exists bool, err error) {
	name, err = guarded(ctx, s.tree, func(guard *workspace.Guard) (string, error) {
		target, err := guard.Resolve(written, workspace.Read)
		if err != nil {
			return "", err
		}
		info, statErr := target.Stat()
		exists = statErr == nil && info != nil && info.Mode().IsRegular()
		return target.Name, nil
	})
	return name, exists, err
}

// locateExact lists a file that exists. If its path was written as a relative one, the user
// may still be typing a longer path, so the other files that match follow.
func (s Search) locateExact(ctx context.Context, name string, reading place.Place, limit int) (Located, error) {
	exact := index.FileMatch{Path: name}
	for at := range name {
		exact.Matched = append(exact.Matched, at)
	}
	found := Located{[]index.FileMatch{exact}, reading.Line, reading.Column}
	if filepath.IsAbs(reading.Path) {
		return found, nil
	}
	others, err := s.filesByLetters(ctx, reading.Path, limit)
	found.Files = append(found.Files, slices.DeleteFunc(others, func(m index.FileMatch) bool { return m.Path == name })...)
	found.Files = found.Files[:min(len(found.Files), limit)]
	return found, err
}

func (s Search) filesByLetters(ctx context.Context, query string, limit int) ([]index.FileMatch, error) {
	return s.tree.Index().FindFiles(ctx, query, limit)
}

// filesByEnding returns the files whose paths share the longest ending with a path, which
// may come from another checkout, a container or a diff. At least the name must be the same.
func (s Search) filesByEnding(ctx context.Context, written string, limit int) (matches []index.FileMatch, err error) {
	files, err := s.tree.Index().Files(ctx)
	name := "/" + path.Base(written)
	files = slices.DeleteFunc(files, func(file string) bool { return !strings.HasSuffix("/"+file, name) })
	for ending, more := written, true; more && len(matches) == 0; _, ending, more = strings.Cut(ending, "/") {
		for _, file := range files {
			if strings.HasSuffix("/"+file, "/"+ending) && len(matches) < limit {
				matches = append(matches, index.FileMatch{Path: file})
			}
		}
	}
	return matches, err
}
