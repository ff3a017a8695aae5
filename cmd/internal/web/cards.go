package web

import (
	"context"
	"fmt"
	"slices"
	"time"

	"kazma/core/ide"
)

func (c *call) cards() (*reply, error) {
	all, err := c.flag("all", false)
	if err != nil {
		return nil, err
	}
	get := c.ws.Cards
	if all {
		get = c.ws.Proposals
	}
	cards, err := get(c.ctx)
	return found(fields{"cards": list(cards)}, err)
}

// detail is a card with all that a reviewer needs to see.
type detail struct {
	ide.Detail
	Diffs   []diff `json:"diffs"`
	Effects []diff `json:"effects"`
	// Runs says that the card is decided whole, and starts something.
	Runs     bool         `json:"runs"`
	Rules    [][]string   `json:"rules,omitempty"`
	Forecast ide.Forecast `json:"forecast"`
}

func (c *call) card(id ide.ID) (*reply, error) {
	card, err := c.ws.Card(c.ctx, id)
	if err != nil {
		return nil, err
	}
	shown := detail{Detail: card, Diffs: withHunks(card.Diffs), Effects: withHunks(card.Effects), Runs: card.Runs(), Rules: card.Rules()}
	if card.Status == ide.CardPending && len(card.Diffs) > 0 && !shown.Runs {
		shown.Forecast, _ = c.ws.Forecast(c.ctx, id, ide.Decision{}) // accepting says what stands in its way
	}
	return &reply{ide.Result{Status: ide.OK, Card: id, Output: c.ws.Clip(card.Text())}, fields{"detail": shown}}, nil
}

// proposal returns the bytes that a card would give a file.
func proposal(card ide.Detail, path string) ([]byte, error) {
	for _, d := range card.Diffs {
		if d.Path == path && d.Editable {
			return d.After, nil
		}
	}
	return nil, fmt.Errorf("card %s proposes no text for %s; name one of its files that is editable", card.ID, path)
}

func (c *call) proposed(id ide.ID) (*reply, error) {
	card, err := c.ws.Card(c.ctx, id)
	if err != nil {
		return nil, err
	}
	raw, err := proposal(card, c.query("path"))
	if err != nil {
		return nil, err
	}
	doc, err := ide.NewDocument(c.query("path"), raw)
	return found(document(doc), err)
}

// edited turns the edited texts of a card's files into their bytes.
func (c *call) edited(id ide.ID, texts map[string]string) (map[string][]byte, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	card, err := c.ws.Card(c.ctx, id)
	if err != nil {
		return nil, err
	}
	edits := map[string][]byte{}
	for path, text := range texts {
		raw, err := proposal(card, path)
		if err != nil {
			return nil, err
		}
		if edits[path], err = ide.Revise(raw, text); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return edits, nil
}

// accept carries a card out for as long as the server lasts, since a closed tab must not end a command.
func (c *call) accept(id ide.ID) (*reply, error) {
	var body struct {
		Hunks              []int
		Edits              map[string]string
		Unconfined, Always bool
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	wait, err := c.flag("wait", true)
	if err != nil {
		return nil, err
	}
	decision := ide.Decision{By: caller, Hunks: body.Hunks, Unconfined: body.Unconfined, Always: body.Always}
	if decision.Edits, err = c.edited(id, body.Edits); err != nil {
		return outcome(ide.Failure(err))
	}
	if wait {
		return outcome(c.ws.Accept(c.life, id, decision))
	}
	done := make(chan ide.Result, 1)
	c.commands.Go(func() { done <- c.ws.Accept(c.life, id, decision) })
	for tick := time.Tick(100 * time.Millisecond); ; {
		select {
		case result := <-done:
			return outcome(result)
		case <-tick:
			if c.running(id) {
				return outcome(c.ws.Outcome(c.ctx, id))
			}
		}
	}
}

func (c *call) running(id ide.ID) bool {
	cards, _ := c.ws.Cards(c.ctx) // the decision's own result reports a store that fails
	return slices.ContainsFunc(cards, func(card ide.Card) bool { return card.ID == id && card.Status == ide.CardRunning })
}

func (c *call) reject(id ide.ID) (*reply, error) {
	var body struct{ Reason string }
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	return outcome(c.ws.Reject(c.ctx, id, caller, body.Reason))
}

func (c *call) cancel(id ide.ID) (*reply, error) {
	if err := c.ws.Cancel(c.ctx, id, caller); err != nil {
		return outcome(ide.Failure(err))
	}
	return found(nil, nil)
}

func (c *call) undo(id ide.ID) (*reply, error) {
	if err := c.decode(&struct{}{}); err != nil {
		return nil, err
	}
	return outcome(c.ws.Undo(context.WithoutCancel(c.ctx), id))
}

func (c *call) checkpoints() (*reply, error) {
	limit, err := c.limit()
	if err != nil {
		return nil, err
	}
	cards, err := c.ws.Checkpoints(c.ctx, limit)
	return found(fields{"checkpoints": list(cards)}, err)
}

func (c *call) review(id ide.ID) (*reply, error) { return changes(c.ws.Review(c.ctx, id)) }

func (c *call) restore(id ide.ID) (*reply, error) {
	var body struct {
		File string
		Hunk int
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	if body.Hunk != 0 && body.File == "" {
		return nil, missing("file")
	}
	return outcome(c.ws.Restore(context.WithoutCancel(c.ctx), id, body.File, body.Hunk))
}
