// Package secret keeps credentials from reaching a model by accident. It knows
// which files are secret, and masks their values, and those in the environment
// and the settings, in any text. It does not stop a command that sets out to disguise one.
package secret

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"kazma/core/config"
	"kazma/core/patch"
	"kazma/gitread"
)

// maxFileBytes is the size past which a secret file is not read for values.
const maxFileBytes = 1 << 20

// Vault follows the secrets of one workspace. It holds their values in memory
// only, and remembers one that has since been changed. It is safe for concurrent use.
type Vault struct {
	root   string
	config config.Config
	names  []namePattern

	mu      sync.Mutex
	folders map[string]*folder
	tracked map[string]*trackedFiles
	// read holds how each file looked when its values were last taken.
	read         map[string]fs.FileInfo
	readSettings bool
	masks        masks
}

// NewVault returns the vault of the workspace at root. It reads no file yet.
func NewVault(root string, settings config.Config) *Vault {
	return &Vault{root: root, config: settings, names: namePatterns(settings.Security.SecretFiles), tracked: map[string]*trackedFiles{}, read: map[string]fs.FileInfo{}}
}

// Secrets is what is secret at one moment.
type Secrets struct {
	vault *Vault
	// files are the workspace's secret files, to know them by under any other name.
	files []fs.FileInfo
}

// Now looks for what has changed, and returns the secrets as they are.
func (v *Vault) Now(ctx context.Context) Secrets {
	v.mu.Lock()
	defer v.mu.Unlock()
	var found []value
	if !v.readSettings {
		v.readSettings = true
		found = settingsValues(v.config)
	}
	now := Secrets{vault: v}
	for _, file := range v.untracked(ctx, v.findFiles()) {
		info, err := os.Stat(file)
		if err == nil && info.Mode().IsRegular() {
			now.files = append(now.files, info)
			found = append(found, v.valuesIn(file, true)...)
		}
	}
	found = append(found, v.homeValues()...)
	if repo, err := gitread.Open(gitread.Options{Root: v.root, Env: v.config.Env, Log: v.config.Log}); err == nil {
		found = append(found, v.valuesIn(filepath.Join(repo.CommonDir(), "config"), false)...)
	}
	v.masks = v.masks.with(found)
	return now
}

// homeValues returns the new secrets in the user's own credential files. A
// command can print these files, although they lie outside the workspace.
func (v *Vault) homeValues() (found []value) {
	for _, name := range []string{".netrc", "_netrc", ".npmrc", ".pypirc", ".git-credentials", ".gitconfig", ".aws/credentials"} {
		found = append(found, v.valuesIn(filepath.Join(v.config.Home, name), false)...)
	}
	return append(found, v.valuesIn(filepath.Join(v.config.ConfigHome, "git", "config"), false)...)
}

func (s Secrets) masks() masks {
	s.vault.mu.Lock()
	defer s.vault.mu.Unlock()
	return s.vault.masks
}

// valuesIn returns the secrets in a file, unless it has not changed since they were last taken.
func (v *Vault) valuesIn(file string, all bool) []value {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes || unchanged(v.read[file], info) {
		return nil
	}
	raw, err := os.ReadFile(file)
	if err != nil || patch.IsBinary(raw) {
		return nil // no text can hold what cannot be read as text
	}
	v.read[file] = stableInfo(info)
	text, _ := patch.Decode(raw)
	return valuesInFile(strings.TrimPrefix(filepath.Base(file), "."), string(text), all)
}

// settingsValues returns the secrets in the environment and in Kazma's own settings.
func settingsValues(settings config.Config) []value {
	var found []value
	for _, entry := range settings.Env {
		name, text, _ := strings.Cut(entry, "=")
		found = append(found, valuesOf(name, text, false)...)
	}
	addTable := func(table map[string]string) {
		for _, name := range slices.Sorted(maps.Keys(table)) {
			found = append(found, valuesOf(name, table[name], true)...)
		}
	}
	addModel := func(m config.Model) {
		addTable(map[string]string{"api_key": m.APIKey, "base_url": m.BaseURL})
		if m.APIKeyEnv != "" {
			addTable(map[string]string{"api_key": settings.Getenv(m.APIKeyEnv)})
		}
	}
	addModel(settings.Model)
	for _, name := range slices.Sorted(maps.Keys(settings.Models)) {
		addModel(settings.Models[name])
	}
	for _, name := range slices.Sorted(maps.Keys(settings.Agents)) {
		addTable(settings.Agents[name].Env)
	}
	for _, name := range slices.Sorted(maps.Keys(settings.MCP.Servers)) {
		server := settings.MCP.Servers[name]
		addTable(server.Env)
		addTable(server.Headers)
		addTable(map[string]string{"url": server.URL})
	}
	return found
}

// IsFile reports whether an absolute path leads to a secret file, under any name or link.
func (s Secrets) IsFile(ctx context.Context, file string) bool {
	named := s.vault.HasSecretName(file)
	if !named && len(s.files) == 0 {
		return false
	}
	info, err := os.Stat(file)
	switch {
	case err != nil || !info.Mode().IsRegular():
		return false
	case slices.ContainsFunc(s.files, func(known fs.FileInfo) bool { return os.SameFile(known, info) }):
		return true
	case !named:
		return false
	}
	// It is tracked, or lies where the vault does not look, such as in a granted folder.
	s.vault.mu.Lock()
	defer s.vault.mu.Unlock()
	if len(s.vault.untracked(ctx, []string{file})) == 0 {
		return false
	}
	s.vault.masks = s.vault.masks.with(s.vault.valuesIn(file, true))
	return true
}
