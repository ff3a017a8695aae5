package config

import (
	"fmt"
	"path/filepath"
	"strings"
)

// HooksOff is the entry of an agent's environment that makes the hooks of `kazma connect` do nothing.
const HooksOff = "KAZMA_HOOKS=0"

func (c *Config) readEnv() error {
	for name, path := range map[string]*string{"KAZMA_DATA_DIR": &c.DataDir, "KAZMA_WORKSPACE": &c.Workspace} {
		if value := c.Getenv(name); value != "" {
			abs, err := filepath.Abs(c.ExpandHome(value))
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			*path = abs
		}
	}
	for _, root := range filepath.SplitList(c.Getenv("KAZMA_WORKSPACE_ROOT")) {
		root = c.ExpandHome(root)
		if !filepath.IsAbs(root) {
			return fmt.Errorf("KAZMA_WORKSPACE_ROOT: %q is not an absolute path; list absolute folders, separated by %q", root, filepath.ListSeparator)
		}
		c.Security.EnvRoots = append(c.Security.EnvRoots, root)
	}
	for name, flag := range map[string]*bool{
		"KAZMA_PRODUCTION":         &c.Security.Production,
		"KAZMA_CODE_INDEX":         &c.Index.Enabled,
		"KAZMA_IDE_LSP":            &c.LSP.Enabled,
		"KAZMA_CODE_EXEC_DOCKER":   &c.Commands.Docker,
		"KAZMA_SANDBOX_NAMESPACES": &c.Sandbox.Namespaces,
		"KAZMA_HOST_SHELL":         &c.Commands.HostShell,
	} {
		switch value := c.Getenv(name); strings.ToLower(value) {
		case "":
		case "1", "true", "yes", "on", "force":
			*flag = true
		case "0", "false", "no", "off":
			*flag = false
		default:
			return fmt.Errorf("%s=%s is neither on nor off; set it to 1 or 0", name, value)
		}
	}
	return nil
}
