// Package ide is the one API behind every front end. A Service chooses
// workspaces, and a Workspace reads, searches, proposes and decides. The screen,
// the subcommands, the servers and the agent call it in-process, and do no
// file, git or SQL work of their own.
package ide

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"kazma/core/config"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// Options says how a process uses the service.
type Options struct {
	Config config.Config
	// Live is for a long-running process: it watches files and keeps the index in memory.
	Live bool
	// Scope, if set, is the workspace of calls that have no scope of their own. A Switch
	// or Clone through this service changes it, and one through any other does not.
	Scope string
	// Now is the clock; nil means the system's.
	Now func() time.Time
	// Notify is told what no caller asked for, such as what crash recovery did.
	// Without it, Workspace.Watch delivers such notices.
	Notify func(message string)
}

// Service is Kazma for one process. It is safe for concurrent use.
type Service struct {
	options Options
	policy  workspace.Policy
	store   *store.Store

	mu   sync.Mutex
	open map[string]*Workspace
	// scope holds the workspace that has taken the place of Options.Scope, if any has.
	scope atomic.Value
	// pin holds the root that was given to Pin, if any.
	pin atomic.Value
}

// Open opens the user's data folder. A program that accepts commands must
// also call shell.ChildMain first thing in main.
func Open(ctx context.Context, options Options) (*Service, error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	if _, err := workspace.NewPolicy(options.Config); err != nil {
		return nil, err
	}
	data, err := store.Open(ctx, options.Config.DataDir, options.Now)
	if err != nil {
		return nil, err
	}
	data.SetDebugLog(options.Config.Log)
	data.SetFallbackFolder(fallbackFolder(options.Config))
	// Only now that the data folder exists can the links on the way to it be resolved.
	policy, err := workspace.NewPolicy(options.Config)
	if err != nil {
		return nil, errors.Join(err, data.Close())
	}
	return &Service{options: options, policy: policy, store: data, open: map[string]*Workspace{}}, nil
}

// fallbackFolder is where unsaved text goes while the data folder cannot take it.
func fallbackFolder(settings config.Config) string {
	state := settings.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		state = filepath.Join(settings.Home, ".local", "state")
	}
	return filepath.Join(state, "kazma", "unsaved")
}

// Config returns the settings that the service was opened with.
func (s *Service) Config() config.Config { return s.options.Config }

// Close releases every workspace and the data folder.
func (s *Service) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var errs []error
	for _, w := range s.open {
		errs = append(errs, w.close())
	}
	clear(s.open)
	return errors.Join(append(errs, s.store.Close())...)
}

func (s *Service) currentScope() string {
	switched, _ := s.scope.Load().(string)
	return cmp.Or(switched, s.options.Scope)
}

// Pin makes root the workspace of calls that have no scope, whenever no workspace is active.
func (s *Service) Pin(root string) { s.pin.Store(root) }

// Root says which workspace a call with ctx works in, and why.
func (s *Service) Root(ctx context.Context) (workspace.Choice, error) {
	pin, _ := s.pin.Load().(string)
	return workspace.Resolve(ctx, workspace.Sources{
		Scope:   s.currentScope(),
		Active:  s.store.Active,
		Pin:     pin,
		Env:     s.options.Config.Workspace,
		Default: func() (string, error) { return s.store.Folder(workspace.DefaultFolder) },
		Policy:  s.policy,
	})
}

// Workspace returns the workspace that Root chooses. The first time, it recovers whatever a crashed
// process left half done there.
func (s *Service) Workspace(ctx context.Context) (*Workspace, error) {
	choice, err := s.Root(ctx)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if w := s.open[choice.Root]; w != nil {
		return w, nil
	}
	w, err := s.openWorkspace(context.WithoutCancel(ctx), choice.Root)
	if err == nil {
		s.open[choice.Root] = w
	}
	return w, err
}

// Release ends the jobs and frees the index of a workspace that this process has finished with.
func (s *Service) Release(w *Workspace) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open[w.Root()] != w {
		return nil
	}
	delete(s.open, w.Root())
	return w.close()
}
