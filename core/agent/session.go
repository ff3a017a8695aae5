package agent

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	"kazma/core/agent/slash"
	"kazma/core/ide"
	"kazma/core/workspace"
)

// Session is one conversation in one workspace. It is safe for concurrent use,
// and takes one prompt at a time.
type Session struct {
	service  *ide.Service
	ws       *ide.Workspace
	options  Options
	journal  *journal
	steering steering
	// renew says that the settings have changed, so the next prompt starts its agent anew.
	renew atomic.Bool
	// successorAtOpen is what successor gave when the session was opened.
	successorAtOpen ide.ID

	mu     sync.Mutex
	choice Choice

	// turnMu is held during a prompt, and guards the fields below it.
	turnMu sync.Mutex
	// agent answered the last prompt. It was started for the Choice startedFor, in the workspace startedIn.
	agent      Agent
	startedFor Choice
	startedIn  *ide.Workspace
	// sandbox is nil unless the session keeps one.
	sandbox *ide.Sandbox
}

// Open starts a conversation in the workspace that ctx chooses, or with an id
// resumes a stored one. It needs no model. A new conversation is stored with
// its first prompt to an agent.
func Open(ctx context.Context, service *ide.Service, id ide.ID, options Options) (*Session, error) {
	ws, err := service.Workspace(ctx)
	if err != nil {
		return nil, err
	}
	log, err := openJournal(ctx, ws, id)
	if err != nil {
		return nil, err
	}
	options.Source = cmp.Or(options.Source, "agent")
	options.Mode = cmp.Or(options.Mode, NewModeSetting(ws.Config().Agent.Mode))
	session := &Session{service: service, ws: ws, options: options, journal: log}
	session.successorAtOpen = session.successor(ctx)
	return session, nil
}

// Latest returns the conversation to continue: the workspace's newest that is not a worker's, or 0.
func Latest(ctx context.Context, ws *ide.Workspace) (ide.ID, error) {
	all, err := ws.Conversations.List(ctx)
	for _, c := range all {
		if c.Worker == "" {
			return c.ID, nil
		}
	}
	return 0, err
}

// Workspace returns the workspace of the conversation.
func (s *Session) Workspace() *ide.Workspace { return s.ws }

// ID returns the conversation's ID, storing it first if it is new. The ID
// changes only if another process continues the same conversation.
func (s *Session) ID(ctx context.Context) (ide.ID, error) { return s.journal.save(ctx, true) }

// History returns the events so far, with the pieces of each text joined.
func (s *Session) History() []Event { return s.journal.history() }

// Caller returns the caller of the agent that answers the next prompt. Files that are read with it count as read by that agent.
func (s *Session) Caller() ide.Caller { return s.callerOf(s.chosen().Agent) }

// callerOf returns the caller of an external agent, or with "" of Kazma's own.
func (s *Session) callerOf(agent string) ide.Caller {
	source := s.options.Source
	if agent != "" {
		source = "acp:" + agent // the prefix keeps an agent from posing as the user
	}
	return ide.Caller{Source: source, Reads: s.journal.knownFiles(agent)}
}

// Prompt runs one turn, and returns its Done event. Emit gets every event, from Asked to Done, one at
// a time, and the turn waits while it runs. Ending ctx cancels the turn and withdraws its pending
// cards; the conversation can still be continued. The session accepts the next prompt as soon as Done
// is emitted.
func (s *Session) Prompt(ctx context.Context, prompt Prompt, emit func(Event)) Event {
	done := s.run(ctx, prompt, emit)
	done.Root = s.ws.Root()
	emit(done)
	return done
}

