package web

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"kazma/core/ide"
	"kazma/core/review"
	"kazma/core/terminal"
)

func (c *call) cards() (*reply, error) {
	all, err := c.flag("all", false)
	if err != nil {
		return nil, err
	}
	get := c.ws.Cards.Open
	if all {
		get = c.ws.Cards.Proposals
	}
	cards, err := get(c.ctx)
	return okReply(fields{"cards": withStates(cards)}, err)
}

// listedCard is a card with the word for its state.
type listedCard struct {
	ide.Card
	State string `json:"state"`
}

func withStates(cards []ide.Card) []listedCard {
	listed := make([]listedCard, len(cards))
	for i, card := range cards {
		listed[i] = listedCard{card, review.State(card)}
	}
	return listed
}

// detail is a card with all that a reviewer needs to see.
type detail struct {
	ide.Detail
	State     string `json:"state"`
	Diffs     []diff `json:"diffs"`
	Effects   []diff `json:"effects"`
	Unapplied []diff `json:"unapplied,omitempty"`
	// Taken counts the hunks that accepting would apply.
	Taken int `json:"taken,omitempty"`
	// Reshaped lists the changes of mode, name or file type that accepting would make.
	Reshaped []string `json:"reshaped,omitempty"`
	// Runs says that the card is decided whole, and starts something.
	Runs     bool         `json:"runs"`
	Rules    [][]string   `json:"rules,omitempty"`
	Forecast ide.Forecast `json:"forecast"`
	View     view         `json:"view"`
}

// view is the description of a card that the page draws.
type view struct {
	Heading     string           `json:"heading"`
	Sections    []review.Section `json:"sections"`
	Findings    []review.Finding `json:"findings"`
	Actions     []review.Action  `json:"actions"`
	AcceptLabel string           `json:"accept_label"`
	Rules       string           `json:"rules,omitempty"`
	// Output is the outcome, or what a running command has printed so far, in its colours.
	Output []terminal.Piece `json:"output,omitempty"`
	// Job says that the command runs in a terminal of this server. Its output raises no event, and it takes input.
	Job bool `json:"job,omitempty"`
	// Asking says that the job seems to wait for input.
	Asking bool `json:"asking,omitempty"`
}

func (c *call) card(id ide.ID) (*reply, error) {
	card, err := c.ws.Cards.Show(c.ctx, id)
	if err != nil {
		return nil, err
	}
	return c.cardReply(card), nil
}

func (c *call) cardReply(card ide.Detail) *reply {
	shown := detail{
		Detail: card, Diffs: withHunks(card.Diffs), Effects: withHunks(card.Effects), Unapplied: withHunks(card.Unapplied),
		State: review.State(card.Card), Runs: card.Plan.Runs(), Rules: card.Rules(),
	}
	if card.Can(review.ChooseHunks) {
		shown.Taken, _ = card.Taken()
		shown.Reshaped = card.MetadataChanges()
		// If this fails, accepting the card reports the same error.
		shown.Forecast, _ = c.ws.Cards.Forecaster(card).Forecast(c.ctx, ide.Decision{})
	}
	shown.View = view{
		Heading: card.Heading(), Sections: nonNil(card.Sections()), Findings: nonNil(shown.Forecast.Findings(0)),
		Actions: nonNil(card.Actions()), AcceptLabel: card.AcceptLabel(), Rules: card.RulesText(),
	}
	if c.caller().Person {
		c.addOutput(&shown.View, card.ID)
	}
	return &reply{ide.Result{Status: ide.OK, Card: card.ID, Output: c.ws.Tools.Clip(card.Text())}, fields{"detail": shown}}
}

// addOutput takes the output from the terminal of a job, which has its colours, and otherwise from the card.
func (c *call) addOutput(v *view, id ide.ID) {
	const mostLines = 1000
	job := c.job(id)
	if job == nil {
		if at := slices.IndexFunc(v.Sections, func(s review.Section) bool { return s.Kind == review.Result }); at >= 0 {
			v.Output = terminal.Pieces(v.Sections[at].Text, v.Sections[at].Colours)
		}
		return
	}
	v.Job = job.Running()
	snapshot := job.Terminal.Snapshot()
	v.Output = snapshot.Pieces(mostLines)
	v.Asking = v.Job && snapshot.Asking()
	if !v.Job {
		v.Output = append(v.Output, terminal.Piece{Text: strings.Join(append(job.Notes(), job.Result().Error), "\n")})
	}
}

// decisionReply answers with a result, and marks one that was refused for an old revision as stale.
func decisionReply(result ide.Result) (*reply, error) {
	if errors.Is(result.Err(), ide.ErrRevised) {
		return &reply{result, fields{"stale": true}}, nil
	}
	if result.NeedsUndoWaiver {
		return &reply{result, fields{"cause": result.Cause()}}, nil
	}
	return resultReply(result)
}

