package chat

import (
	"slices"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/tui/chat/internal/markdown"
)

// turnEnded is the kind of the entry that sums up a turn's change.
const turnEnded agent.Type = "turn ended"

// entry is one thing in the transcript. Its kind is the type of the event that began it.
type entry struct {
	kind agent.Type
	text markdown.Text
	// call, card and result belong to a tool line, and worker to a worker's report.
	call     *agent.Call
	card     ide.ID
	result   *ide.Result
	worker   *agent.Worker
	unfolded bool

	// rows caches the drawn entry. It is valid while the settings equal drawnWith and stale is false.
	rows      []string
	drawnWith drawSettings
	stale     bool
}

func (e *entry) foldable() bool { return e.kind == agent.Called || e.kind == agent.Thought }

// transcript is the conversation as it is shown. Only the entries in view are drawn, so a long one is no slower.
type transcript struct {
	entries []*entry
	// calls are the tool lines that still wait for their result.
	calls map[string]*entry
	// streaming holds the entries of the answer that is still arriving. A retry removes them.
	streaming []*entry
	// top is the first row in view while scrolled. Otherwise the view shows the end.
	top      position
	scrolled bool
	selected *entry
}

func newTranscript() transcript { return transcript{calls: map[string]*entry{}} }

func (t *transcript) scrollToEnd() {
	t.scrolled = false
	t.selected = nil
}

func (t *transcript) push(kind agent.Type, text string) *entry {
	e := &entry{kind: kind}
	e.text.Append(text)
	t.entries = append(t.entries, e)
	return e
}

func (t *transcript) add(event agent.Event) {
	streaming := t.streaming
	t.streaming = nil
	switch event.Type {
	case agent.Text, agent.Thought:
		if n := len(streaming); n == 0 || streaming[n-1].kind != event.Type {
			streaming = append(streaming, t.push(event.Type, ""))
		}
		last := streaming[len(streaming)-1]
		last.text.Append(event.Text)
		last.stale = true
		t.streaming = streaming
	case agent.Retrying:
		t.entries = slices.DeleteFunc(t.entries, func(e *entry) bool { return slices.Contains(streaming, e) })
		if t.top.entry >= len(t.entries) || slices.Contains(streaming, t.selected) {
			t.scrollToEnd()
		}
	case agent.Called, agent.ApprovalRequested, agent.Returned:
		t.addCall(event)
	case agent.Steered:
		t.push(agent.Asked, event.Text)
	case agent.Asked, agent.Noticed:
		t.push(event.Type, event.Text)
	case agent.Printed:
		// The output of /ide open is not repeated here, because the editor and the tool line already show it.
		if event.Call == nil || !ide.LookupTool(event.Call.Tool).ReturnsFile {
			t.push(event.Type, event.Text)
		}
	case agent.Done:
		for _, e := range t.calls {
			e.result = &ide.Result{Status: ide.Error, Error: "interrupted"}
			e.stale = true
		}
		clear(t.calls)
		if event.Stop == agent.Cancelled {
			t.push(agent.Noticed, "Cancelled.")
		} else if event.Text != "" {
			t.push(agent.Done, event.Text)
		}
	}
}

func (t *transcript) addCall(event agent.Event) {
	if event.Call == nil {
		return
	}
	e := t.calls[event.Call.ID]
	if e == nil {
		e = t.push(agent.Called, "")
		t.calls[event.Call.ID] = e
	}
	e.call = event.Call
	e.result = event.Result
	e.stale = true
	if event.Card != 0 {
		e.card = event.Card
	}
	if event.Type == agent.ApprovalRequested {
		t.shareCard(e)
	}
	if event.Type == agent.Returned {
		delete(t.calls, event.Call.ID)
	}
}

// shareCard gives the card of an edit to the edits just before it that still wait, since the edits of one reply share a card.
func (t *transcript) shareCard(last *entry) {
	edits := func(e *entry) bool { return e.call != nil && ide.LookupTool(e.call.Tool).Edits() }
	for _, e := range t.calls {
		if e.card == 0 && edits(e) && edits(last) {
			e.card = last.card
			e.stale = true
		}
	}
}
