package ide

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kazma/core/shell"
	"kazma/gitread"
)

// Workspaces returns those that the user has added, cloned or switched to.
func (s *Service) Workspaces(ctx context.Context) ([]ListedWorkspace, error) {
	return s.store.Workspaces(ctx)
}

// Add lists an existing folder as a workspace.
func (s *Service) Add(ctx context.Context, dir string) (ListedWorkspace, error) {
	return s.list(ctx, dir, false)
}

// Switch makes a workspace the active one, for calls that have no scope. It names the workspace as
// Find does.
func (s *Service) Switch(ctx context.Context, which string) (ListedWorkspace, error) {
	dir, err := s.Find(ctx, which)
	if err != nil {
		return ListedWorkspace{}, err
	}
	return s.list(ctx, dir, true)
}

func (s *Service) list(ctx context.Context, dir string, activate bool) (ListedWorkspace, error) {
	root, err := s.policy.ResolveRoot(s.Config().ExpandHome(dir))
	if err == nil {
		err = s.store.List(ctx, root, activate)
	}
	if err != nil {
		return ListedWorkspace{}, err
	}
	if activate && s.options.Scope != "" {
		s.scope.Store(root)
	}
	return s.listed(ctx, root)
}

func (s *Service) listed(ctx context.Context, root string) (ListedWorkspace, error) {
	all, err := s.Workspaces(ctx)
	if at := slices.IndexFunc(all, func(w ListedWorkspace) bool { return w.Root == root }); at >= 0 {
		return all[at], nil
	}
	return ListedWorkspace{}, errors.Join(err, fmt.Errorf("%s is not a listed workspace; `kazma workspace list` shows them", root))
}

// Find returns the folder that which stands for: the ID or folder name of a
// listed workspace, or else any path.
func (s *Service) Find(ctx context.Context, which string) (string, error) {
	if strings.TrimSpace(which) == "" {
		return "", errors.New("no workspace is named; give a folder, or an id from `kazma workspace list`")
	}
	all, err := s.Workspaces(ctx)
	all = slices.DeleteFunc(all, func(w ListedWorkspace) bool { return w.ID.String() != which && filepath.Base(w.Root) != which })
	switch {
	case err != nil:
		return "", err
	case len(all) == 1:
		return all[0].Root, nil
	case len(all) > 1:
		return "", fmt.Errorf("%s could be %s or %s; give the whole path", which, all[0].Root, all[1].Root)
	}
	dir, err := filepath.Abs(s.Config().ExpandHome(which))
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved, nil
	}
	return dir, err
}

// Remove takes a workspace off the list. Its files, cards and checkpoints stay.
func (s *Service) Remove(ctx context.Context, which string) (ListedWorkspace, error) {
	root, err := s.Find(ctx, which)
	if err != nil {
		return ListedWorkspace{}, err
	}
	listed, err := s.listed(ctx, root)
	if err != nil {
		return listed, err
	}
	return listed, s.store.Unlist(ctx, listed.ID)
}

// Clone clones a repository and switches to it. With no dir it goes to the
// first allowed root, or else the data folder. Progress, if set, gets git's output.
func (s *Service) Clone(ctx context.Context, url, dir string, progress func([]byte)) (ListedWorkspace, error) {
	if dir == "" {
		name := strings.TrimSuffix(strings.TrimRight(strings.TrimSuffix(strings.TrimRight(url, `/\`), ".git"), `/\`), ".git")
		name = name[strings.LastIndexAny(name, `/\:`)+1:]
		if !filepath.IsLocal(name) || name == "." {
			return ListedWorkspace{}, fmt.Errorf("%q gives no name for the clone; give a repository's URL, or name a folder too", url)
		}
		dir = filepath.Join(s.policy.CloneFolder(), name)
	}
	dir, err := filepath.Abs(s.Config().ExpandHome(dir))
	if err == nil {
		err = s.policy.Allows(dir)
	}
	if err != nil {
		return ListedWorkspace{}, err
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 { // any other trouble is git's to report
		return ListedWorkspace{}, fmt.Errorf("%s already holds files; switch to it with `kazma workspace switch`, or name another folder for the clone", dir)
	}
	cwd, err := filepath.Abs(".")
	if err != nil {
		return ListedWorkspace{}, err
	}
	outcome, err := shell.Run(ctx, shell.Spec{
		Argv: []string{"git", "-c", "protocol.ext.allow=never", "clone", "--", url, dir},
		Dir:  cwd, Env: gitread.CleanEnv(s.Config().Env), Timeout: 24 * time.Hour, Output: progress, Log: s.Config().Log,
	})
	if err == nil && outcome.ExitCode != 0 {
		err = fmt.Errorf("git could not clone %s:\n%s\nIf it needs a password, clone it with git and run `kazma workspace add`", url, strings.TrimSpace(outcome.Output))
	}
	if err != nil {
		return ListedWorkspace{}, err
	}
	return s.list(ctx, dir, true)
}
