package web

import (
	"cmp"
	"fmt"
	"strconv"

	"kazma/core/agent"
	"kazma/core/config"
	"kazma/core/ide"
)

func (c *call) chatState() (*reply, error) {
	from, err := strconv.Atoi(cmp.Or(c.query("from"), "0"))
	if err != nil {
		return nil, fmt.Errorf("from is %q; it must be the number of events that you have", c.query("from"))
	}
	state, err := c.pageChat().state(c.ctx, c.query("transcript"), from)
	if err != nil {
		return nil, err
	}
	state["mode"] = c.options.Agent.Mode.Get()
	return okReply(state, nil)
}

func (c *call) sendMessage() (*reply, error) {
	var body messageBody
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	prompt, err := body.prompt()
	if err != nil {
		return nil, err
	}
	return okReply(nil, c.pageChat().send(c.ctx, &chatMessage{prompt: prompt, choice: &agent.Choice{Model: body.Model, Agent: body.Agent}}))
}

func (c *call) stopTurn() (*reply, error) {
	return okReply(fields{"unsent": nonNil(c.pageChat().stop())}, nil)
}

func (c *call) openConversation() (*reply, error) {
	var body struct{ Conversation ide.ID }
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	return okReply(nil, c.pageChat().open(body.Conversation))
}

func (c *call) modes() (*reply, error) {
	var modes []fields
	for _, mode := range config.Modes() {
		modes = append(modes, fields{"name": mode, "about": mode.About()})
	}
	return okReply(fields{"mode": c.options.Agent.Mode.Get(), "modes": modes, "carry_out_plan": agent.CarryOutPlan}, nil)
}

func (c *call) setMode() (*reply, error) {
	var body struct{ Mode string }
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	mode, err := config.ParseMode(body.Mode)
	if err != nil {
		return nil, err
	}
	c.options.Agent.Mode.Set(mode)
	c.chatChanged.notify()
	return c.modes()
}
