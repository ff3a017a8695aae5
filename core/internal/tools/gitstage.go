package tools

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kazma/core/changeset"
	"kazma/core/internal/approval"
	"kazma/core/internal/store"
	"kazma/core/patch"
	"kazma/core/shell"
	"kazma/gitread"
)

type stageArgs struct {
	Paths   []string `json:"paths,omitempty" jsonschema:"files or folders; every change if left out"`
	Unstage bool     `json:"unstage,omitempty" jsonschema:"take the changes out of the index instead"`
}

func isUnstaged(e gitread.Entry) bool { return e.Unstaged != 0 || e.Untracked || e.Conflicted }

func gitStage(ctx context.Context, c *call, args stageArgs) (approval.Plan, error) {
	g, err := c.git(ctx)
	if err != nil {
		return approval.Plan{}, err
	}
	verb := "Stage"
	step := []string{"add", "--all"}
	keep := isUnstaged
	if args.Unstage {
		verb = "Unstage"
		step = []string{"reset", "--quiet"}
		keep = func(e gitread.Entry) bool { return e.Staged != 0 }
	}
	entries, err := g.entries(args.Paths, keep)
	if err != nil {
		return approval.Plan{}, err
	}
	if len(entries) == 0 {
		return approval.Plan{}, fmt.Errorf("there is nothing to %s there; git status lists the changes", strings.ToLower(verb))
	}
	var paths []string
	for _, e := range entries {
		paths = append(paths, e.Path)
		if args.Unstage && e.From != "" {
			paths = append(paths, e.From)
		}
	}
	var pathspecs []byte
	for _, path := range paths {
		pathspecs = fmt.Appendf(pathspecs, ":(literal)%s%s\x00", g.Repo.Prefix(), path)
	}
	command := approval.Command{
		Text:          "git " + shell.Part{Words: slices.Concat(step, []string{"--"}, paths)}.String(),
		Steps:         [][]string{append(step, "--pathspec-from-file=-", "--pathspec-file-nul")},
		Stdin:         pathspecs,
		Preconditions: []approval.Precondition{{What: "A file to stage", Files: paths}},
	}
	if args.Unstage {
		command.Preconditions[0] = stagedChanges()
	}
	plan, err := g.plan(ctx, verb+" "+nameFiles(paths), command)
	if err != nil {
		return plan, err
	}
	if args.Unstage {
		plan.Changes, err = g.Staged(ctx, paths...)
	} else {
		plan.Changes, err = g.Unstaged(ctx, entries...)
		err = cmp.Or(err, checkResolved(entries, plan.Changes))
	}
	return plan, err
}

// checkResolved refuses a conflicted file that still has its markers, since
// staging it tells git that the conflict is settled.
func checkResolved(entries []gitread.Entry, changes changeset.Set) error {
	for _, c := range changes {
		if !slices.ContainsFunc(entries, func(e gitread.Entry) bool { return e.Conflicted && e.Path == c.Path }) {
			continue
		}
		number := 0
		for line := range bytes.Lines(c.After.Content()) {
			number++
			if bytes.HasPrefix(line, []byte("<<<<<<< ")) && !bytes.Contains(c.Before.Content(), line) {
				return fmt.Errorf("%s:%d still has a conflict marker; resolve the conflict and save the file, then stage it", c.Path, number)
			}
		}
	}
	return nil
}

func nameFiles(paths []string) string {
	if len(paths) > 3 {
		return fmt.Sprintf("%d files", len(paths))
	}
	return strings.Join(paths, ", ")
}

// StageHunk moves one hunk of a shown difference into the index, or, if that
// was the staged one, out of it. Hunks count from 0.
func (r *Registry) StageHunk(ctx context.Context, shown changeset.Diff, hunk int, staged bool) approval.Result {
	return r.perform(ctx, store.Action, "git_stage", func(c *call) (approval.Plan, error) {
		if shown.Count <= 1 {
			return gitStage(ctx, c, stageArgs{Paths: []string{shown.Path}, Unstage: staged})
		}
		g, err := c.git(ctx)
		if err != nil {
			return approval.Plan{}, err
		}
		if !staged {
			if err := g.refuseFiltered(ctx, shown.Path, "stage the whole file"); err != nil {
				return approval.Plan{}, err
			}
		}
		verb, indexed := "Stage", shown.Before
		if staged {
			verb, indexed = "Unstage", shown.After
		}
		entry, err := g.indexEntry(ctx, shown.Path, indexed)
		if err != nil {
			return approval.Plan{}, err
		}
		content := patch.Select(shown.Before, shown.After, func(i int) bool { return (i == hunk) != staged })
		return g.plan(ctx, verb+" the hunk at "+shown.Place(shown.First+hunk), approval.Command{Stdin: content, Steps: [][]string{
			{"hash-object", "-w", "--stdin", "--no-filters"},
			{"update-index", "--cacheinfo", fmt.Sprintf("%o,%s,%s", entry.Mode, gitread.BlobID(content, len(entry.ID)), g.Repo.Prefix()+shown.Path)},
		}})
	})
}

// refuseFiltered keeps a pointer or a ciphertext out of the work tree, and a
// plain text out of the index.
func (g *gitCall) refuseFiltered(ctx context.Context, path, remedy string) error {
	filtered, err := g.Repo.Filtered(ctx, path)
	if filtered {
		return fmt.Errorf("git stores %s through a filter, such as Git LFS, and what was shown is the raw difference; %s", path, remedy)
	}
	return err
}

