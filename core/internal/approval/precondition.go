package approval

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"

	"kazma/core/workspace"
)

// Precondition is something that a card shows and its command reads afresh: files,
// git's settings or the output of a git read. If it changes, the card no longer says what
// would happen.
type Precondition struct {
	// What names it to the user.
	What     string   `json:"what"`
	Files    []string `json:"files,omitempty"`
	Git      []string `json:"git,omitempty"`
	Settings []string `json:"settings,omitempty"`
	Sum      []byte   `json:"sum"`
}

// StagedChanges is the precondition of a card that commits or unstages what is staged.
func StagedChanges() Precondition {
	return Precondition{What: "What is staged", Git: []string{"diff", "--cached", "--raw", "--no-abbrev"}}
}

// Observe returns a precondition with its Sum as it is now.
func Observe(ctx context.Context, tree Tree, guard *workspace.Guard, p Precondition) (Precondition, error) {
	sum := sha256.New()
	for _, name := range p.Files {
		target, err := guard.Exact(name, workspace.Read)
		if err != nil {
			return p, err
		}
		info, err := target.Stat()
		if err != nil {
			return p, err
		}
		if info != nil && info.Size() > guard.MaxBytes {
			fmt.Fprintln(sum, info.Size(), info.ModTime().UnixNano())
			continue
		}
		file, err := guard.Load(target)
		if err != nil {
			return p, err
		}
		fmt.Fprintln(sum, file != nil)
		if file != nil {
			fmt.Fprintln(sum, file.Mode, len(file.Data))
			sum.Write(file.Data)
		}
	}
	if len(p.Git)+len(p.Settings) > 0 {
		if err := observeGit(ctx, tree, p, sum); err != nil {
			return p, err
		}
	}
	p.Sum = sum.Sum(nil)
	return p, nil
}

func observeGit(ctx context.Context, tree Tree, p Precondition, sum io.Writer) error {
	repo, err := tree.Repo()
	if err != nil {
		return err
	}
	if len(p.Git) > 0 {
		return repo.Run(ctx, p.Git, sum)
	}
	settings, err := repo.Settings(ctx)
	for _, key := range p.Settings {
		fmt.Fprintf(sum, "%q\n", settings.All(key))
	}
	return err
}

func (x *executor) checkPreconditions(ctx context.Context, guard *workspace.Guard, command *Command) error {
	for _, precondition := range command.Preconditions {
		now, err := Observe(ctx, x.tree, guard, precondition)
		if err != nil {
			return err
		}
		if !slices.Equal(now.Sum, precondition.Sum) {
			return fmt.Errorf("%s changed while the card waited, so it no longer shows what would happen; reject it and ask for a new one", precondition.What)
		}
	}
	return nil
}
