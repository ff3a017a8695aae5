package gitread

import (
	"context"
	"slices"
)

// Settings is git's configuration for a repository at one moment. A key's section
// and variable are in lower case, as in "branch.Topic.pushremote".
type Settings struct {
	config config
	repo   *Repo
}

// Settings reads the configuration.
func (r *Repo) Settings(ctx context.Context) (Settings, error) {
	c, err := r.config(ctx)
	return Settings{config: c, repo: r}, err
}

// Get returns the value in force for a key, or "".
func (s Settings) Get(key string) string { return s.config.get(key) }

// All returns every value of a key that may have several.
func (s Settings) All(key string) []string {
	var values []string
	for _, setting := range s.config {
		if setting.key == key {
			values = append(values, setting.value)
		}
	}
	return values
}

// Enabled reports whether a boolean key is true. A key that is set without a value counts as true.
func (s Settings) Enabled(key string) bool {
	return len(s.All(key)) > 0 && !isFalse(s.Get(key))
}

// MovesWorkTree reports whether core.worktree makes plain git use a different work tree from
// the one that reads use.
func (s Settings) MovesWorkTree() bool { return slices.ContainsFunc(s.config, s.repo.movesWorkTree) }
