package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kazma/core/changeset"
	"kazma/core/internal/approval"
	"kazma/gitread"
)

// Staged records what one staging did to git's index.
type Staged struct {
	paths         []string
	before, after []gitread.IndexEntry
	// intended are those of the paths that the index held only by `git add -N`.
	intended []string
}

// Changed reports whether the staging changed the index.
func (s Staged) Changed() bool { return !slices.Equal(s.before, s.after) }

func (g *gitCall) beforeStaging(ctx context.Context, change changeset.Change) (s Staged, err error) {
	s.paths = slices.Compact([]string{change.Source(), change.Path})
	for _, entry := range g.status.Entries {
		if entry.Unstaged == 'A' && slices.Contains(s.paths, entry.Path) {
			s.intended = append(s.intended, entry.Path)
		}
	}
	s.before, err = g.Repo.IndexEntriesOf(ctx, s.paths...)
	return s, err
}

// UndoStage reverses one staging for the user. What was staged before it or after it stays staged.
func (r *Registry) UndoStage(ctx context.Context, staged Staged) approval.Result {
	return r.perform(ctx, "git_stage", func(c *call) (approval.Plan, error) {
		g, err := c.git(ctx)
		if err != nil {
			return approval.Plan{}, err
		}
		now, err := g.Repo.IndexEntriesOf(ctx, staged.paths...)
		if err != nil {
			return approval.Plan{}, err
		}
		var command approval.Command
		switch {
		case slices.Equal(now, staged.before):
			return approval.Plan{}, errNoChange
		case slices.Equal(now, staged.after):
			command = g.restoreEntries(staged)
		default:
			command, err = g.reverseStaging(ctx, staged, now)
		}
		if err != nil {
			return approval.Plan{}, err
		}
		return g.plan(ctx, "Undo the staging of "+nameFiles(staged.paths), command)
	})
}

// restoreEntries returns the command that gives the index the entries that it had before a staging.
func (g *gitCall) restoreEntries(staged Staged) approval.Command {
	command := approval.Command{Steps: [][]string{{"update-index", "-z", "--index-info"}}}
	for _, e := range staged.after {
		// Mode 0 removes the path.
		command.Stdin = fmt.Appendf(command.Stdin, "0 %s\t%s\x00", strings.Repeat("0", len(e.ID)), g.Repo.Prefix()+e.Path)
	}
	for _, e := range staged.before {
		if slices.Contains(staged.intended, e.Path) {
			command.Steps = append(command.Steps, []string{"add", "--intent-to-add", "--force", "--", ":(literal)" + g.Repo.Prefix() + e.Path})
		} else {
			command.Stdin = fmt.Appendf(command.Stdin, "%o %s %d\t%s\x00", e.Mode, e.ID, e.Stage, g.Repo.Prefix()+e.Path)
		}
	}
	return command
}

// reverseStaging returns the command that takes a staging out of a file which has been staged again since, by a three-way merge.
func (g *gitCall) reverseStaging(ctx context.Context, staged Staged, now []gitread.IndexEntry) (approval.Command, error) {
	errChanged := fmt.Errorf("what is staged of %s has changed since, so nothing was unstaged; use the git pane", nameFiles(staged.paths))
	versions := slices.Concat(staged.after, now, staged.before)
	if len(staged.paths) != 1 || len(staged.before) != 1 || len(staged.after) != 1 || len(now) != 1 {
		return approval.Command{}, errChanged
	}
	var ids []string
	for _, e := range versions {
		if e.Stage != 0 || e.Mode != gitread.ModeFile && e.Mode != gitread.ModeExecutable {
			return approval.Command{}, errChanged
		}
		ids = append(ids, e.ID)
	}
	var files []*changeset.File
	err := g.Repo.Objects(ctx, ids, g.guard.MaxBytes, func(_ string, data []byte) error {
		if data == nil {
			return errChanged
		}
		files = append(files, &changeset.File{Data: data})
		return nil
	})
	if err != nil {
		return approval.Command{}, err
	}
	merged, err := changeset.MergeStates(files[0], files[1], files[2], g.guard.MaxBytes)
	if err != nil {
		return approval.Command{}, errChanged
	}
	entry := now[0]
	return approval.Command{Stdin: merged.Data, Steps: [][]string{
		{"hash-object", "-w", "--stdin", "--no-filters"},
		{"update-index", "--cacheinfo", fmt.Sprintf("%o,%s,%s", entry.Mode, gitread.BlobID(merged.Data, len(entry.ID)), g.Repo.Prefix()+entry.Path)},
	}}, nil
}
