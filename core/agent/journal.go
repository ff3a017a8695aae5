package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"kazma/core/agent/internal/model"
	"kazma/core/ide"
)

// record is one stored step of a conversation.
type record struct {
	// Event is shown to people, and Message is sent to the model.
	Event   *Event         `json:"event,omitempty"`
	Message *model.Message `json:"message,omitempty"`
	// Keep drops all but the first Keep of the model's messages.
	Keep *int `json:"keep,omitempty"`
	// Turn is the stored turn that begins here, and Rewind the card of the rewind that made the conversation end here.
	Turn   ide.ID `json:"turn,omitempty"`
	Rewind ide.ID `json:"rewind,omitempty"`
	// Sandbox is the ID of the sandbox in which the conversation works from here on.
	Sandbox string `json:"sandbox,omitempty"`
	// Agent names the external agent that the fields below belong to. It is "" for Kazma's own agent.
	Agent string `json:"agent,omitempty"`
	// ResumeState is the value of Turn.ResumeState after a turn.
	ResumeState string `json:"memo,omitempty"`
	// Seen holds the versions of files that Agent has read or written.
	Seen map[string]ide.Seen `json:"seen,omitempty"`
	// News is added to Agent's inbox, and the items with the IDs in Delivered are removed from it.
	News      *news `json:"news,omitempty"`
	Delivered []int `json:"delivered,omitempty"`
	// Heard is the position up to which Agent has been told what became of the conversation's changes.
	Heard int64 `json:"heard,omitempty"`
}

// journal is the state of a conversation, built by applying its records in order. It holds the events
// that people were shown, and separately the messages for the model, which summaries shorten.
type journal struct {
	ws *ide.Workspace

	mu           sync.Mutex
	head         ide.Conversation
	unsaved      []record
	events       []Event
	messages     []model.Message
	resumeStates map[string]string
	reads        map[string]*ide.Reads
	calls        map[string]bool
	usage        Usage
	// inboxes holds the undelivered news of each agent.
	inboxes    map[string][]news
	lastNewsID int
	// work holds the conversation's turns, and the cards of its messages that are older than turns.
	work ide.Work
	// heard holds the latest Heard of each agent, and rewind the latest Rewind.
	heard  map[string]int64
	rewind ide.ID
	// sandbox is the latest Sandbox.
	sandbox string
	// streaming holds the texts and thoughts that a retry may still discard. They are not records yet.
	streaming []streamedText
}

type streamedText struct {
	kind Type
	text []byte
}

func openJournal(ctx context.Context, ws *ide.Workspace, id ide.ID) (*journal, error) {
	j := &journal{ws: ws, resumeStates: map[string]string{}, reads: map[string]*ide.Reads{}, calls: map[string]bool{}, inboxes: map[string][]news{}, heard: map[string]int64{}}
	if id == 0 {
		return j, nil
	}
	head, stored, err := ws.Conversations.Load(ctx, id)
	if err != nil {
		return nil, err
	}
	j.head = head
	for _, data := range stored {
		var r record
		if err := json.Unmarshal(data, &r); err != nil {
			return nil, fmt.Errorf("conversation %s is damaged: %w; start a new one", id, err)
		}
		j.apply(r)
	}
	j.migrateUntold()
	if n := len(j.events); n > 0 && j.events[n-1].Type != Done {
		j.endInterruptedTurn()
	}
	return j, j.noteRewind(ctx)
}

// endInterruptedTurn completes the last turn of a conversation whose process was killed.
func (j *journal) endInterruptedTurn() {
	const unknown = "Kazma ended before this call's result was known"
	j.closeOpenCalls(unknown+". Its card may have been applied since: check before you repeat it.", "(The turn was interrupted.)")
	var open []*Call
	for _, event := range j.events {
		switch event.Type {
		case Called:
			open = append(open, event.Call)
		case Returned:
			open = slices.DeleteFunc(open, func(call *Call) bool { return call.ID == event.Call.ID })
		case Done:
			open = nil
		}
	}
	for _, call := range open {
		j.addEvent(Event{Type: Returned, Call: call, Result: &ide.Result{Status: ide.Error, Error: unknown}})
	}
	j.addEvent(Event{Type: Done, Stop: Cancelled, Usage: j.usage})
}

func (j *journal) apply(r record) {
	switch {
	case r.Event != nil:
		j.events = append(j.events, *r.Event)
		j.usage = cmp.Or(r.Event.Usage, j.usage)
		if r.Event.Call != nil {
			j.calls[r.Event.Call.ID] = true
		}
		if r.Event.Type == Returned && r.Event.Card != 0 && len(j.work.Turns) == 0 {
			j.work.Cards = append(j.work.Cards, r.Event.Card)
		}
	case r.Turn != 0:
		j.work.Turns = append(j.work.Turns, r.Turn)
	case r.Rewind != 0:
		j.rewind = r.Rewind
	case r.Sandbox != "":
		j.sandbox = r.Sandbox
	case r.Heard != 0:
		j.heard[r.Agent] = r.Heard
	case r.Message != nil:
		j.messages = append(j.messages, *r.Message)
	case r.Keep != nil:
		j.messages = slices.Clone(j.messages[:min(*r.Keep, len(j.messages))])
	case r.Seen != nil:
		j.readsOf(r.Agent).Load(r.Seen)
	case r.News != nil:
		j.inboxes[r.Agent] = append(j.inboxes[r.Agent], *r.News)
		j.lastNewsID = r.News.ID
	case r.Delivered != nil:
		j.inboxes[r.Agent] = slices.DeleteFunc(j.inboxes[r.Agent], func(item news) bool { return slices.Contains(r.Delivered, item.ID) })
	case r.Agent != "":
		j.resumeStates[r.Agent] = r.ResumeState
	}
}

