package agent

import (
	"context"
	"slices"
	"strings"

	"kazma/core/ide"
)

// runDanger runs the first of a reply's remaining calls, which is not safe. If it is an edit, the edits
// that follow it share its card, up to the next command. Reads between them run after that card.
func (t *toolRunner) runDanger(ctx context.Context, calls []*replyCall) {
	var edits []*replyCall
	for _, call := range calls {
		tool := t.tools[call.Name]
		isEdit := tool.Call == nil && ide.LookupTool(call.Name).Edits()
		if isEdit && call.malformed == nil {
			edits = append(edits, call)
		} else if call == calls[0] || !isEdit && !tool.Safe {
			break
		}
	}
	if len(edits) < 2 {
		t.start(calls[0])
		t.run(ctx, calls[0])
		return
	}
	t.runEdits(ctx, edits)
}

// runEdits proposes edits as one card, and gives each its result. It may leave the last ones unstarted.
func (t *toolRunner) runEdits(ctx context.Context, edits []*replyCall) {
	asked := make([]ide.EditCall, len(edits))
	for i, call := range edits {
		asked[i] = ide.EditCall{Tool: call.Name, Args: call.Object()}
	}
	batch := t.turn.Workspace.Tools.CallEdits(ctx, t.turn.Caller(), asked)
	var onCard []int
	for i, planned := range batch.Calls {
		t.start(edits[i])
		if planned.Failure != nil {
			t.finish(edits[i], *planned.Failure)
		} else {
			onCard = append(onCard, i)
		}
	}
	if len(onCard) == 0 {
		return
	}
	last := onCard[len(onCard)-1]
	outcome := await(ctx, t.turn, edits[last].shown, batch.Result)
	for _, i := range onCard {
		t.finish(edits[i], shareOf(outcome, batch.Calls[i].Paths, i == last))
	}
}

// shareOf returns one call's part in the outcome of a card that it shares. Only the last call gets the details.
func shareOf(outcome ide.Result, paths []string, last bool) ide.Result {
	share := outcome.MapText(func(text string) string {
		first, rest, _ := strings.Cut(text, "\n")
		if last || rest == "" {
			return text
		}
		return first + "\nThe edits of this reply were one card, and the result of the last one has the details."
	})
	if outcome.Status != ide.OK || len(outcome.Files) == 0 {
		return share
	}
	share.Files = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !slices.Contains(outcome.Files, path) })
	if len(share.Files) == 0 {
		share.Status = ide.Rejected
		share.Checkpoint = 0
		share = share.MapText(func(text string) string {
			if text == "" {
				return text
			}
			return "This edit was left out of its card, so " + strings.Join(paths, ", ") + " did not change.\n" + text
		})
	}
	return share
}
