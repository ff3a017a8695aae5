package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kazma/core/ide"
)

// news is one item in an inbox.
type news struct {
	// ID is unique in the conversation.
	ID   int    `json:"id"`
	Text string `json:"text"`
	// If Card is set, the news is that card's outcome, which is looked up when the
	// inbox is read. Text is then the title of the call that made the card.
	Card ide.ID `json:"card,omitempty"`
}

// Inbox holds what one agent has not been told yet, until its next prompt. It is
// stored with the conversation, and is safe for concurrent use.
type Inbox struct {
	journal *journal
	// agent is the name of an External, or "" for Kazma's own agent.
	agent string
}

// Post adds a text to the inbox.
func (in Inbox) Post(text string) { in.post(news{Text: text}) }

// Read returns the news that is ready, oldest first. The news stays in the inbox
// until markDelivered is called, so nothing is lost if the prompt fails.
// Alongside is the text that goes to the agent with the news. A take-back that it lists is not told again.
func (in Inbox) Read(ctx context.Context, alongside string) (texts []string, markDelivered func()) {
	in.collectTakeBacks(ctx, alongside)
	var ids []int
	for _, item := range in.items() {
		if text, ready := in.describe(ctx, item); ready {
			texts = append(texts, text)
			ids = append(ids, item.ID)
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" }), func() { in.remove(ids...) }
}

// collectTakeBacks posts what the user has undone, restored, rewound or taken back since the agent last heard.
func (in Inbox) collectTakeBacks(ctx context.Context, alongside string) {
	j := in.journal
	j.mu.Lock()
	work, heard, ownRewind := j.work, j.heard[in.agent], j.rewind
	j.mu.Unlock()
	all, _ := j.ws.Turns.News(ctx, work, heard) // after a failure, the next read finds the same news
	for _, item := range all {
		listed := item.Listed != "" && strings.Contains(alongside, item.Listed)
		if !listed && item.Card != ownRewind { // the agent has been told of its own rewind
			in.Post(item.Text)
		}
	}
	if len(all) > 0 {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.add(record{Agent: in.agent, Heard: all[len(all)-1].Position})
	}
}

// describe returns an item's text. The outcome of a card is not ready while the card is open.
func (in Inbox) describe(ctx context.Context, item news) (text string, ready bool) {
	ws := in.journal.ws
	if item.Card == 0 {
		return ws.Tools.Mask(ctx, item.Text), true
	}
	card, err := ws.Cards.Show(ctx, item.Card)
	if err != nil || card.Status.Open() {
		return "", false
	}
	result := ws.Tools.Wait(ctx, ide.Caller{}, ide.Result{Status: ide.Pending, Card: item.Card})
	text = fmt.Sprintf("Card %s (%s) was still open when its turn ended. It is now %s:\n%s", item.Card, item.Text, card.Status, formatResult(result))
	if card.Sandbox != nil {
		text = describeDecision(card, formatResult(result))
	}
	return ws.Tools.Clip(ws.Tools.Mask(ctx, text)), true
}

// trackCard keeps a card in the inbox while a call waits for it. If the call never
// gets the outcome, for example because Kazma is killed, the next prompt carries it.
func (in Inbox) trackCard(event Event) {
	switch {
	case event.Worker != "": // a worker has its own conversation
	case event.Type == ApprovalRequested && event.Call != nil:
		in.post(news{Text: event.Call.Title, Card: event.Card})
	case event.Type == Returned && event.Card != 0 && event.Result.Status != ide.Pending:
		for _, item := range in.items() {
			if item.Card == event.Card {
				in.remove(item.ID)
			}
		}
	}
}

func (in Inbox) items() []news {
	in.journal.mu.Lock()
	defer in.journal.mu.Unlock()
	return slices.Clone(in.journal.inboxes[in.agent])
}

func (in Inbox) post(item news) {
	in.journal.mu.Lock()
	defer in.journal.mu.Unlock()
	item.ID = in.journal.lastNewsID + 1
	in.journal.add(record{Agent: in.agent, News: &item})
}

func (in Inbox) remove(ids ...int) {
	if len(ids) == 0 {
		return
	}
	in.journal.mu.Lock()
	defer in.journal.mu.Unlock()
	in.journal.add(record{Agent: in.agent, Delivered: ids})
}

// migrateUntold moves news into the inboxes from the "untold" list that older
// conversations have in an agent's resume state. The next save stores the result.
func (j *journal) migrateUntold() {
	for _, agent := range slices.Sorted(maps.Keys(j.resumeStates)) {
		var state map[string]json.RawMessage
		var untold []string
		if json.Unmarshal([]byte(j.resumeStates[agent]), &state) != nil || json.Unmarshal(state["untold"], &untold) != nil {
			continue
		}
		for _, text := range untold {
			Inbox{j, agent}.Post(text)
		}
		delete(state, "untold")
		rest, _ := json.Marshal(state) // it was decoded from JSON
		j.setResumeState(agent, string(rest))
	}
}
