package ide

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sync"

	"kazma/core/internal/approval"
)

// CardEditor stores the text that the user types into one file of a card with that card, so that it
// outlives the process. It is safe for concurrent use.
type CardEditor struct {
	queue  *approval.Queue
	card   Detail
	path   string
	opened []byte

	mu     sync.Mutex
	kept   []byte
	closed bool
}

// Edit starts on one of the Diffs of a pending card. The text to edit is its Result.
func (c Cards) Edit(card Detail, file Diff) *CardEditor {
	text := append([]byte{}, file.Result()...)
	return &CardEditor{queue: c.queue, card: card, path: file.Path, opened: text, kept: text}
}

// Keep stores the text so far. If the card was changed elsewhere meanwhile, the
// two are merged, and on a conflict the error wraps ErrRevised.
func (e *CardEditor) Keep(ctx context.Context, text []byte) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed || bytes.Equal(text, e.kept) {
		return nil
	}
	_, err := e.store(ctx, e.kept, text)
	return err
}

// Finish is the last Keep, if the card is still pending. With replace, the text
// takes the place of whatever was chosen elsewhere. It returns the card as stored.
func (e *CardEditor) Finish(ctx context.Context, text []byte, replace bool) (Card, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	base := e.kept
	if replace {
		base = nil
	}
	card, err := e.store(ctx, base, text)
	e.closed = err == nil && card.Status == CardPending
	return card, err
}

// Discard takes what was typed off the card again, unless Finish has put it there.
func (e *CardEditor) Discard(ctx context.Context) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil
	}
	e.closed = true
	if bytes.Equal(e.kept, e.opened) {
		return nil
	}
	_, err := e.store(ctx, e.kept, e.opened)
	return err
}

func (e *CardEditor) store(ctx context.Context, base, text []byte) (Card, error) {
	card, err := e.queue.KeepEdit(ctx, e.card.Detail, e.path, base, text)
	if err == nil {
		e.kept = append([]byte{}, text...) // never nil, which would mean to replace
	}
	return card, err
}

// KeepUnapplied stores the edited Content of a Document with a card that was decided while the
// user typed it. The card then shows the text as not applied.
func (c Cards) KeepUnapplied(ctx context.Context, decided Detail, path, content string) error {
	decided.Diffs = decided.Proposed()
	at := slices.IndexFunc(decided.Diffs, func(d Diff) bool { return d.Path == path })
	if at < 0 {
		return fmt.Errorf("card %s proposed no text for %s", decided.ID, path)
	}
	decided.Diffs[at].Editable = true
	data, err := Revise(decided.Diffs[at].After, content)
	if err != nil {
		return err
	}
	_, err = c.queue.KeepEdit(ctx, decided.Detail, path, nil, data)
	return err
}
