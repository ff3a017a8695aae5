package gitread

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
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
	// Rebasing is the branch that a rebase in progress will move, or "". HEAD is detached meanwhile.
	Rebasing string
	// Filtered says that some of the files listed as changed have a filter, such as git-crypt, and were
	// compared without it. Git LFS does not count, since its files are compared with their pointers.
	Filtered bool
	// Entries is sorted by path.
	Entries []Entry
	// StagedCounts and UnstagedCounts size the changes, by path. Only CountedStatus sets them.
	// The unstaged change of a file with a filter is not counted.
	StagedCounts, UnstagedCounts map[string]Count
}

// Entry is one changed file.
type Entry struct {
	// From is the earlier path of a renamed or copied file.
	Path, From string
	// Staged and Unstaged are one of M, A, D, R, C and T, or 0 for no change.
	// Both are 0 for an untracked or conflicted file.
	Staged, Unstaged                 byte
	Untracked, Conflicted, Submodule bool
	// Dirty is set for a submodule that has uncommitted changes or untracked files.
	Dirty bool
	// MissingOurs and MissingTheirs say that a side of a conflict has no such file, usually because it deleted it.
	MissingOurs, MissingTheirs bool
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
func (r *Repo) Status(ctx context.Context) (Status, error) { return r.status(ctx, false) }

// CountedStatus is Status with the sizes of the changes. If git cannot count them, they are left out.
func (r *Repo) CountedStatus(ctx context.Context) (Status, error) { return r.status(ctx, true) }

func (r *Repo) status(ctx context.Context, counted bool) (Status, error) {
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
	s, stagedIDs := r.parseStatus(out)
	s.Operation, err = r.operation(ctx)
	if err != nil {
		return Status{}, err
	}
	if s.Operation == "rebase" {
		s.Rebasing = r.rebasedBranch()
	}
	c := &Comparer{repo: r, guard: g}
	if counted {
		c.countLines(ctx, &s)
		// Only files with no filter have been counted, so git need not be asked about those.
		maps.DeleteFunc(stagedIDs, func(path string, _ string) bool {
			_, found := s.UnstagedCounts[path]
			return found
		})
	}
	if err := c.checkFiltered(ctx, &s, stagedIDs); err != nil {
		return Status{}, err
	}
	return s, nil
}

// parseStatus reads git's second porcelain format. It also returns, by path, the ids
// of the staged versions of the files whose only unstaged change is one of content.
func (r *Repo) parseStatus(out string) (s Status, stagedIDs map[string]string) {
	stagedIDs = map[string]string{}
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
			sides := string([]byte{e.Staged, e.Unstaged})
			e.MissingOurs = sides == "DD" || sides == "DU" || sides == "UA"
			e.MissingTheirs = sides == "DD" || sides == "UD" || sides == "AU"
			e.Staged = 0
			e.Unstaged = 0
			e.Conflicted = true
		case "?":
			e.Untracked = true
			e.Path, e.Submodule = strings.CutSuffix(rest, "/") // only a repository is listed as a folder
		}
		var ok bool
		e.Path, ok = r.relativeToRoot(e.Path)
		if !ok {
			continue
		}
		s.Entries = append(s.Entries, e)
		if e.Unstaged == 'M' && !e.Submodule {
			const stagedMode, workTreeMode, stagedID = 3, 4, 6
			if fields := strings.SplitN(rest, " ", stagedID+2); fields[stagedMode] == fields[workTreeMode] {
				stagedIDs[e.Path] = fields[stagedID]
			}
		}
	}
	s.splitUnstagedRenames()
	slices.SortStableFunc(s.Entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return s, stagedIDs
}

// checkFiltered looks at the modified files that have a filter, which git has compared raw. It removes the
// unstaged change of one that matches its Git LFS pointer, and sets Filtered for any other filter.
func (c *Comparer) checkFiltered(ctx context.Context, s *Status, stagedIDs map[string]string) error {
	if len(c.guard.config.filters()) == 0 {
		return nil
	}
	conversions, err := c.Conversions(ctx, slices.Collect(maps.Keys(stagedIDs))...)
	if err != nil {
		return err
	}
	pointerIDs := map[string]string{}
	for path, conversion := range conversions {
		if conversion.LFS() {
			pointerIDs[path] = stagedIDs[path]
		} else if conversion.Filter != "" {
			s.Filtered = true
		}
	}
	unchanged, err := c.matchingPointers(ctx, pointerIDs)
	for i, e := range s.Entries {
		if unchanged[e.Path] && !e.Untracked {
			s.Entries[i].Unstaged = 0
		}
	}
	s.Entries = slices.DeleteFunc(s.Entries, func(e Entry) bool { return e == Entry{Path: e.Path} })
	return err
}

// splitUnstagedRenames lists a file that was moved and then added with `git add -N` as one deleted file
// and one new file, because each path has to be staged.
func (s *Status) splitUnstagedRenames() {
	if !slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.Unstaged == 'R' }) {
		return
	}
	places := make(map[string]int, len(s.Entries))
	for i, e := range slices.Backward(s.Entries) {
		places[e.Path] = i
	}
	for i, moved := range s.Entries {
		if moved.Unstaged != 'R' {
			continue
		}
		s.Entries[i] = Entry{Path: moved.Path, Unstaged: 'A'}
		if old, listed := places[moved.From]; listed {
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
	return Entry{
		Path: fields[before], Staged: letters[0], Unstaged: letters[1],
		Submodule: strings.HasPrefix(fields[1], "S"), Dirty: strings.ContainsAny(fields[1], "MU"),
	}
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
