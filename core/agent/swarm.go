package agent

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"kazma/core/ide"
	"kazma/core/workspace"
)

// Task is the work of one worker.
type Task struct {
	Prompt Prompt
	// Root is the worker's workspace; the one that the context chooses if empty.
	Root   string
	Choice Choice
}

// Worker is the progress of one task.
type Worker struct {
	// Name is the source of the worker's cards.
	Name string `json:"name"`
	Task string `json:"task"`
	Root string `json:"root"`
	// State is "queued", "working", "waiting" for Card, or the Stop that it ended with.
	State string `json:"state"`
	// Doing is the latest call or retry, or why the worker ended early.
	Doing string `json:"doing,omitempty"`
	// Card is the one that the worker waits for. Once it has ended, it holds the change of its sandbox, if any.
	Card  ide.ID `json:"card,omitempty"`
	Calls int    `json:"calls"`
	// Answer is the worker's last message.
	Answer       string `json:"answer,omitempty"`
	Usage        Usage  `json:"usage,omitzero"`
	Conversation ide.ID `json:"conversation,omitempty"`
}

// The states of a Worker that has not ended.
const (
	Queued  = "queued"
	Working = "working"
	Waiting = "waiting"
)

// Ended reports whether the worker has stopped, for whatever reason.
func (w Worker) Ended() bool { return w.State != Queued && w.State != Working && w.State != Waiting }

// String describes the worker's state, and its answer once it has ended.
func (w Worker) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s (%s): %s\n%s", w.Name, w.State, w.Task, strings.TrimSpace(w.Answer+"\n"+w.Doing)))
}

// Swarm runs tasks in parallel. At most agent.workers run at once, and the rest wait in the order
// given. Each has its own conversation and workspace scope.
type Swarm struct {
	service *ide.Service
	options Options
	emit    func(Event)
	// emitMu serialises the calls of emit.
	emitMu sync.Mutex

	mu      sync.Mutex
	workers []*worker
	running int
}

type worker struct {
	Worker
	answer strings.Builder
	cancel context.CancelFunc
	// admitted closes when the worker may start, and ended closes when it has stopped.
	admitted, ended chan struct{}
}

// NewSwarm returns a swarm with no workers yet. Emit gets the events of all of
// them, one at a time and each with its Worker set.
func NewSwarm(service *ide.Service, options Options, emit func(Event)) *Swarm {
	options.Swarm = nil
	return &Swarm{service: service, options: options, emit: emit}
}

// Start adds a worker for each task and returns at once. If any task cannot be started, it adds none.
// The workers are cancelled when ctx ends.
func (s *Swarm) Start(ctx context.Context, tasks ...Task) ([]Worker, error) {
	sessions := make([]*Session, len(tasks))
	for i, task := range tasks {
		scope := ctx
		if task.Root != "" {
			scope = workspace.WithScope(ctx, task.Root, "the swarm task")
		}
		var err error
		sessions[i], err = Open(scope, s.service, 0, s.options)
		if err == nil {
			err = sessions[i].Use(task.Choice)
		}
		if err == nil {
			_, err = sessions[i].Using()
		}
		if err != nil {
			return nil, err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var started []Worker
	for i, session := range sessions {
		lifetime, cancel := context.WithCancel(ctx)
		w := &worker{cancel: cancel, admitted: make(chan struct{}), ended: make(chan struct{})}
		w.Worker = Worker{Name: fmt.Sprintf("worker-%d", len(s.workers)+1), Task: Headline(tasks[i].Prompt.Text), Root: session.ws.Root(), State: Queued}
		session.options.Source = w.Name
		session.journal.head.Worker = w.Name
		s.workers = append(s.workers, w)
		s.startQueued()
		started = append(started, w.Worker)
		go s.work(lifetime, w, session, tasks[i].Prompt)
	}
	return started, nil
}

// startQueued lets queued workers start while there is room. The caller holds s.mu.
func (s *Swarm) startQueued() {
	for _, w := range s.workers {
		if w.State == Queued && s.running < s.service.Config().Agent.Workers {
			w.State = Working
			s.running++
			close(w.admitted)
		}
	}
}

func (s *Swarm) work(ctx context.Context, w *worker, session *Session, prompt Prompt) {
	defer close(w.ended)
	defer w.cancel()
	defer session.Close()
	emit := func(event Event) {
		s.emitMu.Lock()
		defer s.emitMu.Unlock()
		if event.Worker == "" { // otherwise it is from a swarm that this worker's own task started
			event.Worker = s.updateWorker(w, event)
		}
		s.emit(event)
	}
	select {
	case <-w.admitted:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		emit(Event{Type: Done, Stop: Cancelled})
		return
	}
	session.Prompt(ctx, prompt, emit)
}

// updateWorker brings a worker's state up to date with its event, and returns its name.
func (s *Swarm) updateWorker(w *worker, event Event) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch event.Type {
	case Text, Printed:
		w.answer.WriteString(event.Text)
	case Called:
		w.answer.Reset()
		w.Doing = event.Call.Title
		w.Calls++
	case ApprovalRequested:
		w.State = Waiting
		w.Card = event.Card
	case Returned:
		w.State = Working
		w.Card = 0
	case Retrying:
		w.answer.Reset()
		w.Doing = "retrying: " + event.Text
	case Counted:
		w.Usage = event.Usage
	case Done:
		if w.State != Queued {
			s.running--
		}
		w.State = string(cmp.Or(event.Stop, Finished))
		w.Doing = event.Text
		w.Card = event.Card
		w.Answer = strings.TrimSpace(w.answer.String())
		w.Conversation = event.Conversation
		s.startQueued()
	}
	return w.Name
}

// Workers returns the progress of every worker, in the order in which they were added.
func (s *Swarm) Workers() []Worker {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := make([]Worker, len(s.workers))
	for i, w := range s.workers {
		all[i] = w.Worker
	}
	return all
}

// Cancel stops one worker, given by its name or number, and withdraws its pending card.
func (s *Swarm) Cancel(name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.workers {
		if w.Name == name || w.Name == "worker-"+name {
			w.cancel()
			return nil
		}
	}
	return fmt.Errorf("there is no worker %q; give a number from 1 to %d", name, len(s.workers))
}

// Wait waits for the workers that exist when it is called, and returns them. The error names those that did not finish.
func (s *Swarm) Wait() ([]Worker, error) {
	s.mu.Lock()
	waited := s.workers
	s.mu.Unlock()
	for _, w := range waited {
		<-w.ended
	}
	workers := s.Workers()[:len(waited)]
	var unfinished []string
	for _, w := range workers {
		if w.State != string(Finished) {
			unfinished = append(unfinished, w.Name)
		}
	}
	if len(unfinished) > 0 {
		return workers, fmt.Errorf("%s did not finish", strings.Join(unfinished, ", "))
	}
	return workers, nil
}

// Close cancels every worker and waits for them.
func (s *Swarm) Close() {
	for _, w := range s.Workers() {
		_ = s.Cancel(w.Name) // it exists
	}
	_, _ = s.Wait() // the error would only say that they were cancelled
}
