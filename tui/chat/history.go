package chat

import (
	"context"
	"encoding/json"
	"slices"

	"kazma/core/ide"
	"kazma/tui/internal/pane"
)

const (
	historyKey = "chat.history"
	// The workspace stores at most maxRemembered messages, and none longer than maxRememberedBytes.
	maxRemembered, maxRememberedBytes = 100, 8 << 10
)

// history is the messages that were sent, oldest first.
type history struct {
	sent []string
	// back is how many messages the user has stepped back. Draft is what was in the input before the first step.
	back   int
	draft  string
	saving pane.Reload
}

// loadHistory returns nil if the stored history cannot be read. The chat works without it.
func loadHistory(ctx context.Context, w *ide.Workspace) (sent []string) {
	data, err := w.Drafts.State(ctx, historyKey)
	if err != nil {
		return nil
	}
	if err := json.Unmarshal(data, &sent); err != nil {
		return nil
	}
	return sent
}

func (h *history) prepend(earlier []string) { h.sent = slices.Compact(append(earlier, h.sent...)) }

func (h *history) add(e *pane.Env, text string) {
	h.sent = slices.Compact(append(h.sent, text))
	h.back = 0
	h.saving.Go(e, func() pane.Work {
		kept := slices.DeleteFunc(slices.Clone(h.sent[max(len(h.sent)-maxRemembered, 0):]), func(s string) bool { return len(s) > maxRememberedBytes })
		return func(ctx context.Context) func() {
			data, _ := json.Marshal(kept) // strings always encode
			_ = e.Workspace.Drafts.SetState(ctx, historyKey, data)
			return nil
		}
	})
}

// recall returns the previous message if direction is -1, and the next
// if it is 1. The draft comes after the newest message.
func (h *history) recall(direction int, current string) (string, bool) {
	back := h.back - direction
	if back < 0 || back > len(h.sent) {
		return "", false
	}
	if h.back == 0 {
		h.draft = current
	}
	h.back = back
	if back == 0 {
		return h.draft, true
	}
	return h.sent[len(h.sent)-back], true
}
