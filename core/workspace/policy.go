package workspace

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kazma/core/config"
)

// DefaultFolder and ClonesFolder are the two parts of the data folder that
// hold workspaces. The rest of it is Kazma's own.
const (
	DefaultFolder = "workspace"
	ClonesFolder  = "clones"
)

// Policy says where a workspace may be, and which folders are Kazma's own.
type Policy struct {
	envRoots, configRoots        []string
	dataDir, configDir, settings string
	// sandbox is the one folder of the data that tools may reach, or "".
	sandbox string
}

// NewPolicy reads the policy from the settings.
func NewPolicy(c config.Config) (Policy, error) {
	p := Policy{dataDir: realOrSame(c.DataDir), configDir: realOrSame(c.Dir), settings: realOrSame(c.Path())}
	for _, root := range c.Security.EnvRoots {
		p.envRoots = append(p.envRoots, realOrSame(root))
	}
	for _, root := range c.Security.WorkspaceRoots {
		p.configRoots = append(p.configRoots, realOrSame(root))
	}
	if c.Security.Production && len(p.envRoots)+len(p.configRoots) == 0 {
		return p, fmt.Errorf("production mode (KAZMA_PRODUCTION=1) needs to know where workspaces may be: set KAZMA_WORKSPACE_ROOT, or security.workspace_roots in %s", c.Path())
	}
	return p, nil
}

// ResolveRoot returns the real path of an existing folder that may be a workspace.
func (p Policy) ResolveRoot(dir string) (string, error) {
	root, err := existingFolder(dir)
	if err != nil {
		return "", err
	}
	return root, p.Allows(root)
}

// Allows checks the place of a workspace, which need not exist yet.
func (p Policy) Allows(dir string) error {
	root, err := realPath(dir, true)
	if err != nil {
		return err
	}
	if p.isKazmaPath(root) {
		return fmt.Errorf("%s holds Kazma's own data or config and cannot be a workspace; name another folder", root)
	}
	if len(p.envRoots) > 0 && !withinAny(p.envRoots, root) {
		return fmt.Errorf("%s is outside the folders that KAZMA_WORKSPACE_ROOT allows (%s); work inside one of them, or add this one",
			root, strings.Join(p.envRoots, ", "))
	}
	if len(p.configRoots) > 0 && !withinAny(p.configRoots, root) {
		return fmt.Errorf("%s is outside the folders that security.workspace_roots allows (%s); work inside one of them, or add this one to %s",
			root, strings.Join(p.configRoots, ", "), p.settings)
	}
	return nil
}

// CloneFolder returns where a clone goes when the user names no place.
func (p Policy) CloneFolder() string {
	for _, root := range slices.Concat(p.configRoots, p.envRoots) {
		if p.Allows(root) == nil {
			return root
		}
	}
	return filepath.Join(p.dataDir, ClonesFolder)
}

// ExtraRoot returns the real path of a folder that may be an extra root, given
// the path of Kazma's program.
func (p Policy) ExtraRoot(path, program string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", fmt.Errorf("an extra root must be an absolute path, and %s is not; give the full path", path)
	}
	root, err := existingFolder(path)
	switch {
	case err != nil:
		return "", err
	case isFilesystemRoot(root):
		return "", errors.New("a filesystem root cannot be an extra root; name the folder that is needed")
	case p.Exposes(root) || p.isKazmaPath(root):
		return "", fmt.Errorf("%s holds Kazma's own data or config and cannot be an extra root; name a narrower folder", root)
	case Within(root, realOrSame(program)):
		return "", fmt.Errorf("%s holds Kazma's own program and cannot be an extra root; name a narrower folder", root)
	}
	return root, nil
}

// DataDir returns Kazma's data folder, with links resolved.
func (p Policy) DataDir() string { return p.dataDir }

// InSandbox returns the policy for the tools of a sandbox, whose copy lies in the data folder.
func (p Policy) InSandbox(copyFolder string) Policy {
	p.sandbox = copyFolder
	return p
}

// Exposes reports whether Kazma's data or config lies inside dir.
func (p Policy) Exposes(dir string) bool {
	return Within(dir, p.dataDir) || Within(dir, p.configDir) || Within(dir, p.settings)
}

// Private returns the paths that a search of root must pass over.
func (p Policy) Private(root string) []string {
	return slices.DeleteFunc([]string{p.dataDir, p.configDir, p.settings}, func(path string) bool { return Within(path, root) })
}

// isKazmaPath reports whether a real path is part of Kazma's stores or config. It
// ignores case, which some filesystems do too.
func (p Policy) isKazmaPath(path string) bool {
	inside := func(dir ...string) bool { return Within(strings.ToLower(filepath.Join(dir...)), strings.ToLower(path)) }
	if inside(p.dataDir, DefaultFolder) || inside(p.dataDir, ClonesFolder) || p.sandbox != "" && Within(p.sandbox, path) {
		return false
	}
	return inside(p.dataDir) || inside(p.configDir) || inside(p.settings)
}
