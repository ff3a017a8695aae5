package tree

import (
	"context"
	"os/exec"

	"kazma/core/internal/sandbox"
	"kazma/core/secret"
	"kazma/core/workspace"
)

// Sandbox returns the sandbox whose copy the tree is, or nil.
func (t *Tree) Sandbox() *sandbox.Copy { return t.options.Sandbox }

// NewVault returns a vault of the tree's secrets.
func (t *Tree) NewVault() *secret.Vault {
	if t.Sandbox() == nil {
		return secret.NewVault(t.Root(), t.options.Config)
	}
	layout, _ := t.Sandbox().Layout() // without it, no tool works in the tree
	var layers []string
	for _, layer := range t.Sandbox().ForGuard(layout).Layers {
		layers = append(layers, layer.Lower)
	}
	return secret.NewVaultOfCopy(t.Root(), t.Sandbox().WorkspaceRoot(), layers, t.options.Config)
}

// guardSandbox tells a guard how commands see the tree, if that is a sandbox.
func (t *Tree) guardSandbox(guard *workspace.Guard) error {
	if t.Sandbox() == nil {
		return nil
	}
	layout, err := t.Sandbox().Layout()
	if err != nil {
		return err
	}
	guard.Copy = t.Sandbox().ForGuard(layout)
	for i, grant := range guard.Grants {
		if workspace.Within(layout.Original, grant.Path) && !workspace.Within(layout.Folder, grant.Path) {
			guard.Grants[i].Path = layout.Folder + grant.Path[len(layout.Original):]
		}
	}
	return nil
}

// confineServer starts a sandbox's language server where it sees the ignored folders. It is cut off if
// the system allows that, since it may run code that the user has not reviewed.
func (t *Tree) confineServer(ctx context.Context, cmd *exec.Cmd) (cleanup func(), err error) {
	files := t.Sandbox()
	if files == nil {
		return func() {}, nil
	}
	layout, err := files.Layout()
	switch {
	case err != nil:
		return nil, err
	case layout.CutOff:
		return files.CutOffView(ctx, layout, []string{cmd.Path}).Wrap(cmd)
	case layout.SamePath:
		return files.View(layout).Wrap(cmd)
	}
	return func() {}, nil
}
