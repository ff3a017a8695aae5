package gitread

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"
)

// access is how much of a repository a read opens. Each level includes those before it.
type access int

const (
	history        access = iota // refs and objects
	workTree                     // the content of files, in submodules too
	refreshesIndex               // the same, and git also rewrites the index, which no option prevents
)

// guard holds the options and environment that make one read safe, given the repository's present configuration.
type guard struct {
	config       config
	options      []string
	env          []string
	partialClone bool
	// unsafeSubmodule is a submodule whose configuration points its work tree
	// elsewhere. While there is one, git must not look inside any.
	unsafeSubmodule string
	tempDir         string
}

func (r *Repo) guard(ctx context.Context, needs access) (*guard, error) {
	g := &guard{}
	var subs []*Repo
	var group errgroup.Group
	if needs >= workTree {
		group.Go(func() (err error) {
			subs, err = r.submodules(ctx)
			return err
		})
	}
	if needs >= refreshesIndex {
		group.Go(func() error { return g.copyIndex(r.gitDir) })
	}
	var err error
	g.config, err = r.config(ctx)
	if listed := group.Wait(); err == nil {
		err = listed
	}
	if err == nil {
		err = g.inspect(ctx, r, subs)
	}
	if err != nil {
		g.release()
		return nil, err
	}
	return g, nil
}

func (g *guard) inspect(ctx context.Context, r *Repo, subs []*Repo) error {
	git, err := r.program.find(ctx, r.env, r.log)
	if err != nil {
		return err
	}
	g.partialClone = g.config.partialClone()
	if g.partialClone && !git.hasNoLazyFetch() {
		return refuse("this is a partial clone, and %s cannot promise not to fetch while it reads; upgrade git to 2.45 or later", git.text)
	}
	all := slices.Clone(g.config)
	for ; len(subs) > 0; subs = subs[1:] {
		sub := subs[0]
		c, err := sub.config(ctx)
		if err != nil {
			return fmt.Errorf("submodule %s: %w", sub.top, err)
		}
		inner, err := sub.submodules(ctx)
		if err != nil {
			return fmt.Errorf("submodule %s: %w", sub.top, err)
		}
		if slices.ContainsFunc(c, sub.movesWorkTree) {
			g.unsafeSubmodule = sub.top
		}
		all = append(all, c...)
		subs = append(subs, inner...)
	}
	g.options = append(all.disableNamedHelpers(), r.safeOverrides(g.config)...)
	return nil
}

func (r *Repo) movesWorkTree(s setting) bool {
	if s.key != "core.worktree" {
		return false
	}
	if !filepath.IsAbs(s.value) {
		s.value = r.gitDir + string(filepath.Separator) + s.value
	}
	target, err := filepath.EvalSymlinks(s.value)
	return err != nil || target != r.top
}

func (g *guard) call(args ...string) call {
	return call{args: args, options: g.options, env: g.env, partialClone: g.partialClone}
}

// submoduleOptions returns extra options for status and diff. They must come after the caller's
// options, to override them.
func (g *guard) submoduleOptions() []string {
	if g.unsafeSubmodule == "" {
		return nil
	}
	return []string{"--ignore-submodules=dirty"}
}

// copyIndex gives git a private, locked copy of the index. Diff and describe
// save the index unless it is locked, and the setting that stops diff doing so
// also makes it report files that were merely touched.
func (g *guard) copyIndex(gitDir string) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("copy git's index to the temporary folder: %w", err)
		}
	}()
	g.tempDir, err = os.MkdirTemp("", "kazma-git-")
	if err != nil {
		return err
	}
	name := filepath.Join(g.tempDir, "index")
	g.env = []string{"GIT_INDEX_FILE=" + name}
	if err := os.WriteFile(name+".lock", nil, 0o600); err != nil {
		return err
	}
	from, info, err := openRegular(filepath.Join(gitDir, "index"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	// Git compares content for entries as new as the index, so its time matters.
	return errors.Join(err, to.Close(), os.Chtimes(name, info.ModTime(), info.ModTime()))
}

func (g *guard) release() {
	if g.tempDir != "" {
		_ = os.RemoveAll(g.tempDir) // a leftover folder is harmless
	}
}

// openRegular does not open a pipe or a device, which could block or never end.
func openRegular(name string) (*os.File, fs.FileInfo, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, fmt.Errorf("%s is not a regular file", name)
	}
	f, err := os.Open(name)
	return f, info, err
}
