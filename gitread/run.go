package gitread

import (
	"context"
	"io"
	"slices"
	"strings"
)

// Run checks a git command line, given without the word "git", and runs it in
// the root. It returns a [*RefusedError] if the policy forbids the command and
// an [*ExitError] if git fails. An error from stdout ends git and is returned.
func (r *Repo) Run(ctx context.Context, args []string, stdout io.Writer) error {
	c, err := parse(args)
	if err != nil {
		return err
	}
	revs, err := r.checkOperands(c)
	if err != nil {
		return err
	}
	g, err := r.guard(ctx, c.needs())
	if err != nil {
		return err
	}
	defer g.release()
	if err := r.checkCommits(ctx, g, revs); err != nil {
		return err
	}
	line, err := r.commandLine(c, g)
	if err != nil {
		return err
	}
	if !strings.HasPrefix(c.name, "remote") {
		return r.runGit(ctx, g.call(line...), stdout)
	}
	out, err := r.output(ctx, g.call(line...))
	if err == nil {
		_, err = io.WriteString(stdout, maskCredentials(out))
	}
	return err
}

func (c *command) needs() access {
	switch {
	case c.name == "diff" && !c.has("--cached", "--staged"), c.has("--dirty"):
		return refreshesIndex
	case c.name == "status", c.name == "diff", c.name == "ls-files":
		return workTree
	}
	return history
}

// commandLine writes a checked command out again, with the options that make it safe.
func (r *Repo) commandLine(c *command, g *guard) ([]string, error) {
	line := strings.Fields(c.name)
	if c.diffs {
		line = append(line, "--no-ext-diff", "--no-textconv")
	}
	var last []string
	switch c.name {
	case "status":
		if c.has("-v", "--verbose") && (r.prefix != "" || len(g.config.names("diff", "textconv")) > 0) {
			return nil, refuse("git status -v can be neither kept from textconv programs nor limited to a folder; use status, then diff --cached")
		}
		last = g.submoduleOptions()
	case "diff":
		last = g.submoduleOptions()
	case "describe":
		if c.has("--dirty") && g.unsafeSubmodule != "" {
			return nil, refuse("the submodule at %s sets core.worktree to another folder; use describe without --dirty", g.unsafeSubmodule)
		}
	case "show":
		if r.prefix != "" {
			line = append(line, "--sparse") // show a commit's message though it changes nothing here
		}
	case "blame":
		line = append(line, r.blameOptions(g.config)...)
	case "branch", "tag":
		if !c.has("--show-current") {
			line = append(line, "--list")
		}
	case "shortlog":
		if len(c.words) == 0 && !c.has("--all", "--branches", "--tags", "--remotes", "--glob") {
			c.words = []string{"HEAD"} // or it would read a log from stdin
		}
	case "stash show":
		if len(c.given) == 0 {
			line = append(line, "--stat") // the default, which our own options would turn off
		}
		if r.prefix != "" {
			last = []string{"--relative=" + r.prefix}
		}
	}
	// Options keep their places among the revisions, since --not acts on those after it.
	written := 0
	for _, o := range c.given {
		if upTo := min(o.after, len(c.words)); o.name == "--not" || written > 0 {
			line = append(line, c.words[written:upTo]...)
			written = upTo
		}
		line = append(line, o.String())
	}
	line = slices.Concat(line, last, c.words[written:])
	if c.hasSeparator {
		line = append(line, "--")
	}
	return append(line, c.paths...), nil
}
