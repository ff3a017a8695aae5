package approval

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"kazma/core/internal/store"
	"kazma/core/terminal"
)

// JobTool is the tool of a job's card.
const JobTool = "shell_job"

// Job is a shell command that runs in a terminal, with no time limit, until it exits or is stopped. It has a
// running card of its own, through which any process can stop it, and which gets its checkpoint.
type Job struct {
	// ID is that of the job's card.
	ID      store.ID
	Command string
	// Source is the user for a typed command, and otherwise the agent that proposed it.
	Source string
	// Tree is that of the job's card. It is empty unless the job runs in a sandbox.
	Tree string
	// Typed says that the user typed the command, and no card proposed it.
	Typed bool
	// Git says that the job is one of the user's git actions.
	Git      bool
	Terminal *terminal.Terminal

	stop   func()
	done   chan struct{}
	result Result
	// printed is how many bytes of the result's output come from the command.
	printed int
	stopped bool
}

// Stop asks the job to end, with all its processes. It does not wait.
func (j *Job) Stop() { j.stop() }

// Done is closed once the job has ended and its changes are recorded.
func (j *Job) Done() <-chan struct{} { return j.done }

// Running reports whether the job has yet to end.
func (j *Job) Running() bool {
	select {
	case <-j.done:
		return false
	default:
		return true
	}
}

// Result waits for the job to end, and returns what came of it.
func (j *Job) Result() Result {
	<-j.done
	return j.result
}

// Stopped waits for the job to end, and reports whether it was stopped before it exited.
func (j *Job) Stopped() bool {
	<-j.done
	return j.stopped
}

// Notes waits for the job to end, and returns the lines that Kazma added to its output, such as which
// files it changed. If there is nothing to undo, it leaves out the line about caches and build folders.
func (j *Job) Notes() (notes []string) {
	result := j.Result()
	for line := range strings.Lines(result.Output[j.printed:]) {
		if result.Checkpoint != 0 || !strings.HasPrefix(line, "["+uncoveredNote) {
			notes = append(notes, strings.TrimSpace(line))
		}
	}
	return notes
}

// maxEndedJobs is how many jobs that have ended are kept with their terminals.
const maxEndedJobs = 10

// Jobs starts, lists and stops the jobs of a queue.
type Jobs struct{ queue *Queue }

// JobsOf returns the jobs of a queue.
func JobsOf(q *Queue) Jobs { return Jobs{q} }

// jobList holds the jobs of this process.
type jobList struct {
	mu     sync.Mutex
	list   []*Job
	closed bool
}

// add lists a job, or stops it if the process is ending.
func (js *jobList) add(job *Job) {
	js.mu.Lock()
	defer js.mu.Unlock()
	ended := slices.DeleteFunc(slices.Clone(js.list), (*Job).Running)
	outdated := ended[:max(len(ended)-maxEndedJobs, 0)]
	js.list = append(slices.DeleteFunc(js.list, func(j *Job) bool { return slices.Contains(outdated, j) }), job)
	if js.closed {
		job.Stop()
	}
}

// List returns the jobs of this process that run or have lately ended, oldest first.
func (j Jobs) List() []*Job {
	q := j.queue
	q.jobs.mu.Lock()
	defer q.jobs.mu.Unlock()
	return slices.Clone(q.jobs.list)
}

// StopAll stops the jobs of this process, and waits until their changes are recorded.
func (j Jobs) StopAll() {
	q := j.queue
	q.jobs.mu.Lock()
	q.jobs.closed = true
	q.jobs.mu.Unlock()
	all := j.List()
	for _, job := range all {
		job.Stop()
	}
	for _, job := range all {
		<-job.done
	}
}

// ErrNoAgentJob reports an id that is not that of a job which an agent started.
var ErrNoAgentJob = errors.New("there is no such job of an agent")

// OfAgent returns the card of a job that an agent started in any process, and its latest output.
func (j Jobs) OfAgent(ctx context.Context, id store.ID) (store.Card, Result, error) {
	q := j.queue
	card, err := q.space.Card(ctx, id)
	if errors.Is(err, store.ErrNotFound) || err == nil && !IsAgentJob(card) {
		err = ErrNoAgentJob
	}
	if err != nil {
		return card, Result{}, err
	}
	for _, job := range j.List() {
		if job.ID == id && card.Status.Open() {
			return card, Result{Output: job.Terminal.Snapshot().Tail(agentJobOutput)}, nil
		}
	}
	result, err := q.storedResult(ctx, id)
	return card, result, err
}

// IsAgentJob reports whether a card is that of a job which an agent started.
func IsAgentJob(card store.Card) bool { return card.Tool == JobTool && card.Source != User }
