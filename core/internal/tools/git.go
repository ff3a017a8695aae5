package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kazma/core/config"
	"kazma/core/internal/approval"
	"kazma/core/internal/gitdiff"
	"kazma/core/internal/remedy"
	"kazma/core/shell"
	"kazma/core/workspace"
	"kazma/gitread"
)

type gitReadArgs struct {
	Args []string `json:"args" jsonschema:"such as [\"log\", \"-n5\"]"`
}

func gitRead(ctx context.Context, c *call, args gitReadArgs) (string, error) {
	repo, err := c.tree.Repo()
	if err != nil {
		return "", err
	}
	out := &capped{limit: c.config.Limits.PatchBytes}
	err = repo.Run(ctx, args.Args, out)
	var exit *gitread.ExitError
	var limit *config.LimitError
	switch {
	case errors.As(err, &limit):
		return out.text.String() + "\n[Git was stopped here; ask for less.]", nil
	case errors.As(err, &exit) && exit.Stderr == "":
		return fmt.Sprintf("%s[exit status %d]", out.text.String(), exit.Code), nil
	}
	return out.text.String(), err
}

// capped collects a program's output, and fails once that passes the limit.
type capped struct {
	text  strings.Builder
	limit int64
}

func (c *capped) Write(p []byte) (int, error) {
	if int64(c.text.Len()) > c.limit {
		return 0, config.TooLarge("git's output", "patch_bytes", c.limit)
	}
	return c.text.Write(p)
}

// gitCall is a call that plans a change to the repository.
type gitCall struct {
	*call
	gitdiff.Reader
	status   gitread.Status
	settings gitread.Settings
}

func (c *call) git(ctx context.Context) (*gitCall, error) {
	repo, err := c.tree.Repo()
	if err != nil {
		return nil, err
	}
	g := &gitCall{call: c, Reader: gitdiff.Reader{Repo: repo, Guard: c.guard}}
	g.status, err = repo.Status(ctx)
	if err == nil {
		g.settings, err = repo.Settings(ctx)
	}
	return g, err
}

// entries returns the changed files that pass keep and lie at or below one of
// paths. No paths means the whole workspace.
func (g *gitCall) entries(paths []string, keep func(gitread.Entry) bool) ([]gitread.Entry, error) {
	var names []string
	for _, path := range paths {
		target, err := g.guard.ResolveLink(g.guard.OnDisk(path), workspace.Read)
		if err != nil {
			return nil, err
		}
		names = append(names, target.Name)
	}
	entries := slices.DeleteFunc(slices.Clone(g.status.Entries), func(e gitread.Entry) bool {
		named := len(names) == 0 || slices.ContainsFunc(names, func(name string) bool {
			return name == "." || e.Path == name || e.From == name || strings.HasPrefix(e.Path, name+"/")
		})
		if !named || !keep(e) {
			return true
		}
		_, err := g.guard.Exact(e.Path, workspace.Read) // Kazma's own data may lie in the workspace
		return err != nil
	})
	for _, e := range g.status.Entries {
		if i := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, strings.TrimSuffix(e.Path, "/")+"/") }); i >= 0 && e.Submodule {
			return nil, &remedy.Error{
				Cause:  fmt.Errorf("%s is in the submodule %s, a repository of its own", names[i], e.Path),
				Person: "; run git there, or open it as the workspace",
				Model:  "; run git there with shell_exec, or open it as the workspace",
			}
		}
	}
	if limit := g.config.Limits.CardFiles; int64(len(entries)) > limit {
		return nil, tooManyFiles(limit)
	}
	return entries, nil
}

// plan makes a card of git commands, each given without the word "git".
func (g *gitCall) plan(ctx context.Context, summary string, command approval.Command) (approval.Plan, error) {
	// Git hands most of its own options on to hooks, as variables that would mislead
	// any git that those run. So it gets none, and finds the repository by itself.
	git := []string{"git", "-C", g.Repo.Top()}
	if g.settings.MovesWorkTree() {
		git = append(git, "--work-tree="+g.Repo.Top()) // the card shows the files here
	}
	command.PlainGit = true
	// The user's own commit or switch must not wait for room on Kazma's disk, since git can take those back.
	command.OptionalUndo = true
	command.Preconditions = append(command.Preconditions, approval.Precondition{What: "Git's setting core.worktree", Settings: []string{"core.worktree"}})
	if settings := g.config.Commands; settings.Docker && !settings.HostShell {
		git = append(git, "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false")
		command.Notes = append(command.Notes, "The repository's hooks are skipped, since code must not run on the host.")
	} else {
		command.Notes = append(command.Notes, "Git runs the hooks and filters that the repository has set up.")
	}
	var lines []string
	for i, step := range command.Steps {
		shown := slices.DeleteFunc(slices.Clone(step), func(word string) bool { return strings.HasPrefix(word, "--message=") }) // it is the preview
		lines = append(lines, "git "+shell.Part{Words: shown}.String())
		command.Steps[i] = slices.Concat(git, step)
	}
	command.Text = cmp.Or(command.Text, strings.Join(lines, " && "))
	command.Writable = append(command.Writable, g.gitFoldersOutside(g.Repo)...)
	for i, precondition := range command.Preconditions {
		var err error
		command.Preconditions[i], err = approval.Observe(ctx, g.tree, g.guard, precondition)
		if err != nil {
			return approval.Plan{}, err
		}
	}
	return g.command(summary, 0, command)
}
