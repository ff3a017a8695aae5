package tools

import (
	"context"
	"errors"
	"fmt"

	"kazma/core/config"
	"kazma/core/internal/approval"
	"kazma/core/internal/notebook"
	"kazma/core/patch"
)

type patchArgs struct {
	Path       string  `json:"path,omitempty"`
	OldString  *string `json:"old_string,omitempty" jsonschema:"exact text that occurs once"`
	NewString  *string `json:"new_string,omitempty"`
	ReplaceAll bool    `json:"replace_all,omitempty"`
	Patch      string  `json:"patch,omitempty" jsonschema:"unified diff or *** Begin Patch envelope"`
}

type patchSetArgs struct {
	Patches []patchArgs `json:"patches"`
}

// Propose turns a diff into a card. It is file_apply_patch for a diff in any
// bytes, which JSON could not carry.
func (r *Registry) Propose(ctx context.Context, caller approval.Caller, diff []byte) approval.Result {
	return r.proposeFiltered(ctx, caller, "file_apply_patch", func(c *call) (approval.Plan, error) {
		if len(diff) == 0 {
			return approval.Plan{}, errors.New("the patch is empty; give a unified diff, such as the output of `git diff`")
		}
		d := c.draft()
		if err := fileApplyPatch(d, patchArgs{Patch: c.secrets.unmask(string(diff))}); err != nil {
			return approval.Plan{}, err
		}
		plan, err := d.plan()
		c.assess(&plan)
		return plan, err
	})
}

func fileApplyPatch(d *draft, args patchArgs) error {
	return fileApplyPatchSet(d, patchSetArgs{Patches: []patchArgs{args}})
}

func fileApplyPatchSet(d *draft, args patchSetArgs) error {
	if len(args.Patches) == 0 {
		return errors.New("patches is empty; give at least one")
	}
	size := 0
	for _, p := range args.Patches {
		size += len(p.Patch)
		if p.OldString != nil && p.NewString != nil {
			size += len(*p.OldString) + len(*p.NewString)
		}
	}
	if err := d.checkSize(size); err != nil {
		return err
	}
	done := d.editInBatches(args.Patches)
	for i, p := range args.Patches {
		if done[i] {
			continue
		}
		err := d.edit(p)
		// Each edit that is not part of a batch reads its whole file.
		const passes = 256
		if limit := d.config.Limits.PatchBytes; err == nil && d.produced > passes*limit && len(args.Patches) > 1 {
			err = fmt.Errorf("%w; put the edits of a large file into one diff", config.TooLarge("what these edits search, divided by 256,", "patch_bytes", limit))
		}
		if err != nil {
			if len(args.Patches) > 1 {
				err = fmt.Errorf("patch %d: %w", i+1, err)
			}
			return err
		}
	}
	return nil
}

func (c *call) checkSize(size int) error {
	if limit := c.config.Limits.PatchBytes; int64(size) > limit {
		return config.TooLarge("the patch", "patch_bytes", limit)
	}
	return nil
}

func (d *draft) edit(args patchArgs) error {
	replaces := args.OldString != nil && *args.OldString != "" || args.NewString != nil && *args.NewString != ""
	switch {
	case args.Patch != "" && replaces:
		return errors.New("give either patch, or old_string and new_string, not both")
	case args.Patch != "":
		return d.applyDiff([]byte(args.Patch), args.Path)
	case args.OldString == nil || args.NewString == nil:
		return errors.New("give path, old_string and new_string, or give patch")
	}
	p, err := d.file(args.Path)
	if err != nil {
		return err
	}
	content, err := p.text()
	if err != nil {
		return err
	}
	if err := d.checkReplaceAll(p, *args.OldString, *args.NewString, args.ReplaceAll); err != nil {
		return err
	}
	result, err := replace(p.Name, content, *args.OldString, *args.NewString, args.ReplaceAll)
	if err != nil {
		return fmt.Errorf("%s: %w", p.Name, err)
	}
	d.set(p, result.Data)
	p.notes = append(p.notes, result.Notes...)
	return nil
}

// checkReplaceAll refuses an edit that would take a file past the limit, before the memory is spent.
func (d *draft) checkReplaceAll(p *draftFile, old, new string, all bool) error {
	limit := d.config.Limits.FileBytes
	if all && patch.SizeAfterReplaceAll(p.after.Content(), old, new) > limit {
		return config.TooLarge(p.Name, "file_bytes", limit)
	}
	return nil
}

// editInBatches makes all the edits of a file in one pass where there are many,
// and reports which it has made. The others, and any errors, are left to edit.
func (d *draft) editInBatches(patches []patchArgs) (done map[int]bool) {
	const many = 64
	if len(patches) < many {
		return nil
	}
	byPage := map[*draftFile][]int{}
	var pages []*draftFile
	for i, args := range patches {
		if args.Patch != "" || args.OldString == nil || args.NewString == nil {
			return nil // a diff may touch any file, so the order matters
		}
		p, err := d.file(args.Path)
		if err != nil {
			return nil
		}
		if byPage[p] == nil {
			pages = append(pages, p)
		}
		byPage[p] = append(byPage[p], i)
	}
	done = map[int]bool{}
	for _, p := range pages {
		content, err := p.text()
		if err != nil || len(byPage[p]) < many || notebook.Named(p.Name) {
			continue
		}
		var edits []patch.Replacement
		for _, i := range byPage[p] {
			edits = append(edits, patch.Replacement{Old: *patches[i].OldString, New: *patches[i].NewString})
		}
		data, made := patch.ReplaceEach(content, edits)
		if made {
			d.set(p, data)
		}
		for _, i := range byPage[p] {
			done[i] = made
		}
	}
	return done
}
