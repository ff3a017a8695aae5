package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/approval"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/gitdiff"
	"kazma/core/patch"
	"kazma/core/workspace"
	"kazma/gitread"
)

// StagePart makes a part of a change in git's index for the user. It also returns what UndoStage needs to reverse that.
func (r *Registry) StagePart(ctx context.Context, shown Shown) (approval.Result, Staged) {
	var staged Staged
	var repo *gitread.Repo
	result := r.perform(ctx, "git_stage", func(c *call) (approval.Plan, error) {
		g, err := c.git(ctx)
		if err != nil {
			return approval.Plan{}, err
		}
		repo = g.Repo
		staged, err = g.beforeStaging(ctx, shown.Diff.Change())
		if err != nil {
			return approval.Plan{}, err
		}
		return g.stagePart(ctx, shown, false)
	})
	if result.Status != approval.OK {
		return result, Staged{}
	}
	var err error
	staged.after, err = repo.IndexEntriesOf(ctx, staged.paths...)
	if err != nil {
		return result, Staged{}
	}
	return result, staged
}

// StageLines stages lines of a file's unstaged difference for the user, or with unstage takes lines of its staged one out of the index.
func (r *Registry) StageLines(ctx context.Context, file changeset.HunkRef, part changeset.Selection, unstage bool) approval.Result {
	return r.perform(ctx, "git_stage", func(c *call) (approval.Plan, error) {
		g, err := c.git(ctx)
		if err != nil {
			return approval.Plan{}, err
		}
		found, err := g.findShown(ctx, file, unstage)
		if err != nil {
			return approval.Plan{}, err
		}
		return g.stagePart(ctx, Shown{Diff: found.diff, Part: part, FromGit: true}, unstage)
	})
}

// staging is the work of changing one file in the index.
type staging struct {
	*gitCall
	diff    changeset.Diff
	change  changeset.Change
	part    changeset.Selection
	unstage bool
	// indexed is the file in the index, or nil, and indexedPath its path there.
	indexed     *changeset.File
	indexedPath string
	// upToDate says that the change ends with the file as it is on disk now.
	upToDate bool
	// fromGit says that the change starts from HEAD or the index, so whatever else the index holds is newer than its start.
	fromGit bool
	// converter is set if the change is in the file's working-tree-encoding. The indexed file is then converted to that too.
	converter *gitdiff.Converter
}

func (g *gitCall) stagePart(ctx context.Context, shown Shown, unstage bool) (approval.Plan, error) {
	part, err := shown.Diff.Resolve(shown.Part)
	if err != nil {
		return approval.Plan{}, err
	}
	s := &staging{gitCall: g, diff: shown.Diff, change: shown.Diff.Change(), part: part, unstage: unstage, fromGit: shown.FromGit}
	if err := s.check(); err != nil {
		return approval.Plan{}, err
	}
	if s.change.Before.IsSubmodule() || s.change.After.IsSubmodule() || s.change.Before.IsBlob() || s.change.After.IsBlob() {
		return s.wholeFile(ctx)
	}
	converter, err := g.Converter(ctx, s.change.Path)
	if err != nil {
		return approval.Plan{}, err
	}
	if converter.LFS() && part == nil && shown.FromGit && shown.OnDisk.IsBlob() {
		return s.wholeFile(ctx)
	}
	if converter.Encoded && converter.Filter == "" && !shown.inStoredForm() {
		s.converter = &converter
	}
	if err := s.load(ctx, cmp.Or(shown.OnDisk, s.change.After)); err != nil {
		return approval.Plan{}, err
	}
	// Git itself takes a whole file, since it may have to run a filter.
	if part == nil && s.isAllThatDiffers() {
		return s.wholeFile(ctx)
	}
	if err := converter.RefuseFiltered("stage the whole file"); err != nil {
		return approval.Plan{}, err
	}
	staged, err := s.merge()
	if err != nil {
		return approval.Plan{}, fmt.Errorf("%s in git's index: %w\nNothing was changed. Use the review of the working tree, or the git pane", s.change.Path, err)
	}
	return s.planIndex(ctx, staged)
}

// check refuses a file that has no one version in the index.
func (s *staging) check() error {
	name := s.change.Path
	if !filepath.IsLocal(name) || checkpoint.InGitFolder(name) {
		return fmt.Errorf("%s is not a file of the repository, so it cannot be staged", name)
	}
	conflicted := slices.ContainsFunc(s.status.Entries, func(e gitread.Entry) bool { return e.Path == name && e.Conflicted })
	if conflicted && (s.part != nil || !s.fromGit) {
		return fmt.Errorf("%s has a merge conflict; resolve it, then stage the whole file in the git pane", name)
	}
	_, err := s.entries([]string{name}, isUnstaged) // it refuses a path in a submodule
	return err
}

// isAllThatDiffers reports whether git add, or for unstaging git reset, would make just this change.
func (s *staging) isAllThatDiffers() bool {
	if s.unstage {
		return s.fromGit
	}
	return s.upToDate && (s.fromGit || changeset.Same(s.indexed, s.change.Before))
}

func (s *staging) wholeFile(ctx context.Context) (approval.Plan, error) {
	return s.stage(ctx, stageArgs{Paths: []string{s.change.Source(), s.change.Path}, Unstage: s.unstage})
}

