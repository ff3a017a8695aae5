package web

import (
	"errors"
	"fmt"
	"slices"

	"kazma/core/ide"
)

// startJob runs a command that the user has typed, in a terminal and with no time limit.
func (c *call) startJob() (*reply, error) {
	var body struct {
		Command     string
		Columns     int
		WithoutUndo bool `json:"without_undo"`
	}
	if err := errors.Join(c.requirePage(), c.decode(&body)); err != nil {
		return nil, err
	}
	options := ide.JobOptions{Width: min(max(body.Columns, 40), 300), Height: 24, WithoutUndo: body.WithoutUndo}
	_, result := c.ws.Jobs.Start(c.lifetime, body.Command, options)
	return decisionReply(result)
}

// job returns the job of a card if this process has it, and otherwise nil.
func (c *call) job(id ide.ID) *ide.Job {
	jobs := c.ws.Jobs.List()
	if at := slices.IndexFunc(jobs, func(job *ide.Job) bool { return job.ID == id }); at >= 0 {
		return jobs[at]
	}
	return nil
}

// typeIntoJob answers a question that a running command has asked.
func (c *call) typeIntoJob(id ide.ID) (*reply, error) {
	var body struct{ Line string }
	if err := errors.Join(c.requirePage(), c.decode(&body)); err != nil {
		return nil, err
	}
	job := c.job(id)
	if job == nil || !job.Running() {
		return resultReply(ide.Failure(fmt.Errorf("the command of card %s has ended or runs elsewhere, so it takes no input", id)))
	}
	job.Terminal.TypeLine(body.Line)
	return okReply(nil, nil)
}
