package approval

import (
	"context"
	"fmt"
	"sync"
	"time"

	"kazma/core/internal/store"
)

// waiters wakes each goroutine that waits for a card when that card has its outcome.
// However many wait, a change in the store costs one query, not one for each.
type waiters struct {
	mu    sync.Mutex
	cards map[chan struct{}]store.ID
	stop  context.CancelFunc
}

// Wait returns a card's outcome once it has one. If ctx ends first, the card
// stays in the queue and the result is pending.
func (q *Queue) Wait(ctx context.Context, id store.ID) Result {
	woken, leave := q.await(id)
	defer leave()
	for {
		result := q.Outcome(context.WithoutCancel(ctx), id)
		if result.Status != Pending {
			return result
		}
		select {
		case <-woken:
		case <-ctx.Done():
			return q.Outcome(context.WithoutCancel(ctx), id)
		}
	}
}

func (q *Queue) await(id store.ID) (woken <-chan struct{}, leave func()) {
	w := &q.waiters
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.cards) == 0 {
		var watching context.Context
		watching, w.stop = context.WithCancel(context.Background())
		w.cards = map[chan struct{}]store.ID{}
		go q.wakeWaiters(watching)
	}
	signal := make(chan struct{}, 1)
	w.cards[signal] = id
	return signal, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.cards, signal)
		if len(w.cards) == 0 {
			w.stop()
		}
	}
}

func (q *Queue) wakeWaiters(ctx context.Context) {
	for range q.Watch(ctx) {
		open, _ := q.space.OpenIDs(ctx) // after a failure all are woken, and find out for themselves
		q.waiters.mu.Lock()
		for signal, id := range q.waiters.cards {
			if !open[id] && len(signal) == 0 {
				signal <- struct{}{}
			}
		}
		q.waiters.mu.Unlock()
	}
}

// Watch signals at the start and whenever the workspace's cards may have
// changed, and closes when ctx ends. Meanwhile it recovers the cards of processes that die.
func (q *Queue) Watch(ctx context.Context) <-chan struct{} {
	updates := make(chan struct{}, 1)
	stopped := q.space.Watchers.Start(ctx, func(ctx context.Context) {
		stored := q.space.Watch(ctx)
		var nextRecovery <-chan time.Time
		for {
			select {
			case <-ctx.Done():
				return
			case <-nextRecovery:
				nextRecovery = nil
				if err := q.Recover(ctx); err != nil && ctx.Err() == nil {
					q.workspace.Notify(err.Error())
				}
			case <-stored:
				select {
				case updates <- struct{}{}:
				default:
				}
			}
			if cards, err := q.space.Busy(ctx); err == nil && len(cards) == 0 && !q.sandboxesHaveUsers(ctx) {
				nextRecovery = nil
			} else if nextRecovery == nil {
				nextRecovery = time.After(time.Second)
			}
		}
	})
	context.AfterFunc(ctx, func() {
		<-stopped
		close(updates)
	})
	return updates
}

// Outcome returns what came of a card, or a pending result.
func (q *Queue) Outcome(ctx context.Context, id store.ID) Result {
	card, err := q.space.Card(ctx, id)
	if err != nil {
		return Failure(explainNotFound(id, err))
	}
	if card.Status.Open() {
		return pending(card)
	}
	result, err := q.storedResult(ctx, id)
	if err != nil {
		return failureOf(id, err)
	}
	return result
}

func pending(card store.Card) Result {
	return Result{Status: Pending, Card: card.ID, Output: fmt.Sprintf("Card %s is %s: %s", card.ID, card.Status, card.Summary)}
}

// waitUntil returns when a card passes a test, or ctx ends.
func (q *Queue) waitUntil(ctx context.Context, id store.ID, test func(store.Card) bool) {
	watching, stop := context.WithCancel(ctx)
	defer stop()
	updates := q.space.Watch(watching)
	for {
		select {
		case <-ctx.Done():
			return
		case <-updates:
		}
		if card, err := q.space.Card(ctx, id); err == nil && test(card) {
			return
		}
	}
}
