package approval

import (
	"context"
	"errors"
	"fmt"

	"kazma/core/changeset"
	"kazma/core/internal/store"
	"kazma/core/patch"
)

// CheckRevision fails with ErrRevised unless the card is at the given revision. "" matches any.
func CheckRevision(card store.Card, revision string) error {
	if revision == "" || revision == card.Revision {
		return nil
	}
	return fmt.Errorf("card %s %w (revision %s, not %s), so nothing was done; look at it again", card.ID, changeset.ErrRevised, card.Revision, revision)
}

// Choose stores a choice with a pending card, as Show or Choose gave it, and
// returns the card's new revision. It fails with ErrRevised if that card is out of date.
func (q *Queue) Choose(ctx context.Context, shown Detail, choice changeset.Choice) (Detail, error) {
	if err := stillPending(shown.Card); err != nil {
		return shown, err
	}
	if !shown.Plan.HasHunks() {
		return shown, errNoHunks(shown.ID)
	}
	diffs, err := choice.Apply(shown.Diffs)
	if err != nil {
		return shown, err
	}
	card, err := q.storeChoices(ctx, shown.Card, diffs)
	if err != nil {
		return shown, err
	}
	shown.Card, shown.Diffs = card, diffs
	return shown, nil
}

func errNoHunks(id store.ID) error {
	return fmt.Errorf("card %s has no hunks to choose or edit; accept or reject it whole", id)
}

// storeChoices is the compare-and-set of a card's choices.
func (q *Queue) storeChoices(ctx context.Context, seen store.Card, diffs []changeset.Diff) (card store.Card, err error) {
	err = q.space.Update(ctx, func(tx *store.Tx) error {
		card, err = tx.Card(seen.ID)
		if err != nil {
			return err
		}
		if seen.Status == store.Pending {
			if err := stillPending(card); err != nil {
				return err
			}
			card.Added, card.Removed = changeset.CountLines(diffs)
		}
		if err := CheckRevision(card, seen.Revision); err != nil {
			return err
		}
		card.Revision, err = tx.SetChoices(card.ID, changeset.ChoicesOf(diffs))
		if err != nil {
			return err
		}
		return tx.SetCard(card)
	})
	return card, err
}

// KeepEdit stores text that the user is typing into one file of a card, which
// was pending when it was shown. Base is the text that was last on the card, so
// that a choice made elsewhere meanwhile is merged in; a nil base replaces it.
// If the card has been decided, the text is kept with it and never applied. It
// returns the card as stored.
func (q *Queue) KeepEdit(ctx context.Context, shown Detail, name string, base, data []byte) (store.Card, error) {
	for {
		card, err := q.space.Card(ctx, shown.ID)
		if err != nil {
			return card, err
		}
		choices, err := q.space.Choices(ctx, shown.ID)
		if err != nil {
			return card, err
		}
		diffs := changeset.WithChoices(shown.Diffs, choices)
		text := data
		for _, d := range diffs {
			if d.Path == name && base != nil && card.Status == store.Pending {
				text, err = patch.Merge(base, d.Result(), data)
				if err != nil {
					return card, fmt.Errorf("%s on card %s %w: %w", name, card.ID, changeset.ErrRevised, err)
				}
			}
		}
		diffs, err = changeset.Choice{Edits: map[string][]byte{name: text}}.Apply(diffs)
		if err != nil {
			return card, err
		}
		card, err = q.storeChoices(ctx, card, diffs)
		if !errors.Is(err, changeset.ErrRevised) && !errors.Is(err, ErrDecided) {
			return card, err
		}
	}
}
