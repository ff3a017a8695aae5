package gitstate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kazma/core/changeset"
	"kazma/gitread"
)

// Move is where a list of changes takes HEAD.
type Move struct {
	// From and To hold Head and the branches that it points to, on each side.
	From, To State
}

// MoveOf returns where changes take HEAD, and false if they leave it alone.
func MoveOf(changes changeset.Set) (Move, bool) {
	move := Move{From: State{}, To: State{}}
	for _, c := range changes {
		if c.Path == Head || isBranch(c.Path) {
			move.From[c.Path] = value(c.Before)
			move.To[c.Path] = value(c.After)
		}
	}
	return move, move.From[Head] != ""
}

// Position describes where HEAD is, as in "main (1a2b3c4)".
func (s State) Position() string {
	commit := fmt.Sprintf("%.7s", s.commit())
	if !isBranch(s[Head]) {
		return commit
	}
	if commit == "" {
		commit = "no commit"
	}
	return fmt.Sprintf("%s (%s)", strings.TrimPrefix(s[Head], branchPrefix), commit)
}

// Applicable returns those of the changes that can be applied to the repository as it is now. If the
// changes move HEAD, it returns either all of them or an error that says why they cannot be
// applied. Otherwise it leaves out each key that has changed again since.
func Applicable(ctx context.Context, repo *gitread.Repo, changes changeset.Set) (changeset.Set, error) {
	move, moves := MoveOf(changes)
	now, err := Read(ctx, repo)
	if err != nil && moves {
		return nil, fmt.Errorf("git cannot read the repository: %w", err)
	}
	if err != nil {
		return nil, nil
	}
	if moves {
		if err := checkMove(repo, now, move, changes); err != nil {
			return nil, err
		}
	}
	var applicable changeset.Set
	for _, c := range changes {
		// When HEAD moves, the index must move with it, even if something has been staged
		// since. Those edits remain in the files.
		if now[c.Path] == value(c.Before) || moves && partOf(c.Path) == PartIndex {
			c.Before = now.file(c.Path)
			applicable = append(applicable, c)
		}
	}
	switch {
	case repo.HasObjects(ctx, objectsNeeded(applicable)):
		return applicable, nil
	case moves:
		return nil, errors.New("git no longer has the commit or the staged files to go back to, as after `git gc --prune`")
	}
	return nil, nil
}

func checkMove(repo *gitread.Repo, now State, move Move, changes changeset.Set) error {
	if now[Head] != move.From[Head] || now.commit() != move.From.commit() {
		return fmt.Errorf("it left HEAD at %s, and HEAD has since moved to %s", move.From.Position(), now.Position())
	}
	if branch := move.To[Head]; isBranch(branch) && now[branch] != move.From[branch] {
		return fmt.Errorf("the branch %s has moved since", strings.TrimPrefix(branch, branchPrefix))
	}
	_, unreadable := now[unreadableIndex]
	if unreadable || slices.ContainsFunc(changes, func(c changeset.Change) bool { return c.Path == unreadableIndex }) {
		return errors.New("git's index could not be read")
	}
	for _, c := range changes {
		path, inIndex := strings.CutPrefix(c.Path, indexPrefix)
		if inIndex && !strings.HasPrefix(path, repo.Prefix()) {
			return fmt.Errorf("it also changed %s, which is outside the workspace", path)
		}
	}
	return nil
}

// stage is one line of the value of an index entry.
type stage struct{ tag, mode, id, number string }

func stages(entry *changeset.File) []stage {
	var all []stage
	for line := range strings.Lines(value(entry)) {
		if f := strings.Fields(line); len(f) == 4 {
			all = append(all, stage{f[0], f[1], f[2], f[3]})
		}
	}
	return all
}

const (
	sparseTag     = "S"
	submoduleMode = "160000"
)

