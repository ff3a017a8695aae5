package ide

import (
	"context"
	"fmt"
	"slices"

	"kazma/core/internal/store"
	"kazma/core/internal/tools"
)

// RequestReviewTool is the tool of a card that asks the user to review the working tree.
const RequestReviewTool = tools.RequestReviewTool

// Request makes a card that asks the user to review the working tree. Tools.Wait follows it: an OK result
// means that the user is done, and the caller then delivers Comments.Message. While a card of this process
// with the same key is open, that card is the result. The card is withdrawn if this process ends.
func (r Reviews) Request(ctx context.Context, caller Caller, summary, key string) Result {
	return r.registry.RequestReview(ctx, caller, summary, key)
}

// Answer tells the agent behind one of a review's Requests that the user is done, so that it fetches the
// comments. The files are marked as seen, as the review shows them. Cards.Accept answers without that.
func (r Reviews) Answer(ctx context.Context, review Review, request ID, by string) Result {
	if !slices.ContainsFunc(review.Requests, func(card Card) bool { return card.ID == request }) {
		return Failure(fmt.Errorf("card %s does not ask for this review", request))
	}
	result := r.queue.Accept(ctx, request, Decision{By: by})
	if result.Status != OK {
		return result
	}
	if err := r.SetSeen(ctx, review, review.Files, true); err != nil {
		result.Output += "\nThe files could not be marked as seen: " + err.Error()
	}
	return result
}

func (r Reviews) addRequests(ctx context.Context, review *Review) error {
	if !review.Live {
		return nil
	}
	cards, err := r.space.Busy(ctx)
	review.Requests = slices.DeleteFunc(cards, func(card Card) bool { return card.Plan != store.PlanReview })
	return err
}
