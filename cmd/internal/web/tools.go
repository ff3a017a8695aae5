package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"kazma/core/ide"
)

// tool makes the route whose body is a tool's arguments.
func tool(name string) handler {
	return func(c *call) (*reply, error) {
		args, err := c.body()
		if err != nil {
			return nil, err
		}
		return c.useTool(name, args)
	}
}

func (c *call) useTool(name string, args any) (*reply, error) {
	encoded, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	return c.propose(func(ctx context.Context) ide.Result { return c.ws.Tools.Call(ctx, c.caller(), name, encoded) })
}

// propose answers with the result of a tool call. With ?wait=1, it waits for the card's decision and
// answers with its outcome. With ?accept=1, it accepts the card and answers once that has ended.
func (c *call) propose(do func(context.Context) ide.Result) (*reply, error) {
	wait, badWait := c.flag("wait", false)
	accept, badAccept := c.flag("accept", false)
	if err := errors.Join(badWait, badAccept); err != nil {
		return nil, err
	}
	if accept {
		return c.proposeAndAccept(do)
	}
	ctx, stop := c.untilShutdown(c.ctx)
	defer stop()
	result := do(ctx)
	if wait {
		result = c.ws.Tools.Wait(ctx, c.caller(), result)
	}
	return resultReply(result)
}

// proposeAndAccept carries out what the user does on the page. It runs to its end even if the
// connection is cut, and leaves no card behind.
func (c *call) proposeAndAccept(do func(context.Context) ide.Result) (*reply, error) {
	if err := c.requirePage(); err != nil {
		return nil, err
	}
	c.commands.Add(1)
	defer c.commands.Done()
	proposed := do(c.lifetime)
	if proposed.Status != ide.Pending {
		return resultReply(proposed)
	}
	result := c.ws.Cards.Accept(c.lifetime, proposed.Card, ide.Decision{By: source})
	ctx := context.WithoutCancel(c.ctx)
	if c.ws.Cards.Outcome(ctx, proposed.Card).Status == ide.Pending {
		c.ws.Tools.Withdraw(ctx, c.caller(), proposed.Card)
	}
	return resultReply(result)
}

// requirePage refuses a script what only a person at the page may do without a card that waits.
func (c *call) requirePage() error {
	if !c.caller().Person {
		return statusErrorf(http.StatusForbidden, "only the web editor may do this; a script proposes a card, and accepts it with a second request")
	}
	return nil
}
