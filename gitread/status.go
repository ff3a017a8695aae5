package gitread

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Status is the state of the branch and of the workspace's files.
type Status struct {
	Branch, Upstream string
	// Head is the current commit's id, or "" before the first commit.
	Head             string
	Ahead, Behind    int
	Detached, Unborn bool
	// Operation is "merge", "rebase", "am", "cherry-pick", "revert", "bisect" or "".
	Operation string
	// Filtered says that some tracked files have a filter, such as Git LFS, and were compared without it.
	Filtered bool
	// Entries is sorted by path.
	Entries []Entry
}

// Entry is one changed file.
type Entry struct {
	// From is the earlier path of a renamed or copied file.
	Path, From string
	// Staged and Unstaged are one of M, A, D, R, C and T, or 0 for no change.
	// Both are 0 for an untracked or conflicted file.
	Staged, Unstaged                 byte
	Untracked, Conflicted, Submodule bool
}

// WorkTreeLetter returns the letter that front ends show for the file's unstaged
// change: U for a conflict, ? for an untracked file, and otherwise Unstaged.
func (e Entry) WorkTreeLetter() byte {
	switch {
	case e.Conflicted:
		return 'U'
	case e.Untracked:
		return '?'
	}
	return e.Unstaged
}

// Status lists untracked files one by one, and leaves out ignored ones.
func (r *Repo) Status(ctx context.Context) (Status, error) {
	g, err := r.guard(ctx, workTree)
	if err != nil {
		return Status{}, err
	}
	defer g.release()
	args := []string{"status", "--porcelain=v2", "-z", "--branch", "--untracked-files=all"}
	out, err := r.output(ctx, g.call(slices.Concat(args, g.submoduleOptions(), r.scope())...))
	if err != nil {
		return Status{}, err
	}
	s := Status{}
	s.Operation, err = r.operation(ctx)
	if err != nil {
		return Status{}, err
	}
	for lines := records(out); len(lines) > 0; lines = lines[1:] {
		kind, rest, _ := strings.Cut(lines[0], " ")
		var e Entry
		switch kind {
		case "#":
			s.header(rest)
			continue
		case "1":
			e = changedEntry(rest, 7)
		case "2":
			e = changedEntry(rest, 8)
			if len(lines) > 1 {
				lines = lines[1:]
				e.From = strings.TrimPrefix(lines[0], r.prefix)
			}
		case "u":
			e = changedEntry(rest, 9)
			e.Staged = 0
			e.Unstaged = 0
			e.Conflicted = true
		case "?":
			e.Untracked = true
			e.Path, e.Submodule = strings.CutSuffix(rest, "/") // only a repository is listed as a folder
		}
		var ok bool
		e.Path, ok = r.relativeToRoot(e.Path)
		if ok {
			s.Entries = append(s.Entries, e)
		}
	}
	s.splitUnstagedRenames()
	slices.SortStableFunc(s.Entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	if len(g.config.filters()) > 0 {
		c := g.call("ls-files", "-z", "--", ":(exclude,attr:!filter)")
		c.atTop = true
		out, err = r.output(ctx, c)
		if err != nil {
			return Status{}, err
		}
		s.Filtered = slices.ContainsFunc(records(out), func(path string) bool { return strings.HasPrefix(path, r.prefix) })
	}
	return s, nil
}

// splitUnstagedRenames lists a file that was moved and then added with `git add -N` as one deleted file
// and one new file, because each path has to be staged.
func (s *Status) splitUnstagedRenames() {
	for i, moved := range s.Entries {
		if moved.Unstaged != 'R' {
			continue
		}
		s.Entries[i] = Entry{Path: moved.Path, Unstaged: 'A'}
		if old := slices.IndexFunc(s.Entries, func(e Entry) bool { return e.Path == moved.From }); old >= 0 {
			s.Entries[old].Unstaged = 'D'
		} else {
			s.Entries = append(s.Entries, Entry{Path: moved.From, Staged: moved.Staged, Unstaged: 'D'})
		}
	}
}

// scope is the pathspec that limits a read to the workspace.
func (r *Repo) scope() []string {
	if r.prefix == "" {
		return []string{"--"}
	}
	return []string{"--", "."}
}

func (s *Status) header(line string) {
	switch key, value, _ := strings.Cut(line, " "); key {
	case "branch.oid":
		s.Unborn = value == "(initial)"
		if !s.Unborn {
			s.Head = value
		}
	case "branch.head":
		s.Detached = value == "(detached)"
		if !s.Detached {
			s.Branch = value
		}
	case "branch.upstream":
		s.Upstream = value
	case "branch.ab":
		_, _ = fmt.Sscanf(value, "+%d -%d", &s.Ahead, &s.Behind) // "+? -?" leaves both 0
	}
}

// changedEntry parses "XY SUB ... PATH", where the path follows the given number of fields.
func changedEntry(line string, before int) Entry {
	fields := strings.SplitN(line, " ", before+1)
	if len(fields) <= before || len(fields[0]) != 2 {
		return Entry{}
	}
	letters := strings.ReplaceAll(fields[0], ".", "\x00")
	return Entry{Path: fields[before], Staged: letters[0], Unstaged: letters[1], Submodule: strings.HasPrefix(fields[1], "S")}
}

func (r *Repo) operation(ctx context.Context) (string, error) {
	for _, marker := range [][2]string{
		{"rebase-apply/applying", "am"}, {"rebase-apply", "rebase"}, {"rebase-merge", "rebase"}, {"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}, {"BISECT_LOG", "bisect"},
	} {
		if _, err := os.Lstat(filepath.Join(r.gitDir, marker[0])); err == nil {
			return marker[1], nil
		}
	}
	if !r.usesReftable() {
		return "", nil
	}
	refs, err := r.LocalRefs(ctx)
	switch {
	case refs["CHERRY_PICK_HEAD"] != "":
		return "cherry-pick", err
	case refs["REVERT_HEAD"] != "":
		return "revert", err
	}
	return "", err
}

// Count is the size of one file's change, in lines.
type Count struct {
	Added, Deleted int
	Binary         bool
}

// LineCounts sizes the staged or the unstaged changes. A renamed file is under its new path.
func (r *Repo) LineCounts(ctx context.Context, staged bool) (map[string]Count, error) {
	args := []string{"-c", "diff.relative=false", "diff", "--numstat", "-z", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"}
	needs := refreshesIndex
	if staged {
		args = append(args, "--cached")
		needs = history
	}
	out, err := r.read(ctx, needs, append(args, r.scope()...)...)
	if err != nil {
		return nil, err
	}
	counts := map[string]Count{}
	for lines := records(out); len(lines) > 0; lines = lines[1:] {
		added, rest, _ := strings.Cut(lines[0], "\t")
		deleted, path, _ := strings.Cut(rest, "\t")
		if path == "" && len(lines) > 2 {
			path = lines[2]
			lines = lines[2:]
		}
		count := Count{Binary: added == "-"}
		count.Added, _ = strconv.Atoi(added)
		count.Deleted, _ = strconv.Atoi(deleted)
		if path, ok := r.relativeToRoot(path); ok {
			counts[path] = count
		}
	}
	return counts, nil
}

// StagedOutside reports whether git's index holds changes outside the workspace's part of the
// repository. A commit would include them without their having been shown.
func (r *Repo) StagedOutside(ctx context.Context) (bool, error) {
	if r.prefix == "" {
		return false, nil
	}
	_, err := r.read(ctx, history, "-c", "diff.relative=false", "diff", "--cached", "--quiet", "--no-renames", "--no-ext-diff",
		"--no-textconv", "--ignore-submodules=none", "--", ":/", ":(top,exclude,literal)"+r.prefix)
	if exitedWithOne(err) {
		return true, nil
	}
	return false, err
}
