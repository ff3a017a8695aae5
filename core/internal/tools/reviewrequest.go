package tools

import (
	"context"
	"os"
	"strings"

	"kazma/core/config"
	"kazma/core/internal/approval"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// RequestReviewTool is the tool of a card that asks the user for a review.
const RequestReviewTool = "request_review"

// RequestReview makes a card that asks the user to review the working tree. The card is withdrawn if this
// process ends. While a card of this process with the same key is open, that card is the result.
func (r *Registry) RequestReview(ctx context.Context, caller approval.Caller, summary, key string) approval.Result {
	return r.propose(ctx, caller, RequestReviewTool, func(c *call) (approval.Plan, error) {
		if limit := c.config.Limits.OutputBytes; int64(len(summary)) > limit {
			return approval.Plan{}, config.TooLarge("the summary", "output_bytes", limit)
		}
		lease, err := c.space.Store.Lease()
		return approval.Plan{
			Kind: store.PlanReview, Summary: "Review the working tree", Key: lease + " " + key,
			External: &approval.ExternalAction{Text: strings.TrimSpace(summary)},
		}, err
	})
}

// Masker returns what keeps secrets out of a text for a model: a function that masks their values, and a test
// for the files whose lines must not be quoted.
func (r *Registry) Masker(ctx context.Context) (mask func(string) string, isSecret func(name string) bool) {
	secrets := r.vault.Now(ctx)
	return secrets.Mask, func(name string) bool {
		abs := workspace.Absolute(r.tree.Root(), name)
		if _, err := os.Stat(abs); err != nil {
			return r.vault.HasSecretName(abs) // git cannot be asked whether it tracked a file that is gone
		}
		return secrets.IsFile(ctx, abs)
	}
}