// indexEntry returns a path's entry, if the index still holds what was shown.
func (g *gitCall) indexEntry(ctx context.Context, path string, shown []byte) (gitread.IndexEntry, error) {
	entries, err := g.Repo.IndexEntries(ctx)
	if err != nil {
		return gitread.IndexEntry{}, err
	}
	at := slices.IndexFunc(entries, func(e gitread.IndexEntry) bool { return e.Path == path })
	if at < 0 || entries[at].ID != gitread.BlobID(shown, len(entries[at].ID)) {
		return gitread.IndexEntry{}, errors.New("the index no longer holds the " + path + " that was shown; look at the difference again, or stage the whole file")
	}
	return entries[at], nil
}

// Discard takes back one hunk of a shown unstaged difference, counted from 0,
// or the whole file's if hunk is negative. It can be undone like any change.
func (r *Registry) Discard(ctx context.Context, shown changeset.Diff, hunk int) approval.Result {
	return r.perform(ctx, store.Action, "git_discard", func(c *call) (approval.Plan, error) {
		g, err := c.git(ctx)
		if err != nil {
			return approval.Plan{}, err
		}
		at := slices.IndexFunc(g.status.Entries, func(e gitread.Entry) bool { return e.Path == shown.Path && isUnstaged(e) })
		if at < 0 {
			return approval.Plan{}, errNoChange
		}
		if entry := g.status.Entries[at]; entry.Submodule || entry.Conflicted {
			return approval.Plan{}, errors.New(shown.Path + " is a submodule or has a merge conflict, so it has no one version to go back to; edit it, or use git")
		}
		changes, err := g.Unstaged(ctx, g.status.Entries[at])
		if err != nil || len(changes) == 0 {
			return approval.Plan{}, cmp.Or(err, errNoChange)
		}
		change := changes[0]
		if !bytes.Equal(change.After.Content(), shown.After) {
			return approval.Plan{}, errors.New(shown.Path + " has changed since it was shown; look at the difference again")
		}
		change.Before, err = g.restorable(ctx, change)
		if err != nil {
			return approval.Plan{}, err
		}
		d := c.draft()
		p, err := d.entry(shown.Path)
		if err == nil {
			err = d.discard(p, change, hunk)
		}
		if err != nil {
			return approval.Plan{}, err
		}
		plan, err := d.plan()
		plan.Summary = "Discard changes to " + shown.Path
		return plan, err
	})
}

// restorable returns the version that a discard goes back to.
func (g *gitCall) restorable(ctx context.Context, change changeset.Change) (*changeset.File, error) {
	if !change.Before.IsRegular() {
		return change.Before, nil
	}
	const remedy = "discard it with git restore"
	if err := g.refuseFiltered(ctx, change.Path, remedy); err != nil {
		return nil, err
	}
	if _, err := g.indexEntry(ctx, change.Path, change.Before.Data); err != nil {
		return nil, fmt.Errorf("the staged version of %s could not be read whole, as when it is past limits.file_bytes; %s", change.Path, remedy)
	}
	if change.After.IsRegular() {
		return change.Before, nil
	}
	data, err := g.Repo.CheckedOut(ctx, change.Path)
	return &changeset.File{Mode: change.Before.Mode, Data: data}, err
}

func (d *draft) discard(p *draftFile, change changeset.Change, hunk int) error {
	if !change.Before.IsRegular() || !change.After.IsRegular() {
		p.after = change.Before
		return nil
	}
	rest := patch.Select(change.Before.Data, change.After.Data, func(i int) bool { return hunk >= 0 && i != hunk })
	// The file on disk may have other line endings than git would store.
	data, err := patch.Merge(change.After.Data, p.after.Data, rest)
	d.set(p, data)
	if hunk < 0 && change.Before.Mode != change.After.Mode {
		p.after.Mode = d.mode(p.after.Mode, patch.File{NewMode: uint32(change.Before.Mode)})
	}
	return err
}

type cleanArgs struct {
	Paths []string `json:"paths,omitempty" jsonschema:"files or folders; the whole workspace if left out"`
}

// gitClean deletes the files itself, so they are checkpointed and can be chosen one by one.
func gitClean(ctx context.Context, c *call, args cleanArgs) (approval.Plan, error) {
	g, err := c.git(ctx)
	if err != nil {
		return approval.Plan{}, err
	}
	// An entry that ends in "/" is another repository, which git clean spares too.
	entries, err := g.entries(args.Paths, func(e gitread.Entry) bool { return e.Untracked && !e.Submodule && !strings.HasSuffix(e.Path, "/") })
	if err != nil {
		return approval.Plan{}, err
	}
	if len(entries) == 0 {
		return approval.Plan{}, errors.New("there are no untracked files to remove there; ignored files are left alone, and file_delete removes them")
	}
	d := c.draft()
	var paths []string
	for _, entry := range entries {
		p, err := d.entry(entry.Path)
		if err != nil {
			return approval.Plan{}, err
		}
		if p.after.IsFolder() {
			continue
		}
		p.after, paths = nil, append(paths, p.Name)
		if err := d.removeEmptyParents(p); err != nil {
			return approval.Plan{}, err
		}
	}
	plan, err := d.plan()
	plan.Summary = "Remove untracked " + nameFiles(paths)
	return plan, err
}