func objectsNeeded(changes changeset.Set) []string {
	var ids []string
	for _, c := range changes {
		switch part := partOf(c.Path); {
		case c.After == nil:
		case part == PartStash:
			ids = append(ids, strings.TrimPrefix(c.Path, stashPrefix))
		case part == PartIndex:
			for _, s := range stages(c.After) {
				// A submodule's commit lies elsewhere, and a partial clone need not hold what is not checked out.
				if s.mode != submoduleMode && s.tag != sparseTag {
					ids = append(ids, s.id)
				}
			}
		case !isBranch(value(c.After)):
			ids = append(ids, value(c.After))
		}
	}
	return ids
}

// Step is one run of git at the top of the work tree.
type Step struct {
	Args  []string
	Stdin []byte
}

// Steps returns the git commands that apply changes to a repository whose state is now, and whose stash is as listed. A
// change that is already in place needs no command, so the steps can be computed again after an
// interruption. Reason is written to the reflog.
func Steps(now State, stashes []gitread.Stash, changes changeset.Set, reason string) []Step {
	var index changeset.Set
	var refs, head, deletions []Step
	dropped := map[string]bool{}
	for _, c := range changes {
		goal := value(c.After)
		switch part := partOf(c.Path); {
		case now[c.Path] == goal:
		case part == PartIndex:
			index = append(index, changeset.Change{Path: strings.TrimPrefix(c.Path, indexPrefix), Before: now.file(c.Path), After: c.After})
		case part == PartStash && c.After != nil:
			refs = append(refs, Step{Args: []string{"update-ref", "--create-reflog", "-m", goal, stashRef, strings.TrimPrefix(c.Path, stashPrefix)}})
		case part == PartStash:
			dropped[strings.TrimPrefix(c.Path, stashPrefix)] = true
		case part == PartHead && isBranch(goal):
			head = append(head, Step{Args: []string{"symbolic-ref", "-m", reason, Head, goal}})
		case part == PartHead:
			head = append(head, Step{Args: []string{"update-ref", "--no-deref", "-m", reason, Head, goal}})
		case c.After == nil:
			deletions = append(deletions, Step{Args: []string{"update-ref", "-m", reason, "-d", c.Path, now[c.Path]}})
		default:
			refs = append(refs, Step{Args: []string{"update-ref", "-m", reason, c.Path, goal, now[c.Path]}})
		}
	}
	// The index goes first, since its lock is the one that another git is most likely to hold.
	return slices.Concat(indexSteps(index), dropSteps(stashes, dropped), refs, head, deletions)
}

// dropSteps drops the stashes with the given ids. The oldest goes first, so that the numbers of the others stay the same.
func dropSteps(stashes []gitread.Stash, dropped map[string]bool) (steps []Step) {
	for number, stash := range slices.Backward(stashes) {
		if dropped[stash.ID] {
			steps = append(steps, Step{Args: []string{"stash", "drop", "--quiet", fmt.Sprintf("stash@{%d}", number)}})
		}
	}
	return steps
}

func indexSteps(changes changeset.Set) []Step {
	if len(changes) == 0 {
		return nil
	}
	var removals, additions, sparse []byte
	for _, c := range changes {
		// Mode 0 removes all stages of a path.
		if old := stages(c.Before); len(old) > 0 {
			removals = fmt.Appendf(removals, "0 %s\t%s\x00", old[0].id, c.Path)
		}
		for _, s := range stages(c.After) {
			additions = fmt.Appendf(additions, "%s %s %s\t%s\x00", s.mode, s.id, s.number, c.Path)
			if s.tag == sparseTag {
				sparse = fmt.Appendf(sparse, "%s\x00", c.Path)
			}
		}
	}
	steps := []Step{{Args: []string{"update-index", "-z", "--index-info"}, Stdin: append(removals, additions...)}}
	if sparse != nil {
		steps = append(steps, Step{Args: []string{"update-index", "--skip-worktree", "-z", "--stdin"}, Stdin: sparse})
	}
	return steps
}
