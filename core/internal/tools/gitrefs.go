package tools

import (
	"context"
	"fmt"

	"kazma/core/gitaction"
	"kazma/core/internal/approval"
)

type commitArgs struct {
	Message string `json:"message"`
}

func gitCommit(ctx context.Context, c *call, args commitArgs) (approval.Plan, error) {
	g, err := c.git(ctx)
	if err != nil {
		return approval.Plan{}, err
	}
	plan, err := g.planAction(ctx, gitaction.Commit{Message: args.Message}, false)
	if err == nil {
		plan.Changes, err = g.Staged(ctx)
	}
	return plan, err
}

type branchArgs struct {
	Name   string `json:"name"`
	Action string `json:"action,omitempty" jsonschema:"switch (default; creates if new), create or delete"`
	From   string `json:"from,omitempty" jsonschema:"where a new branch starts"`
}

func gitBranch(ctx context.Context, c *call, args branchArgs) (approval.Plan, error) {
	switch args.Action {
	case "", "switch":
		return c.planGit(ctx, gitaction.Switch{Branch: args.Name, From: args.From}, false)
	case "create":
		return c.planGit(ctx, gitaction.CreateBranch{Branch: args.Name, From: args.From}, false)
	case "delete":
		return c.planGit(ctx, gitaction.DeleteBranch{Branch: args.Name}, false)
	}
	return approval.Plan{}, fmt.Errorf("the action is %q; it must be switch, create or delete", args.Action)
}

type pushArgs struct {
	Remote string `json:"remote,omitempty"`
	Branch string `json:"branch,omitempty" jsonschema:"default: the current one"`
}

func gitPush(ctx context.Context, c *call, args pushArgs) (approval.Plan, error) {
	return c.planGit(ctx, gitaction.Push{Remote: args.Remote, Branch: args.Branch}, false)
}
