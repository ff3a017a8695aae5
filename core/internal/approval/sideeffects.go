package approval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"kazma/core/changeset"
	"kazma/core/internal/approval/internal/disk"
	"kazma/core/internal/gitstate"
	"kazma/core/internal/store"
	"kazma/core/shell"
	"kazma/core/workspace"
	"kazma/gitread"
)

// sideEffects are what a command did beside changing files, or what an undo does to
// take that back. They are made after the files are written, and can be made again after a crash.
type sideEffects struct {
	// git are changes of HEAD, the branches, the stash and the index.
	git changeset.Set
	// moved are renames of files and folders that no checkpoint covers, such as
	// the node_modules in a folder that was renamed.
	moved changeset.Set
}

func setSideEffects(tx *store.Tx, id store.ID, r sideEffects) error {
	if len(r.git)+len(r.moved) == 0 {
		return nil
	}
	return errors.Join(tx.SetChanges(id, store.GitState, r.git), tx.SetChanges(id, store.Moved, r.moved))
}

func (q *Queue) loadSideEffects(ctx context.Context, id store.ID) (r sideEffects, err error) {
	r.git, err = q.space.Changes(ctx, id, store.GitState)
	if err == nil {
		r.moved, err = q.space.Changes(ctx, id, store.Moved)
	}
	return r, err
}

// reverseSideEffects returns the side effects that undo those of a card. It fails if the card moved
// HEAD and that cannot be undone.
func (x *executor) reverseSideEffects(ctx context.Context, id store.ID) (sideEffects, error) {
	done, err := x.loadSideEffects(ctx, id)
	if err != nil {
		return sideEffects{}, err
	}
	git, err := x.reverseGit(ctx, done.git)
	if err != nil {
		return sideEffects{}, fmt.Errorf("card %s moved git's HEAD, and its files cannot be put back without that: %w\n"+
			"Nothing was written. Use git to go back, or `kazma checkpoints restore %[1]s --file PATH` for single files", id, err)
	}
	return sideEffects{git: git, moved: done.moved.Reverse()}, nil
}

// reverseGit returns what can be taken back of changes to git's state. It fails only if they move HEAD and that cannot.
func (x *executor) reverseGit(ctx context.Context, done changeset.Set) (reversed changeset.Set, err error) {
	if len(done) == 0 {
		return nil, nil
	}
	repo, err := x.tree.Repo()
	if err == nil {
		reversed, err = gitstate.Applicable(ctx, repo, done.Reverse())
	}
	if _, moves := gitstate.MoveOf(done); !moves {
		return reversed, nil
	}
	return reversed, err
}

// describeMove words where changes of git's state take HEAD, or returns "".
func describeMove(git changeset.Set) string {
	move, moves := gitstate.MoveOf(git)
	if !moves {
		return ""
	}
	return fmt.Sprintf("HEAD moved from %s to %s", move.From.Position(), move.To.Position())
}

// applySideEffects changes git's state and makes the moves. If git fails, what it had done is taken
// back. Changes are the card's files.
func (x *executor) applySideEffects(ctx context.Context, guard *workspace.Guard, card store.Card, r sideEffects, changes changeset.Set) error {
	if err := x.changeGit(ctx, card, r.git); err != nil {
		return errors.Join(err, x.changeGit(ctx, card, r.git.Reverse()))
	}
	disk.Move(guard, r.moved, changes)
	x.notifyChanged(r.moved)
	return nil
}

// changeGit makes changes to HEAD, the branches, the stash and the index. It runs none of the
// repository's hooks.
func (x *executor) changeGit(ctx context.Context, card store.Card, changes changeset.Set) error {
	if len(changes) == 0 {
		return nil
	}
	repo, err := x.tree.Repo()
	if err != nil {
		return err
	}
	now, err := gitstate.Read(ctx, repo)
	if err != nil {
		return err
	}
	stashes, err := repo.Stashes(ctx)
	if err != nil {
		return err
	}
	confinement, shown := x.cutOffIfPossible(ctx)
	git := []string{"git", "--git-dir=" + shown(repo.GitDir()), "--work-tree=" + shown(repo.Top()), "-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false"}
	for _, step := range gitstate.Steps(now, stashes, changes, fmt.Sprintf("kazma: %s, card %s", card.Tool, card.ID)) {
		spec := shell.Spec{Argv: slices.Concat(git, step.Args), Stdin: step.Stdin, Dir: repo.Top(), Env: gitread.CleanEnv(x.config.CommandEnv()), Log: x.config.Log}
		spec.Sandbox = confinement
		outcome, err := shell.Run(ctx, spec)
		if err != nil {
			return err
		}
		if outcome.ExitCode != 0 {
			return fmt.Errorf("git %s failed: %s", step.Args[0], strings.TrimSpace(outcome.Output))
		}
	}
	return nil
}
