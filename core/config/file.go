package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func (c *Config) readFile() error {
	raw, err := os.ReadFile(c.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot read the config: %w", err)
	}
	return c.parse(raw)
}

// parse reads the content of the config file into the settings.
func (c *Config) parse(raw []byte) error {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err == nil {
		err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(c)
	}
	var unknown *toml.StrictMissingError
	var malformed *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("%s:%d: unknown key %s; correct or remove it (docs/configuration.md lists the keys)",
			c.Path(), line, strings.Join(unknown.Errors[0].Key(), "."))
	case errors.As(err, &malformed):
		line, _ := malformed.Position()
		return fmt.Errorf("%s:%d: %s; correct this line:\n%s", c.Path(), line, strings.TrimPrefix(malformed.Error(), "toml: "), malformed.String())
	case err != nil:
		return fmt.Errorf("%s: %w", c.Path(), err)
	}
	if key, problem := c.check(); problem != "" {
		return fmt.Errorf("%s:%d: %s %s", c.Path(), lineOf(text, key), key, problem)
	}
	return nil
}

// check returns the first key whose value has the right type but is not valid, and what is wrong with it.
func (c *Config) check() (key, problem string) {
	for i, root := range c.Security.WorkspaceRoots {
		c.Security.WorkspaceRoots[i] = c.ExpandHome(root)
		if !filepath.IsAbs(c.Security.WorkspaceRoots[i]) {
			return "security.workspace_roots", fmt.Sprintf("holds %q; give absolute paths", root)
		}
	}
	for _, pattern := range c.Security.SecretFiles {
		if _, err := path.Match(pattern, ""); err != nil {
			return "security.secret_files", fmt.Sprintf("holds %q, which is no valid pattern; close its bracket", pattern)
		}
	}
	if key, problem := c.LSP.check(); problem != "" {
		return key, problem
	}
	if key, problem := c.checkPeers(); problem != "" {
		return key, problem
	}
	l := c.Limits
	for name, value := range map[string]int64{
		"file_bytes": l.FileBytes, "parse_bytes": l.ParseBytes, "patch_bytes": l.PatchBytes,
		"card_files": l.CardFiles, "output_bytes": l.OutputBytes, "pending_cards": l.PendingCards,
		"checkpoint_bytes": l.CheckpointBytes, "command_seconds": l.CommandSeconds, "command_depth": l.CommandDepth,
		"path_depth": l.PathDepth,
	} {
		if value <= 0 {
			return "limits." + name, "must be above zero"
		}
	}
	for _, choice := range []struct {
		key, value string
		allowed    []string
	}{
		{"screen.theme", c.Screen.Theme, []string{"auto", "dark", "light"}},
		{"screen.notify", c.Screen.Notify, []string{"bell", "desktop", "off"}},
	} {
		if !slices.Contains(choice.allowed, choice.value) {
			return choice.key, fmt.Sprintf("is %q; choose one of %s", choice.value, strings.Join(choice.allowed, ", "))
		}
	}
	return c.checkModels()
}

// lineOf returns the line on which a dotted key is first defined. It finds it by parsing ever longer
// beginnings of the file until one holds the key.
func lineOf(text []byte, key string) int {
	number := 0
	start := 1
	end := 0
	for line := range bytes.Lines(text) {
		number++
		end += len(line)
		var table map[string]any
		if toml.Unmarshal(text[:end], &table) != nil {
			continue // inside a value that spans lines
		}
		var value any = table
		for part := range strings.SplitSeq(key, ".") {
			table, _ = value.(map[string]any)
			value = table[part]
		}
		if value != nil {
			return start
		}
		start = number + 1
	}
	return number
}
