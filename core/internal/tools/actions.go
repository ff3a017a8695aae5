package tools

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"kazma/core/internal/approval"
	"kazma/core/internal/store"
	"kazma/core/lsp"
	"kazma/core/patch"
)

// The entry points in this file take exact bytes, which the JSON of a tool
// call cannot carry. They plan and apply like any tool.

// Rewrite is a file's new bytes, and those that they were derived from. A nil
// Base is a file that did not exist. If the file has moved on, the two are merged.
type Rewrite struct {
	Path       string
	Base, Data []byte
}

// Save writes what the user typed, even if the store cannot be written. Warning then says that it has no checkpoint.
func (r *Registry) Save(ctx context.Context, file Rewrite) (result approval.Result, warning string) {
	plan, err := r.newCall(ctx, approval.UserCaller()).plan(func(c *call) (approval.Plan, error) { return c.rewrite(file) })
	if err != nil {
		return failedAction(err), ""
	}
	plan.Summary = "Save " + file.Path
	return r.queue.Save(ctx, "file_write", plan)
}

func (c *call) rewrite(file Rewrite) (approval.Plan, error) {
	d := c.draft()
	if err := d.rewrite(file); err != nil {
		return approval.Plan{}, err
	}
	return d.plan()
}

func (d *draft) rewrite(file Rewrite) error {
	p, err := d.file(file.Path)
	if err != nil {
		return err
	}
	if p.after != nil {
		if _, err := p.text(); err != nil {
			return err
		}
		file.Data, err = patch.Merge(file.Base, p.after.Data, file.Data)
		if err != nil {
			return fmt.Errorf("%s changed on disk: %w", p.Name, err)
		}
	}
	d.set(p, file.Data)
	return nil
}

// ProposeRefactoring makes one card from steps that rewrite, move or remove files.
func (r *Registry) ProposeRefactoring(ctx context.Context, caller approval.Caller, summary string, edits []lsp.Edit) approval.Result {
	return r.propose(ctx, caller, "file_apply_patch_set", func(c *call) (approval.Plan, error) {
		d := c.draft()
		for _, edit := range edits {
			if err := d.applyEdit(edit); err != nil {
				return approval.Plan{}, err
			}
		}
		d.summary = summary
		return d.plan()
	})
}

func (d *draft) applyEdit(edit lsp.Edit) error {
	switch {
	case edit.Remove:
		return fileDelete(d, deleteArgs{Path: edit.Path})
	case edit.MoveTo == "":
		return d.rewrite(Rewrite{Path: edit.Path, Base: edit.Before, Data: edit.After})
	}
	return fileMove(d, moveArgs{From: edit.Path, To: edit.MoveTo})
}

// Create makes an empty file or folder for the user, and never replaces one.
func (r *Registry) Create(ctx context.Context, path string, folder bool) approval.Result {
	return r.perform(ctx, "file_write", func(c *call) (approval.Plan, error) {
		if err := checkNewName(path); err != nil {
			return approval.Plan{}, err
		}
		d := c.draft()
		p, err := d.entry(path)
		if err != nil {
			return approval.Plan{}, err
		}
		if p.after != nil {
			return approval.Plan{}, fmt.Errorf("%s already exists; choose another name", p.Name)
		}
		d.set(p, nil)
		if folder {
			p.after.Mode = fs.ModeDir | fs.ModePerm&^c.guard.Umask
		}
		return d.plan()
	})
}

// ProposeSave is Save for an editor that works over HTTP. No request counts as the
// user's own action, so it makes a card, which that editor accepts.
func (r *Registry) ProposeSave(ctx context.Context, caller approval.Caller, file Rewrite) approval.Result {
	return r.propose(ctx, caller, store.SaveTool, func(c *call) (approval.Plan, error) {
		plan, err := c.rewrite(file)
		plan.Summary = "Save " + file.Path
		return plan, err
	})
}

// checkNewName refuses a path that ends in a name of only spaces, which no list of files could show.
func checkNewName(name string) error {
	if name != "" && strings.TrimSpace(filepath.Base(name)) == "" {
		return fmt.Errorf("the name in %q has only spaces; give one with a letter or a digit", name)
	}
	return nil
}
