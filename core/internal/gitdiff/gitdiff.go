// Package gitdiff loads git's differences as whole files before and after, so
// that they are shown and cut into hunks exactly as a card's changes are.
package gitdiff

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"strings"

	"kazma/core/changeset"
	"kazma/core/patch"
	"kazma/core/workspace"
	"kazma/gitread"
)

// Reader reads the differences of one workspace.
type Reader struct {
	Repo  *gitread.Repo
	Guard *workspace.Guard
}

// Staged returns what the index holds that HEAD does not: of the given paths, or of all.
func (r Reader) Staged(ctx context.Context, paths ...string) (changeset.Set, error) {
	return r.load(ctx, false, paths, "diff", "--cached", "--find-renames")
}

// Unstaged returns what the work tree holds that the index does not, in the
// form that git would store. Untracked entries are new files.
func (r Reader) Unstaged(ctx context.Context, entries ...gitread.Entry) (changeset.Set, error) {
	var tracked []string
	var whole changeset.Set
	dirty := map[string]bool{}
	for _, entry := range entries {
		dirty[entry.Path] = entry.Dirty
		if !entry.Untracked && !entry.Conflicted {
			tracked = append(tracked, entry.Path)
			continue
		}
		c := changeset.Change{Path: strings.TrimSuffix(entry.Path, "/")}
		var err error
		c.After, err = r.onDisk(c.Path)
		if err != nil {
			return nil, err
		}
		if entry.Conflicted {
			if ours, err := r.Repo.Blob(ctx, "HEAD", entry.Path); err == nil {
				c.Before = &changeset.File{Mode: 0o644, Data: ours}
			}
		}
		if c.Before != nil || c.After != nil {
			whole = append(whole, c)
		}
	}
	var changes changeset.Set
	if len(tracked) > 0 {
		var err error
		changes, err = r.load(ctx, true, tracked, "diff", "--no-renames", "--ignore-submodules=none")
		if err != nil {
			return nil, err
		}
	}
	trackedChanges := len(changes)
	changes = append(changes, whole...)
	git, err := r.Repo.Comparer(ctx)
	if err != nil {
		return nil, err
	}
	paths := make([]string, len(changes))
	for i, c := range changes {
		paths[i] = c.Path
	}
	conversions, err := git.Conversions(ctx, paths...)
	for i, c := range changes {
		switch conversion, converted := conversions[c.Path]; {
		case dirty[c.Path] && c.After.IsSubmodule():
			changes[i].After = markedDirty(c.After)
		case converted:
			changes[i].After = Converter{Conversion: conversion, reader: r, git: git, path: c.Path}.comparable(ctx, c.Before, c.After)
		case i < trackedChanges:
			changes[i].After = r.asStored(ctx, c)
		}
	}
	return changes, err
}

// asStored asks git what it would store of a file with CRLF, since that
// depends on settings and attributes.
func (r Reader) asStored(ctx context.Context, c changeset.Change) *changeset.File {
	if !c.Before.IsRegular() || !c.After.IsRegular() || c.Before.IsBlob() || !bytes.Contains(c.After.Data, []byte("\r\n")) {
		return c.After
	}
	var diff bytes.Buffer
	if r.Repo.Run(ctx, []string{"diff", "--no-color", "-U3", "--", literal(c.Path)}, &diff) != nil {
		return c.After
	}
	files, err := patch.Parse(diff.Bytes(), c.Path)
	if err != nil || len(files) != 1 {
		return c.After
	}
	stored, err := files[0].Apply(c.Before.Data)
	if err != nil {
		return c.After
	}
	return &changeset.File{Mode: c.After.Mode, Data: stored.Data}
}

func (r Reader) onDisk(name string) (*changeset.File, error) {
	target, err := r.Guard.Exact(name, workspace.Read)
	if err != nil {
		return nil, err
	}
	file, err := r.Guard.LoadWithin(target, changeset.NewBudget(r.Guard.MaxBytes))
	if file.IsRegular() {
		// Git keeps only whether the owner may execute it.
		executable := file.Mode&0o100 != 0
		file.Mode = 0o644
		if executable {
			file.Mode = 0o755
		}
	}
	return file, err
}

func literal(path string) string { return ":(literal)" + path }

// load runs a git command in its raw format and fetches both sides of each entry.
func (r Reader) load(ctx context.Context, workTree bool, paths []string, args ...string) (changeset.Set, error) {
	const mostOperands = 100
	args = append(args, "--raw", "-z", "--no-abbrev", "--relative", "--")
	wanted := map[string]bool{}
	for _, path := range paths {
		wanted[path] = true
		if len(paths) <= mostOperands {
			args = append(args, literal(path))
		}
	}
	var raw strings.Builder
	if err := r.Repo.Run(ctx, args, &raw); err != nil {
		return nil, err
	}
	listed, err := gitread.ParseChanges(raw.String())
	if err != nil {
		return nil, err
	}
	git, err := r.Repo.Comparer(ctx)
	if err != nil {
		return nil, err
	}
	objects := Comparer{Reader: r, Budget: changeset.NewBudget(math.MaxInt64), git: git}.newObjects()
	var changes changeset.Set
	for _, entry := range listed {
		if len(paths) > 0 && !wanted[entry.Path] {
			continue
		}
		c := changeset.Change{Path: entry.Path, From: entry.From, Before: objects.file(entry.Before)}
		switch {
		case !workTree || entry.After.Mode == 0:
			c.After = objects.file(entry.After)
		case entry.After.Mode == gitread.ModeSubmodule:
			entry.After.ID = cmp.Or(entry.After.ID, r.submoduleHead(ctx, c.Path))
			c.After = objects.file(entry.After)
		default:
			c.After, err = r.onDisk(c.Path)
		}
		if err != nil {
			return nil, err
		}
		changes = append(changes, c)
	}
	_, err = objects.load(ctx)
	return changes, err
}

// Entry returns the staged or the unstaged change of one entry of the status.
func (r Reader) Entry(ctx context.Context, entry gitread.Entry, staged bool) (changeset.Set, error) {
	switch {
	case !staged:
		return r.Unstaged(ctx, entry)
	case entry.From != "":
		return r.Staged(ctx, entry.Path, entry.From)
	}
	return r.Staged(ctx, entry.Path)
}