// load reads the file from the index, and compares the one on disk with the one that was shown.
func (s *staging) load(ctx context.Context, shown *changeset.File) error {
	target, err := s.guard.Exact(s.change.Path, workspace.Read)
	if err != nil {
		return err
	}
	onDisk, err := s.guard.Load(target)
	if err != nil {
		return err
	}
	s.upToDate = changeset.Same(onDisk, shown)
	s.indexedPath, s.indexed, err = s.Indexed(ctx, s.change.Path, s.change.Source())
	if err == nil && s.converter != nil && s.indexed.IsRegular() {
		s.indexed, err = s.converter.CheckedOut(ctx, s.indexed)
	}
	if err != nil || s.indexed != nil || s.unstage {
		return err
	}
	ignored, err := s.Repo.MatchIgnored(ctx, []string{s.change.Path})
	if len(ignored) > 0 {
		return fmt.Errorf("git ignores %s, so it is not staged; use git add --force if you mean to", s.change.Path)
	}
	return err
}

// merge returns what the index is to hold.
func (s *staging) merge() (*changeset.File, error) {
	from, goal := s.change.Before, s.change.Apply(s.part)
	if s.unstage {
		from, goal = s.change.After, s.change.Revert(s.part)
	}
	switch {
	case changeset.Same(s.indexed, from) && (from == nil || goal == nil):
		return goal, nil
	case s.indexed == nil:
		return s.withoutIndexEntry()
	}
	merged, conflict := changeset.MergeStates(from, s.indexed, goal, s.guard.MaxBytes)
	if changeset.Same(s.indexed, from) || !s.indexed.IsRegular() || !s.diff.Divisible() {
		return merged, conflict
	}
	// The index may hold adjacent lines of the same change, whose order a merge would not know.
	newest := s.upToDate && !s.unstage
	transferred, err := s.transfer(newest && s.fromGit)
	switch {
	case err == nil:
		return transferred, nil
	case conflict == nil || !newest:
		return merged, conflict
	}
	// The index holds an older version of these lines, and the user has chosen the newest.
	return s.transfer(true)
}

// withoutIndexEntry deals with a file that the index does not have, though the change needs it to.
func (s *staging) withoutIndexEntry() (*changeset.File, error) {
	switch {
	case s.unstage || s.change.After == nil:
		return nil, nil // it is as unstaged, or as deleted, as it can be
	case s.part == nil && s.upToDate:
		return s.change.After, nil
	}
	return nil, errors.New("conflict: the index does not have the file")
}

// transfer makes the chosen lines in the indexed file. See patch.Transfer.
func (s *staging) transfer(overwrite bool) (*changeset.File, error) {
	from, to := s.change.Before, s.change.After
	lines := s.part
	if lines == nil {
		lines = s.diff.Whole()
	}
	numbers := s.diff.Part(lines)
	if s.unstage {
		from, to = to, from
		numbers = numbers.Reverse()
	}
	indexed := s.indexed.Data
	data, err := patch.Transfer(patch.MatchEndings(from.Content(), indexed), patch.MatchEndings(to.Content(), indexed), indexed, numbers, overwrite)
	if err != nil || len(data) == 0 && to == nil {
		return nil, err
	}
	file := &changeset.File{Mode: s.indexed.Mode, Data: data}
	if s.part == nil && to != nil && gitdiff.Mode(from) != gitdiff.Mode(to) {
		file.Mode = to.Mode
	}
	return file, nil
}

// planIndex makes the plan that gives the file a state in the index.
func (s *staging) planIndex(ctx context.Context, staged *changeset.File) (approval.Plan, error) {
	verb, name := "Stage", s.change.Path
	if s.unstage {
		verb, name = "Unstage", cmp.Or(s.indexedPath, name)
		if s.part == nil {
			name = s.change.Source()
		}
	}
	if changeset.Same(staged, s.indexed) && gitdiff.Mode(staged) == gitdiff.Mode(s.indexed) && (staged == nil || name == s.indexedPath) {
		return approval.Plan{}, errNoChange
	}
	var command approval.Command
	if staged != nil {
		content, id, err := s.stored(ctx, name, staged)
		if err != nil {
			return approval.Plan{}, err
		}
		command.Stdin = content
		command.Steps = [][]string{
			{"hash-object", "-w", "--stdin", "--no-filters"},
			{"update-index", "--add", "--cacheinfo", fmt.Sprintf("%o,%s,%s", gitdiff.Mode(staged), id, s.Repo.Prefix()+name)},
		}
	}
	if s.indexed != nil && (staged == nil || name != s.indexedPath) {
		command.Steps = append(command.Steps, []string{"update-index", "--force-remove", "--", s.Repo.Prefix() + s.indexedPath})
	}
	return s.plan(ctx, verb+" "+s.diff.DescribePart(s.part), command)
}

// stored returns the bytes that the index is to hold for a file, and their id.
func (s *staging) stored(ctx context.Context, name string, file *changeset.File) (content []byte, id string, err error) {
	if s.converter == nil {
		return s.Stored(ctx, name, file, s.indexed)
	}
	file, err = s.converter.Stored(ctx, file)
	if err != nil {
		return nil, "", err
	}
	return s.Stored(ctx, name, file, file)
}