// run holds the session for one turn, and emits all its events but Done.
func (s *Session) run(ctx context.Context, prompt Prompt, emit func(Event)) Event {
	if !s.turnMu.TryLock() {
		return Event{Type: Done, Stop: Failed, Text: "this conversation is in the middle of a turn; wait for it, or cancel it"}
	}
	defer s.turnMu.Unlock()
	var order sync.Mutex
	over := false
	turn := &Turn{Prompt: prompt, Workspace: s.ws, Inbox: Inbox{journal: s.journal}, mode: s.options.Mode, steering: &s.steering}
	turn.Emit = func(event Event) {
		order.Lock()
		defer order.Unlock()
		if !over { // an external agent's process may send updates after its turn has ended
			emit(s.record(ctx, turn, event))
		}
	}
	position := s.journal.length()
	answer := func(ctx context.Context, turn *Turn) (Stop, error) { return s.ask(ctx, turn, position) }
	choice, _ := s.Using() // ask reports a choice that cannot answer
	if slash.Is(prompt.Text) && (choice.Agent == "" || slash.IsKazmas(prompt.Text)) {
		answer = s.command
	} else {
		s.steering.setOpen(choice.Agent == "")
	}
	turn.Emit(Event{Type: Asked, Text: prompt.Text})
	stop, err := answer(workspace.WithScope(ctx, s.ws.Root(), "the conversation"), turn)
	s.steering.setOpen(false)
	order.Lock()
	over = true
	order.Unlock()
	done := Event{Type: Done, Stop: cmp.Or(stop, Finished), Card: turn.sandboxCard, Usage: s.journal.currentUsage()}
	switch {
	case ctx.Err() != nil && (stop != Finished || err != nil):
		done.Stop = Cancelled
	case err != nil:
		done.Text = err.Error()
		if done.Stop == Finished {
			done.Stop = Failed
		}
	}
	if err := s.endTurn(ctx, turn, &done); err != nil {
		emit(Event{Type: Noticed, Text: "The conversation was not stored: " + err.Error()})
	}
	return done
}

// record adds an event to the conversation, and returns it as a front end should see it.
func (s *Session) record(ctx context.Context, turn *Turn, event Event) Event {
	if event.Result != nil {
		event.Result = new(event.Result.ForPerson())
	}
	if event.Type == ApprovalRequested {
		event.Root = cmp.Or(event.Root, s.ws.Root())
	}
	s.journal.addEvent(event)
	turn.intent.observe(event)
	turn.Inbox.trackCard(event)
	if event.Type == ApprovalRequested {
		// The card can outlive this process. If saving fails, that is reported when the turn ends.
		_, _ = s.journal.save(ctx, false)
	}
	return event
}

// ask hands a turn to the chosen agent. Position is how many of the conversation's records come before the turn.
func (s *Session) ask(ctx context.Context, turn *Turn, position int) (Stop, error) {
	if strings.TrimSpace(turn.Prompt.Text) == "" && len(turn.Prompt.Attachments)+len(turn.Prompt.Images) == 0 {
		return Failed, errors.New("the prompt is empty; say what you want done")
	}
	choice, err := s.Using()
	if err != nil {
		return Failed, err
	}
	turn.caller = s.callerOf(choice.Agent)
	if err := s.chooseTree(ctx, turn); err != nil {
		return Failed, err
	}
	if err := s.start(ctx, choice, turn.Workspace); err != nil {
		return Failed, err
	}
	if err := attachMentions(ctx, turn.Workspace, turn.Caller(), &turn.Prompt); err != nil {
		return Failed, err
	}
	s.journal.setTitle(turn.Prompt)
	s.beginTurn(ctx, turn, position)
	turn.Inbox = Inbox{s.journal, choice.Agent}
	return s.inSandbox(ctx, turn, func() (Stop, error) { return s.runAgent(ctx, turn, choice) })
}

func (s *Session) runAgent(ctx context.Context, turn *Turn, choice Choice) (Stop, error) {
	if choice.Agent == "" {
		return s.agent.Turn(ctx, turn)
	}
	turn.ResumeState = s.journal.resumeState(choice.Agent)
	stop, err := s.agent.Turn(ctx, turn)
	s.journal.addExternalTurn(choice.Agent, turn)
	if err != nil && ctx.Err() == nil {
		_ = s.stop() // the turn's error is the more useful one
	}
	return stop, err
}

func (s *Session) start(ctx context.Context, choice Choice, ws *ide.Workspace) error {
	renewed := s.renew.Swap(false)
	if s.agent != nil && s.startedFor == choice && s.startedIn == ws && !renewed {
		return nil
	}
	_ = s.stop() // a failure to close the previous agent must not block the next
	s.startedFor = choice
	s.startedIn = ws
	if choice.Agent == "" {
		settings, err := s.ws.Config().ChooseModel(choice.Model)
		if err == nil {
			settings, err = s.ws.Config().FetchKey(ctx, settings)
		}
		if err == nil {
			s.agent = newLoop(s, settings)
		}
		return err
	}
	external, err := s.external(choice.Agent)
	if err != nil {
		return err
	}
	started, err := external.Start(ctx, ws)
	if err == nil {
		s.agent = started
	}
	return err
}

func (s *Session) stop() (err error) {
	if s.agent != nil {
		err = s.agent.Close()
		s.agent = nil
	}
	return err
}

// Close waits for a running turn, ends an external agent, and gives up the sandbox.
func (s *Session) Close() error {
	s.turnMu.Lock()
	defer s.turnMu.Unlock()
	defer s.leaveSandbox()
	return s.stop()
}
