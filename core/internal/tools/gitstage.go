package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kazma/core/changeset"
	"kazma/core/conflict"
	"kazma/core/internal/approval"
	"kazma/core/patch"
	"kazma/core/shell"
	"kazma/gitread"
)

type stageArgs struct {
	Paths   []string `json:"paths,omitempty" jsonschema:"default: all"`
	Unstage bool     `json:"unstage,omitempty"`

	// withMarkers stages a conflicted file even if it still has markers. No argument of a call can set it.
	withMarkers bool
}

// MarkerError refuses to stage a conflicted file that still has a marker on a line.
type MarkerError struct {
	Path string
	Line int
}

func (e *MarkerError) Error() string {
	return fmt.Sprintf("%s:%d still has a conflict marker; resolve the conflict and save the file, then stage it", e.Path, e.Line)
}

// StageWithMarkers stages files for the user, who has been told of a MarkerError. No paths means all.
func (r *Registry) StageWithMarkers(ctx context.Context, paths []string) approval.Result {
	return r.perform(ctx, "git_stage", func(c *call) (approval.Plan, error) {
		return gitStage(ctx, c, stageArgs{Paths: paths, withMarkers: true})
	})
}

func isUnstaged(e gitread.Entry) bool { return e.Unstaged != 0 || e.Untracked || e.Conflicted }

func gitStage(ctx context.Context, c *call, args stageArgs) (approval.Plan, error) {
	g, err := c.git(ctx)
	if err != nil {
		return approval.Plan{}, err
	}
	return g.stage(ctx, args)
}

func (g *gitCall) stage(ctx context.Context, args stageArgs) (approval.Plan, error) {
	verb := "Stage"
	step := []string{"add", "--all"}
	keep := isUnstaged
	if args.Unstage {
		verb = "Unstage"
		step = []string{"reset", "--quiet"}
		keep = func(e gitread.Entry) bool { return e.Staged != 0 }
	}
	entries, err := g.entries(args.Paths, keep)
	if err != nil {
		return approval.Plan{}, err
	}
	if len(entries) == 0 {
		return approval.Plan{}, fmt.Errorf("there is nothing to %s there; git status lists the changes", strings.ToLower(verb))
	}
	var paths []string
	for _, e := range entries {
		paths = append(paths, e.Path)
		if args.Unstage && e.From != "" {
			paths = append(paths, e.From)
		}
	}
	var pathspecs []byte
	for _, path := range paths {
		pathspecs = fmt.Appendf(pathspecs, ":(literal)%s%s\x00", g.Repo.Prefix(), path)
	}
	command := approval.Command{
		Text:          "git " + shell.Part{Words: slices.Concat(step, []string{"--"}, paths)}.String(),
		Steps:         [][]string{append(step, "--pathspec-from-file=-", "--pathspec-file-nul")},
		Stdin:         pathspecs,
		Track:         g.caller.Turn != 0, // so that a rewind puts the index back
		Preconditions: []approval.Precondition{{What: "A file to stage", Files: paths}},
	}
	if args.Unstage {
		command.Preconditions[0] = approval.StagedChanges()
	}
	plan, err := g.plan(ctx, verb+" "+nameFiles(paths), command)
	if err != nil {
		return plan, err
	}
	if args.Unstage {
		plan.Changes, err = g.Staged(ctx, paths...)
	} else {
		plan.Changes, err = g.Unstaged(ctx, entries...)
	}
	if err == nil && !args.Unstage && !args.withMarkers {
		err = checkResolved(entries, plan.Changes)
	}
	return plan, err
}

// checkResolved refuses a conflicted file that still has its markers, since
// staging it tells git that the conflict is settled.
func checkResolved(entries []gitread.Entry, changes changeset.Set) error {
	for _, c := range changes {
		if !slices.ContainsFunc(entries, func(e gitread.Entry) bool { return e.Conflicted && e.Path == c.Path }) {
			continue
		}
		text, _ := patch.Decode(c.After.Content())
		if line := conflict.FirstMarker(text, c.Before.Content()); line > 0 {
			return &MarkerError{Path: c.Path, Line: line}
		}
	}
	return nil
}

func nameFiles(paths []string) string {
	if len(paths) > 3 {
		return fmt.Sprintf("%d files", len(paths))
	}
	return strings.Join(paths, ", ")
}
