// Package workspace decides where Kazma works and what it may touch: it picks
// the root, holds the policy on where a root may be, and checks and reads
// every path that a tool is given.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"kazma/gitread"
)

// Rule names the reason that a root was chosen.
type Rule string

// The rules, in the order that Resolve tries them.
const (
	ByScope   Rule = "scope"
	ByActive  Rule = "active"
	ByPin     Rule = "pin"
	ByEnv     Rule = "environment"
	ByDefault Rule = "default"
)

// Choice is a root and why it was chosen.
type Choice struct {
	Root   string `json:"root"`
	Rule   Rule   `json:"rule"`
	Reason string `json:"reason"`
}

type scopeKey struct{}

// WithScope returns a context whose calls work in root, whatever else is set.
// The reason is what `kazma workspace` tells the user.
func WithScope(ctx context.Context, root, reason string) context.Context {
	return context.WithValue(ctx, scopeKey{}, Choice{Root: root, Rule: ByScope, Reason: reason})
}

// Sources are the candidates for a root other than the scope of a context.
type Sources struct {
	// Scope is the root for calls whose context has no scope, or "".
	Scope string
	// Active returns the stored active workspace, or "".
	Active func(context.Context) (string, error)
	Pin    string
	Env    string
	// Default returns the folder of last resort, which it creates.
	Default func() (string, error)
	Policy  Policy
}

// Resolve picks the root for a call. It is the only function that does.
func Resolve(ctx context.Context, from Sources) (Choice, error) {
	choice, err := choose(ctx, from)
	if err != nil {
		return choice, err
	}
	root, err := from.Policy.ResolveRoot(choice.Root)
	if err != nil {
		return choice, fmt.Errorf("%w (the workspace is %s)", err, choice.Reason)
	}
	choice.Root = root
	return choice, nil
}

func choose(ctx context.Context, from Sources) (Choice, error) {
	if scope, ok := ctx.Value(scopeKey{}).(Choice); ok {
		return scope, nil
	}
	if from.Scope != "" {
		return Choice{from.Scope, ByScope, "the one that this process serves"}, nil
	}
	active, err := from.Active(ctx)
	switch {
	case err != nil || active != "":
		return Choice{active, ByActive, "the active one, set by `kazma workspace switch`"}, err
	case from.Pin != "":
		return Choice{from.Pin, ByPin, "pinned by this process"}, nil
	case from.Env != "":
		return Choice{from.Env, ByEnv, "set by KAZMA_WORKSPACE"}, nil
	}
	root, err := from.Default()
	return Choice{root, ByDefault, "the default one, as no other is chosen"}, err
}

// Terminal is what a terminal command knows of where it was started.
type Terminal struct {
	// Named is the folder given on the command line, Env is KAZMA_WORKSPACE.
	Named, Env, Cwd, Home string
	// GitEnv is the environment in which git says whether it trusts a repository.
	GitEnv []string
}

// Scope returns the folder that the command should work in, and why. It returns "" if that
// would be the home folder or a filesystem root, unless the user named it.
func (t Terminal) Scope() (root, reason string) {
	switch {
	case filepath.IsAbs(t.Named):
		return t.Named, "named on the command line"
	case t.Named != "":
		return t.Cwd + string(filepath.Separator) + t.Named, "named on the command line"
	case t.Env != "":
		return t.Env, "set by KAZMA_WORKSPACE"
	}
	cwd, home := realOrSame(t.Cwd), realOrSame(t.Home)
	tooWide := func(dir string) bool { return dir == home || isFilesystemRoot(dir) }
	for dir := cwd; !tooWide(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
			continue
		}
		var refused *gitread.RefusedError
		if _, err := gitread.Open(gitread.Options{Root: dir, Env: t.GitEnv}); errors.As(err, &refused) {
			break // it is another user's
		}
		return dir, "the enclosing git repository"
	}
	if tooWide(cwd) {
		return "", ""
	}
	return cwd, "the current folder"
}

// existingFolder resolves the links in path and checks that it is a folder.
func existingFolder(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("the folder %s does not exist; create it or name another", path)
	}
	if err != nil {
		return "", fmt.Errorf("cannot open %s: %w", path, err)
	}
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder; name a folder", path)
	}
	return filepath.Abs(resolved)
}
