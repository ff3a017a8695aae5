// Package gitaction works out the git commands for a change to a repository, such as an amend or a
// pull, and what the user should know before it. It only reads. The tool registry runs the commands.
package gitaction

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kazma/core/internal/approval"
	"kazma/core/internal/giterror"
	"kazma/core/internal/remedy"
	"kazma/gitread"
)

// Action is a change to a repository. Each type of this package that has such a name is one.
type Action interface {
	// Name is the tool that the action's card names, such as "git_amend".
	Name() string
	plan(ctx context.Context, r Repository) (Plan, error)
}

// Plan is what an action would do now. Its texts may hold any character.
type Plan struct {
	// Summary names the action in the history, as in "Amend 1a2b3c4 Add tax".
	Summary string
	// Warnings are the reasons to ask the user first, such as that pushed commits would be rewritten.
	Warnings []string
	// DiscardsEdits says that git keeps no copy of what the action overwrites, so that only a checkpoint can bring it back.
	DiscardsEdits bool
	// Blocking are the changed files that keep git from switching branches, unless they are stashed.
	Blocking []string
	// Orphans are the commits that no branch would have once a detached HEAD is left.
	Orphans []string
	// Lease is what a forced push expects the remote branch to be at.
	Lease string
	// Command has the steps, each without the word "git".
	Command approval.Command
}

// Repository is a repository at the moment of planning.
type Repository struct {
	*gitread.Repo
	Status   gitread.Status
	Settings gitread.Settings
	// InTerminal says that git's input will be a terminal, so nothing can be passed on it.
	InTerminal bool
}

// Plan returns the plan of an action, or why it cannot be done.
func (r Repository) Plan(ctx context.Context, action Action) (Plan, error) {
	return action.plan(ctx, r)
}

// tracked returns the plan of steps that change HEAD, the stash or files, and so can be undone.
func tracked(summary string, steps ...[]string) Plan {
	return Plan{Summary: summary, Command: approval.Command{Steps: steps, Track: true}}
}

// discarding is tracked for steps that overwrite uncommitted edits.
func discarding(summary string, steps ...[]string) Plan {
	plan := tracked(summary, steps...)
	plan.DiscardsEdits = true
	return plan
}

// read runs a git read, and returns its output without the last line break.
func (r Repository) read(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	err := r.Run(ctx, args, &out)
	return strings.TrimSuffix(out.String(), "\n"), err
}

func (r Repository) hasStaged() bool {
	return slices.ContainsFunc(r.Status.Entries, func(e gitread.Entry) bool { return e.Staged != 0 })
}

func (r Repository) checkNoConflicts() error {
	at := slices.IndexFunc(r.Status.Entries, func(e gitread.Entry) bool { return e.Conflicted })
	if at < 0 {
		return nil
	}
	return &remedy.Error{
		Cause:  fmt.Errorf("some files have merge conflicts, such as %s", r.Status.Entries[at].Path),
		Person: "; resolve them and stage them first",
		Model:  "; resolve them and stage them with git_stage first",
	}
}

// checkIdle refuses to start one operation in the middle of another.
func (r Repository) checkIdle() error {
	if operation := r.Status.Operation; operation != "" && operation != "bisect" {
		return fmt.Errorf("a git %s is in progress; continue it or abort it first", operation)
	}
	return r.checkNoConflicts()
}

// checkNothingStagedOutside refuses a commit that would take along changes which the workspace does not show.
func (r Repository) checkNothingStagedOutside(ctx context.Context) error {
	outside, err := r.StagedOutside(ctx)
	if outside {
		return errors.New("changes outside the workspace are staged too, and a commit would take them along; unstage them, or open the whole repository")
	}
	return err
}

// checkName keeps a name from being taken as an option or a refspec.
func checkName(what, name string) error {
	if name == "" || strings.ContainsAny(name[:1], "-+") || strings.ContainsAny(name, " :*?[\\\x00\n") {
		return fmt.Errorf("%q is not a valid %s; give a plain name such as fix/tax", name, what)
	}
	return nil
}

// describe names a commit by its short id and its subject.
func describe(c gitread.StoredCommit) string {
	return fmt.Sprintf("%.7s %s", c.ID, approval.FirstLine(c.Subject()))
}

// mostListed is how many commits or files a warning names.
const mostListed = 5

// List joins the first few names, and says whether there are more.
func List(names []string, separator string) string {
	if len(names) > mostListed {
		names = append(slices.Clone(names[:mostListed]), "and more")
	}
	return strings.Join(names, separator)
}

// Remarks returns the lines of a failed action's output that its error does not quote, such as those of a hook. It leaves out git's hints and progress.
func Remarks(output, failure string) []string { return giterror.Unquoted(output, failure) }
