package agent

import (
	"fmt"
	"slices"

	"kazma/core/agent/internal/model"
)

// latestResults returns the results at the end of the messages, and the index of the first.
// Messages from the user can follow them.
func (r *loopTurn) latestResults() (results []model.Message, start int) {
	all := r.journal.modelMessages()
	start = len(all)
	for start > 0 && all[start-1].Role != model.Assistant {
		start--
	}
	end := start
	for end < len(all) && all[end].Role == model.Result {
		end++
	}
	return all[start:end], start
}

// resultsTooLong reports whether the latest results take more room than a summary could make for them.
func (r *loopTurn) resultsTooLong() bool {
	results, _ := r.latestResults()
	return r.nearlyFull() && model.Estimate(results...) > r.roomForMessages()/2
}

// shortenResults cuts the middle out of the latest results, and says so to the model and the user. If they
// went into a summary unread, the model would only make the same calls again.
func (r *loopTurn) shortenResults() {
	results, start := r.latestResults()
	limit := r.roomForMessages() * model.BytesPerToken / 3 / len(results)
	rest := slices.Clone(r.journal.modelMessages()[start:])
	for i, result := range results {
		if len(result.Text) > limit {
			rest[i].Text = shorten(result.Text, limit) + "\n(This was cut to fit your context. Ask for less at once, such as a range of lines.)"
		}
	}
	r.journal.truncateMessages(start)
	r.journal.addMessages(rest...)
	r.notify(fmt.Sprintf("The model's context of %d tokens is too small for the last results, so it gets only their start and end.", r.window))
}