// add applies records and queues them for saving, after any streamed text. The caller holds j.mu.
func (j *journal) add(records ...record) {
	for _, event := range j.streamingEvents() {
		j.apply(record{Event: &event})
		j.unsaved = append(j.unsaved, record{Event: &event})
	}
	j.streaming = nil
	for _, r := range records {
		j.apply(r)
	}
	j.unsaved = append(j.unsaved, records...)
}

func (j *journal) streamingEvents() (events []Event) {
	for _, p := range j.streaming {
		events = append(events, Event{Type: p.kind, Text: string(p.text)})
	}
	return events
}

func (j *journal) addEvent(event Event) {
	j.mu.Lock()
	defer j.mu.Unlock()
	switch last := len(j.streaming) - 1; {
	case event.Worker != "", event.Type == Opened: // a worker has a conversation of its own
	case event.Type == Retrying:
		j.streaming = nil
	case event.Type != Text && event.Type != Thought:
		j.add(record{Event: &event})
	case last >= 0 && j.streaming[last].kind == event.Type:
		j.streaming[last].text = append(j.streaming[last].text, event.Text...)
	default:
		j.streaming = append(j.streaming, streamedText{event.Type, []byte(event.Text)})
	}
}

func (j *journal) addMessages(messages ...model.Message) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, m := range messages {
		j.add(record{Message: &m})
	}
}

// truncateMessages forgets all but the first n of the model's messages.
func (j *journal) truncateMessages(n int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.add(record{Keep: &n})
}

// closeOpenCalls gives each unanswered call the result, and ends the messages with the reply if they
// need one. Servers refuse a history in which a call has no result, or a result has no reply.
func (j *journal) closeOpenCalls(result, reply string) {
	var open []model.Call
	all := j.modelMessages()
	for _, m := range all {
		open = slices.DeleteFunc(append(open, m.Calls...), func(call model.Call) bool { return call.ID == m.CallID })
	}
	for _, call := range open {
		j.addMessages(model.Message{Role: model.Result, CallID: call.ID, Text: result, Failed: true})
	}
	if len(open) > 0 || len(all) > 0 && all[len(all)-1].Role != model.Assistant {
		j.addMessages(model.Message{Role: model.Assistant, Text: reply})
	}
}

// addExternalTurn stores an external agent's resume state. It also adds the prompt and the answer to
// the model's messages, so that Kazma's own agent can continue the conversation.
func (j *journal) addExternalTurn(agent string, turn *Turn) {
	answer := "(" + agent + " answered.)"
	for _, event := range slices.Backward(j.history()) {
		if event.Type == Text {
			answer = event.Text
		}
		if event.Type == Text || event.Type == Asked {
			break
		}
	}
	j.addMessages(model.Message{Role: model.User, Text: turn.Workspace.Tools.Mask(context.Background(), turn.Prompt.String())}, model.Message{Role: model.Assistant, Text: answer})
	j.setResumeState(agent, turn.ResumeState)
}

func (j *journal) setResumeState(agent, state string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.add(record{Agent: agent, ResumeState: state})
}

// setTitle names the conversation after its first prompt. A conversation is stored only once it has a title.
func (j *journal) setTitle(prompt Prompt) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.head.Title = cmp.Or(j.head.Title, Headline(prompt.Text), Headline(prompt.String()))
}

// save stores the new records. A conversation that has had only slash commands is not stored, unless force is set.
func (j *journal) save(ctx context.Context, force bool) (ide.ID, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	records, err := j.encodeUnsaved()
	if err != nil {
		return j.head.ID, err
	}
	if stored := j.head.ID != 0; stored && len(records) == 0 || !stored && j.head.Title == "" && !force {
		return j.head.ID, nil
	}
	j.head, err = j.ws.Conversations.AppendRecords(context.WithoutCancel(ctx), j.head, records)
	if err == nil {
		j.unsaved = nil
	}
	return j.head.ID, err
}

// encodeUnsaved returns the records that are not stored yet, with one for each agent's new reads. The caller holds j.mu.
func (j *journal) encodeUnsaved() (records [][]byte, err error) {
	for agent, reads := range j.reads {
		if seen := reads.TakeChanges(); seen != nil {
			j.unsaved = append(j.unsaved, record{Agent: agent, Seen: seen})
		}
	}
	records = make([][]byte, len(j.unsaved))
	for i, r := range j.unsaved {
		records[i], err = json.Marshal(r)
		if err != nil {
			return nil, err
		}
	}
	return records, nil
}

func (j *journal) history() []Event {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Concat(j.events, j.streamingEvents())
}

// modelMessages returns the model's messages, which the caller must not change.
func (j *journal) modelMessages() []model.Message {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clip(j.messages)
}

// partialText returns the text of the reply that is being streamed.
func (j *journal) partialText() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	var text strings.Builder
	for _, p := range j.streaming {
		if p.kind == Text {
			text.Write(p.text)
		}
	}
	return text.String()
}

func (j *journal) currentUsage() Usage {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.usage
}

// readsOf returns what an agent has read in this conversation. Kazma's own agent is "". The caller holds j.mu.
func (j *journal) readsOf(agent string) *ide.Reads {
	if j.reads[agent] == nil {
		j.reads[agent] = &ide.Reads{}
	}
	return j.reads[agent]
}

// knownFiles returns the versions of files that an agent knows, which are stored with the conversation.
func (j *journal) knownFiles(agent string) *ide.Reads {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.readsOf(agent)
}

func (j *journal) resumeState(agent string) string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.resumeStates[agent]
}

// callID returns id, or a new ID if the conversation has used it already. Some servers count from 0 in every reply.
func (j *journal) callID(id string) string {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.calls[id] {
		return model.NewID()
	}
	return id
}
