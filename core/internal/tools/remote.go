package tools

import (
	"context"

	"kazma/core/internal/approval"
	"kazma/core/internal/store"
)

// ProposeSave is Save for an editor at the far end of a connection, where no
// request counts as the user's gesture: it makes a card, which that editor accepts.
func (r *Registry) ProposeSave(ctx context.Context, source string, file Rewrite) approval.Result {
	return r.propose(ctx, source, store.SaveTool, func(c *call) (approval.Plan, error) {
		plan, err := c.rewrite([]Rewrite{file})
		plan.Summary = "Save " + file.Path
		return plan, err
	})
}
