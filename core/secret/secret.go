// Package secret keeps credentials from reaching a model by accident. It knows
// which files are secret, and masks their values, and those in the environment
// and the settings, in any text. It does not stop a command that sets out to disguise one.
package secret

import (
	"context"
	"io/fs"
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

// Vault tracks the secrets of one workspace. It holds their values in memory only, and goes on masking
// a value after its file has changed. It is safe for concurrent use.
type Vault struct {
	root   string
	config config.Config
	names  []namePattern
	// original is the folder of which root is a copy, or "".
	original string
	// layers are folders of the original that commands see in the copy.
	layers []string

	mu      sync.Mutex
	folders map[string]*folder
	tracked map[string]*trackedFiles
	// read holds the size and time of each file when its values were last read.
	read         map[string]fs.FileInfo
	readSettings bool
	masks        masks
}

// NewVault returns the vault of the workspace at root. It reads no file yet.
func NewVault(root string, settings config.Config) *Vault {
	return &Vault{root: root, config: settings, names: namePatterns(settings.Security.SecretFiles), tracked: map[string]*trackedFiles{}, read: map[string]fs.FileInfo{}}
}

// NewVaultOfCopy returns the vault of a sandbox's copy of a folder. An agent can change the copy's
// repository, so it is the original's repository that decides which files are tracked. Layers are the
// original's folders that commands see in the copy.
func NewVaultOfCopy(root, original string, layers []string, settings config.Config) *Vault {
	v := NewVault(root, settings)
	v.original = original
	v.layers = layers
	return v
}

// Files returns the paths of the workspace's secret files.
func (v *Vault) Files(ctx context.Context) []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.untracked(ctx, v.findFiles())
}

// Among returns the secret files among some paths. It does not search the workspace.
func (v *Vault) Among(ctx context.Context, paths []string) []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.untracked(ctx, slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !v.HasSecretName(path) }))
}

// Secrets is a view of a Vault at one moment.
type Secrets struct {
	vault *Vault
	// files are the workspace's secret files. Their identities reveal them under any other name or link.
	files []fs.FileInfo
}

// Now reads the secret files that have changed, and returns the current secrets.
func (v *Vault) Now(ctx context.Context) Secrets {
	v.mu.Lock()
	defer v.mu.Unlock()
	var found []value
	if !v.readSettings {
		v.readSettings = true
		found = settingsValues(v.config)
	}
	found = append(found, storedKeyValues(v.config)...)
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

// valuesIn returns the secrets in a file, or nil if the file has not changed since it was last read.
// All is as for valuesInFile.
func (v *Vault) valuesIn(file string, all bool) []value {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes || unchanged(v.read[file], info) {
		return nil
	}
	raw, err := os.ReadFile(file)
	if err != nil || patch.IsBinary(raw) {
		return nil // a binary file has no values that could appear in text
	}
	v.read[file] = stableInfo(info)
	text, _ := patch.Decode(raw)
	return valuesInFile(strings.TrimPrefix(filepath.Base(file), "."), string(text), all)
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
	// The file has a secret name but was not found by Now. Either git tracks it, or it lies
	// outside the searched folders, such as in a granted folder.
	s.vault.mu.Lock()
	defer s.vault.mu.Unlock()
	if len(s.vault.untracked(ctx, []string{file})) == 0 {
		return false
	}
	s.vault.masks = s.vault.masks.with(s.vault.valuesIn(file, true))
	return true
}
