package tools

import (
	"context"
	"errors"
	"time"

	"kazma/core/internal/approval"
	"kazma/core/internal/store"
)

// A change takes two steps. Planning reads the tree and changes nothing. Then the plan
// is submitted to the queue as a card, or performed at once as the user's own action.

// planner works out what a call would do.
type planner func(*call) (approval.Plan, error)

// plan runs a planner, and sets the tree of its plan.
func (c *call) plan(planner planner) (plan approval.Plan, err error) {
	err = c.run(func() (err error) {
		plan, err = planner(c)
		if err == nil && plan.Command != nil && c.tree.Sandbox() != nil {
			err = c.placeInSandbox(plan.Command)
		}
		return err
	})
	plan.Tree = c.tree.Name()
	return plan, err
}

// propose plans a change and submits it.
func (r *Registry) propose(ctx context.Context, caller approval.Caller, tool string, planner planner) (result approval.Result) {
	defer r.logCall(caller.Source, tool, time.Now(), &result)
	c := r.newCall(ctx, caller)
	release, err := r.acquireSlot(ctx)
	if err != nil {
		return approval.Failure(err)
	}
	plan, err := c.plan(planner)
	release()
	if err != nil {
		return c.reply(approval.Failure(err))
	}
	return c.submit(tool, plan)
}

// submit hands a plan to the queue.
func (c *call) submit(tool string, plan approval.Plan) approval.Result {
	result := c.queue.Submit(c.ctx, c.caller, tool, plan)
	if result.Card == 0 {
		return c.reply(result)
	}
	if c.caller.Reads != nil {
		c.caller.Reads.RecordProposal(result.Card, c.intended)
	}
	// A command that a rule allowed has run by now, and may have made new secrets.
	return c.Reply(c.ctx, c.caller, result)
}

// proposeFiltered is propose for text that an agent has written. It may hold masks, and must not lead to a secret.
func (r *Registry) proposeFiltered(ctx context.Context, caller approval.Caller, tool string, planner planner) approval.Result {
	return r.propose(ctx, caller, tool, func(c *call) (approval.Plan, error) {
		c.secrets = r.newSecretFilter(ctx)
		plan, err := planner(c)
		if err != nil {
			return plan, err
		}
		return plan, c.secrets.check(plan)
	})
}

// perform plans a change and carries it out as the user's own action.
func (r *Registry) perform(ctx context.Context, tool string, planner planner) (result approval.Result) {
	defer r.logCall(approval.User, tool, time.Now(), &result)
	plan, err := r.newCall(ctx, approval.UserCaller()).plan(planner)
	if err != nil {
		return failedAction(err)
	}
	return r.queue.Perform(ctx, store.Action, tool, plan)
}

// failedAction returns the result of a user's action that could not be planned. Having nothing to do is no failure.
func failedAction(err error) approval.Result {
	if errors.Is(err, errNoChange) {
		return approval.Result{Status: approval.OK, Output: "Nothing to change"}
	}
	return approval.Failure(err)
}
