package tools

import (
	"context"
	"errors"
	"fmt"

	"kazma/core/approval"
	"kazma/core/config"
	"kazma/core/patch"
)

type patchArgs struct {
	Path       string  `json:"path,omitempty" jsonschema:"the file to edit; with patch, needed only if the diff names no file"`
	OldString  *string `json:"old_string,omitempty" jsonschema:"text to replace, with enough lines around it to occur once"`
	NewString  *string `json:"new_string,omitempty" jsonschema:"text to put in its place"`
	ReplaceAll bool    `json:"replace_all,omitempty" jsonschema:"replace every occurrence of old_string"`
	Patch      string  `json:"patch,omitempty" jsonschema:"a unified diff or a *** Begin Patch envelope, in place of old_string and new_string"`
}

type patchSetArgs struct {
	Patches []patchArgs `json:"patches" jsonschema:"applied in order; several may touch one file"`
}

// Propose turns a diff into a card. It is file_apply_patch for a diff in any
// bytes, which JSON could not carry.
func (r *Registry) Propose(ctx context.Context, source string, diff []byte) approval.Result {
	return r.propose(ctx, source, "file_apply_patch", func(c *call) (approval.Plan, error) {
		if len(diff) == 0 {
			return approval.Plan{}, errors.New("the patch is empty; give a unified diff, such as the output of `git diff`")
		}
		return fileApplyPatch(ctx, c, patchArgs{Patch: string(diff)})
	})
}

func fileApplyPatch(ctx context.Context, c *call, args patchArgs) (approval.Plan, error) {
	return fileApplyPatchSet(ctx, c, patchSetArgs{Patches: []patchArgs{args}})
}

func fileApplyPatchSet(_ context.Context, c *call, args patchSetArgs) (approval.Plan, error) {
	if len(args.Patches) == 0 {
		return approval.Plan{}, errors.New("patches is empty; give at least one")
	}
	size := 0
	for _, p := range args.Patches {
		if size += len(p.Patch); p.OldString != nil && p.NewString != nil {
			size += len(*p.OldString) + len(*p.NewString)
		}
	}
	if err := c.checkSize(size); err != nil {
		return approval.Plan{}, err
	}
	d := c.draft()
	for i, p := range args.Patches {
		if err := d.edit(p); err != nil {
			if len(args.Patches) > 1 {
				err = fmt.Errorf("patch %d: %w", i+1, err)
			}
			return approval.Plan{}, err
		}
	}
	return d.plan()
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
	result, err := patch.Replace(content, *args.OldString, *args.NewString, args.ReplaceAll)
	if err != nil {
		return fmt.Errorf("%s: %w", p.Name, err)
	}
	d.set(p, result.Data)
	p.notes = append(p.notes, result.Notes...)
	return nil
}
