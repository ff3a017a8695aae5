package approval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"kazma/core/internal/store"
	"kazma/core/terminal"
)

// This file holds the steps by which a card is stored, claimed and finished.

func newCard(kind store.Kind, from origin, plan Plan) store.Card {
	card := store.Card{Kind: kind, Plan: plan.Kind, Tree: plan.Tree, Tool: from.tool, Source: from.source, Summary: plan.Summary, Turn: plan.Turn, Intent: plan.Intent}
	for _, d := range plan.Changes.Describe() {
		card.Files++
		card.Hunks += d.Count
		card.Added += d.Added
		card.Removed += d.Removed
	}
	if !plan.Kind.HasHunks() {
		card.Hunks = 0
	}
	return card
}

func addCard(tx *store.Tx, card *store.Card, plan Plan) error {
	encoded, err := json.Marshal(plan)
	if err != nil {
		return err
	}
	return tx.AddCard(card, encoded)
}

// claim is the compare-and-set that decides a card, at the revision that it was
// read at. A card with no ID is the user's own action, and is stored first.
func (q *Queue) claim(tx *store.Tx, card *store.Card, plan Plan, status store.Status, by string) error {
	if card.ID == 0 {
		if err := addCard(tx, card, plan); err != nil {
			return err
		}
	}
	stored, err := tx.Card(card.ID)
	if err != nil {
		return explainNotFound(card.ID, err)
	}
	if err := cmp.Or(stillPending(stored), CheckRevision(stored, card.Revision)); err != nil {
		return err
	}
	stored.Status = status
	stored.Decided = q.space.Store.Now()
	stored.DecidedBy = by
	stored.Lease = card.Lease
	*card = stored
	return tx.SetCard(stored)
}

// finish gives a claimed card its final status and result.
func finish(tx *store.Tx, card store.Card, status store.Status, result Result, detail string) error {
	card.Status, card.Lease = status, ""
	if err := tx.SetCard(card); err != nil {
		return err
	}
	if err := setResult(tx, result); err != nil {
		return err
	}
	return tx.Log(card.ID, card.DecidedBy, string(status), detail)
}

// storedForm is a Result as the store holds it.
type storedForm struct {
	Result
	ModelNote string          `json:"model_note,omitempty"`
	Colours   []terminal.Span `json:"colours,omitempty"`
}

func setResult(tx *store.Tx, result Result) error {
	encoded, err := json.Marshal(storedForm{result, result.modelNote, result.Colours})
	if err != nil {
		return err
	}
	return tx.SetResult(result.Card, encoded)
}

// ErrDecided reports a decision that came too late.
var ErrDecided = errors.New("already decided")

func stillPending(card store.Card) error {
	if card.Status == store.Pending {
		return nil
	}
	return fmt.Errorf("card %s is %w (%s, by %s); `kazma cards show %[1]s` tells what came of it", card.ID, ErrDecided, card.Status, card.DecidedBy)
}

func explainNotFound(id store.ID, err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("card %s %w in this workspace; `kazma cards --all` lists the cards", id, err)
	}
	return err
}

// load returns a card and its plan, without the files.
func (q *Queue) load(ctx context.Context, id store.ID) (card store.Card, plan Plan, err error) {
	card, err = q.space.Card(ctx, id)
	if err != nil {
		return card, plan, explainNotFound(id, err)
	}
	body, err := q.space.Body(ctx, id)
	if err == nil {
		err = json.Unmarshal(body.Plan, &plan)
	}
	plan.Kind = card.Plan
	plan.Summary = card.Summary
	plan.Tree = card.Tree
	return card, plan, err
}

// storedResult returns the result that a card holds, final or not.
func (q *Queue) storedResult(ctx context.Context, id store.ID) (Result, error) {
	body, err := q.space.Body(ctx, id)
	if err != nil || body.Result == nil {
		return Result{}, err
	}
	var stored storedForm
	err = json.Unmarshal(body.Result, &stored)
	stored.modelNote = stored.ModelNote
	stored.Result.Colours = stored.Colours
	return stored.Result, err
}