// choose stores dropped hunks and edits with a card, and answers with the card as it then is.
func (c *call) choose(id ide.ID) (*reply, error) {
	var body struct {
		Revision   string
		Revert     []string
		Hunks      []int
		Drop, Take []ide.HunkRef
		Edits      map[string]string
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	card, err := c.ws.Cards.Show(c.ctx, id)
	if err != nil {
		return nil, err
	}
	if card.Status != ide.CardPending && len(body.Edits) > 0 {
		return c.keepLateEdits(card, body.Edits)
	}
	if err := ide.CheckRevision(card.Card, body.Revision); err != nil {
		return decisionReply(ide.Failure(err))
	}
	edits, err := encodeEdits(card, body.Edits)
	if err != nil {
		return resultReply(ide.Failure(err))
	}
	card, err = c.ws.Cards.Choose(c.ctx, card, ide.Choice{Revert: body.Revert, Hunks: body.Hunks, Drop: body.Drop, Take: body.Take, Edits: edits})
	if err != nil {
		return decisionReply(ide.Failure(err))
	}
	return c.cardReply(card), nil
}

// keepLateEdits stores edits with a card that was decided while the user typed them. The card shows them as not applied.
func (c *call) keepLateEdits(card ide.Detail, texts map[string]string) (*reply, error) {
	decided := fmt.Errorf("card %s was %s meanwhile, so your edit was not applied", card.ID, card.Status)
	var err error
	for path, text := range texts {
		err = errors.Join(err, c.ws.Cards.KeepUnapplied(context.WithoutCancel(c.ctx), card, path, text))
	}
	return &reply{ide.Failure(decided), fields{"kept": err == nil}}, nil
}

// proposedContent returns the bytes that a card would give a file, after the user's choices.
func proposedContent(card ide.Detail, path string) ([]byte, error) {
	for _, d := range card.Diffs {
		if d.Path == path && d.Editable {
			return d.Result(), nil
		}
	}
	return nil, fmt.Errorf("card %s proposes no text for %s; name one of its files that is editable", card.ID, path)
}

func (c *call) proposed(id ide.ID) (*reply, error) {
	card, err := c.ws.Cards.Show(c.ctx, id)
	if err != nil {
		return nil, err
	}
	raw, err := proposedContent(card, c.query("path"))
	if err != nil {
		return nil, err
	}
	doc, err := ide.NewDocument(c.query("path"), raw)
	return okReply(documentFields(doc), err)
}

// encodeEdits turns the edited texts of a card's files into their bytes.
func encodeEdits(card ide.Detail, texts map[string]string) (map[string][]byte, error) {
	edits := map[string][]byte{}
	for path, text := range texts {
		raw, err := proposedContent(card, path)
		if err != nil {
			return nil, err
		}
		edits[path], err = ide.Revise(raw, text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return edits, nil
}

// accept applies a card. It uses the server's context and not the request's, since closing a
// tab must not end a command.
func (c *call) accept(id ide.ID) (*reply, error) {
	var body struct {
		Revision           string
		Hunks              []int
		Edits              map[string]string
		Unconfined, Always bool
		WithoutUndo        bool `json:"without_undo"`
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	wait, err := c.flag("wait", true)
	if err != nil {
		return nil, err
	}
	decision := ide.Decision{By: source, Revision: body.Revision, Hunks: body.Hunks, Unconfined: body.Unconfined, Always: body.Always, WithoutUndo: body.WithoutUndo}
	if len(body.Edits) > 0 {
		card, err := c.ws.Cards.Show(c.ctx, id)
		if err != nil {
			return nil, err
		}
		decision.Edits, err = encodeEdits(card, body.Edits)
		if err != nil {
			return resultReply(ide.Failure(err))
		}
	}
	if wait {
		return decisionReply(c.ws.Cards.Accept(c.lifetime, id, decision))
	}
	done := make(chan ide.Result, 1)
	c.commands.Go(func() { done <- c.ws.Cards.Accept(c.lifetime, id, decision) })
	tick := time.Tick(100 * time.Millisecond)
	for {
		select {
		case result := <-done:
			return decisionReply(result)
		case <-tick:
			if c.running(id) {
				return resultReply(c.ws.Cards.Outcome(c.ctx, id))
			}
		}
	}
}

func (c *call) running(id ide.ID) bool {
	cards, _ := c.ws.Cards.Open(c.ctx) // if the store is failing, the decision's result reports that
	return slices.ContainsFunc(cards, func(card ide.Card) bool { return card.ID == id && card.Status == ide.CardRunning })
}

func (c *call) reject(id ide.ID) (*reply, error) {
	var body struct{ Revision, Reason string }
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	return decisionReply(c.ws.Cards.Reject(c.ctx, id, body.Revision, source, body.Reason))
}

func (c *call) cancel(id ide.ID) (*reply, error) {
	if err := c.ws.Cards.Cancel(c.ctx, id, source); err != nil {
		return resultReply(ide.Failure(err))
	}
	return okReply(nil, nil)
}

// withdraw takes back an agent's card, so that the agent reads the message that waits behind it.
func (c *call) withdraw(id ide.ID) (*reply, error) {
	return resultReply(c.ws.Cards.Overtake(c.ctx, id, source))
}

func (c *call) proposeAgain(id ide.ID) (*reply, error) {
	return resultReply(c.ws.Cards.ProposeAgain(c.ctx, id))
}
