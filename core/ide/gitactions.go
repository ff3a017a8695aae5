package ide

import (
	"context"

	"kazma/core/gitaction"
	"kazma/gitread"
)

// repository reads what an action is planned on.
func (g Git) repository(ctx context.Context) (r gitaction.Repository, err error) {
	r.Repo, err = g.Repo()
	if err != nil {
		return r, err
	}
	r.Status, err = r.Repo.Status(ctx)
	if err != nil {
		return r, err
	}
	r.Settings, err = r.Repo.Settings(ctx)
	return r, err
}

// Preview says what an action would do now, and what the user should be asked first. It changes nothing.
func (g Git) Preview(ctx context.Context, action gitaction.Action) (gitaction.Plan, error) {
	r, err := g.repository(ctx)
	if err != nil {
		return gitaction.Plan{}, err
	}
	return r.Plan(ctx, action)
}

// Start runs an action as the user's own, in a terminal, where git shows its progress and can ask for a
// password. Call it only in answer to a key or a click. If git cannot start, the job is nil and the result says why.
func (g Git) Start(ctx context.Context, action gitaction.Action, options JobOptions) (*Job, Result) {
	return g.registry.StartGit(ctx, action, options)
}

// Do is Start without a terminal. It returns when git has ended.
func (g Git) Do(ctx context.Context, action gitaction.Action) Result {
	return g.registry.DoGit(ctx, action)
}

// MessageDue returns the message of the commit that gitaction.Continue would make, or "" if it makes none.
func (g Git) MessageDue(ctx context.Context) (string, error) {
	r, err := g.repository(ctx)
	if err != nil {
		return "", err
	}
	return r.MessageDue(ctx)
}

// StashDiff returns the changes that a stash holds, with its untracked files last.
func (r Reviews) StashDiff(ctx context.Context, stash gitread.Stash) ([]Diff, error) {
	ranges := []string{stash.Base + ".." + stash.ID}
	if stash.Untracked != "" {
		ranges = append(ranges, stash.Untracked)
	}
	var diffs []Diff
	for _, commits := range ranges {
		review, err := r.Open(ctx, Target{Range: commits})
		if err != nil {
			return nil, err
		}
		for _, file := range review.Files {
			file.Index = len(diffs)
			diffs = append(diffs, file.Diff)
		}
	}
	return diffs, nil
}
