package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"kazma/core/patch"
)

// saved holds what has changed in the settings since they were loaded. A nil one holds nothing.
type saved struct {
	mu sync.Mutex
	// file is the config file as it was last saved, or nil.
	file *Config
	keys []string
}

func (s *saved) addKey(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.keys, key) {
		s.keys = append(s.keys, key)
	}
}

// StoredKeys returns the keys of the key file, and those that this process has taken from the keyring or put there.
func (c Config) StoredKeys() []string {
	if c.saved == nil {
		return nil
	}
	c.saved.mu.Lock()
	defer c.saved.mu.Unlock()
	return slices.Clone(c.saved.keys)
}

// latest returns the settings from which the default model and agent are taken.
func (c Config) latest() *Config {
	if c.saved == nil {
		return &c
	}
	c.saved.mu.Lock()
	defer c.saved.mu.Unlock()
	return cmp.Or(c.saved.file, &c)
}

// DefaultAgent names the hosted agent that answers if nothing is chosen. It is "" for Kazma's own, which KAZMA_MODEL selects too.
func (c Config) DefaultAgent() string {
	if c.Getenv("KAZMA_MODEL") != "" {
		return ""
	}
	return c.latest().Agent.Default
}

// SaveAgent makes a hosted agent the default, in config.toml and in this process.
func (c Config) SaveAgent(name string) error { return c.save([]setting{{"agent", "default", name}}) }

// SaveModel makes a model the default, in config.toml and in this process. Its APIKey, if it has one, goes
// to the system's keyring, or else to a file that only the user can read. It returns which, in words.
func (c Config) SaveModel(ctx context.Context, m Model) (keyPlace string, err error) {
	server := c.withServer(m)
	if m.APIKey != "" {
		m.KeyStore, err = c.storeKey(ctx, server.BaseURL, m.APIKey)
		keyPlace = c.describeKeyStore(m.KeyStore)
	}
	if err != nil {
		return "", fmt.Errorf("the key was not stored: %w", err)
	}
	settings := []setting{
		{"model", "provider", m.Provider}, {"model", "name", m.Name}, {"model", "base_url", m.BaseURL}, {"model", "key_store", m.KeyStore},
		{"model", "api_key", ""}, {"model", "api_key_env", ""}, {"agent", "default", ""},
	}
	if earlier := c.withServer(c.latest().Model); earlier.Name != "" && (earlier.Name != m.Name || earlier.BaseURL != server.BaseURL) {
		// These described the model that is replaced.
		settings = append(settings, setting{"model", "protocol", ""}, setting{"model", "context_tokens", ""}, setting{"model", "output_tokens", ""})
	}
	return keyPlace, c.save(settings)
}

// save changes settings in config.toml, and keeps all else in it. If the result would not load, it writes nothing.
func (c Config) save(settings []setting) error {
	mode := fs.FileMode(0o600)
	raw, err := os.ReadFile(c.Path())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if info, err := os.Stat(c.Path()); err == nil {
		mode = info.Mode().Perm()
	}
	if err := defaults(c.Host).parse(raw); err != nil {
		return err
	}
	text, encoding := patch.Decode(raw)
	for _, s := range settings {
		text = s.applyTo(text)
	}
	edited := defaults(c.Host)
	if edited.parse(text) != nil || !edited.has(settings) {
		return fmt.Errorf("%s has its model or agent settings in an inline table, which Kazma does not edit; put them under a [model] or [agent] heading", c.Path())
	}
	if err := ReplaceFile(c.Path(), encoding.Encode(text), mode); err != nil {
		return fmt.Errorf("cannot save the config: %w", err)
	}
	c.saved.mu.Lock()
	defer c.saved.mu.Unlock()
	c.saved.file = edited
	return nil
}

// has reports whether the settings that choose who answers have the given values.
func (c *Config) has(settings []setting) bool {
	values := map[string]string{"name": c.Model.Name, "default": c.Agent.Default}
	return !slices.ContainsFunc(settings, func(s setting) bool {
		value, decides := values[s.key]
		return decides && value != s.value
	})
}

// ReplaceFile gives a file new content, wholly or not at all. If it is a link, its target changes.
func ReplaceFile(name string, data []byte, mode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(name), ".kazma-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	err = errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close())
	if err != nil {
		return err
	}
	return os.Rename(temp.Name(), name)
}
