package pane

import "context"

// serialQueue is the state behind Runner.Enqueue.
type serialQueue struct {
	waiting []func() Work
	running *task
	// inCallback is set while a job's prepare or then function runs. A job that
	// is enqueued from there must not start until that function has returned.
	inCallback bool
	whenIdle   []func()
}

// Enqueue runs a job after all jobs enqueued before it have ended. The editor
// reads and writes files this way, so that a slow write cannot overtake a later one.
//
// Prepare is called when the job's turn comes, which is at once if the queue is
// empty. It returns the work to do, or nil if there is none. The work is not
// cancelled when the screen ends, so that Drain can complete it.
func (r *Runner) Enqueue(prepare func() Work) {
	r.queue.waiting = append(r.queue.waiting, prepare)
	r.startNextJob()
}

// WhenIdle calls then in a later Update, after the queue has become empty.
func (r *Runner) WhenIdle(then func()) {
	r.queue.whenIdle = append(r.queue.whenIdle, then)
	r.startNextJob()
}

// Drain runs the enqueued jobs to their end. It blocks, so call it only after the program has ended.
func (r *Runner) Drain() {
	r.queue.inCallback = false // the program may have ended by a panic in a callback
	r.startNextJob()
	for r.queue.running != nil {
		r.finishJob()
	}
}

func (r *Runner) startNextJob() {
	q := &r.queue
	if q.inCallback || q.running != nil {
		return
	}
	for len(q.waiting) > 0 {
		prepare := q.waiting[0]
		q.waiting = q.waiting[1:]
		q.inCallback = true
		work := prepare()
		q.inCallback = false
		if work != nil {
			job := newTask(context.WithoutCancel(r.Ctx), work)
			q.running = job
			r.Go(func(context.Context) func() {
				job.wait()
				return r.finishJob
			})
			return
		}
	}
	for _, then := range q.whenIdle {
		r.Send(Done(then))
	}
	q.whenIdle = nil
}

// finishJob waits for the running job, calls the function that it returned, and starts the next job.
func (r *Runner) finishJob() {
	q := &r.queue
	job := q.running
	if job == nil {
		return // Drain has already finished it
	}
	q.running = nil
	if then := job.wait(); then != nil {
		q.inCallback = true
		then()
		q.inCallback = false
	}
	r.startNextJob()
}
