package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"kazma/core/ide"
)

// beginTurn stores a turn, so that its cards can name it. If the store cannot be written, the turn goes on without.
func (s *Session) beginTurn(ctx context.Context, turn *Turn, position int) {
	stored := ide.Turn{
		Source: turn.caller.Source, Prompt: cmp.Or(turn.Prompt.Text, Headline(turn.Prompt.String())), Mode: string(s.Mode().Get()),
		Position: position, Previous: s.journal.lastTurn(),
	}
	if err := s.journal.saveWithTurn(context.WithoutCancel(ctx), &stored); err != nil {
		turn.Emit(Event{Type: Noticed, Text: "This turn was not stored, so it cannot be reviewed or rewound as a whole: " + err.Error()})
		return
	}
	turn.caller.Turn = stored.ID
}

// endTurn completes a Done event, and stores the conversation and the end of the turn.
func (s *Session) endTurn(ctx context.Context, turn *Turn, done *Event) error {
	ctx = context.WithoutCancel(ctx)
	var stored ide.Turn
	var readErr, err error
	if turn.caller.Turn != 0 {
		stored, readErr = s.ws.Turns.Get(ctx, turn.caller.Turn)
		done.Turn = turn.caller.Turn
		done.Change = Change{Files: stored.Files, Added: stored.Added, Removed: stored.Removed}
	}
	done.Mode = s.Mode().Get()
	s.journal.addEvent(*done)
	done.Conversation, err = s.journal.save(ctx, false)
	if done.Turn == 0 {
		return err
	}
	stored.ID = done.Turn
	stored.Conversation = done.Conversation
	return cmp.Or(err, readErr, s.ws.Turns.End(ctx, stored))
}

// length counts the conversation's records, stored or not.
func (j *journal) length() int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.head.Records + len(j.unsaved)
}

// saveWithTurn stores the new records together with a turn that begins after them, and sets the turn's ID.
func (j *journal) saveWithTurn(ctx context.Context, turn *ide.Turn) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	records, err := j.encodeUnsaved()
	if err != nil {
		return err
	}
	encode := func(id ide.ID) []byte {
		data, _ := json.Marshal(record{Turn: id}) // an ID always encodes
		return data
	}
	j.head, err = j.ws.Turns.Begin(ctx, turn, ide.TurnStart{Conversation: j.head, Records: records, Record: encode})
	if err != nil {
		return err
	}
	j.unsaved = nil
	j.apply(record{Turn: turn.ID})
	return nil
}

// lastTurn returns the conversation's latest turn, or 0.
func (j *journal) lastTurn() ide.ID {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.work.Turns) == 0 {
		return 0
	}
	return j.work.Turns[len(j.work.Turns)-1]
}

// noteRewind tells the agents of a conversation that a rewind has made it, once. A hosted agent's own
// session still holds the dropped messages, so that agent starts a new one, and is told what was kept.
func (j *journal) noteRewind(ctx context.Context) error {
	if j.head.Rewind == j.rewind {
		return nil
	}
	note, err := j.ws.Turns.RewindNote(ctx, j.head.Rewind)
	if err != nil {
		return err
	}
	j.add(record{Rewind: j.head.Rewind})
	Inbox{j, ""}.Post(note)
	for _, agent := range slices.Sorted(maps.Keys(j.resumeStates)) {
		j.setResumeState(agent, "")
		Inbox{j, agent}.Post("This is the conversation so far.\n" + element("transcript", "earlier", shorten(transcript(j.messages), 32<<10)) + "\n" + note)
	}
	return nil
}

// DescribeTurn words a turn's net change and its state, as in "3 files, +12 −4, rewound".
func DescribeTurn(turn ide.Turn) string {
	text := "no change"
	if turn.Files > 0 {
		text = Change{Files: turn.Files, Added: turn.Added, Removed: turn.Removed}.String()
	}
	switch {
	case turn.Running:
		return text + ", running"
	case turn.RewoundBy != 0:
		return text + ", rewound"
	}
	return text
}

// Successor returns the conversation that a front end should go on with in place of this one, or 0. There is
// one if, since the session was opened, its conversation was rewound, or the rewind that made it was undone.
func (s *Session) Successor(ctx context.Context) ide.ID {
	if id := s.successor(ctx); id != s.successorAtOpen {
		return id
	}
	return 0
}

func (s *Session) successor(ctx context.Context) ide.ID {
	j := s.journal
	j.mu.Lock()
	rewind := j.rewind
	j.mu.Unlock()
	id, _ := s.ws.Turns.Successor(ctx, j.lastTurn(), rewind) // after a failure the conversation simply goes on
	return id
}
